#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/time/date.hpp>
#include <cycle_enum/io/vertex_names.hpp>

#include <algorithm>

namespace cycle_enum::io {
namespace {

constexpr std::size_t sample_rows = 100;
constexpr std::size_t most_titles = 20;

std::size_t filled_fields(const Record& row) {
  return row.fields.size() - static_cast<std::size_t>(std::ranges::count(row.fields, ""));
}

/// As "1 2" in the line "1 2<tab>30" or "1 2 0,5": then the separator is not the one tried.
bool holds_two_ids(std::string_view field) {
  const std::size_t gap = field.find_first_of(" \t");
  if (gap == std::string_view::npos || is_date(field)) return false;
  const std::string_view rest = trimmed(field.substr(gap));
  return is_integer(field.substr(0, gap)) && is_integer(rest.substr(0, rest.find_first_of(" \t")));
}

/// Whether `separator` cuts the later half of the sample, which has no titles, into plausible rows.
bool separates(std::string_view text, char separator) {
  const Sample sample(text, separator);
  const auto rows = std::span(sample.rows).subspan(sample.rows.size() / 2);
  const auto mostly = [&](auto holds) {
    return 2 * static_cast<std::size_t>(std::ranges::count_if(rows, holds)) > rows.size();
  };
  if (rows.empty() || mostly([](const Record& row) { return row.fields.size() < 2; })) return false;
  if (std::ranges::any_of(sample.rows,
                          [](const Record& row) { return has_names(row.fields, {}); })) {
    return true;
  }
  // Tabs that align columns leave empty fields.
  if (separator == '\t' &&
      mostly([](const Record& row) { return row[0].empty() || row[1].empty(); })) {
    return false;
  }
  return !mostly([](const Record& row) {
    return holds_two_ids(row[0]) || holds_two_ids(row[1]);
  }) && (rows.size() > 2 || rows.back().fields.size() >= 2);
}

}  // namespace

bool is_value(std::string_view field) {
  return is_integer(field) || parse_decimal(field) || is_date(field);
}

char find_separator(std::string_view text) {
  // A file that has two of these uses the later one inside its fields.
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (separates(text, separator)) return separator;
  }
  return blanks;
}

bool has_names(std::span<const std::string_view> fields, std::span<const std::string> names) {
  if (names.empty()) {
    return !columns_with_role(fields, Role::source).empty() &&
           !columns_with_role(fields, Role::target).empty();
  }
  return std::ranges::none_of(
      names, [&](const auto& name) { return columns_named(fields, name).empty(); });
}

Sample::Sample(std::string_view text, char separator) : reader_(text, separator) {
  try {
    for (Record record; rows.size() < sample_rows && reader_.next(record);) {
      if (!record.is_comment())
        rows.push_back(record);
      else if (rows.empty())
        comments.push_back(record);
    }
  } catch (const BadValue&) {
    // Either the separator is wrong, or reading the rows will report this with its line.
    return;
  }
}

bool Sample::holds_values(std::size_t column, std::size_t first_row) const {
  const auto below = std::span(rows).subspan(first_row);
  const auto values =
      std::ranges::count_if(below, [&](const Record& row) { return is_value(row[column]); });
  return 2 * static_cast<std::size_t>(values) > below.size();
}

std::optional<std::size_t> Sample::named_header(std::span<const std::string> names) const {
  for (std::size_t row = 0; row < std::min(rows.size(), most_titles); ++row) {
    if (is_value(rows[row][0]) && is_value(rows[row][1])) break;
    if (!has_names(rows[row].fields, names)) continue;
    // Among rows of words, "from to" is an edge like the others.
    const bool like_the_first = filled_fields(rows[0]) == filled_fields(rows[row]);
    if (row == 0 || !like_the_first || stands_out_as_header(row)) return row;
  }
  return std::nullopt;
}

std::size_t Sample::after_titles() const {
  std::size_t row = 0;
  for (; row + 1 < rows.size() && row < most_titles; ++row) {
    const std::size_t filled = filled_fields(rows[row]);
    const bool odd_width = filled != filled_fields(rows[(row + 1 + rows.size()) / 2]);
    const bool words = !rows[row][0].empty() && !is_value(rows[row][0]) && !is_value(rows[row][1]);
    if (!words || !odd_width || (filled > 1 && !holds_values(0, row + 1))) break;
    if (filled > 1 && rows[row].fields.size() == rows[row + 1].fields.size()) break;
  }
  return row;
}

bool Sample::stands_out_as_header(std::size_t row) const {
  const Record& header = rows[row];
  // What pandas writes for an index and columns without names.
  if (header[0].empty() && header[1] == "0" && header[2] == "1") return true;
  // In a wide table a column may be called 2024.
  if (is_value(header[0]) || is_value(header[1]) ||
      (header.fields.size() == 3 && is_value(header[2])))
    return false;
  for (const Record& other : std::span(rows).subspan(row + 1)) {
    const auto shared = [&](std::string_view id) {
      return !id.empty() && (id == other[0] || id == other[1]);
    };
    if (other.text != header.text && (shared(header[0]) || shared(header[1]))) return false;
  }
  for (std::size_t column = 0; column < header.fields.size(); ++column) {
    if (!header[column].empty() && !is_value(header[column]) && holds_values(column, row + 1))
      return true;
  }
  return false;
}

}  // namespace cycle_enum::io
