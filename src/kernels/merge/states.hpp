// What a merged state is, and what follows from it. A state is a place and a set: two paths that
// agree on both have the same ways to finish.
#pragma once

#include <cycle_enum/kernels/merge/tables.hpp>

namespace cycle_enum::detail {

/// One word, because a CPU stalls if it writes two halves and reads them back as a whole.
struct StatePlace {
  std::uint64_t bits = 0;

  StatePlace() = default;
  KOKKOS_FUNCTION StatePlace(Index at, Index guard)
      : bits(std::uint64_t{std::uint32_t(guard)} << 32 | std::uint32_t(at)) {}

  [[nodiscard]] KOKKOS_FUNCTION Index at() const { return Index(bits); }
  /// With time order, as in WalkTables. Where arcs have lengths, the hops so far.
  [[nodiscard]] KOKKOS_FUNCTION Index guard() const { return Index(bits >> 32); }
};

template <int Words>
struct Successor {
  BitSet<Words> set = {};
  StatePlace place = {};
  /// The ways to reach the root in one more hop, and the ways to go on instead.
  Index closings = 0;
  Index fanout = 0;
  /// Where arcs have lengths, the hops of the paths that close.
  Index closed_hops = 0;
};

/// Without time, the place is the last vertex, and the set holds the unused vertices that can still
/// lie on a path from it to the root: each is reached from it, and reaches the root, within the
/// set. Where arcs have lengths, a level has paths of many lengths, and the place tells them apart.
template <int Words, bool HasLengths>
class PathStates {
 public:
  static constexpr int words = Words;
  static constexpr bool has_lengths = HasLengths;
  using Set = BitSet<Words>;

  KOKKOS_FUNCTION PathStates(Problem& problem, const Task& task)
      : task_(task),
        arcs_(problem.arcs()),
        tables_(problem.tables<PathTables<Words>>(task)),
        head_(problem.plan<MergePlan>().bits),
        bounded_(problem.is_bounded(task)) {}

  [[nodiscard]] KOKKOS_FUNCTION Successor<Words> first() const {
    Set all;
    for (Index bit = 0; bit < head_; ++bit) all = all | Set::of(bit);
    Successor<Words> state = arrive(head_, 0, all, all, all);
    state.closings = in(head_).empty() ? 0 : 1;
    return state;
  }

  /// Takes way number `choice` as hop number `hop`.
  [[nodiscard]] KOKKOS_FUNCTION Successor<Words> next(StatePlace place, const Set& set,
                                                      Index choice, Index hop) const {
    const Index tip = (out(place.at()) & set).nth(choice);
    if constexpr (HasLengths) return next_by_length(place, set, tip, hop);
    // Only the old tip's other successors and the new tip's predecessors have lost a way.
    Successor<Words> state = arrive(tip, hop, set - Set::of(tip), out(place.at()), in(tip));
    state.closings = tables_.closers->has(tip) ? 1 : 0;
    return state;
  }

  /// For credits: the arc of that way.
  [[nodiscard]] KOKKOS_FUNCTION Index arc(StatePlace place, const Set& set, Index choice) const {
    return tables_.arc_between(place.at(), (out(place.at()) & set).nth(choice));
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION const Set& out(Index v) const { return tables_.rows[v].out; }
  [[nodiscard]] KOKKOS_FUNCTION const Set& in(Index v) const { return tables_.rows[v].in; }

  [[nodiscard]] KOKKOS_FUNCTION Index hops_between(Index row, Index bit) const {
    return arcs_[tables_.arc_between(row, bit)].event;
  }

  [[nodiscard]] KOKKOS_FUNCTION Successor<Words> next_by_length(StatePlace place, const Set& set,
                                                                Index tip, Index depth) const {
    const Index hops = place.guard() + hops_between(place.at(), tip);
    // Without a bound the problem may be reversed, and the table is then of the other end.
    if (bounded_ && tables_.hops_to_root[tip] > task_.max_hops - hops) return {};
    Successor<Words> state = arrive(tip, hops, set - Set::of(tip), out(place.at()), in(tip));
    // To go back along the same chain makes no cycle.
    if (depth == 1 || !tables_.closers->has(tip)) return state;
    state.closed_hops = hops + hops_between(tip, -1);
    state.closings = state.closed_hops <= task_.max_hops ? 1 : 0;
    return state;
  }

  /// Those of a set that are at most so many hops from the root.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set within(const Set& set, Index hops) const {
    if constexpr (!HasLengths) return set & tables_.within[hops];
    Set near;
    set.for_each([&](Index v) { near = near | Set::of(tables_.hops_to_root[v] <= hops ? v : -1); });
    return near;
  }

