#include <cycle_enum/common/loops.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace cycle_enum::detail {

std::vector<Index> select_loops(std::span<const Loop> loops, const Query& query) {
  std::vector<Index> selected;
  if (query.min_length > 1) return selected;
  const std::set<Vertex> through(query.through.begin(), query.through.end());
  const std::set<Vertex> excluded(query.exclude.begin(), query.exclude.end());
  for (Index i = 0; i < std::ssize(loops); ++i) {
    const Vertex vertex = loops[i].vertex;
    if (query.paired_rows && query.mode != Mode::simple && loops[i].row % 2 == 1) continue;
    if ((through.empty() || through.contains(vertex)) && !excluded.contains(vertex) &&
        loops[i].amount >= query.min_amount && vertex % query.shard.count == query.shard.index)
      selected.push_back(i);
  }
  if (query.mode != Mode::simple && !query.distinct) return selected;
  const auto cycle_of = [&](Index i) {
    return std::pair(loops[i].vertex, query.same_kind && !query.distinct ? loops[i].kind : 0);
  };
  std::ranges::sort(selected, {},
                    [&](Index i) { return std::tuple(cycle_of(i), loops[i].time, i); });
  const auto repeats = [&](Index a, Index b) { return cycle_of(a) == cycle_of(b); };
  selected.erase(std::unique(selected.begin(), selected.end(), repeats), selected.end());
  return selected;
}

std::optional<Query> without_loops(Query query) {
  query.min_length = std::max(query.min_length, query.undirected ? 3 : 2);
  if (query.max_length < query.min_length) return std::nullopt;
  return query;
}

void add_loops(std::span<const Loop> loops, const Query& query, std::optional<Credit> credit,
               Index edge_count, CreditTable& table) {
  const std::vector<Index> selected = select_loops(loops, query);
  table.histogram.add(1, selected.size());
  static_cast<void>(table.histogram.total());
  if (!credit) return;
  for (const Index i : selected) {
    const Index index = credit == Credit::vertex ? loops[i].vertex
                        : credit == Credit::edge ? edge_count + loops[i].vertex
                                                 : loops[i].row;
    table.cells.push_back({.index = index, .length = 1, .cycles = 1});
  }
}

bool list_loops(std::span<const Loop> loops, const Query& query, Index event_count,
                const HostConsumer& consume) {
  Batcher batcher(consume);
  for (const Index i : select_loops(loops, query)) {
    const std::array record{1, loops[i].vertex, event_count + i};
    if (!batcher.add(std::span(record).first(Cycle::size_for(1, query.mode != Mode::simple))))
      return false;
  }
  return batcher.flush();
}

}  // namespace cycle_enum::detail
