// One team's memory for finding a cycle union. Its size does not depend on the graph's, and a
// start leaves it as it found it, so a start costs only what it touches.
#pragma once

#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

/// A start that needs more than this is tried again by a larger team with more.
struct Capacity {
  Index vertices;
  Index arcs;
  /// Of the hash table. If `direct`, it has one for each vertex of the graph.
  Index slots;
  bool direct;
  /// Each thread may add one vertex after the table has filled.
  int team_size;

  bool operator==(const Capacity&) const = default;
};

/// What is known of a vertex. All zero until a start touches it.
struct UnorderedNode {
  Vertex vertex_plus_one;
  /// By side: the hops from that side's end, plus one.
  Kokkos::Array<Index, 2> level;
  /// The last of its arcs in the second search's lists, plus one.
  Index chain;
  /// Its number in the local problem, plus one.
  Index local;
};

struct OrderedNode : UnorderedNode {
  /// By side: how many of the window's events are left after the best way to get here.
  Kokkos::Array<Index, 2> slack;
  /// By side: the event up to which its arcs were read, plus one.
  Kokkos::Array<Index, 2> scanned;
  Index refined_slack;
  /// The last round that put it into a frontier.
  Index queued;
};

struct CandidateArc {
  /// The slots of the tail and the head. A side takes the arc from ends[side].
  Kokkos::Array<Index, 2> ends;
  Index event;
  /// The earliest hop at which its side can take it.
  Index hop;
  int side;
  Index next_in_chain;
};

/// The arcs of one frontier vertex.
struct FrontierSlice {
  Index slot;
  Span positions;
  /// The sum of the sizes of the slices before it.
  Index offset;
  Index scanned;
};

/// Per vertex of a local problem, while its solver is chosen.
struct VertexNotes {
  Index hops_from_head;
  Kokkos::Array<std::uint64_t, 2> by_side;
};

/// A team's counters, in its scratch memory.
struct UnionCounters {
  Index touched;
  Index candidates;
  Kokkos::Array<Index, 2> frontier;
  Index vertices;
  Index arcs;
  Index marked;
  Index met;
  Index overflowed;
};

/// What the union is written to.
struct LocalGraph {
  LocalVertex* vertices;
  VertexNotes* notes;
  LocalArc* arcs;
};

template <bool Ordered>
struct UnionSpace {
  using Node = std::conditional_t<Ordered, OrderedNode, UnorderedNode>;
  /// The head and the root have the first two slots, outside the hash table.
  static constexpr Index end_slots = 2;

  Node* nodes;
  Index* touched;
  Kokkos::Array<Index*, 2> frontier;
  Kokkos::Array<FrontierSlice*, 2> slices;
  CandidateArc* candidates;
  LocalGraph local;

  KOKKOS_FUNCTION UnionSpace(Carver& carver, const Capacity& capacity)
      : nodes(carver.take<Node>(std::size_t(capacity.slots) + end_slots)),
        touched(carver.take<Index>(room(capacity))),
        frontier{carver.take<Index>(room(capacity)), carver.take<Index>(room(capacity))},
        slices{carver.take<FrontierSlice>(room(capacity)),
               carver.take<FrontierSlice>(room(capacity))},
        candidates(carver.take<CandidateArc>(capacity.arcs)),
        local{carver.take<LocalVertex>(room(capacity)), carver.take<VertexNotes>(room(capacity)),
              carver.take<LocalArc>(capacity.arcs)} {}

 private:
  static KOKKOS_FUNCTION std::size_t room(const Capacity& capacity) {
    return std::size_t(capacity.vertices) + end_slots + capacity.team_size;
  }
};

}  // namespace cycle_enum::detail
