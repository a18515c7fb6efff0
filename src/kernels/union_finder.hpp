// Finds a start's cycle union: a small graph that holds every path from its head to its root.
//
// First the two ends grow towards each other through the graph, the cheaper one first, until their
// depths add up to the length bound or one has nowhere to go. Every arc of a path is then among
// those that they read. A second search, over these arcs alone and against the direction in which
// they were found, keeps the ones that lead somewhere.
#pragma once

#include <cycle_enum/kernels/rules.hpp>
#include <cycle_enum/kernels/union_space.hpp>

namespace cycle_enum::detail {

enum class Found { nothing, cycle_union, too_large };

template <class Team, class Rule>
class UnionFinder {
  static constexpr bool ordered = Rule::ordered;
  using Space = UnionSpace<ordered>;
  using Node = typename Space::Node;

 public:
  KOKKOS_FUNCTION UnionFinder(const Team& team, const Rule& rule, const Task& task,
                              const Capacity& capacity, const Space& space, UnionCounters& counters)
      : team_(team), rule_(rule), task_(task), capacity_(capacity), space_(space), n_(counters) {}

  /// Leaves the union in the space's LocalGraph, and its size in the counters.
  KOKKOS_FUNCTION Found find(const Start& start) {
    begin(start);
    Found found = grow();
    if (found == Found::cycle_union && !refine()) found = Found::nothing;
    team_.sync();
    team_.for_each(n_.touched, [&](Index i) {
      Node& touched = node(space_.touched[i]);
      if (Team::alone) sieve(touched.vertex_plus_one - 1) = {};
      touched = Node{};
    });
    return found;
  }

  /// The last start's cycles of two events that its union does not hold.
  [[nodiscard]] KOKKOS_FUNCTION Index cycles_left_out() const {
    return ordered ? left_out_.size() : 0;
  }

  /// The arcs read so far, over all starts.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t work() const { return work_; }

 private:
  static constexpr int neither = -1;
  static constexpr Index unmeasured = -1;

  /// One end's progress. Two named members, because an indexed pair would leave the registers.
  struct Side {
    Index depth = 0;
    Index frontier = 1;
    Index volume = unmeasured;

    /// The arcs read at earlier depths.
    Index spent = 0;

    /// An unmeasured frontier is taken to have an arc for each vertex.
    [[nodiscard]] KOKKOS_FUNCTION Index next_cost() const {
      return volume == unmeasured ? frontier : volume;
    }
    [[nodiscard]] KOKKOS_FUNCTION Index cost() const {
      return next_cost() == 0 ? 0 : spent + next_cost();
    }
  };

