#include "answers.hpp"

#include "build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace cycle_enum::tables {
namespace {

using detail::for_each_interruptibly;

/// The counts of a column that are not zero. Those for one position are neighbours.
struct Sparse {
  std::vector<Index> positions;
  std::vector<Count> values;

  void add(Index position, Count cycles) {
    if (positions.empty() || positions.back() != position) {
      positions.push_back(position);
      values.push_back(0);
    }
    values.back() += cycles;
  }
};

std::string counted(std::string_view name, const Histogram& histogram) {
  return fmt::format("{}{}", name, histogram.complete ? "" : "_at_least");
}

/// A cell belongs to the table's row `position_of(cell.index)`.
template <class PositionOf>
Table with_counts(Table table, const CreditTable& credits, const PositionOf& position_of,
                  std::map<int, Sparse> by_length = {}) {
  Sparse total;
  for_each_interruptibly(credits.cells.size(), [&](std::size_t i) {
    const auto& [index, length, cycles] = credits.cells[i];
    const Index position = position_of(index);
    total.add(position, cycles);
    by_length[length].add(position, cycles);
  });
  const auto add = [&](std::string_view name, const Sparse& sparse) {
    table.push_back(counts(counted(name, credits.histogram), table[0].length(), sparse.positions,
                           sparse.values));
  };
  add("cycles", total);
  for (const auto& [length, sparse] : by_length) add(fmt::format("length_{}", length), sparse);
  return table;
}

/// `names_of(order)` gives the columns that say which items these are.
template <class NamesOf>
Table ranking(const CreditTable& credits, std::size_t items, const NamesOf& names_of) {
  // Most items of a large graph are on no cycle, and need no sorting. An item's cells are
  // neighbours.
  std::vector<std::pair<Count, Index>> busy;
  for_each_interruptibly(credits.cells.size(), [&](std::size_t i) {
    const Cell& cell = credits.cells[i];
    if (busy.empty() || busy.back().second != cell.index) busy.emplace_back(0, cell.index);
    busy.back().first += cell.cycles;
  });
  const auto comes_first = [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second < b.second;
  };
  std::size_t steps = 0;
  std::sort(busy.begin(), busy.end(), detail::interruptible(comes_first, steps));

  constexpr Index unranked = -1;
  std::vector<Index> ranks(items, unranked);
  std::vector<Index> order;
  order.reserve(items);
  const auto append = [&](Index item) {
    if (ranks[item] != unranked) return;
    ranks[item] = Index(order.size());
    order.push_back(item);
  };
  for_each_interruptibly(busy.size(), [&](std::size_t i) { append(busy[i].second); });
  for_each_interruptibly(items, [&](std::size_t item) { append(Index(item)); });
  return with_counts(names_of(order), credits, [&](Index item) { return ranks[item]; });
}

std::vector<Vertex> picked(const std::vector<Vertex>& values, const std::vector<Index>& positions) {
  std::vector<Vertex> result;
  result.reserve(positions.size());
  for_each_interruptibly(positions.size(),
                         [&](std::size_t i) { result.push_back(values[positions[i]]); });
  return result;
}

/// The reached vertices by their distances: a counting sort.
std::vector<Vertex> nearest_first(const std::vector<Distance>& distances) {
  if (distances.empty()) return {};
  std::vector<Index> firsts(std::ranges::max(distances) + 2);
  for_each_interruptibly(distances.size(), [&](std::size_t v) {
    if (distances[v] != unreached) ++firsts[distances[v] + 1];
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  std::vector<Vertex> reached(firsts.back());
  for_each_interruptibly(distances.size(), [&](std::size_t v) {
    if (distances[v] != unreached) reached[firsts[distances[v]]++] = Vertex(v);
  });
  return reached;
}

}  // namespace

Table histogram_table(const Histogram& histogram) {
  std::vector<int> lengths;
  Sparse all;
  for (const auto& [length, cycles] : histogram.by_length) {
    all.add(Index(lengths.size()), cycles);
    lengths.push_back(length);
  }
  const auto length = [&](std::size_t i) { return lengths[i]; };
  return {{"length", Type("i"), {generated<int>(lengths.size(), length)}},
          counts(counted("cycles", histogram), lengths.size(), all.positions, all.values)};
}

Table vertex_table(const CreditTable& credits, const Vocabulary& vocabulary) {
  return ranking(credits, vocabulary.list().names.size(), [&](const std::vector<Index>& order) {
    return Table{vocabulary.ids("vertex", order)};
  });
}

Table edge_table(const CreditTable& credits, const host::Edges& edges,
                 const Vocabulary& vocabulary) {
  return ranking(credits, edges.sources.size(), [&](const std::vector<Index>& order) {
    return Table{vocabulary.ids("source", picked(edges.sources, order)),
                 vocabulary.ids("target", picked(edges.targets, order))};
  });
}

Table row_table(const CreditTable& credits, std::span<const std::int64_t> lines,
                const Query& query) {
  std::map<int, Sparse> fixed_columns;
  if (query.max_length <= io::longest_fixed_column) {
    for (int length = query.min_length; length <= query.max_length; ++length)
      fixed_columns[length] = {};
  }
  const auto line = [&](std::size_t row) { return lines[row]; };
  return with_counts({{"row", Type("l"), {generated<std::int64_t>(lines.size(), line)}}}, credits,
                     std::identity(), std::move(fixed_columns));
}

Table row_table(CreditTable credits, const io::EdgeList& list, const Query& query) {
  std::vector<std::int64_t> lines = list.lines_left_out;
  const std::size_t step = list.events_per_row();
  lines.reserve(lines.size() + list.sources.size() / step);
  for_each_interruptibly(list.sources.size() / step,
                         [&](std::size_t row) { lines.push_back(row_of(list, row * step)); });
  std::ranges::inplace_merge(lines, lines.begin() + std::ssize(list.lines_left_out));
  // Cells come in the order of their events.
  Index row = 0;
  for (Cell& cell : credits.cells) {
    while (lines[row] != row_of(list, cell.index)) ++row;
    cell.index = row;
  }
  return row_table(credits, lines, query);
}

Table distance_table(const host::Distances& tree, const Vocabulary& vocabulary) {
  const std::vector<Vertex> reached = nearest_first(tree.distances);
  const std::vector<Distance> distances = picked(tree.distances, reached);
  const auto distance = [&](std::size_t i) { return distances[i]; };
  std::vector<Vertex> parents = picked(tree.parents, reached);
  for (std::size_t i = 0; i < reached.size() && distance(i) == 0; ++i) parents[i] = reached[i];
  Column parent = vocabulary.ids("parent", parents);
  set_nulls(parent.chunks[0], [&](std::size_t i) { return distance(i) == 0; });
  return {vocabulary.ids("vertex", reached),
          {"distance", Type("i"), {generated<Distance>(reached.size(), distance)}},
          parent};
}

}  // namespace cycle_enum::tables
