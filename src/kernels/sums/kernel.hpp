// Persistent teams claim bunches, number the stretch of events that these read, and pass over it.
#pragma once

#include <cycle_enum/kernels/plan/sum_pace.hpp>
#include <cycle_enum/kernels/sinks/bins.hpp>
#include <cycle_enum/kernels/sums/pass.hpp>
#include <cycle_enum/kernels/sums/ranking.hpp>
#include <cycle_enum/kernels/task.hpp>

namespace cycle_enum::detail {

/// The counters of one launch.
struct SumStatus {
  alignas(64) Index claimed = 0;
  /// The first bunch that was left for want of room or of bits. After one, no more are claimed.
  alignas(64) Index first_left = infinite;
  StretchSizes wanted;
  Index wants_more_bits = 0;
  alignas(64) Index starts = 0;
  std::int64_t steps = 0;
  /// The events that the busiest team has read.
  std::int64_t most_events = 0;
};

/// What the memory of a team is laid out for.
struct SumRoom {
  /// Of one stretch.
  Index events;
  StretchSizes sizes;
  /// The graph's vertices and edges.
  StretchSizes graph;
  Index hops;
  bool has_gap;
  bool has_ratio;
  bool credits;

  [[nodiscard]] KOKKOS_FUNCTION PassRows rows() const {
    return {sizes, hops, has_gap, has_ratio, credits};
  }
};

template <class Row>
struct SumSpace {
  Carved<Row> rows;
  /// For each event of the stretch and each length, the cycles that the table has yet to hear of.
  Carved<Count> credits;
  StretchSpace stretch;
  /// By direction.
  Kokkos::Array<RankSpace, 2> ranks;

  KOKKOS_FUNCTION SumSpace(Carver& carver, const SumRoom& room, int team_size)
      : rows(carver.take<Row>(room.rows().total * team_size)),
        credits(carver.take<Count>(room.credits ? std::size_t(room.events) * room.hops : 0)),
        stretch(carver, room.events, room.graph, room.sizes),
        ranks{RankSpace(carver, room.has_ratio ? room.events : 0),
              RankSpace(carver, room.has_ratio && room.credits ? room.events : 0)} {}
};

/// What SumPaths needs, whatever its numbers.
template <class Exec>
struct SumJob {
  TimedRule rule;
  Task task;
  Carved<Bunch> bunches;
  EventMarks unsolved;
  SumPace pace;
  SumRoom room;
  Index per_claim = 0;
  /// A team claims no more after its passes have read so many events.
  std::int64_t most_events = 0;
  /// What a join foresaw for a start, on average.
  float joined_steps = 0;
  Bins<Exec> bins = {};
  SumStatus* status = nullptr;
  std::byte* memory = nullptr;
  std::size_t bytes_each = 0;
};

template <class Exec, class Number, int Hops, bool HasRatio>
struct SumPaths : SumJob<Exec> {
  using OnePass = Pass<Team<Exec>, Number, Hops, HasRatio>;
  using Space = SumSpace<typename OnePass::Row>;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const auto space =
        lay_out<Space>(this->memory + team.id() * this->bytes_each, this->room, team.size());
    SumStatus& status = *this->status;
    const auto count = static_cast<Index>(this->bunches.size());
    std::int64_t events_read = 0;
    for (;;) {
      const Index first = team.agree([&] {
        const bool has_had_enough =
            events_read > this->most_events || peek(status.first_left) != infinite;
        return has_had_enough ? count : Kokkos::atomic_fetch_add(&status.claimed, this->per_claim);
      });
      if (first >= count) break;
      for (Span left{first, Kokkos::min(first + this->per_claim, count)}; left.size() > 0;) {
        const auto [taken, events] = overlapping(left);
        if (events.size() > 0 && pays(taken.size(), events.size()))
          events_read += solve(team, space, taken, events);
        left.begin = taken.end;
      }
    }
    if (team.leads() && events_read > 0) Kokkos::atomic_max(&status.most_events, events_read);
  }

  /// The first of some bunches, while their windows overlap and fit a stretch, and their events.
  [[nodiscard]] KOKKOS_FUNCTION Kokkos::pair<Span, Span> overlapping(Span some) const {
    Span events;
    for (Index i = some.begin; i < some.end; ++i) {
      const Bunch& bunch = this->bunches[i];
      if (bunch.id < 0) continue;
      if (events.size() == 0) events = bunch.window;
      if (bunch.id >= events.end || bunch.window.end - events.begin > this->room.events)
        return {{some.begin, i}, events};
      events.end = Kokkos::max(events.end, bunch.window.end);
    }
    return {some, events};
  }

  /// A pass takes as long for one bunch as for all its lanes.
  [[nodiscard]] KOKKOS_FUNCTION bool pays(Index bunches, Index events) const {
    return bunches >= lanes_of_pass ||
           this->pace.beats_union(events, (1 + threshold::passes_per_numbering) * lanes_of_pass,
                                  float(bunches) * this->joined_steps);
  }

