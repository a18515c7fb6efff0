// Running sums: one pass over the events of a window, in time order, counts the paths from a head
// that end with each event, by their hops. Bunches that lie close together read the same events, so
// each is a lane of one pass.
//
// The paths of n + 1 hops that end with an event u -> v are those of n hops that have arrived at u,
// less those that hold v. No path goes on from the head or the root, so up to five hops, of which
// the last ends at the root, v can only be
//   - the vertex before u. Each edge has the sums of the paths that end with it, so those of the
//     edge v -> u are taken away.
//   - the first vertex of a path head -> v -> w -> u. An event w -> u adds the sum of v -> w to a
//     third sum of u -> v, for each triangle that it lies on.
//
// A pass backward from the root is the mirror image. The cycles through an event are the paths that
// end with it times those that begin with it. Under a ratio, each sum is kept by amount
// (places.hpp).
#pragma once

#include <cycle_enum/kernels/plan/sum_pace.hpp>
#include <cycle_enum/kernels/starts/bunches.hpp>
#include <cycle_enum/kernels/sums/places.hpp>
#include <cycle_enum/parallel/lanes.hpp>

namespace cycle_enum::detail {

/// What a pass keeps, in rows. A row has a number for each lane.
struct PassRows {
  /// For each vertex, the paths that have arrived there, by hops. Under a ratio, what a lane has at
  /// its head depends on the amount too, and takes one more.
  Index vertices;
  /// For each edge, those of two hops and, with triangles, of three hops and those that it closes
  /// a triangle on.
  Index edges;
  /// For each side: a Replay's sums, and the paths that end with each event.
  Kokkos::Array<Index, 2> replays;
  Kokkos::Array<Index, 2> histories;
  /// The others hold only if this fits an Index.
  std::int64_t total;

  static constexpr KOKKOS_FUNCTION Index per_vertex(Index hops, bool has_ratio) {
    return has_ratio ? hops : hops - 1;
  }
  static constexpr KOKKOS_FUNCTION Index per_edge(Index hops) {
    return hops == SumPace::hops_with_triangles ? 3 : hops == 4 ? 1 : 0;
  }

  KOKKOS_FUNCTION PassRows(const StretchSizes& sizes, Index hops, bool has_gap, bool has_ratio,
                           bool credits) {
    std::int64_t used = 0;
    const auto take = [&](std::int64_t count, Index each) {
      return Index((used += count * each) - count * each);
    };
    const bool has_triangles = hops == SumPace::hops_with_triangles;
    vertices = take(sizes.vertices, per_vertex(hops, has_ratio));
    edges = take(sizes.edges, per_edge(hops));
    replays = {take(sizes.edges, has_triangles && (has_gap || credits) ? 1 : 0),
               take(sizes.edges, has_triangles && has_gap && credits ? 1 : 0)};
    histories = {take(sizes.history, hops), take(sizes.history, credits ? hops : 0)};
    total = used;
  }
};

/// A warp's threads, or a few of a CPU's vectors.
inline constexpr int lanes_of_pass = 32;
template <class Team>
inline constexpr int lanes_per_thread = Team::alone ? lanes_of_pass : 1;

/// The places of a stretch.
struct Places {
  /// How many its vertices and its edges have.
  StretchSizes sizes;
  /// Under a ratio, for each direction that is needed.
  const RankSpace* ranks;
};

/// Counts paths of up to `Hops` hops in unsigned `Number`s.
template <class Team, class Number, int Hops, bool HasRatio>
class Pass {
 public:
  using Row = Lanes<Number, lanes_per_thread<Team>>;
  /// By hops, less one.
  using Paths = Kokkos::Array<Row, Hops>;

  /// The events that it reads.
  Span events;

