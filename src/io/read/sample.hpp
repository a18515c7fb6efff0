// The first records of a file, and what they show: the separator, titles, a header.
#pragma once

#include <cycle_enum/io/read/records.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cycle_enum::io {

/// Whether a field is a number or a date, and so no column's name.
bool is_value(std::string_view field);

/// The fields that are not empty. Spreadsheets pad rows with the others.
std::size_t filled_fields(const Record& row);

/// Whether `fields` include all of `names`, or names for both ends if that is empty.
bool has_names(std::span<const std::string_view> fields, std::span<const std::string> names);

/// Whether `holds` is true of more than half of the items.
template <class Range, class Predicate>
bool mostly(const Range& items, const Predicate& holds) {
  return 2 * std::ranges::count_if(items, holds) > std::ssize(items);
}

/// "Line N has these columns:", and a line for each field with its number.
std::string list_columns(const Record& row);

inline constexpr std::string_view usual_separators = "\t;,| ";

/// `names` are the columns that the header is known to have.
char find_separator(Lines lines, std::span<const std::string> names);

class Sample {
 public:
  static constexpr std::size_t usual_rows = 100;

  /// Stops before a record that cannot be split.
  Sample(Lines lines, const Separator& separator, Comments which = Comments::all,
         std::size_t most_rows = usual_rows);

  /// The comments above the first row.
  std::vector<Record> comments;
  /// Everything else, in order: titles, the header and data.
  std::vector<Record> rows;

  /// The row of which has_names() holds.
  [[nodiscard]] std::optional<std::size_t> named_header(std::span<const std::string> names) const;
  /// The first row that is not a title.
  [[nodiscard]] std::size_t after_titles() const;
  /// Whether `row` has no ids of later rows, and words above their numbers or dates.
  [[nodiscard]] bool stands_out_as_header(std::size_t row) const;
  /// Whether `row` has a word where the rows below it have numbers or dates.
  [[nodiscard]] bool has_word_above_values(std::size_t row) const;

 private:
  [[nodiscard]] bool holds_values(std::size_t column, std::size_t first_row) const;

  RecordReader reader_;
};

/// A single line's fields, whatever it begins with. There are none if it cannot be split.
class SplitLine {
 public:
  SplitLine(std::string_view text, std::int64_t line, const Separator& separator)
      : text_(std::string(text) + '\n'), sample_({text_, line}, separator, Comments::none) {
    sample_.rows.resize(1);
  }

  [[nodiscard]] const Record& record() const { return sample_.rows[0]; }

 private:
  std::string text_;
  Sample sample_;
};

/// What follows a comment's marks.
std::string_view after_marks(std::string_view comment);

}  // namespace cycle_enum::io
