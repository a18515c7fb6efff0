// Where a pass keeps the sums of a vertex or an edge. Without a ratio each has one place.
//
// Under a ratio, an event goes on with the paths whose last amount lies in a range. So the events
// that arrive at a vertex are ranked by amount. Neighbours that no departure tells apart share a
// rank, so a ratio that excludes nothing there leaves one. Each rank has a place, and a vertex's
// places are a Fenwick tree: an arrival adds to a few of them, and a range is the sum of a few.
//
// An edge's events are ranked likewise: by their rank at its end, and their range at its beginning.
// All three rise with the amount.
#pragma once

#include <cycle_enum/kernels/sums/stretch.hpp>

namespace cycle_enum::detail {

/// An event as a pass in direction S sees it. Each function calls `visit(place, is_added)`.
template <int S>
struct Unranked {
  Step step;

  /// The vertex places that sum up the paths which it can follow, and those that get its own.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void before(const Visit& visit) const {
    visit(step.ends[S], true);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void at_end(const Visit& visit) const {
    visit(step.ends[1 - S], true);
  }
  /// The same two for edges, of which the one before is given or else its reverse.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void before_on(Index edge, const Visit& visit) const {
    visit(edge, true);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void before_on_reverse(const Visit& visit) const {
    visit(step.reverse(), true);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void on_edge(const Visit& visit) const {
    visit(step.edge, true);
  }
  /// The places that hand a sum to those events of an edge which can follow it, and those where it
  /// finds what was handed to it.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void after_on(Index edge, const Visit& visit) const {
    visit(edge, true);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void handed(const Visit& visit) const {
    visit(step.edge, true);
  }
};

/// A Fenwick tree's places, and one of them.
struct PlaceInTree {
  Span tree;
  Index place;

  /// The places whose sums hold it. Nothing if it is just past the tree.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_holder(bool is_added, const Visit& visit) const {
    for (Index i = place - tree.begin + 1; i <= tree.size(); i += i & -i)
      visit(tree.begin + i - 1, is_added);
  }
};

/// Some places of the Fenwick tree that begins at `first`.
struct RangeInTree {
  Index first;
  Span range;

  /// The difference of two prefixes, without the places that they share.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_term(const Visit& visit) const {
    Index low = range.begin - first;
    Index high = range.end - first;
    for (; high > low; high &= high - 1) visit(first + high - 1, true);
    for (; low > high; low &= low - 1) visit(first + low - 1, false);
  }
};

/// What the events of one rank of an edge have in common.
struct EdgeRank {
  RangeInTree before;
  PlaceInTree at_end;
  RangeInTree before_on_reverse;
  PlaceInTree on_edge;
};

/// A team's memory for the ranks of so many events, in one direction.
struct RankSpace {
  struct Item {
    /// A vertex or an edge.
    Index group;
    Index event;
    double amount;
  };

  Carved<Item> items;
  /// For each item and one more: whether a rank begins there, and then how many begin before it.
  Carved<Index> ranks_before;
  /// For each vertex and one more, and later each edge: its first item, and then its first rank.
  Carved<Index> offsets;
  /// By event.
  Carved<EdgeRank> of_event;
  Carved<Index> rank_of;
  Carved<EdgeRank> ranks;

  RankSpace() = default;
  KOKKOS_FUNCTION RankSpace(Carver& carver, Index events)
      : items(carver.take<Item>(events)),
        ranks_before(carver.take<Index>(events + 1)),
        offsets(carver.take<Index>(2 * events + 2)),
        of_event(carver.take<EdgeRank>(events)),
        rank_of(carver.take<Index>(events)),
        ranks(carver.take<EdgeRank>(events)) {}

  [[nodiscard]] KOKKOS_FUNCTION Span tree_of(Index group) const {
    return {offsets[group], offsets[group + 1]};
  }
  /// The ranks of an edge whose events have one of these ranks at its end.
  [[nodiscard]] KOKKOS_FUNCTION RangeInTree arriving_on(Index edge, Span wanted) const {
    const Span tree = tree_of(edge);
    const auto first_from = [&](Index least) {
      return bisect(tree, [&](Index at) { return ranks[at].at_end.place < least; });
    };
    return {tree.begin, {first_from(wanted.begin), first_from(wanted.end)}};
  }
};

/// As Unranked.
struct Ranked {
  const RankSpace& space;
  const EdgeRank& rank;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void before(const Visit& visit) const {
    rank.before.for_each_term(visit);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void at_end(const Visit& visit) const {
    rank.at_end.for_each_holder(true, visit);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void before_on(Index edge, const Visit& visit) const {
    space.arriving_on(edge, rank.before.range).for_each_term(visit);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void before_on_reverse(const Visit& visit) const {
    rank.before_on_reverse.for_each_term(visit);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void on_edge(const Visit& visit) const {
    rank.on_edge.for_each_holder(true, visit);
  }
  /// What is handed to a range is added at its beginning and taken off past its end, so that each
  /// rank finds it in its prefix.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void after_on(Index edge, const Visit& visit) const {
    const Span tree = space.tree_of(edge);
    const Index own = rank.at_end.place;
    const Index first =
        bisect(tree, [&](Index at) { return space.ranks[at].before.range.end <= own; });
    const Index end = bisect({first, tree.end},
                             [&](Index at) { return space.ranks[at].before.range.begin <= own; });
    if (first == end) return;
    PlaceInTree{tree, first}.for_each_holder(true, visit);
    PlaceInTree{tree, end}.for_each_holder(false, visit);
  }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void handed(const Visit& visit) const {
    const auto [tree, place] = rank.on_edge;
    RangeInTree{tree.begin, {tree.begin, place + 1}}.for_each_term(visit);
  }
};

}  // namespace cycle_enum::detail
