#include <cycle_enum/io/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace cycle_enum::io {

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

FileError error_at(std::string_view file, std::int64_t line, std::string_view text,
                   std::string_view why) {
  return FileError{fmt::format("{}, line {}: {}\n  {}", file, line, why, excerpt(text))};
}

FileError system_error(std::string_view verb, std::string_view file) {
  const std::string why = std::generic_category().message(errno);
  return FileError{fmt::format("cannot {} {}: {}", verb, file, why)};
}

}  // namespace cycle_enum::io
