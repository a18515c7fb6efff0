// Finds a start's cycle union: a small graph that holds every path from its head to its root.
//
// The two ends grow towards each other through the graph, the cheaper one first, until their
// depths add up to the length bound or one has nowhere to go. Every arc of a path is then among
// those that they read. refiner.hpp then keeps the ones that lead somewhere.
#pragma once

#include <cycle_enum/kernels/unions/length_search.hpp>
#include <cycle_enum/kernels/unions/refiner.hpp>

namespace cycle_enum::detail {

enum class Found { nothing, cycle_union, too_large, paused };

template <class Team, class Rule>
class UnionFinder {
  static constexpr bool ordered = Rule::ordered;
  using Space = UnionSpace<ordered>;
  using Node = typename Space::Node;

 public:
  /// Once its `work` passes `most_work`, it pauses at the end of a level.
  KOKKOS_FUNCTION UnionFinder(const Team& team, const Rule& rule, const Task& task,
                              const Capacity& capacity, const Space& space, UnionCounters& counters,
                              const std::int64_t& most_work)
      : team_(team),
        rule_(rule),
        task_(task),
        labels_{team, capacity, space, counters},
        most_work_(most_work) {}

  /// Leaves the union in the space's LocalGraph, and its size in the counters. `resumes` says that
  /// this is the start of the space's bookmark.
  KOKKOS_FUNCTION Found find(const typename Rule::Start& start, bool resumes) {
    Bookmark& bookmark = *labels_.space.bookmark;
    growth_ = {};
    if (resumes) {
      growth_ = bookmark.growth;
      labels_.reopen(start);
    } else {
      labels_.open(start);
    }
    const Found found = search(resumes);
    if (found == Found::paused) {
      team_.once([&] { bookmark = {true, labels_.counters, growth_, labels_.round}; });
    } else {
      labels_.close();
    }
    return found;
  }

  [[nodiscard]] KOKKOS_FUNCTION const auto& start() const { return labels_.start; }

  /// Of the union that was found last.
  [[nodiscard]] KOKKOS_FUNCTION Problem header() const {
    Problem header{start().id, labels_.counters.vertices, labels_.counters.arcs};
    if constexpr (has_lengths<Rule>) header.chained_hops = chained_hops_;
    return header;
  }

  /// The arcs read so far, over all starts, and what the threads of narrow levels spent waiting.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t work() const { return work_; }

 private:
  template <int S>
  KOKKOS_FUNCTION Side& side() {
    return S == forward ? growth_.ahead : growth_.behind;
  }
  [[nodiscard]] KOKKOS_FUNCTION Node& node(Index slot) const { return labels_.node(slot); }

  KOKKOS_FUNCTION Found search([[maybe_unused]] bool resumes) {
    if constexpr (has_lengths<Rule>) {
      LengthSearch<Team, Rule> search(labels_, rule_, task_.max_hops);
      // It has no refiner, so that counter says whose turn it is.
      for (Index& turn = growth_.refined; turn <= backward; ++turn, resumes = false) {
        if (!resumes) search.begin(turn);
        while (const std::int64_t arcs = search.advance(turn)) {
          work_ += arcs;
          if (must_pause()) return Found::paused;
        }
      }
      chained_hops_ = search.finish();
      if (search.has_overflowed()) return Found::too_large;
      return chained_hops_ > 0 ? Found::cycle_union : Found::nothing;
    } else {
      const Found found = growth_.refined > 0 ? Found::cycle_union : grow();
      return found == Found::cycle_union ? refine() : found;
    }
  }

  KOKKOS_FUNCTION Found grow() {
    while (growth_.exhausted == neither &&
           growth_.ahead.depth + growth_.behind.depth < task_.max_hops) {
      if (!(growth_.ahead.cost() <= growth_.behind.cost() ? advance<forward>()
                                                          : advance<backward>())) {
        return Found::too_large;
      }
      if (must_pause()) return Found::paused;
    }
    const bool joined = growth_.exhausted == neither
                            ? labels_.counters.met != 0
                            : node(1 - growth_.exhausted).level[growth_.exhausted] != 0;
    return joined ? Found::cycle_union : Found::nothing;
  }

  KOKKOS_FUNCTION Found refine() {
    // Only the depths are still needed. Forgetting the rest frees registers.
    growth_.ahead = {growth_.ahead.depth};
    growth_.behind = {growth_.behind.depth};
    UnionRefiner<Team, Rule> refiner(labels_, task_.max_hops, growth_);
    if (growth_.refined == 0) growth_.refined = refiner.begin();
    while (refiner.advance(++growth_.refined)) {
      if (must_pause()) return Found::paused;
    }
    return refiner.finish() ? Found::cycle_union : Found::nothing;
  }

