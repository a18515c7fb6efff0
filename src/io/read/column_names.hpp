// What the names in a header say about its columns.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cycle_enum::io {

enum class Role { none, source, target, time, weight };

/// In lower case, without spaces and punctuation: "From Address" gives "fromaddress".
std::string normalized(std::string_view name);

/// The columns that have one of the usual names for `role`.
std::vector<std::size_t> columns_with_role(std::span<const std::string_view> header, Role role);

/// The columns called exactly `name` or, if there is none, so in another case or punctuation.
std::vector<std::size_t> columns_named(std::span<const std::string_view> header,
                                       std::string_view name);

}  // namespace cycle_enum::io