  /// A bunch that is done already is an empty lane. With `credits`, the history holds all events.
  KOKKOS_FUNCTION Pass(const Team& team, const FollowRule& follow, const Stretch<Team>& stretch,
                       const Places& places, Carved<Bunch> bunches, Span span, Carved<Row> memory,
                       const PassRows& rows, bool credits)
      : events(span),
        team_(team),
        follow_(follow),
        stretch_(stretch),
        places_(places),
        memory_(memory),
        rows_(rows),
        keeps_history_(credits || follow.has_gap()) {
    const auto lanes_of = [&](const auto& value_of) {
      return Row::of([&](int lane) {
        const std::size_t i = team.rank() * lanes_per_thread<Team> + lane;
        return Number(i < bunches.size() && bunches[i].id >= 0 ? value_of(bunches[i]) : 0);
      });
    };
    ends_ = {lanes_of([&](const Bunch& bunch) { return stretch[bunch.id].ends[backward]; }),
             lanes_of([&](const Bunch& bunch) { return stretch[bunch.id].ends[forward]; })};
    edge_ = lanes_of([&](const Bunch& bunch) { return stretch[bunch.id].edge; });
    first_ = lanes_of([](const Bunch& bunch) { return bunch.id; });
    after_last_ = lanes_of([](const Bunch& bunch) { return bunch.last + 1; });
    window_end_ = lanes_of([](const Bunch& bunch) { return bunch.window.end; });
  }

  /// Finds each lane's cycles. False if a Number may have been too small for them.
  KOKKOS_FUNCTION bool count(Paths& cycles) {
    // No sum exceeds the total of all paths. One event multiplies that by less than 8.
    Row total = {};
    Row bits = {};
    Paths found = {};
    run<forward>([&](Index event, Step step, const Paths& paths) {
      const Row closes = closing(event, step);
      for (int i = 0; i < Hops; ++i) {
        found[i] = found[i] + (paths[i] & closes);
        total = total + paths[i];
      }
      bits = bits | total;
    });
    cycles = found;
    std::uint64_t overflows = 0;
    for (int lane = 0; lane < lanes_per_thread<Team>; ++lane)
      overflows += std::uint64_t(bits[lane] >> (8 * sizeof(Number) - 3));
    return team_.total(overflows) == 0;
  }

  /// After `count`: puts in place of each event's history the cycles that it closes.
  KOKKOS_FUNCTION void credit_last_hops() {
    for (Index event = events.begin; event < events.end; ++event) {
      const Row closes = closing(event, stretch_[event]);
      for (int i = 0; i < Hops; ++i)
        history<forward>(event, i) = history<forward>(event, i) & closes;
    }
  }

  /// Likewise, the cycles that it lies on. None of these passes what `count` found, so it does not
  /// matter if their terms do.
  KOKKOS_FUNCTION void credit_all_hops() {
    Replay<forward> before{};
    if constexpr (has_triangles) clear(rows_.replays[forward], places_.sizes.edges);
    run<backward>([&](Index event, Step step, const Paths& behind) {
      Paths cycles;
      const Row starts = starting(event, step);
      const Paths arrived = HasRatio ? arrived_for(event, step, starts) : arrived_;
      for (int hops = 0; hops < Hops; ++hops) {
        cycles[hops] = arrived[hops] & starts;
        for (int i = 0; i <= hops; ++i)
          cycles[hops] = cycles[hops] + history<forward>(event, i) * behind[hops - i];
      }
      if constexpr (has_triangles) {
        // The two paths of the middle hop may share their far vertex.
        before.seek(*this, event);
        const Carved<Triangle> triangles = stretch_.triangles_on(step.edge);
        for (std::size_t i = 0; i < triangles.size(); ++i) {
          const Row ahead = sum_on(places_of<forward>(event, step), triangles[i][forward],
                                   [&](Index place) { return before.two_hops(*this, place); });
          const Row back = sum_on(places_of<backward>(event, step), triangles[i][backward],
                                  [&](Index place) { return at_edge(place, two_hops); });
          cycles[Hops - 1] = cycles[Hops - 1] - ahead * back;
        }
      }
      for (int i = 0; i < Hops; ++i) history<forward>(event, i) = cycles[i];
    });
  }

