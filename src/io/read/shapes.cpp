#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/overlap.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/read/shapes.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace cycle_enum::io {
namespace {

using Ids = std::unordered_set<std::string_view>;

/// 0 where it says that there is no edge.
std::optional<Decimal> matrix_cell(std::string_view text) {
  if (const auto number = parse_decimal(text)) return number;
  const std::string word = normalized(text);
  if (word == "true" || word == "x") return Decimal{1};
  if (word.empty() || word == "false" || word == "inf" || word == "nan" || word == "na")
    return Decimal{0};
  return std::nullopt;
}

/// Whether the rows, from the column `first` on, are a square of numbers or the top of one.
bool is_matrix(std::span<const Record> rows, std::size_t first, bool labelled) {
  constexpr std::size_t top_of_a_large_one = 40;
  const std::size_t order = rows[0].fields.size() - first;
  if (rows.size() > order || rows.size() < std::min(order, top_of_a_large_one)) return false;
  // Any two edges are a square, and so are three with their times.
  if (order < (labelled ? 2 : 3)) return false;
  const bool may_be_edges = order <= 3;
  const auto value = [&](std::size_t row, std::size_t column) {
    return matrix_cell(rows[row][first + column]);
  };
  std::size_t zeros = 0;
  std::size_t ones = 0;
  bool constant_diagonal = true;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].fields.size() != first + order) return false;
    for (std::size_t column = 0; column < order; ++column) {
      const std::optional<Decimal> cell = value(row, column);
      if (!cell) return false;
      zeros += *cell == Decimal{0} ? 1 : 0;
      ones += *cell == Decimal{1} ? 1 : 0;
    }
    constant_diagonal &= value(row, row) == (may_be_edges ? Decimal() : value(0, 0));
  }
  const std::size_t cells = rows.size() * order;
  return constant_diagonal || zeros + ones == cells || (!may_be_edges && 2 * zeros >= cells);
}

/// Whether a column's fields count upwards by one.
bool counts_up(std::span<const Record> rows, std::size_t column) {
  const auto first = plain_integer(rows[0][column]);
  for (std::size_t row = 0; first && row < rows.size(); ++row) {
    if (plain_integer(rows[row][column]) != *first + std::int64_t(row)) return false;
  }
  return first.has_value();
}

bool are_distinct(std::span<const std::string_view> ids) {
  return Ids(ids.begin(), ids.end()).size() == ids.size();
}

/// A vertex and its neighbours: the row's fields or, as in "a;b,c", the words of its second one.
std::vector<std::string_view> as_adjacency(const Record& row) {
  std::vector<std::string_view> ids = bare_words(row[0]);
  const bool has_list = ids.size() == 1 && filled_fields(row) == 2;
  if (ids.size() != 1) ids = {row[0]};
  for (const std::string_view field : std::span(row.fields).subspan(1)) {
    const std::vector<std::string_view> words = bare_words(field);
    if (has_list || words.size() <= 1)
      ids.insert(ids.end(), words.begin(), words.end());
    else
      ids.push_back(field);
  }
  return ids;
}

/// Each vertex has one row, and rows go on with vertices that have rows of their own.
bool is_adjacency_list(std::span<const Record> rows) {
  std::vector<std::vector<std::string_view>> lists;
  Ids heads;
  for (const Record& row : rows) {
    // As NetworkX writes a neighbour in its list of several lines.
    if (row[1] == "{}") return true;
    const auto& ids = lists.emplace_back(as_adjacency(row));
    if (!heads.insert(ids[0]).second) return false;
  }
  std::vector<std::string_view> further;
  bool even = true;
  bool second_is_head = false;
  bool repeats = false;
  for (const auto& ids : lists) {
    if (ids.size() > 2) further.insert(further.end(), ids.begin() + 2, ids.end());
    second_is_head = second_is_head || (ids.size() > 1 && heads.contains(ids[1]));
    even = even && ids.size() == lists[0].size();
    repeats = repeats || !are_distinct(ids);
  }
  const auto is_head = [&](std::string_view id) { return heads.contains(id); };
  // Times and weights are small numbers too. Those repeat a row's ids, or fill one column evenly.
  if (mostly(further, is_value) && (repeats || (even && lists[0].size() == 3))) return false;
  return even ? second_is_head && mostly(further, is_head) : std::ranges::any_of(further, is_head);
}