  /// `lost_way_in` and `lost_way_out` hold the vertices on which all others' ways depend.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Successor<Words> arrive(Index tip, Index hop,
                                                                    Set unused, Set lost_way_in,
                                                                    Set lost_way_out) const {
    if (bounded_) {
      const Set near = within(unused, task_.max_hops - hop - 1);
      if (!(near == unused)) unused = lost_way_in = lost_way_out = near;
    }
    Set useful = reach(out(tip), unused, lost_way_in, [&](Index v) { return out(v); });
    useful = reach(*tables_.closers, useful, lost_way_out, [&](Index v) { return in(v); });
    useful = peel(tip, useful, useful == unused ? lost_way_in | lost_way_out : useful);
    if (!HasLengths && hop + useful.size() + 1 < task_.min_hops) return {};
    return {useful, {tip, HasLengths ? hop : 0}, 0, (out(tip) & useful).size()};
  }

  /// What `seeds` reach within `allowed`, given that it is everything once they reach `enough`.
  template <class Row>
  static KOKKOS_FORCEINLINE_FUNCTION Set reach(const Set& seeds, const Set& allowed,
                                               const Set& enough, const Row& row) {
    Set frontier = seeds & allowed;
    Set unreached = allowed - frontier;
    while (!(enough & unreached).empty()) {
      if (frontier.empty()) return allowed - unreached;
      Set next;
      frontier.for_each([&](Index v) { next = next | row(v); });
      frontier = next & unreached;
      unreached = unreached - next;
    }
    return allowed;
  }

  /// Drops the vertices that have one neighbour, which would be their way in and their way out.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set peel(Index tip, Set set, Set suspects) const {
    const Set safe = out(tip) | *tables_.closers;
    for (suspects = (suspects & set) - safe; !suspects.empty();
         suspects = (suspects & set) - safe) {
      Set exposed;
      suspects.for_each([&](Index v) {
        const Set neighbors = (out(v) | in(v)) & set;
        const std::uint64_t drop = neighbors.size() < 2 ? ~std::uint64_t{0} : 0;
        const Set mask = Set::of_words([&](int) { return drop; });
        set = set - (Set::of(v) & mask);
        exposed = exposed | (neighbors & mask);
      });
      suspects = exposed;
    }
    return set;
  }

  const Task& task_;
  Carved<LocalArc> arcs_;
  PathTables<Words> tables_;
  Index head_;
  bool bounded_;
};

/// With time, the place is the first arc that the path may take next, and the set holds the used
/// vertices that time still lets it reach.
template <int Words>
class WalkStates {
 public:
  static constexpr int words = Words;
  static constexpr bool has_lengths = false;
  using Set = BitSet<Words>;

  KOKKOS_FUNCTION WalkStates(Problem& problem, const Task& task)
      : task_(task), arcs_(problem.arcs()), tables_(problem.tables<WalkTables<Words>>(task)) {}

  [[nodiscard]] KOKKOS_FUNCTION Successor<Words> first() const {
    const Carved<Index> offsets = tables_.offsets;
    return {{}, {}, offsets[2] - offsets[1], offsets[1]};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Successor<Words> next(StatePlace place, const Set& set,
                                                                  Index choice, Index hop) const {
    const Index arc = place.at() + choice;
    const auto step = tables_.steps[arc];
    const Index left = task_.max_hops - hop;
    if (step.hops > left || set.has(step.bit)) return {};
    if (place.guard() < 0 && !task_.follow.keeps_ratio(~place.guard(), arcs_[arc].event)) return {};
    if (left == 1 || step.next.size() == 0) return {{}, {}, step.closings, 0};
    return {(set | Set::of(step.bit)) & tables_.future[step.next.begin],
            {step.next.begin, tables_.guards.size() > 0 ? tables_.guards[arc] : 0},
            step.closings,
            step.next.size()};
  }

  static KOKKOS_FUNCTION Index arc(StatePlace place, const Set& /*set*/, Index choice) {
    return place.at() + choice;
  }

 private:
  const Task& task_;
  Carved<LocalArc> arcs_;
  WalkTables<Words> tables_;
};

}  // namespace cycle_enum::detail
