// A graph's arrays as bare pointers, which keep a kernel's arguments small, and look-ups in them.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/parallel/bisect.hpp>

namespace cycle_enum::detail {

/// Sides index pairs of arrays: out-arcs are read forward, and in-arcs backward.
enum Direction : int { forward, backward };

/// A few vertices in ascending order.
struct VertexSet {
  const Vertex* vertices = nullptr;
  Index size = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool has(Vertex vertex) const {
    const Index at = bisect({0, size}, [&](Index i) { return vertices[i] < vertex; });
    return at < size && vertices[at] == vertex;
  }
};

/// For each side and vertex, a list of entries.
template <class Entry>
struct Lists {
  Kokkos::Array<const Index*, 2> offsets;
  Kokkos::Array<const Entry*, 2> entries;

  [[nodiscard]] KOKKOS_FUNCTION Span of(int side, Vertex vertex) const {
    return {offsets[side][vertex], offsets[side][vertex + 1]};
  }
};

struct EdgeLists : Lists<Vertex> {
  EdgeLists() = default;
  template <class Space>
  explicit EdgeLists(const Graph<Space>& graph)
      : Lists{{graph.out().offsets.data(), graph.in().offsets.data()},
              {graph.out().neighbors.data(), graph.in().neighbors.data()}} {}

  /// The edge's number, or -1.
  [[nodiscard]] KOKKOS_FUNCTION Index between(Vertex tail, Vertex head) const {
    const Span out = of(forward, tail);
    const Index at = bisect(out, [&](Index i) { return entries[forward][i] < head; });
    return at < out.end && entries[forward][at] == head ? at : -1;
  }
};

/// Timeline says what the arrays are.
struct EventLists : Lists<Incidence> {
  EdgeLists edges;
  const Vertex* sources;
  const Vertex* targets;
  const Index* previous;
  const Index* edge_offsets;
  const Index* by_edge;

  template <class Space>
  explicit EventLists(const Graph<Space>& graph)
      : Lists{{graph.timeline().out.offsets.data(), graph.timeline().in.offsets.data()},
              {graph.timeline().out.entries.data(), graph.timeline().in.entries.data()}},
        edges(graph),
        sources(graph.timeline().sources.data()),
        targets(graph.timeline().targets.data()),
        previous(graph.timeline().previous.data()),
        edge_offsets(graph.timeline().edge_offsets.data()),
        by_edge(graph.timeline().by_edge.data()) {}

  /// The positions of a vertex's events within a range of events. `guess` may be near the first.
  [[nodiscard]] KOKKOS_FUNCTION Span within(int side, Vertex vertex, Span events,
                                            Index guess = -1) const {
    const Incidence* list = entries[side];
    const Span all = of(side, vertex);
    const Index first =
        bisect_near(all, guess, [&](Index at) { return list[at].event < events.begin; });
    return {first, bisect_near({first, all.end}, first,
                               [&](Index at) { return list[at].event < events.end; })};
  }

  /// The places in `by_edge` of the events from one vertex to another.
  [[nodiscard]] KOKKOS_FUNCTION Span between(Vertex tail, Vertex head) const {
    const Index edge = edges.between(tail, head);
    return edge < 0 ? Span{} : Span{edge_offsets[edge], edge_offsets[edge + 1]};
  }

  /// Those of some such places whose event is `event` or a later one.
  [[nodiscard]] KOKKOS_FUNCTION Span since(Index event, Span places) const {
    return {bisect(places, [&](Index at) { return by_edge[at] < event; }), places.end};
  }
};

}  // namespace cycle_enum::detail
