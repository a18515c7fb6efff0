// Finds a start's cycle union where an arc stands for a chain of hops.
//
// The nearest vertices are then no longer those that are reached first, so a vertex is read again
// whenever a shorter way to it turns up (Bellman and Ford). One search goes forward to half of the
// bound. A second goes backward, through the vertices that the first does not rule out.
#pragma once

#include <cycle_enum/kernels/starts/simple.hpp>
#include <cycle_enum/kernels/unions/labels.hpp>

namespace cycle_enum::detail {

template <class Rule>
inline constexpr bool has_lengths = std::is_same_v<Rule, ChainRule>;

/// Here a node's `level` is the hops that are left when its side arrives, plus one. Its `chain` is
/// the last round that put it into a frontier, and `met` says that the first search was cut short.
template <class Team, class Rule>
class LengthSearch {
  using Space = UnionSpace<false>;
  using Node = typename Space::Node;

 public:
  KOKKOS_FUNCTION LengthSearch(UnionLabels<Team, Rule>& labels, const Rule& rule, Index max_hops)
      : team_(labels.team),
        labels_(labels),
        rule_(rule),
        bound_(Kokkos::min(max_hops, infinite - 1)) {}

  KOKKOS_FUNCTION void begin(int side) const {
    team_.once([&] {
      node(side).level[side] = bound_ + 1;
      labels_.space.frontier[labels_.round % 2][0] = side;
      labels_.counters.frontier[labels_.round % 2] = 1;
    });
  }

  /// Reads the frontier's arcs, and returns how many they are. 0 ends the side's search.
  KOKKOS_FUNCTION std::int64_t advance(int side) {
    const int now = labels_.round % 2;
    const Index frontier = team_.read(labels_.counters.frontier[now]);
    if (frontier == 0 || has_overflowed()) return 0;
    ++labels_.round;
    return team_.sum(frontier, [&](Index i) {
      if (i == 0) labels_.counters.frontier[now] = 0;
      const Node& from = node(labels_.space.frontier[now][i]);
      return for_each_arc(from, side, [&](Vertex to, Index level) { offer(to, side, level); });
    });
  }

  /// Leaves the union in the LocalGraph. Returns a bound on its paths' hops, or 0 if it has none.
  [[nodiscard]] KOKKOS_FUNCTION Index finish() const {
    if (has_overflowed() || node(forward).level[backward] == 0) return 0;
    const Index touched = labels_.counters.touched;
    const auto nth = [&](Index i) -> Node& { return node(labels_.space.touched[i]); };
    const auto is_kept = [&](Index i) { return Index{nth(i).level[backward] != 0}; };
    const Index vertices = team_.scan(touched, is_kept, [&](Index i, Index local) {
      if (is_kept(i) == 0) return;
      Node& at = nth(i);
      at.local = local + 1;
      labels_.space.local.vertices[local] = {at.vertex_plus_one - 1, hops_to(at, backward), -1};
    });
    if (team_.leads()) labels_.counters.vertices = vertices;
    // A path enters each vertex at most once.
    const std::int64_t longest = team_.sum(
        touched, [&](Index i) { return i != forward && is_kept(i) ? keep_arcs_into(nth(i)) : 0; });
    return Index(Kokkos::min(longest, std::int64_t{bound_} + 1));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_overflowed() const {
    return team_.read(labels_.counters.overflowed) != 0;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Node& node(Index slot) const { return labels_.node(slot); }
  [[nodiscard]] KOKKOS_FUNCTION Index hops_to(const Node& at, int side) const {
    return bound_ + 1 - at.level[side];
  }
  /// The first search has reached every vertex that is nearer than this.
  [[nodiscard]] KOKKOS_FUNCTION Index radius() const { return bound_ / 2 + 1; }

  /// Calls `visit(neighbour, its level by that arc)`, and returns the steps that this takes.
  template <class Visit>
  // NOLINTNEXTLINE(modernize-use-nodiscard): only a round counts its steps.
  KOKKOS_FUNCTION Index for_each_arc(const Node& from, int side, const Visit& visit) const {
    const Vertex vertex = from.vertex_plus_one - 1;
    const Index level = Team::latest(from.level[side]);
    const Span list = rule_.edges.of(side, vertex);
    for (Index at = list.begin; at < list.end; ++at) {
      const Incidence arc{no_event, rule_.edges.entries[side][at]};
      if (rule_.allows(labels_.start, arc)) visit(arc.neighbor, level - rule_.lengths[side][at]);
    }
    return 1 + list.size();
  }

  /// The node of a vertex that an arc leaves. It is blank if no search has been there.
  [[nodiscard]] KOKKOS_FUNCTION Node& tail_node(Vertex vertex) const {
    return node(vertex == labels_.start.head ? Index{forward} : labels_.look_up(vertex));
  }
  /// Whether the second search, at this level, may have enough hops left to get to the head.
  [[nodiscard]] KOKKOS_FUNCTION bool may_be_joined(const Node& at, Index level) const {
    if (at.level[forward] != 0) return hops_to(at, forward) < level;
    return labels_.counters.met != 0 && radius() < level;
  }

  KOKKOS_FUNCTION void offer(Vertex vertex, int side, Index level) const {
    const bool is_end = vertex == labels_.start.root;
    if (side == forward) {
      const bool is_far = level <= bound_ + 1 - radius();
      team_.note(labels_.counters.met, is_far && !is_end);
      if (is_far || is_end) return;
    } else if (!may_be_joined(tail_node(vertex), level)) {
      return;
    }
    const Index slot = is_end ? Index{forward} : labels_.insert(vertex);
    team_.note(labels_.counters.overflowed, slot < 0);
    if (slot < 0 || team_.raise(node(slot).level[side], level) >= level || is_end) return;
    const int next = labels_.round % 2;
    team_.append_if(team_.exchange(node(slot).chain, labels_.round) != labels_.round,
                    labels_.space.frontier[next], labels_.counters.frontier[next], slot);
  }

  /// Returns the length of the longest.
  [[nodiscard]] KOKKOS_FUNCTION Index keep_arcs_into(const Node& head) const {
    Index longest = 0;
    for_each_arc(head, backward, [&](Vertex vertex, Index level) {
      const Node& tail = tail_node(vertex);
      if (!may_be_joined(tail, level)) return;
      const Index length = head.level[backward] - level;
      longest = Kokkos::max(longest, length);
      const Index index = team_.add(labels_.counters.arcs, 1);
      team_.note(labels_.counters.overflowed, index >= labels_.capacity.arcs);
      if (index < labels_.capacity.arcs)
        labels_.space.local.arcs[index] = {tail.local - 1, head.local - 1, length};
    });
    return longest;
  }

  const Team& team_;
  UnionLabels<Team, Rule>& labels_;
  const Rule& rule_;
  Index bound_;
};

}  // namespace cycle_enum::detail
