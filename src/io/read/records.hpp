// Cuts text into records and their fields. Blank lines are skipped, and fields are trimmed.
#pragma once

#include <cycle_enum/io/read/short_number.hpp>

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace cycle_enum::io {

/// As a separator: any run of spaces and tabs. A date and its clock time are then one field.
inline constexpr char blanks = ' ';

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// `line` is trimmed.
inline bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%');
}
std::string_view trimmed(std::string_view text);

/// The separator that a user's `text` names. Throws UsageError, naming `flag`.
std::string parse_separator(std::string_view flag, std::string_view text);

struct Record {
  /// Empty in a comment.
  std::vector<std::string_view> fields;
  /// The record's first line.
  std::string_view text;
  std::int64_t line = 0;

  [[nodiscard]] bool is_comment() const { return fields.empty(); }
  /// The field, or nothing if the record is shorter.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view();
  }
};

class RecordReader {
 public:
  /// `text` ends with a newline. Fields are valid while it and the reader live.
  RecordReader(std::string_view text, char separator, std::int64_t first_line = 1);

  /// Returns false at the end. Throws BadValue, with the record's line and text set.
  bool next(Record& record);

  /// The fast way through most large files. Takes the next line only if it is exactly one short
  /// number for each of `numbers`. Sets the record's line and text, but not its fields.
  bool next_numbers(std::span<ShortNumber> numbers, Record& record);

 private:
  /// A copy that lives as long as the reader.
  std::string_view keep(std::string_view text);
  std::string_view take_line();
  void split_quoted(std::string_view line, Record& record);
  void join_date_parts(Record& record);

  std::string_view rest_;
  char separator_;
  std::int64_t line_;
  std::shared_ptr<csv_parser> csv_;
  std::pmr::monotonic_buffer_resource kept_;
};

}  // namespace cycle_enum::io
