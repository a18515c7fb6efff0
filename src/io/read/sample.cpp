#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/overlap.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/time/date.hpp>
#include <cycle_enum/io/vertex_names.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

constexpr std::size_t most_titles = 20;

/// As "1 2" in the line "1 2<tab>30" or "1 2 0,5": then the separator is not the one tried.
bool holds_two_ids(std::string_view field) {
  const std::size_t gap = field.find_first_of(" \t");
  if (gap == std::string_view::npos || is_date(field)) return false;
  const std::string_view rest = trimmed(field.substr(gap));
  return is_integer(field.substr(0, gap)) && is_integer(rest.substr(0, rest.find_first_of(" \t")));
}

/// What speaks for a separator, from the least to the most.
enum class Evidence { none, splits_the_rows, gives_shared_ids, gives_the_header };

Evidence weigh(Lines lines, char separator, std::span<const std::string> names) {
  const Sample sample(lines, separator);
  // The later half has no titles.
  const auto rows = std::span(sample.rows).subspan(sample.rows.size() / 2);
  if (rows.empty() || mostly(rows, [](const Record& row) { return filled_fields(row) < 2; }))
    return Evidence::none;
  const auto have_width = [&](std::size_t width) {
    return mostly(rows, [&](const Record& row) { return row.fields.size() == width; });
  };
  // At blanks, a title like "From here to there" has the names too.
  const auto header = sample.named_header(names);
  if (header && (separator != blanks || have_width(sample.rows[*header].fields.size())))
    return Evidence::gives_the_header;
  if (have_width(rows[0].fields.size()) && IdTable(sample.rows, 2).overlap(0, 1).is_wide())
    return Evidence::gives_shared_ids;
  // Tabs that align columns leave empty fields.
  const auto misfits = [&](const Record& row) {
    return holds_two_ids(row[0]) || holds_two_ids(row[1]) ||
           (separator == '\t' && (row[0].empty() || row[1].empty()));
  };
  const bool splits = !mostly(rows, misfits) && (rows.size() > 2 || rows.back().fields.size() >= 2);
  return splits ? Evidence::splits_the_rows : Evidence::none;
}

}  // namespace

bool is_value(std::string_view field) {
  return is_integer(field) || parse_decimal(field) || is_date(field);
}

std::size_t filled_fields(const Record& row) {
  return row.fields.size() - static_cast<std::size_t>(std::ranges::count(row.fields, ""));
}

bool has_names(std::span<const std::string_view> fields, std::span<const std::string> names) {
  if (names.empty()) {
    return (!columns_with_role(fields, Role::source).empty() &&
            !columns_with_role(fields, Role::target).empty()) ||
           !paired_columns(fields).empty();
  }
  const auto is_there = [&](const std::string& part) {
    return plain_integer(part) || !columns_named(fields, part).empty();
  };
  return std::ranges::all_of(names, [&](const std::string& name) {
    return std::ranges::all_of(parts_of(fields, name), is_there);
  });
}

std::string list_columns(const Record& row) {
  std::string list = fmt::format("Line {} has these columns:", row.line);
  for (std::size_t column = 0; column < std::min<std::size_t>(row.fields.size(), 60); ++column)
    list += fmt::format("\n  {:>2}  {}", column + 1, excerpt(row[column]));
  return list;
}

char find_separator(Lines lines, std::span<const std::string> names) {
  char best = blanks;
  Evidence strongest = Evidence::none;
  // Between equals the earlier wins: a file that has two uses the later one inside its fields.
  for (const char separator : usual_separators) {
    if (separator == blanks && best == blanks) break;
    const Evidence evidence = weigh(lines, separator, names);
    if (evidence <= strongest) continue;
    best = separator;
    strongest = evidence;
  }
  return best;
}

std::string_view after_marks(std::string_view comment) {
  return trimmed(comment.substr(std::min(comment.find_first_not_of("#%"), comment.size())));
}

Sample::Sample(Lines lines, const Separator& separator, Comments which, std::size_t most_rows)
    : reader_(lines, separator, which) {
  try {
    for (Record record; rows.size() < most_rows && reader_.next(record);) {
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
  return mostly(std::span(rows).subspan(first_row),
                [&](const Record& row) { return is_value(row[column]); });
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
  return has_word_above_values(row);
}

bool Sample::has_word_above_values(std::size_t row) const {
  const Record& header = rows[row];
  for (std::size_t column = 0; column < header.fields.size(); ++column) {
    if (!header[column].empty() && !is_value(header[column]) && holds_values(column, row + 1))
      return true;
  }
  return false;
}

}  // namespace cycle_enum::io
