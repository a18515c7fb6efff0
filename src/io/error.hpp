// The two ways in which a user's request can be wrong. Messages name the cause and the fix.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// A file cannot be read, understood or written.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option has a bad value, or cannot apply.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One field or row is wrong. Whoever knows the file and the line turns it into a FileError.
struct BadValue : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What messages call the file at `path`, where "-" is standard input.
std::string display_name(const std::string& path);

/// A user's text for a message: in quotes, cut if it is long, without control characters.
std::string excerpt(std::string_view text);

/// "FILE, line N: WHY", and the line's text below it.
FileError error_at(std::string_view file, std::int64_t line, std::string_view text,
                   std::string_view why);

/// "cannot VERB FILE: " and the system's words for errno.
FileError system_error(std::string_view verb, std::string_view file);

}  // namespace cycle_enum::io
