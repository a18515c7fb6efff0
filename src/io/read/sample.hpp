// The first records of a file, and what they show: the separator, a title, a header.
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

char find_separator(std::string_view text);

class Sample {
 public:
  /// `text` is a file's beginning. Stops before a record that cannot be split.
  Sample(std::string_view text, char separator);

  /// The comments above the first row.
  std::vector<Record> comments;
  /// Everything else, in order: titles, the header and data.
  std::vector<Record> rows;

  /// The row that has the columns of `names`, or the usual ones if `names` is empty.
  [[nodiscard]] std::optional<std::size_t> named_header(std::span<const std::string> names) const;
  /// The first row that is not a title.
  [[nodiscard]] std::size_t after_titles() const;
  /// Whether `row` has words where the rows below it have numbers or dates.
  [[nodiscard]] bool stands_out_as_header(std::size_t row) const;

 private:
  [[nodiscard]] bool holds_values(std::size_t column, std::size_t first_row) const;

  RecordReader reader_;
};

/// Whether `fields` include all of `names`, or the usual names for both ends if it is empty.
bool has_names(std::span<const std::string_view> fields, std::span<const std::string> names);

}  // namespace cycle_enum::io
