// Cuts text into records and their fields: the one reader of fields, for graphs and for changes.
// Blank lines are skipped, and fields are trimmed.
#pragma once

#include <cycle_enum/io/read/short_number.hpp>

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cycle_enum::io {

/// As a separator: any run of spaces and tabs. A date and its clock time are then one field.
inline constexpr char blanks = ' ';

/// One character, which may have several bytes.
struct Separator {
  Separator(char character) : text(1, character) {}
  explicit Separator(std::string_view character) : text(character) {}

  [[nodiscard]] bool is(char character) const { return text[0] == character; }

  std::string text;
};

/// The separator that a user's `text` names. Throws UsageError, naming `flag`.
std::string parse_separator(std::string_view flag, std::string_view text);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) {
  return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}
/// Whether `line`, which is trimmed, begins with the mark of a comment.
inline bool is_marked(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%');
}
/// Whether that mark is the beginning of a word, as in "#1001" and unlike in "# note" or "###".
bool is_marked_word(std::string_view line);
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

/// Whole lines of a file.
struct Lines {
  /// Ends with a newline.
  std::string_view text;
  std::int64_t first_line = 1;

  /// Without the lines above `line`.
  [[nodiscard]] Lines from(std::int64_t line) const;
};

/// The length of the longest beginning of `lines` that ends outside all quotes. `lines` begins so.
std::size_t whole_records(std::string_view lines, const Separator& separator);

struct Record {
  /// Empty in a comment.
  std::vector<std::string_view> fields;
  /// The record's first line.
  std::string_view text;
  std::int64_t line = 0;
  /// A bit for each of the first 64 fields that stood in quotes.
  std::uint64_t quoted = 0;
  /// A remark followed the fields, as in "1 2 30 # late".
  bool has_remark = false;

  [[nodiscard]] bool is_comment() const { return fields.empty(); }
  [[nodiscard]] bool is_quoted(std::size_t column) const {
    return (quoted >> std::min<std::size_t>(column, 63) & 1) != 0;
  }
  /// The field, or nothing if the record is shorter.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view();
  }
};

/// For a record that was split at blanks: throws BadValue if its field is no id but what is left of
/// another separator, like the "b," of "b, a" or the arrow of "a -> b".
void check_id_between_blanks(const Record& record, std::size_t column);

/// Which of the lines that begin with # or % are comments. A rule like ----- is one too.
enum class Comments {
  all,
  /// Not those like "#1001,a,b", with the mark in a word and several fields.
  only_prose,
  none
};

class RecordReader {
 public:
  /// Fields are valid while the lines and the reader live.
  RecordReader(Lines lines, Separator separator, Comments comments = Comments::all);
  RecordReader(std::string_view text, Separator separator)
      : RecordReader(Lines{text}, std::move(separator)) {}

  /// Returns false at the end. Throws BadValue, with the record's line and text set.
  bool next(Record& record);

  /// The fast way through most large files. Takes the next line only if it is exactly one short
  /// number for each of `numbers`. Sets the record's line and text, but not its fields.
  bool next_numbers(std::span<ShortNumber> numbers, Record& record);

  /// From now on a quote that is not closed on its line is an error, and reading can go on after
  /// it.
  void keep_to_lines() { keeps_to_lines_ = true; }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  /// A copy that lives as long as the reader.
  std::string_view keep(std::string_view text);

 private:
  std::string_view take_line();
  [[nodiscard]] bool is_comment(std::string_view line) const;
  [[nodiscard]] std::size_t find_separator(std::string_view line) const;
  void skip_padding(std::string_view& line) const;
  void split(std::string_view line, Record& record);
  std::string_view take_quoted(std::string_view& line);
  void check_for_swallowed_rows(const Record& record) const;

  std::string_view rest_;
  Separator separator_;
  Comments comments_;
  std::int64_t line_;
  bool keeps_to_lines_ = false;
  std::pmr::monotonic_buffer_resource kept_;
};

}  // namespace cycle_enum::io
