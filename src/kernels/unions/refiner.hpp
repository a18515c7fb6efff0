// The second half of finding a cycle union: a search over the candidate arcs alone, against the
// direction in which they were found. It keeps those that lead somewhere, and numbers their
// vertices.
#pragma once

#include <cycle_enum/kernels/unions/labels.hpp>

namespace cycle_enum::detail {

template <class Team, class Rule>
class UnionRefiner {
  using Space = UnionSpace<Rule::ordered>;
  using Node = typename Space::Node;

 public:
  KOKKOS_FUNCTION UnionRefiner(UnionLabels<Team, Rule>& labels, Index max_hops,
                               const Growth& growth)
      : team_(labels.team), labels_(labels), max_hops_(max_hops), growth_(growth) {}

  /// Takes the first hops, and returns how many.
  KOKKOS_FUNCTION Index begin() {
    const int s = side();
    team_.once([&] {
      labels_.counters.vertices = Space::end_slots;
      labels_.counters.frontier = {};
      number(s, s, s, 0);
    });
    // The arcs of the vertices whose hops are known, which are nearly all under a short bound, are
    // taken at once instead of from lists.
    ++labels_.round;
    team_.for_each(labels_.counters.candidates, [&](Index i) {
      CandidateArc& arc = labels_.space.candidates[i];
      if (!is_needed(arc)) return;
      Node& from = node(arc.ends[s]);
      if (is_known(from, s)) return keep(arc, s, from.level[s]);
      arc.next_in_chain = team_.exchange(from.chain, i + 1);
    });
    return known_hops() + 1;
  }

  /// Takes hop number `hop`, the next after those. False if no vertex is left to take it from.
  KOKKOS_FUNCTION bool advance(Index hop) {
    const Index frontier = team_.read(labels_.counters.frontier[1 - hop % 2]);
    if (frontier == 0) return false;
    ++labels_.round;
    const Carved<Index> slots = frontier_after(hop - 1);
    team_.for_each(frontier, [&](Index i) {
      if (i == 0) labels_.counters.frontier[1 - hop % 2] = 0;
      follow_chain(node(slots[i]), side(), hop);
    });
    return true;
  }

  /// Leaves the union in the LocalGraph. False if it has no path.
  KOKKOS_FUNCTION bool finish() {
    team_.for_each(labels_.counters.arcs, [&](Index i) {
      LocalArc& arc = labels_.space.local.arcs[i];
      arc = {node(arc.tail).local - 1, node(arc.head).local - 1, arc.event};
      KOKKOS_ASSERT(arc.tail >= 0 && arc.tail != local_root && arc.head > local_head)
    });
    return node(1 - side()).local != 0;
  }

 private:
  /// The side from whose end this search starts.
  [[nodiscard]] KOKKOS_FUNCTION int side() const {
    return growth_.exhausted == backward ? forward : backward;
  }
  [[nodiscard]] KOKKOS_FUNCTION Node& node(Index slot) const { return labels_.node(slot); }
  [[nodiscard]] KOKKOS_FUNCTION Index depth(int s) const {
    return s == forward ? growth_.ahead.depth : growth_.behind.depth;
  }

  /// Up to so many hops, the first search has told what this one would find.
  [[nodiscard]] KOKKOS_FUNCTION Index known_hops() const {
    return Rule::ordered || growth_.exhausted != neither ? 0 : depth(side());
  }
  [[nodiscard]] KOKKOS_FUNCTION bool is_known(const Node& at, int s) const {
    return at.level[s] != 0 && at.level[s] <= known_hops() + 1;
  }

  /// At most the hops between a node and the end of side `s`.
  [[nodiscard]] KOKKOS_FUNCTION Index least_hops(const Node& at, int s) const {
    return at.level[s] != 0 ? at.level[s] - 1 : depth(s) + 1;
  }

  /// Whether the arc may lie on a path and is no repeat. Makes its `hop` count from the other end.
  KOKKOS_FUNCTION bool is_needed(CandidateArc& arc) const {
    if (growth_.exhausted != neither) return arc.side == growth_.exhausted;
    const int other = 1 - arc.side;
    const Node& far = node(arc.ends[other]);
    const Index left = max_hops_ - arc.hop;
    if (left <= depth(other) && !labels_.joins(far, other, arc.event, left)) return false;
    if (arc.side == forward) return true;
    arc.hop = Kokkos::max(depth(forward), least_hops(far, forward)) + 1;
    // The forward side may have read it too.
    if constexpr (Rule::ordered) {
      return far.scanned[forward] == 0 || arc.event < far.scanned[forward] - 1;
    } else {
      return least_hops(far, forward) >= depth(forward);
    }
  }

  KOKKOS_FUNCTION void number(Index slot, Index local, int s, Index hops) const {
    Node& at = node(slot);
    const Index other_hops = least_hops(at, 1 - s);
    at.local = local + 1;
    labels_.space.local.vertices[local] = {at.vertex_plus_one - 1,
                                           s == backward ? hops : other_hops, -1};
    if (Rule::ordered)
      labels_.space.local.hops_from_head[local] = s == backward ? other_hops : hops;
  }

  /// Takes the arcs that time allows out of a node's list.
  KOKKOS_FUNCTION void follow_chain(Node& from, int s, Index hop) {
    for (Index* link = &from.chain; *link != 0;) {
      CandidateArc& arc = labels_.space.candidates[*link - 1];
      if constexpr (Rule::ordered) {
        if (from.refined_slack <= labels_.slack(s, arc.event)) {
          link = &arc.next_in_chain;
          continue;
        }
      }
      *link = arc.next_in_chain;
      keep(arc, s, hop);
    }
  }

  /// Adds an arc to the union, unless as hop number `hop` of side `s` it is past the bound.
  KOKKOS_FORCEINLINE_FUNCTION void keep(const CandidateArc& arc, int s, Index hop) {
    if (arc.hop - 1 > max_hops_ - hop) return;
    labels_.space.local.arcs[team_.add(labels_.counters.arcs, 1)] = {arc.ends[0], arc.ends[1],
                                                                     arc.event};
    const Index slot = arc.ends[1 - s];
    const bool is_end = slot < Space::end_slots;
    Node& to = node(slot);
    const bool was_known = !Rule::ordered && is_known(to, s);
    hop = was_known ? to.level[s] - 1 : Kokkos::max(hop, known_hops() + 1);
    bool improved = team_.claim(to.local, -1) == 0;
    if (improved) number(slot, is_end ? slot : team_.add(labels_.counters.vertices, 1), s, hop);
    if constexpr (Rule::ordered)
      improved = labels_.improves(to, to.refined_slack, labels_.slack(s, arc.event));
    team_.append_if(improved & !is_end & !was_known, frontier_after(hop),
                    labels_.counters.frontier[hop % 2], slot);
  }

  /// This search uses the two sides' frontiers in turn.
  [[nodiscard]] KOKKOS_FUNCTION Carved<Index> frontier_after(Index hop) const {
    const auto& both = labels_.space.frontier;
    return {hop % 2 == 1 ? both[1].data() : both[0].data(), both[0].size()};
  }

  const Team& team_;
  UnionLabels<Team, Rule>& labels_;
  Index max_hops_;
  const Growth& growth_;
};

}  // namespace cycle_enum::detail