/// The edges lie side by side in one row or in two, as in an array of shape 2 x edges.
bool lies_on_its_side(std::span<const Record> rows) {
  const Record& first = rows[0];
  if (rows.size() > 2 || first.fields.size() < (is_value(first[0]) ? 5 : 3)) return false;
  const Record& last = rows.back();
  if (first[0] == last[1] && first[1] == last[0]) return false;
  for (std::size_t column = 0; column < first.fields.size(); ++column) {
    const bool is_constant = rows.size() == 2 && first[column] == last[column];
    if (is_value(first[column]) != is_value(first[0]) || (is_constant && column < 2)) return false;
  }
  std::size_t column = 0;
  return mostly(first.fields, [&](std::string_view id) {
    const bool is_in_own_column = last[column++] == id;
    return !id.empty() && std::ranges::count(last.fields, id) > (is_in_own_column ? 1 : 0);
  });
}

/// Which of the first two columns holds no ids, although its numbers are ids too. A path or a ring
/// counts up as well, so the third column must make the likelier graph with the other one.
std::optional<std::size_t> column_without_ids(std::span<const Record> rows,
                                              const Separator& separator) {
  constexpr std::size_t more_than_chance = 20;
  if (rows.size() < 3 || rows[0].fields.size() < 3) return std::nullopt;
  for (const std::size_t column : {0, 1}) {
    const bool numbers_rows = column == 0 && counts_up(rows, 0);
    const bool holds_signs = std::ranges::all_of(rows, [&](const Record& row) {
      return row[column] == "1" || row[column] == "-1" || row[column] == "+1";
    });
    if (!numbers_rows && !holds_signs) continue;
    const IdTable table(rows, 3);
    const Overlap other = table.overlap(1 - column, 2);
    if (!other.is_wide()) continue;
    const bool sources_repeat = 4 * other.sources <= 3 * rows.size();
    if (sources_repeat && rows.size() >= more_than_chance) return column;
    // Tables with row numbers seldom have blanks between their fields, and short paths often do.
    const bool may_be_path = numbers_rows && separator.is(blanks) && !sources_repeat;
    if (!may_be_path && other.has_cycle && !table.overlap(0, 1).has_cycle) return column;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string_view> bare_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find_first_of(" \t,;|:=<>()[]{}'\""), text.size());
    std::string_view word = text.substr(0, end);
    word = word.substr(0, word.find_last_not_of("-.") + 1);
    if (word.ends_with(".0") && is_integer(word.substr(0, word.size() - 2))) word.remove_suffix(2);
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

FileError doubt_of_guess(const std::string& file, std::string_view why, const Record& row,
                         bool timed) {
  return FileError{fmt::format("{}: {}. To read it as it is, give --columns {}. {}", file, why,
                               timed ? "1,2,3" : "1,2", list_columns(row))};
}

void refuse_adjacency_matrix(std::span<const Record> rows, const std::string& file, bool timed) {
  const auto below = rows.subspan(1);
  const auto is_labelled_above = [&] {
    return !below.empty() && are_distinct(rows[0].fields) &&
           (is_matrix(below, 0, false) ||
            is_matrix(below, 1, rows[0].fields.size() == 2 || rows[0][0].empty()));
  };
  // With times, a square of three is three events.
  const bool is_plain = (!timed || rows.size() > 3) && is_matrix(rows, 0, false);
  if (!is_plain && !is_matrix(rows, 1, false) && !is_labelled_above()) return;
  throw doubt_of_guess(file,
                       "this looks like an adjacency matrix. Write a row for each edge, as NumPy's "
                       "argwhere gives them",
                       rows[0], timed);
}

void refuse_other_shapes(Lines beginning, const Layout& layout, const std::string& file) {
  // A vertex's neighbours may have their own rows far down.
  const Sample sample(beginning.from(layout.first_data_line), layout.separator, layout.comments,
                      10 * Sample::usual_rows);
  if (sample.rows.empty()) return;
  const bool timed = layout.time.has_value();
  if (!timed && is_adjacency_list(sample.rows)) {
    throw doubt_of_guess(file,
                         "this looks like an adjacency list. Write a row for each edge, with "
                         "NetworkX's read_adjlist(create_using=DiGraph) and to_pandas_edgelist",
                         sample.rows[0], timed);
  }
  if (lies_on_its_side(sample.rows)) {
    throw doubt_of_guess(file, "the edges seem to lie side by side. Write a row for each",
                         sample.rows[0], timed);
  }
  if (const auto column = column_without_ids(sample.rows, layout.separator)) {
    throw doubt_of_guess(
        file,
        fmt::format("column {} looks like row numbers or signs, and the ends like --columns {},3",
                    *column + 1, 2 - *column),
        sample.rows[0], timed);
  }
}

}  // namespace cycle_enum::io
