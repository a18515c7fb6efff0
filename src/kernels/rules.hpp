// Which arcs the paths of a start may use. A rule has:
//   ordered                       whether a path's events must increase in time
//   has_repeats                   whether it offers repeated_replies and skipping
//   has_edge_arcs                 whether it offers resolve
//   has_parts                     whether its starts may have a Part
//   screen(i, cursor)             start i, or nothing if a glance shows that it has no cycle; the
//                                 cursor, at first 0, is kept from one start to the next
//   open(ticket)                  that start's ends and window
//   slice(side, vertex, events)   the positions of a vertex's arcs within a range of events; it
//                                 may be given a guess at the first
//   arc(side, position)           the arc at a position
//   resolve(start, side, from, arc)  for an allowed arc whose event is negative: the event, or -1
//   prefetch(side, vertex, stage) hints that `slice` will be called: stage 0, and later stage 1
//   allows(start, arc)            whether the start may use it
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/kernels/ranges.hpp>

namespace cycle_enum::detail {

/// Sides index pairs of arrays: a path grows forward from its head and backward from its root.
enum Direction : int { forward, backward };

/// Skipping the repeats of the arc from head to root costs each other arc of the list a bisection.
inline constexpr Index fewest_skipped = 16;
KOKKOS_INLINE_FUNCTION bool are_worth_skipping(Index repeats, Index list_size) {
  return repeats >= fewest_skipped && repeats / 8 >= list_size - repeats;
}

/// A start while it waits.
struct Ticket {
  Index id = -1;
  Index window_end = 0;
  Index first_hop_end = infinite;
};

/// A share of a start's paths, by the vertex next to each end, for a team of its own.
struct Part {
  /// By side. Powers of two.
  Kokkos::Array<int, 2> count = {1, 1};
  Kokkos::Array<int, 2> index = {0, 0};

  [[nodiscard]] KOKKOS_FUNCTION bool has(int side, Vertex next_to_end) const {
    return static_cast<int>(scramble(next_to_end) & (count[side] - 1)) == index[side];
  }
};

struct Start {
  Index id;
  Vertex head;
  Vertex root;
  Span window;
  /// The first hop takes an event before this one.
  Index first_hop_end = infinite;
  Part part = {};
};

/// Each vertex's strongly connected component, once the engine has found them worth finding.
struct Components {
  const Index* labels = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION bool may_join(Vertex a, Vertex b) const {
    return labels == nullptr || labels[a] == labels[b];
  }
};

/// Simple mode. A start is a root vertex, and owns the cycles on which it has the highest rank.
struct StaticRule {
  static constexpr bool ordered = false;
  static constexpr bool has_repeats = false;
  static constexpr bool has_edge_arcs = false;
  static constexpr bool has_parts = false;
  /// The rank of a vertex that lacks in- or out-edges.
  static constexpr std::uint32_t trimmed = 0xffffffff;

  Kokkos::Array<const Index*, 2> offsets;
  Kokkos::Array<const Vertex*, 2> neighbors;
  /// Null where the roots are `through`: each then owns the cycles without an earlier one.
  const std::uint32_t* ranks = nullptr;
  VertexSet through = {};
  /// If not negative, the only start: this vertex, or its edge to another.
  Vertex only_root = -1;
  Vertex only_head = -1;
  Components components = {};

  template <class Space>
  explicit StaticRule(const Graph<Space>& graph)
      : offsets{graph.out().offsets.data(), graph.in().offsets.data()},
        neighbors{graph.out().neighbors.data(), graph.in().neighbors.data()} {}

  /// Hubs rank highest, so that they leave every other search. Ties fall at random, or the roots
  /// along a path would each search all of it.
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t rank_of(Vertex vertex) const {
    const float walks = static_cast<float>(slice(forward, vertex).size()) *
                        static_cast<float>(slice(backward, vertex).size());
    if (walks == 0) return trimmed;
    constexpr std::uint32_t tie_bits = (1 << 19) - 1;
    return (Kokkos::bit_cast<std::uint32_t>(walks) & ~tie_bits) | (scramble(vertex) & tie_bits);
  }

  /// The edge's number, or -1.
  [[nodiscard]] KOKKOS_FUNCTION Index edge_between(Vertex tail, Vertex head) const {
    const Span out = slice(forward, tail);
    const Index at = bisect(out, [&](Index i) { return neighbors[forward][i] < head; });
    return at < out.end && neighbors[forward][at] == head ? at : -1;
  }

  [[nodiscard]] KOKKOS_FUNCTION Ticket screen(Index i, Index& /*cursor*/) const {
    return ranks != nullptr && ranks[i] == trimmed ? Ticket{} : Ticket{i};
  }
  [[nodiscard]] KOKKOS_FUNCTION Start open(Ticket ticket) const {
    if (only_root >= 0) return {0, only_head, only_root, {}};
    const Vertex root = ranks != nullptr ? ticket.id : through.vertices[ticket.id];
    return {ticket.id, root, root, {}};
  }
  [[nodiscard]] KOKKOS_FUNCTION Span slice(int side, Vertex vertex, Span /*events*/ = {},
                                           Index /*guess*/ = -1) const {
    return {offsets[side][vertex], offsets[side][vertex + 1]};
  }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int side, Vertex vertex, int stage) const {
    detail::prefetch(stage == 0 ? offsets[side] + vertex : neighbors[side] + offsets[side][vertex]);
  }
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, Index position) const {
    return {0, neighbors[side][position]};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    if (ranks == nullptr) return !VertexSet{through.vertices, start.id}.has(arc.neighbor);
    const auto order = [&](Vertex v) { return std::uint64_t{ranks[v]} << 32 | std::uint32_t(v); };
    const bool is_below = order(arc.neighbor) <= order(start.root);
    return components.may_join(arc.neighbor, start.root) & is_below;
  }
};

}  // namespace cycle_enum::detail
