// Which columns are the ends, the time, the amount and the kind: by the user's word, by the names
// in the header, or by their places.
#pragma once

#include <cycle_enum/io/read/header.hpp>

namespace cycle_enum::io {

/// The columns that the options give by name.
std::vector<std::string> names_among(const ReadOptions& options);

/// `layout` has its header and its width, and `rows` are the first of its data. Throws where the
/// choice is ambiguous, or there is no wanted time.
void choose_columns(const FileTop& known, const std::vector<Record>& rows, Layout& layout);

[[noreturn]] void refuse_timed_mode(const std::string& file, std::string_view why);

}  // namespace cycle_enum::io
