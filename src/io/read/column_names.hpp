// What the names in a header say about its columns.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cycle_enum::io {

enum class Role { none, source, target, time, weight };

/// In lower case, without spaces and punctuation: "From Address" gives "fromaddress".
std::string normalized(std::string_view name);

/// The columns that have one of the usual names for `role`.
std::vector<std::size_t> columns_with_role(std::span<const std::string_view> header, Role role);

/// The source and target columns of each pair of names that differ only in a word for the two ends,
/// like SOURCE_FORUM and TARGET_FORUM, or :START_ID and :END_ID.
std::vector<std::pair<std::size_t, std::size_t>> paired_columns(
    std::span<const std::string_view> header);

/// The columns called exactly `name` or, if there is none, so in another case or punctuation.
std::vector<std::size_t> columns_named(std::span<const std::string_view> header,
                                       std::string_view name);

/// What stands between the plus signs of "bank+account".
std::vector<std::string> split_at_plus(std::string_view names);
/// The same, unless the header has one column of that name.
std::vector<std::string> parts_of(std::span<const std::string_view> header,
                                  const std::string& names);

}  // namespace cycle_enum::io
