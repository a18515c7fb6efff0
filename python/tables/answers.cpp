#include "answers.hpp"

#include "build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace cycle_enum::tables {
namespace {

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
  for (const auto& [index, length, cycles] : credits.cells) {
    const Index position = position_of(index);
    total.add(position, cycles);
    by_length[length].add(position, cycles);
  }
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
  std::vector<Count> totals(items);
  for (const Cell& cell : credits.cells) totals[cell.index] += cell.cycles;
  std::vector<Index> order(items);
  std::iota(order.begin(), order.end(), 0);
  const auto idle =
      std::stable_partition(order.begin(), order.end(), [&](Index i) { return totals[i] > 0; });
  std::stable_sort(order.begin(), idle, [&](Index a, Index b) { return totals[a] > totals[b]; });
  std::vector<Index> ranks(items);
  for (std::size_t rank = 0; rank < items; ++rank) ranks[order[rank]] = Index(rank);
  return with_counts(names_of(order), credits, [&](Index item) { return ranks[item]; });
}

std::vector<Vertex> picked(const std::vector<Vertex>& values, const std::vector<Index>& positions) {
  std::vector<Vertex> result;
  result.reserve(positions.size());
  for (const Index position : positions) result.push_back(values[position]);
  return result;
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
  for (std::size_t event = 0; event < list.sources.size(); event += list.events_per_row())
    lines.push_back(row_of(list, event));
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
  std::vector<Vertex> reached;
  for (std::size_t v = 0; v < tree.distances.size(); ++v) {
    if (tree.distances[v] != unreached) reached.push_back(Vertex(v));
  }
  const auto distance = [&](std::size_t i) { return tree.distances[reached[i]]; };
  std::ranges::stable_sort(reached, {}, [&](Vertex v) { return tree.distances[v]; });
  std::vector<Vertex> parents = picked(tree.parents, reached);
  for (std::size_t i = 0; i < reached.size() && distance(i) == 0; ++i) parents[i] = reached[i];
  Column parent = vocabulary.ids("parent", parents);
  set_nulls(parent.chunks[0], [&](std::size_t i) { return distance(i) == 0; });
  return {vocabulary.ids("vertex", reached),
          {"distance", Type("i"), {generated<Distance>(reached.size(), distance)}},
          parent};
}

}  // namespace cycle_enum::tables
