// The formats that people have graphs in, and that the reader does not read.
#pragma once

#include <cstddef>
#include <string_view>

namespace cycle_enum::io {

/// How much of a file shows its format.
inline constexpr std::size_t telling_bytes = 2048;

/// Throws FileError, with the format's name and the way to convert it, if `beginning` is of one.
void refuse_other_formats(std::string_view file, std::string_view beginning);

}  // namespace cycle_enum::io
