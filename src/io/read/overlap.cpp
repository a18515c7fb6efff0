#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/read/overlap.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/time/date.hpp>

#include <algorithm>
#include <unordered_map>

namespace cycle_enum::io {

IdTable::IdTable(std::span<const Record> rows, std::size_t most_columns) {
  std::unordered_map<std::string_view, std::size_t> ids = {{"", 0}};
  std::size_t width = 0;
  for (const Record& row : rows) width = std::max(width, row.fields.size());
  const auto first_rows = rows.first(std::min<std::size_t>(rows.size(), 9));
  for (std::size_t at = 0; at < std::min(width, most_columns); ++at) {
    Column& column = columns_.emplace_back();
    for (const Record& row : rows)
      column.ids.push_back(ids.emplace(row[at], ids.size()).first->second);
    column.holds_numbers =
        mostly(first_rows, [&](const Record& row) { return parse_decimal(row[at]).has_value(); });
    column.holds_dates = !column.holds_numbers &&
                         mostly(first_rows, [&](const Record& row) { return is_date(row[at]); });
  }
  id_count_ = ids.size();
}

Overlap IdTable::overlap(std::size_t source, std::size_t target) const {
  if (std::max(source, target) >= columns_.size()) return {};
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  std::vector<bool> is_source(id_count_);
  std::vector<std::size_t> edges_in(id_count_);
  for (std::size_t row = 0; row < columns_[source].ids.size(); ++row) {
    const std::size_t from = columns_[source].ids[row];
    const std::size_t to = columns_[target].ids[row];
    if (from == 0 || to == 0 || from == to) continue;
    edges.emplace_back(from, to);
    is_source[from] = true;
    ++edges_in[to];
  }
  Overlap found;
  std::vector<std::size_t> peeled;
  for (std::size_t id = 0; id < id_count_; ++id) {
    found.sources += is_source[id] ? 1 : 0;
    found.targets += edges_in[id] > 0 ? 1 : 0;
    if (is_source[id] && edges_in[id] == 0) peeled.push_back(id);
  }
  found.shared = found.sources - peeled.size();
  if (found.shared < 2) return found;

  // Peeling off the vertices that no edge enters leaves edges only if there is a cycle.
  std::ranges::sort(edges);
  std::size_t edges_left = edges.size();
  for (std::size_t i = 0; i < peeled.size(); ++i) {
    auto edge = std::ranges::lower_bound(edges, std::pair(peeled[i], std::size_t{0}));
    for (; edge != edges.end() && edge->first == peeled[i]; ++edge, --edges_left) {
      if (--edges_in[edge->second] == 0) peeled.push_back(edge->second);
    }
  }
  found.has_cycle = edges_left > 0;
  return found;
}

std::optional<std::pair<std::size_t, std::size_t>> IdTable::find_ends(
    std::initializer_list<std::size_t> taken) const {
  // Ids, times and weights that are small numbers meet by chance, so numbers must show more.
  constexpr std::size_t more_than_chance = 20;
  const auto may_be_end = [&](std::size_t column) {
    return !columns_[column].holds_dates && std::ranges::find(taken, column) == taken.end();
  };
  for (std::size_t target = 1; target < columns_.size(); ++target) {
    for (std::size_t source = target; source-- > 0;) {
      if (!may_be_end(source) || !may_be_end(target)) continue;
      const Overlap found = overlap(source, target);
      const bool numbers = columns_[source].holds_numbers || columns_[target].holds_numbers;
      if (found.has_cycle || found.shared >= (numbers ? more_than_chance : 1))
        return std::pair(source, target);
    }
  }
  return std::nullopt;
}

}  // namespace cycle_enum::io