  /// Returns the events that its passes have read.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t solve(const Team<Exec>& team, const Space& space,
                                                   Span some, Span events) const {
    const SumRoom& room = this->room;
    const Stretch<Team<Exec>> stretch(team, this->rule, space.stretch, room.graph, events);
    if (Hops == SumPace::hops_with_triangles && stretch.sizes().fit(room.sizes))
      stretch.find_triangles();
    const Places places{sizes_of_places(team, space, stretch), space.ranks.data()};
    StretchSizes wanted = stretch.sizes();
    wanted.vertices = Kokkos::max(wanted.vertices, places.sizes.vertices);
    wanted.edges = Kokkos::max(wanted.edges, places.sizes.edges);
    if (room.has_gap || room.credits) wanted.history = events.size();
    if (!wanted.fit(room.sizes)) return leave(team, some.begin, wanted, false), 0;

    const Index cells = room.credits ? events.size() * Hops : 0;
    team.for_each(cells, [&](Index i) { space.credits[i] = 0; });
    std::int64_t events_read = 0;
    const Index lanes = lanes_per_thread<Team<Exec>> * team.size();
    for (Index first = some.begin; first < some.end;) {
      const auto [taken, span] = overlapping({first, Kokkos::min(first + lanes, some.end)});
      first = taken.end;
      if (span.size() > 0) pass(team, space, stretch, places, taken, span);
      events_read += span.size();
    }
    team.for_each(cells, [&](Index i) {
      const Index event = events.begin + i / Hops;
      const EventLists& lists = this->rule.events;
      this->task.credits.add(lists.sources[event], lists.targets[event], event, i % Hops + 2,
                             space.credits[i]);
    });
    return events_read;
  }

  /// Ranks the events, if there is a ratio.
  [[nodiscard]] KOKKOS_FUNCTION StretchSizes
  sizes_of_places([[maybe_unused]] const Team<Exec>& team, [[maybe_unused]] const Space& space,
                  const Stretch<Team<Exec>>& stretch) const {
    if constexpr (HasRatio) {
      const FollowRule& follow = this->task.follow;
      const StretchSizes ahead =
          Ranking<Team<Exec>, forward>(team, follow, stretch, space.ranks[forward]).run();
      if (!this->room.credits || !this->task.credits.takes(false)) return ahead;
      const StretchSizes behind =
          Ranking<Team<Exec>, backward>(team, follow, stretch, space.ranks[backward]).run();
      return {Kokkos::max(ahead.vertices, behind.vertices), Kokkos::max(ahead.edges, behind.edges)};
    } else {
      return stretch.sizes();
    }
  }

  KOKKOS_FUNCTION void pass(const Team<Exec>& team, const Space& space,
                            const Stretch<Team<Exec>>& stretch, const Places& places, Span some,
                            Span events) const {
    const Task& task = this->task;
    const Carved<Bunch> bunches = this->bunches.first(some.end).from(some.begin);
    OnePass pass(team, task.follow, stretch, places, bunches, events, space.rows, this->room.rows(),
                 this->room.credits);
    typename OnePass::Paths cycles;
    if (!pass.count(cycles)) return leave(team, some.begin, {}, true);
    if (this->room.credits) {
      task.credits.takes(false) ? pass.credit_all_hops() : pass.credit_last_hops();
      team.sync();
      const Carved<Count> credits =
          space.credits.from((events.begin - stretch.events.begin) * Hops);
      team.for_each(events.size() * Hops, [&](Index i) {
        credits[i] += pass.credit_of(events.begin + i / Hops, i % Hops);
      });
    } else {
      for (Index hops = 1; hops <= Kokkos::min(+Hops, task.max_hops); ++hops) {
        Tally sum;
        for (int lane = 0; lane < lanes_per_thread<Team<Exec>>; ++lane)
          sum += Tally::of(cycles[hops - 1][lane]);
        this->bins.add(team.id(), hops, sum);
      }
    }
    const auto solved = Index(team.sum(some.size(), [&](Index i) { return retire(bunches[i]); }));
    if (!team.leads()) return;
    Kokkos::atomic_add(&this->status->starts, solved);
    Kokkos::atomic_add(&this->status->steps, std::int64_t{some.size()} * events.size());
  }

  /// Returns how many starts the bunch had.
  KOKKOS_FUNCTION Index retire(Bunch& bunch) const {
    Index starts = 0;
    for (Index event = bunch.last; bunch.id >= 0 && event >= bunch.id; ++starts) {
      this->unsolved.erase(event);
      event = this->rule.events.previous[event];
    }
    bunch.id = -1;
    return starts;
  }

  KOKKOS_FUNCTION void leave(const Team<Exec>& team, Index bunch, const StretchSizes& wanted,
                             bool wants_more_bits) const {
    if (!team.leads()) return;
    SumStatus& status = *this->status;
    Kokkos::atomic_min(&status.first_left, bunch);
    Kokkos::atomic_max(&status.wanted.vertices, wanted.vertices);
    Kokkos::atomic_max(&status.wanted.edges, wanted.edges);
    Kokkos::atomic_max(&status.wanted.triangles, wanted.triangles);
    Kokkos::atomic_max(&status.wanted.history, wanted.history);
    Kokkos::atomic_max(&status.wants_more_bits, Index{wants_more_bits});
  }
};

}  // namespace cycle_enum::detail
