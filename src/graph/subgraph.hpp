// The graph that a query searches, where it leaves out rows, keeps kinds apart or orders ties by
// row. The engine then needs to know of none of these.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/parallel/bisect.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

/// The way from a subgraph's numbers back to those of the whole graph.
struct Origins {
  /// Where kinds are kept apart, a vertex is a pair of a whole vertex and a kind. Ascending.
  const std::uint64_t* pairs = nullptr;
  Vertex pair_count = 0;
  /// Null where the numbers are the same.
  const Index* events = nullptr;

  static KOKKOS_FUNCTION std::uint64_t pair_of(Vertex whole, Index kind) {
    return std::uint64_t(whole) << 32 | std::uint32_t(kind);
  }

  [[nodiscard]] KOKKOS_FUNCTION Vertex of_vertex(Vertex v) const {
    return pairs == nullptr ? v : Vertex(pairs[v] >> 32);
  }
  [[nodiscard]] KOKKOS_FUNCTION Index of_event(Index event) const {
    return events == nullptr ? event : events[event];
  }

  /// The vertices that a whole vertex has become.
  [[nodiscard]] KOKKOS_FUNCTION Span parts_of(Vertex whole) const {
    if (pairs == nullptr) return {whole, whole + 1};
    const Vertex first = bisect({0, pair_count}, [&](Vertex v) { return of_vertex(v) < whole; });
    return {first, gallop({first, pair_count}, [&](Vertex v) { return of_vertex(v) == whole; })};
  }
  [[nodiscard]] KOKKOS_FUNCTION Index kind_of(Vertex v) const {
    return pairs == nullptr ? 0 : Index(std::uint32_t(pairs[v]));
  }
  /// The part of a whole vertex that has this kind, or -1.
  [[nodiscard]] KOKKOS_FUNCTION Vertex part_of(Vertex whole, Index kind) const {
    if (pairs == nullptr) return whole;
    const std::uint64_t pair = pair_of(whole, kind);
    const Vertex at = bisect({0, pair_count}, [&](Vertex v) { return pairs[v] < pair; });
    return at != pair_count && pairs[at] == pair ? at : -1;
  }
};

template <class MemorySpace>
struct Subgraph {
  Graph<MemorySpace> graph;
  /// The query's `through`, in the subgraph's numbers: ascending, and each once.
  Kokkos::View<Vertex*, MemorySpace> through = {};
  Kokkos::View<std::uint64_t*, MemorySpace> pairs = {};
  Kokkos::View<Index*, MemorySpace> events = {};

  [[nodiscard]] Origins origins() const {
    return {pairs.size() > 0 ? pairs.data() : nullptr, pairs.extent_int(0),
            events.size() > 0 ? events.data() : nullptr};
  }
};

/// Shares the graph's arrays if the query needs no others. With strict ties, events keep their
/// order.
template <class Exec>
Subgraph<typename Exec::memory_space> subgraph_for(const Exec& exec, const GraphOn<Exec>& graph,
                                                   const Query& query);

}  // namespace cycle_enum::detail