  template <int S>
  KOKKOS_FUNCTION Side& side() {
    return S == forward ? ahead_ : behind_;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index depth(int s) const {
    return s == forward ? ahead_.depth : behind_.depth;
  }
  [[nodiscard]] KOKKOS_FUNCTION Node& node(Index slot) const { return space_.nodes[slot]; }
  [[nodiscard]] KOKKOS_FUNCTION Index slack(int s, Index event) const {
    return s == forward ? start_.window.end - event : event - start_.id;
  }

  KOKKOS_FUNCTION void begin(const Start& start) {
    start_ = start;
    ahead_ = behind_ = Side{};
    exhausted_ = neither;
    round_ = 0;
    left_out_ = {};
    if constexpr (ordered) start_.window.begin = task_.after(start.id);
    team_.once([&] {
      n_ = UnionCounters{};
      n_.touched = Space::end_slots;
      for (int s = forward; s <= backward; ++s) {
        space_.touched[s] = space_.frontier[s][0] = s;
        node(s).vertex_plus_one = 1 + goal(1 - s);
        node(s).level[s] = 1;
        if (Team::alone) sieve(goal(1 - s)).reached[s] = true;
        if constexpr (ordered) node(s).slack[s] = start.window.end - start.id;
      }
    });
  }

  KOKKOS_FUNCTION Found grow() {
    while (exhausted_ == neither && ahead_.depth + behind_.depth < task_.max_hops) {
      if (!(ahead_.cost() <= behind_.cost() ? advance<forward>() : advance<backward>())) {
        return Found::too_large;
      }
    }
    const bool joined =
        exhausted_ == neither ? n_.met != 0 : node(1 - exhausted_).level[exhausted_] != 0;
    return joined ? Found::cycle_union : Found::nothing;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_last_level() const {
    return ahead_.depth + behind_.depth + 1 == task_.max_hops;
  }

  /// Measures the side's frontier or, if that is done, expands it. False if there is no room.
  template <int S>
  KOKKOS_FUNCTION bool advance() {
    Side& own = side<S>();
    if (own.cost() == 0) {
      exhausted_ = S;
    } else if (own.volume == unmeasured) {
      own.volume = measure<S>(own.frontier);
    } else {
      // The last level drops most of what it reads, but a larger team would still be quicker.
      if (own.volume / (is_last_level() ? 4 : 1) > capacity_.arcs) return false;
      expand<S>(own);
      own = {own.depth + 1, n_.frontier[S], unmeasured, own.spent + own.volume};
      return team_.read(n_.overflowed) == 0;
    }
    return true;
  }

  /// The events that side S has yet to read at a vertex.
  template <int S>
  [[nodiscard]] KOKKOS_FUNCTION Span unread(const Node& at) const {
    Span events = start_.window;
    if constexpr (ordered && S == forward) {
      if (at.scanned[S] != 0) events.end = at.scanned[S] - 1;
      events.begin = task_.after(start_.window.end - at.slack[S]);
    } else if constexpr (ordered) {
      if (at.scanned[S] != 0) events.begin = at.scanned[S] - 1;
      const Index departure = start_.id + at.slack[S];
      if (departure < events.end) {
        events.end = departure - gallop({0, departure}, [&](Index back) {
                       return task_.times[departure - 1 - back] == task_.times[departure];
                     });
      }
    }
    return events;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Span slice(int s, Vertex vertex, Span events) const {
    if (!Team::alone) return rule_.slice(s, vertex, events, -1);
    Index& guess = space_.guesses[2 * (vertex & (Capacity::guessed_vertices - 1)) + s];
    const Span positions = rule_.slice(s, vertex, events, guess);
    guess = positions.begin;
    return positions;
  }

  /// An end's slice may be mostly repeats of the arc from head to root, which can go unread.
  template <int S>
  KOKKOS_FUNCTION Index without_repeats(Index volume) {
    if constexpr (Rule::has_repeats) {
      constexpr Index many = 256;
      const bool needs_each = ordered ? task_.goal != Goal::histogram : task_.goal == Goal::unions;
      if (side<S>().depth > 0 || volume < many || needs_each) return volume;
      const Span repeats = rule_.repeated_replies(start_);
      if (repeats.size() < many) return volume;
      left_out_ = repeats;
      team_.once([&] { space_.slices[S][0].positions.end -= repeats.size(); });
      return volume - repeats.size();
    }
    return volume;
  }

  template <int S>
  KOKKOS_FUNCTION Index measure(Index frontier) {
    FrontierSlice* slices = space_.slices[S];
    work_ += frontier;
    team_.for_each(frontier, [&](Index i) {
      const Index slot = space_.frontier[S][i];
      const Span events = unread<S>(node(slot));
      slices[i] = {slot, slice(S, node(slot).vertex_plus_one - 1, events), 0,
                   1 + (S == forward ? events.begin : events.end)};
      if (i == 0) n_.frontier[S] = 0;
    });
    if (frontier == 1) return without_repeats<S>(slices[0].positions.size());
    return team_.scan(
        frontier, [&](Index i) { return slices[i].positions.size(); },
        [&](Index i, Index sum) { slices[i].offset = sum; });
  }

  template <int S>
  KOKKOS_FUNCTION void expand(const Side& own) {
    const FrontierSlice* slices = space_.slices[S];
    const Index hop = own.depth + 1;
    ++round_;
    work_ += own.volume;
    if constexpr (ordered) {
      team_.for_each(own.frontier,
                     [&](Index i) { node(slices[i].slot).scanned[S] = slices[i].scanned; });
    }
    [[maybe_unused]] const bool skips = own.depth == 0 && left_out_.size() > 0;
    const auto arc_at = [&](Index position) {
      if constexpr (Rule::has_repeats) {
        if (skips) position = rule_.skipping(S, position, left_out_);
      }
      return rule_.arc(S, position);
    };
    if (is_last_level()) {
      for_each_passing(
          team_, slices, own.frontier, own.volume, arc_at,
          [&](Incidence arc) { return may_join<S>(arc); },
          [&](Index from, Incidence arc) {
            if (rule_.allows(start_, arc)) visit<S>(from, arc, hop, true);
          });
    } else {
      for_each_passing(
          team_, slices, own.frontier, own.volume, arc_at,
          [&](Incidence arc) { return rule_.allows(start_, arc); },
          [&](Index from, Incidence arc) { visit<S>(from, arc, hop, false); });
    }
  }

  /// The last level is the largest, and needs only what the other side has reached. A sieve that
  /// fits a core's cache turns most of the rest away.
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_join(Incidence arc) const {
    return !Team::alone || sieve(arc.neighbor).reached[1 - S];
  }

  [[nodiscard]] KOKKOS_FUNCTION SieveCell& sieve(Vertex vertex) const {
    return space_.sieve[vertex & (Capacity::sieve_cells - 1)];
  }

  [[nodiscard]] KOKKOS_FUNCTION Vertex goal(int s) const {
    return s == forward ? start_.root : start_.head;
  }

  template <int S>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index from, Incidence arc, Index hop, bool last) {
    Index slot = 1 - S;
    if (arc.neighbor != goal(S)) {
      if (arc.neighbor == goal(1 - S)) return;
      slot = last ? look_up(arc.neighbor) : insert(arc.neighbor);
      if (last && !joins(node(slot), 1 - S, arc.event, task_.max_hops - hop)) return;
    }
    const Index index = slot < 0 ? infinite : team_.add(n_.candidates, 1);
    if (index >= capacity_.arcs) {
      n_.overflowed = 1;
      return;
    }
    CandidateArc& candidate = space_.candidates[index];
    candidate = {{from, from}, arc.event, hop, S, 0};
    candidate.ends[1 - S] = slot;
    Node& to = node(slot);
    if (Team::alone && !last) sieve(arc.neighbor).reached[S] = true;
    team_.note(n_.met, to.level[1 - S] != 0);
    bool improved = team_.claim(to.level[S], hop + 1) == 0;
    if constexpr (ordered) improved = improves(to, to.slack[S], slack(S, arc.event));
    team_.append_if(improved & (slot >= Space::end_slots), space_.frontier[S], n_.frontier[S],
                    slot);
  }

  /// Raises a node's slack. True for the one thread that must put it into the next frontier.
  KOKKOS_FUNCTION bool improves(Node& to, Index& best, Index slack) const {
    if constexpr (Team::alone) {
      const bool is_new = (team_.raise(best, slack) < slack) & (to.queued != round_);
      to.queued = is_new ? round_ : to.queued;
      return is_new;
    }
    return slack > best && team_.raise(best, slack) < slack &&
           team_.exchange(to.queued, round_) != round_;
  }

  /// Whether side `s`, in at most `hops`, has a way to this node that goes with `event`.
  [[nodiscard]] KOKKOS_FUNCTION bool joins(const Node& at, int s, Index event, Index hops) const {
    if constexpr (ordered) {
      if (at.slack[s] <= slack(s, event)) return false;
    }
    return at.level[s] != 0 && at.level[s] - 1 <= hops;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index home_of(Vertex vertex) const {
    const std::uint64_t hash = std::uint32_t(std::uint32_t(vertex) * 0x9e3779b1U);
    return capacity_.direct ? vertex : static_cast<Index>(hash * capacity_.slots >> 32);
  }

  /// The vertex's slot, or the empty one where it would go.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index look_up(Vertex vertex) const {
    for (Index slot = home_of(vertex);; slot = slot + 1 == capacity_.slots ? 0 : slot + 1) {
      const Vertex held = team_.latest(node(Space::end_slots + slot).vertex_plus_one);
      // One branch for both cases, which is then easy to predict.
      if (Kokkos::min<std::uint32_t>(held, held ^ (vertex + 1)) == 0)
        return Space::end_slots + slot;
    }
  }

  /// The vertex's slot, or -1 if the table is full.
  KOKKOS_FORCEINLINE_FUNCTION Index insert(Vertex vertex) {
    while (team_.latest(n_.touched) < capacity_.vertices + Space::end_slots) {
      const Index slot = look_up(vertex);
      const Vertex held = team_.claim(node(slot).vertex_plus_one, vertex + 1);
      team_.append_if(held == 0, space_.touched, n_.touched, slot);
      if (Team::alone || held == 0 || held == vertex + 1) return slot;
    }
    return -1;
  }

  /// At most the hops between a node and the end of side `s`.
  [[nodiscard]] KOKKOS_FUNCTION Index least_hops(const Node& at, int s) const {
    return at.level[s] != 0 ? at.level[s] - 1 : depth(s) + 1;
  }

  /// Whether the second search needs this arc. Makes its `hop` count from the other end.
  KOKKOS_FUNCTION bool is_needed(CandidateArc& arc) const {
    if (exhausted_ != neither) return arc.side == exhausted_;
    const int other = 1 - arc.side;
    const Node& far = node(arc.ends[other]);
    const Index left = task_.max_hops - arc.hop;
    if (left <= depth(other) && !joins(far, other, arc.event, left)) return false;
    if (arc.side == forward) return true;
    arc.hop = Kokkos::max(ahead_.depth, least_hops(far, forward)) + 1;
    // The forward side may have read it too.
    if constexpr (ordered) {
      return far.scanned[forward] == 0 || arc.event < far.scanned[forward] - 1;
    } else {
      return least_hops(far, forward) >= ahead_.depth;
    }
  }

  KOKKOS_FUNCTION void number(Index slot, Index local, int s, Index hops) const {
    Node& at = node(slot);
    const Index other_hops = least_hops(at, 1 - s);
    at.local = local + 1;
    space_.local.vertices[local] = {at.vertex_plus_one - 1, s == backward ? hops : other_hops, -1};
    space_.local.notes[local].hops_from_head = s == backward ? other_hops : hops;
  }

  /// The second search. False if it finds no path.
  KOKKOS_FUNCTION bool refine() {
    const int s = exhausted_ == backward ? forward : backward;
    team_.once([&] {
      n_.vertices = Space::end_slots;
      n_.frontier = {};
      number(s, s, s, 0);
    });
    // The end's own arcs, which may be very many, are taken at once instead of from a list.
    ++round_;
    team_.for_each(n_.candidates, [&](Index i) {
      CandidateArc& arc = space_.candidates[i];
      if (!is_needed(arc)) return;
      if (arc.ends[s] == s) return keep(arc, s, 1);
      arc.next_in_chain = team_.exchange(node(arc.ends[s]).chain, i + 1);
    });
    for (Index hop = 2, frontier = 0; (frontier = team_.read(n_.frontier[1 - hop % 2])) > 0;
         ++hop) {
      ++round_;
      const Index* slots = frontier_after(hop - 1);
      team_.for_each(frontier, [&](Index i) {
        if (i == 0) n_.frontier[1 - hop % 2] = 0;
        follow_chain(node(slots[i]), s, hop);
      });
    }
    team_.for_each(n_.arcs, [&](Index i) {
      LocalArc& arc = space_.local.arcs[i];
      arc = {node(arc.tail).local - 1, node(arc.head).local - 1, arc.event};
    });
    return node(1 - s).local != 0;
  }

  /// Takes the arcs that time allows out of a node's list.
  KOKKOS_FUNCTION void follow_chain(Node& from, int s, Index hop) {
    for (Index* link = &from.chain; *link != 0;) {
      CandidateArc& arc = space_.candidates[*link - 1];
      if constexpr (ordered) {
        if (from.refined_slack <= slack(s, arc.event)) {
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
    if (arc.hop - 1 > task_.max_hops - hop) return;
    space_.local.arcs[team_.add(n_.arcs, 1)] = {arc.ends[0], arc.ends[1], arc.event};
    const Index slot = arc.ends[1 - s];
    const bool is_end = slot < Space::end_slots;
    Node& to = node(slot);
    bool improved = team_.claim(to.local, -1) == 0;
    if (improved) number(slot, is_end ? slot : team_.add(n_.vertices, 1), s, hop);
    if constexpr (ordered) improved = improves(to, to.refined_slack, slack(s, arc.event));
    team_.append_if(improved & !is_end, frontier_after(hop), n_.frontier[hop % 2], slot);
  }

  /// The second search uses the two sides' frontiers in turn.
  [[nodiscard]] KOKKOS_FUNCTION Index* frontier_after(Index hop) const {
    return hop % 2 == 1 ? space_.frontier[1] : space_.frontier[0];
  }

  const Team& team_;
  const Rule& rule_;
  const Task& task_;
  Capacity capacity_;
  Space space_;
  UnionCounters& n_;
  Start start_ = {};
  Side ahead_;
  Side behind_;
  int exhausted_ = neither;
  Index round_ = 0;
  Span left_out_ = {};
  std::int64_t work_ = 0;
};

}  // namespace cycle_enum::detail