  /// After either, and a barrier: an event's cycles in all lanes, by their hops less two.
  [[nodiscard]] KOKKOS_FUNCTION Count credit_of(Index event, int hops) const {
    const Index row = rows_.histories[forward] + (event - events.begin) * Hops + hops;
    std::conditional_t<sizeof(Number) < 8, std::uint64_t, Count> sum = 0;
    for (int rank = 0; rank < team_.size(); ++rank) {
      const Row& cycles = memory_[row * team_.size() + rank];
      for (int lane = 0; lane < lanes_per_thread<Team>; ++lane) sum += cycles[lane];
    }
    return sum;
  }

 private:
  static constexpr bool has_triangles = Hops == SumPace::hops_with_triangles;
  static constexpr Index per_vertex = PassRows::per_vertex(Hops, HasRatio);
  /// An edge's rows.
  enum : int { two_hops, three_hops, looped };

  /// The sums of two hops that an event saw in a pass, made again from its history.
  template <int S>
  struct Replay {
    /// The events that are in the sums.
    Span held = {-1, -1};

    [[nodiscard]] static KOKKOS_FUNCTION Row& two_hops(const Pass& pass, Index place) {
      return pass.row(pass.rows_.replays[S] + place);
    }

    KOKKOS_FUNCTION void seek(const Pass& pass, Index event) {
      const Span wanted = pass.follow_.template neighbors<1 - S>(event, pass.events);
      const auto add = [&](Index other, bool takes_out) {
        const Step step = pass.stretch_[other];
        const Row paths = pass.template history<S>(other, 1) & pass.template goes_on<S>(step);
        pass.template places_of<S>(other, step).on_edge([&](Index place, bool /*is_added*/) {
          two_hops(pass, place).add(takes_out ? -paths : paths);
        });
      };
      if (held.begin < 0) held = {wanted.begin, wanted.begin};
      while (held.begin > wanted.begin) add(--held.begin, false);
      while (held.end < wanted.end) add(held.end++, false);
      while (held.begin < wanted.begin) add(held.begin++, true);
      while (held.end > wanted.end) add(--held.end, true);
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row& row(Index index) const {
    return memory_[index * team_.size() + team_.rank()];
  }
  KOKKOS_FUNCTION void clear(Index first, Index count) const {
    for (Index i = 0; i < count; ++i) row(first + i) = {};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row& at_vertex(Index place, int hops) const {
    return row(rows_.vertices + place * per_vertex + hops);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row& at_edge(Index place, int which) const {
    return row(rows_.edges + place * PassRows::per_edge(Hops) + which);
  }
  /// Unless it keeps all, the history has only the events of one run that wait.
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row& history(Index event, int hops) const {
    const Index place = keeps_history_ ? event - events.begin : event - run_begin_;
    return row(rows_.histories[S] + place * Hops + hops);
  }

  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto places_of([[maybe_unused]] Index event,
                                                           [[maybe_unused]] Step step) const {
    if constexpr (HasRatio) {
      const RankSpace& space = places_.ranks[S];
      return Ranked{space, space.ranks[space.rank_of[event - stretch_.events.begin]]};
    } else {
      return Unranked<S>{step};
    }
  }

  static KOKKOS_FORCEINLINE_FUNCTION void include(Row& sum, const Row& term, bool is_added) {
    sum = is_added ? sum + term : sum - term;
  }
  /// The paths on an edge that an event can follow, given the sum of each place.
  template <class OwnPlaces, class SumOf>
  static KOKKOS_FORCEINLINE_FUNCTION Row sum_on(const OwnPlaces& own, Index edge,
                                                const SumOf& sum_of) {
    Row sum = {};
    own.before_on(edge, [&](Index place, bool is_added) { include(sum, sum_of(place), is_added); });
    return sum;
  }
  static KOKKOS_FORCEINLINE_FUNCTION bool any(const Row& mask) {
    Number bits = 0;
    for (int lane = 0; lane < lanes_per_thread<Team>; ++lane) bits |= mask[lane];
    return bits != 0;
  }

  // The lanes for which an event is something.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row starting(Index event, Step step) const {
    return edge_.is(step.edge) & after_last_.exceeds(event) & ~first_.exceeds(event);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row closing(Index event, Step step) const {
    return ends_[backward].is(step.ends[backward]) & window_end_.exceeds(event);
  }
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row goes_on(Step step) const {
    return ~(ends_[forward].is(step.ends[1 - S]) | ends_[backward].is(step.ends[1 - S]));
  }

  /// Under a ratio, `arrived_` for an event that `starts` some lanes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Paths arrived_for(Index event, Step step,
                                                              const Row& starts) const {
    Paths paths = {};
    if (!any(starts)) return paths;
    places_of<backward>(event, step).before([&](Index place, bool is_added) {
      for (int i = 0; i < Hops; ++i) include(paths[i], at_vertex(place, i), is_added);
    });
    return paths;
  }

  /// The paths that end with an event. The longest are wanted only at the other end.
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Paths read(Index event, Step step) const {
    const auto own = places_of<S>(event, step);
    const Row from_head = ends_[forward].is(step.ends[S]);
    const Row is_last = ends_[1 - S].is(step.ends[1 - S]);
    Paths paths = {};
    own.before([&](Index place, bool is_added) {
      if (HasRatio && S == forward)
        include(paths[0], at_vertex(place, Hops - 1).where(from_head), is_added);
      for (int i = 1; i < Hops - 1; ++i) include(paths[i], at_vertex(place, i - 1), is_added);
      include(paths[Hops - 1], at_vertex(place, Hops - 2).where(is_last), is_added);
    });
    if constexpr (S == backward) {
      paths[0] = -closing(event, step);
      for (int i = 1; HasRatio && i < Hops; ++i) paths[i] = paths[i] & ~from_head;
    } else if constexpr (!HasRatio) {
      paths[0] = started_ & from_head;
    }
    if constexpr (Hops >= 4) {
      own.before_on_reverse([&](Index place, bool is_added) {
        include(paths[2], at_edge(place, two_hops), !is_added);
        if constexpr (has_triangles) include(paths[3], at_edge(place, three_hops), !is_added);
      });
    }
    if constexpr (has_triangles)
      own.handed([&](Index place, bool is_added) {
        include(paths[3], at_edge(place, looped), !is_added);
      });
    return paths;
  }

  /// Lets later events see the paths that end with this one or, with `Sign` -1, no longer.
  template <int S, int Sign>
  KOKKOS_FORCEINLINE_FUNCTION void commit(Index event, Step step, const Paths& paths) {
    const auto with_sign = [](const Row& lanes) { return Sign > 0 ? lanes : -lanes; };
    const auto own = places_of<S>(event, step);
    const Row inner = goes_on<S>(step);
    Paths more;
    for (int i = 0; i < Hops - 1; ++i) more[i] = with_sign(paths[i] & inner);
    own.at_end([&](Index place, bool /*is_added*/) {
      for (int i = 0; i < Hops - 1; ++i) at_vertex(place, i).add(more[i]);
    });
    if constexpr (Hops >= 4) {
      own.on_edge([&](Index place, bool /*is_added*/) {
        at_edge(place, two_hops).add(more[1]);
        if constexpr (has_triangles) at_edge(place, three_hops).add(more[2]);
      });
    }
    // No path goes on from a lane's head, so its rows there are free for these.
    const Row at_head = S == forward ? starting(event, step) : ends_[forward].is(step.ends[1 - S]);
    if constexpr (HasRatio) {
      if (!any(at_head)) return;
      own.at_end([&](Index place, bool /*is_added*/) {
        if (S == forward) return at_vertex(place, Hops - 1).add(with_sign(-at_head));
        for (int i = 0; i < Hops; ++i) at_vertex(place, i).add(with_sign(paths[i] & at_head));
      });
    } else if constexpr (S == forward) {
      started_ = started_ - with_sign(at_head);
    } else {
      for (int i = 0; i < Hops; ++i) arrived_[i] = arrived_[i] + with_sign(paths[i] & at_head);
    }
  }

  /// Hands the sum of the edge before this one, in each triangle, to the edge after it.
  template <int S, class SumOf>
  KOKKOS_FORCEINLINE_FUNCTION void turn(Index event, Step step, const SumOf& sum_of) const {
    if constexpr (has_triangles) {
      // A GPU waits for several loads as long as for one.
      constexpr std::size_t together = Team::alone ? 1 : 8;
      const Carved<Triangle> triangles = stretch_.triangles_on(step.edge);
      const Row inner = goes_on<S>(step);
      const auto own = places_of<S>(event, step);
      for (std::size_t first = 0; first < triangles.size(); first += together) {
        Kokkos::Array<Row, together> sums;
        for (std::size_t i = 0; i < together; ++i)
          sums[i] = first + i < triangles.size()
                        ? sum_on(own, triangles[first + i][S], sum_of) & inner
                        : Row{};
        for (std::size_t i = 0; i < together; ++i) {
          if (first + i >= triangles.size()) continue;
          own.after_on(triangles[first + i][1 - S], [&](Index place, bool is_added) {
            at_edge(place, looped).add(is_added ? sums[i] : -sums[i]);
          });
        }
      }
    }
  }

  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Paths recall(Index event) const {
    Paths paths;
    for (int i = 0; i < Hops; ++i) paths[i] = history<S>(event, i);
    return paths;
  }

  /// Calls `visit(event, step, paths)` for each event, in direction S.
  template <int S, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Visit& visit) {
    constexpr Index onward = S == forward ? 1 : -1;
    const Index edges = places_.sizes.edges;
    clear(rows_.vertices, places_.sizes.vertices * per_vertex);
    clear(rows_.edges, edges * PassRows::per_edge(Hops));
    if (has_triangles && follow_.has_gap()) clear(rows_.replays[S], edges);
    const auto present = [&](Index place) { return at_edge(place, two_hops); };
    Replay<S> past{};
    Index oldest = S == forward ? events.begin : events.end - 1;
    const Index stop = oldest + onward * events.size();
    Index run = run_begin_ = oldest;
    bool some_wait = false;
    Step next = stretch_[oldest];
    for (Index event = oldest; event != stop; event += onward) {
      for (; S == forward ? follow_.is_too_late(oldest, event) : follow_.is_too_late(event, oldest);
           oldest += onward) {
        if constexpr (has_triangles) past.seek(*this, oldest);
        turn<S>(oldest, stretch_[oldest],
                [&](Index place) { return -past.two_hops(*this, place); });
        commit<S, -1>(oldest, stretch_[oldest], recall<S>(oldest));
      }
      // A GPU would wait for a step that it had not asked for earlier.
      const Step step = next;
      next = stretch_[event + onward != stop ? event + onward : event];
      const Paths paths = read<S>(event, step);
      visit(event, step, paths);
      if (step.waits(S) || (keeps_history_ && (S == forward || follow_.has_gap()))) {
        for (int i = 0; i < Hops; ++i) history<S>(event, i) = paths[i];
      }
      some_wait |= step.waits(S);
      if (!step.waits(S)) {
        turn<S>(event, step, present);
        commit<S, 1>(event, step, paths);
      }
      if (!step.ends_run(S)) continue;
      // Triangles first, so that they see no event of this run.
      for (Index e = run; has_triangles && some_wait && e != event + onward; e += onward) {
        if (stretch_[e].waits(S)) turn<S>(e, stretch_[e], present);
      }
      for (Index e = run; some_wait && e != event + onward; e += onward) {
        if (stretch_[e].waits(S)) commit<S, 1>(e, stretch_[e], recall<S>(e));
      }
      run = run_begin_ = event + onward;
      some_wait = false;
    }
  }

  const Team& team_;
  const FollowRule& follow_;
  const Stretch<Team>& stretch_;
  const Places& places_;
  Carved<Row> memory_;
  PassRows rows_;
  bool keeps_history_;
  Index run_begin_ = 0;

  // Of each lane's bunch.
  /// The head and the root.
  Kokkos::Array<Row, 2> ends_;
  Row edge_;
  Row first_;
  Row after_last_;
  Row window_end_;
  /// Without a ratio. Forward: its events that a hop can follow now.
  Row started_ = {};
  /// Backward: the paths from the head that can follow an event now.
  Paths arrived_ = {};
};

}  // namespace cycle_enum::detail