  /// Call it after each level.
  KOKKOS_FUNCTION bool must_pause() {
    work_ += Kokkos::max(team_.size(), 16);
    return work_ > most_work_;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_last_level() const {
    return growth_.ahead.depth + growth_.behind.depth + 1 == task_.max_hops;
  }

  /// Measures the side's frontier or, if that is done, expands it. False if there is no room.
  template <int S>
  KOKKOS_FUNCTION bool advance() {
    Side& own = side<S>();
    if (own.cost() == 0) {
      growth_.exhausted = S;
    } else if (own.volume == Side::unmeasured) {
      own.volume = measure<S>(own.frontier);
    } else {
      // The last level drops most of what it reads, but a larger team would still be quicker.
      if (own.volume / (is_last_level() ? 4 : 1) > labels_.capacity.arcs) return false;
      expand<S>(own);
      own = {own.depth + 1, labels_.counters.frontier[S], Side::unmeasured, own.spent + own.volume};
      return team_.read(labels_.counters.overflowed) == 0;
    }
    return true;
  }

  /// The events that side S has yet to read at a node: those that may go with its best way there,
  /// and that did not go with the best way before.
  template <int S>
  [[nodiscard]] KOKKOS_FUNCTION Span unread(const Node& at) const {
    const Span window = start().window;
    Span events = window;
    if (at.scanned[S] != 0) (S == forward ? events.end : events.begin) = at.scanned[S] - 1;
    // An end has more slack than any event leaves.
    if (at.slack[S] > window.size()) return events;
    if (S == forward) events.begin = task_.follow.first_successor(window.end - at.slack[S]);
    if (S == backward)
      events.end = task_.follow.end_of_predecessors(window.begin - 1 + at.slack[S]);
    return events;
  }

  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FrontierSlice slice_at(Index slot) const {
    const Vertex vertex = node(slot).vertex_plus_one - 1;
    const Index place = 2 * (vertex & (Capacity::guessed_vertices - 1)) + S;
    const Index guess = Team::alone ? labels_.space.guesses[place] : -1;
    FrontierSlice slice{slot, {}, 0, 0};
    if constexpr (ordered) {
      const Span events = unread<S>(node(slot));
      slice.list = rule_.list(start(), S, vertex, guess, events);
      slice.scanned = 1 + (S == forward ? events.begin : events.end);
    } else {
      slice.list = rule_.list(start(), S, vertex, guess);
    }
    if (Team::alone) labels_.space.guesses[place] = slice.list.positions.begin;
    return slice;
  }

  /// Finds the lists of a side's frontier, and returns how many arcs they have.
  template <int S>
  KOKKOS_FUNCTION Index measure(Index frontier) {
    const Carved<FrontierSlice> slices = labels_.space.slices[S];
    work_ += frontier;
    if (Team::alone && !labels_.capacity.direct) {
      for (Index i = 1; i < Kokkos::min(frontier, 256); ++i)
        rule_.prefetch(S, node(labels_.space.frontier[S][i]).vertex_plus_one - 1, 1);
    }
    team_.for_each(frontier, [&](Index i) {
      slices[i] = slice_at<S>(labels_.space.frontier[S][i]);
      if (i == 0) labels_.counters.frontier[S] = 0;
    });
    if (frontier == 1) return slices[0].list.positions.size();
    return team_.scan(
        frontier, [&](Index i) { return slices[i].list.positions.size(); },
        [&](Index i, Index sum) { slices[i].offset = sum; });
  }

  template <int S>
  KOKKOS_FUNCTION void expand(const Side& own) {
    const Carved<FrontierSlice> slices = labels_.space.slices[S];
    const Index hop = own.depth + 1;
    ++labels_.round;
    work_ += own.volume;
    if constexpr (ordered) {
      team_.for_each(own.frontier,
                     [&](Index i) { node(slices[i].slot).scanned[S] = slices[i].scanned; });
    }
    const auto arc_at = [&](const ArcList& list, Index position) {
      return rule_.arc(S, start(), list, position);
    };
    const auto never = [] { return false; };
    if (is_last_level()) {
      // It is the largest, and needs only what the other side has reached.
      for_each_passing(
          team_, slices, own.frontier, own.volume, arc_at,
          [&](const FrontierSlice& /*slice*/, Incidence arc) {
            return labels_.may_have_reached(arc.neighbor, 1 - S);
          },
          [&](Index from, Incidence arc) {
            if (rule_.allows(start(), arc)) visit<S>(from, arc, hop, true);
          },
          never);
    } else {
      for_each_passing(
          team_, slices, own.frontier, own.volume, arc_at,
          [&](const FrontierSlice& /*slice*/, Incidence arc) { return rule_.allows(start(), arc); },
          [&](Index from, Incidence arc) { visit<S>(from, arc, hop, false); }, never);
    }
  }

  template <int S>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index from, Incidence arc, Index hop, bool last) {
    if (!rule_.confirms(start(), S, node(from).vertex_plus_one - 1, arc)) return;
    Index slot = 1 - S;
    if (arc.neighbor != start().end(1 - S)) {
      if (arc.neighbor == start().end(S)) return;
      slot = last ? labels_.look_up(arc.neighbor) : labels_.insert(arc.neighbor);
      if (last && !labels_.joins(node(slot), 1 - S, arc.event, task_.max_hops - hop)) return;
    }
    const Index index = slot < 0 ? infinite : team_.add(labels_.counters.candidates, 1);
    if (index >= labels_.capacity.arcs) {
      team_.note(labels_.counters.overflowed, true);
      return;
    }
    CandidateArc& candidate = labels_.space.candidates[index];
    candidate = {{from, from}, arc.event, hop, S, 0};
    candidate.ends[1 - S] = slot;
    Node& to = node(slot);
    if (!last) labels_.mark_reached(arc.neighbor, S);
    if (!last) rule_.prefetch(S, arc.neighbor, 0);
    team_.note(labels_.counters.met, to.level[1 - S] != 0);
    bool improved = team_.claim(to.level[S], hop + 1) == 0;
    if constexpr (ordered)
      improved = labels_.improves(to, to.slack[S], labels_.slack(S, arc.event));
    team_.append_if(improved & (slot >= Space::end_slots), labels_.space.frontier[S],
                    labels_.counters.frontier[S], slot);
  }

  const Team& team_;
  const Rule& rule_;
  const Task& task_;
  UnionLabels<Team, Rule> labels_;
  const std::int64_t& most_work_;
  Growth growth_;
  std::int64_t work_ = 0;
  Index chained_hops_ = 0;
};

}  // namespace cycle_enum::detail
