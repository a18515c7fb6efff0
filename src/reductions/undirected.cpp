#include <cycle_enum/reductions/undirected.hpp>

#include <cycle_enum/graph/subgraph.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/words.hpp>

namespace cycle_enum::detail {
namespace undirected {

struct CountDifferences {
  const Index* first;
  const Index* second;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& differences) const {
    differences += Index{first[i] != second[i]};
  }
};

struct Halve {
  Cell* cells;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { cells[i].cycles >>= 1; }
};

/// Both callbacks of `compact`.
template <class Space>
struct KeepOneWay {
  CycleBatch<Space> batch;
  Index* kept;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const {
    return batch[static_cast<Index>(i)].is_first_way_round();
  }
  KOKKOS_FUNCTION void operator()(Index place, Index i) const { kept[place] = batch.positions(i); }
};

}  // namespace undirected

template <class Exec>
void check_direction(const Exec& exec, const GraphOn<Exec>& whole, const Query& query) {
  if (!query.undirected) return;
  const GraphOn<Exec> graph = subgraph_for(exec, whole, query).graph;
  const auto differ = [&](const auto& first, const auto& second) {
    Index differences = 0;
    Kokkos::parallel_reduce("cycle_enum::check_direction", indices_below(exec, first.size()),
                            undirected::CountDifferences{first.data(), second.data()}, differences);
    return differences > 0;
  };
  if (differ(graph.out().offsets, graph.in().offsets) ||
      differ(graph.out().neighbors, graph.in().neighbors))
    throw OneWayEdge();
}

template <class Exec>
CountsOn<Exec> count_either_way(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                                std::optional<Credit> credit, const Rival& rival,
                                ChainLengths lengths) {
  CountsOn<Exec> counts = count_directly(exec, graph, query, credit, rival, lengths);
  if (!query.undirected) return counts;
  counts.histogram = halved(counts.histogram);
  // Of the two ways round, just one takes an edge in a given direction.
  if (credit == Credit::vertex) {
    Kokkos::parallel_for("cycle_enum::halve", indices_below(exec, counts.cells.size()),
                         undirected::Halve{counts.cells.data()});
    exec.fence("cycle_enum::halve");
  }
  return counts;
}

template <class Exec>
ConsumerOn<Exec> one_way_round(const Exec& exec, const ConsumerOn<Exec>& consume) {
  using Space = typename Exec::memory_space;
  return [exec, &consume, memory = Buffer<Index, Exec>("cycle_enum::one_way_round")](
             const CycleBatch<Space>& batch) mutable {
    const undirected::KeepOneWay<Space> keep{
        batch, memory.reserve(exec, std::bit_ceil(batch.positions.size()))};
    const Index count = compact(exec, batch.positions.size(), keep, keep);
    return count == 0 || consume({ArrayOn<Exec, const Index>(keep.kept, count), batch.words});
  };
}

HostConsumer evenly_one_way_round(const HostConsumer& consume) {
  return [&consume](HostCycles cycles) {
    Batcher batcher(consume);
    std::vector<Index> record;
    for (const Index position : cycles.positions) {
      const Cycle cycle(&cycles.words[position]);
      Word hash = 0;
      for (int hop = 0; hop < cycle.length(); ++hop)
        hash += (Word(cycle.vertex(hop)) + 1) * (Word(cycle.next_vertex(hop)) + 1);
      if (cycle.is_first_way_round() != (scramble(hash) % 2 == 0)) continue;
      const auto words = cycles.words.subspan(position, Cycle::size_for(cycle.length(), false));
      record.assign(words.begin(), words.end());
      if (!cycle.is_first_way_round())
        std::reverse(record.end() - (cycle.length() - 1), record.end());
      if (!batcher.add(record)) return false;
    }
    return batcher.flush();
  };
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                           \
  template void check_direction(const Exec&, const GraphOn<Exec>&, const Query&);              \
  template CountsOn<Exec> count_either_way(const Exec&, const GraphOn<Exec>&, const Query&,    \
                                           std::optional<Credit>, const Rival&, ChainLengths); \
  template ConsumerOn<Exec> one_way_round(const Exec&, const ConsumerOn<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
