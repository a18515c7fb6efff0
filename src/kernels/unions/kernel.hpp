// Turns starts into problems. Persistent teams claim starts from a counter, find their unions and
// append them to the work queue. The launch ends when the queue is full or a team has worked long,
// if need be in the middle of a union.
#pragma once

#include <cycle_enum/kernels/unions/finder.hpp>
#include <cycle_enum/kernels/unions/queue.hpp>
#include <cycle_enum/kernels/unions/tiers.hpp>

namespace cycle_enum::detail {

/// The counters of one launch.
struct UnionStatus {
  alignas(64) Index claimed = 0;
  QueueContents queue = {};
  alignas(64) Index stop = 0;
  /// Starts that are too large for the tier, since its first launch.
  Index oversized = 0;
  /// Teams with a bookmark.
  Index paused = 0;
  /// Cycles that consist of the start and one more arc, and need no solver.
  std::uint64_t direct_cycles = 0;
  /// The arcs read by all teams, and by the one that read the most.
  std::int64_t work = 0;
  std::int64_t most_work = 0;
};

/// Where starts wait.
template <class Start>
struct Backlog {
  Carved<Start> waiting;
  Index per_claim;
  /// For the next tier.
  Carved<Start> oversized;
  /// For the next launch: those that the queue refused, and by team the one with its bookmark.
  Carved<Start> refused;
  Carved<Start> paused;
};

template <class Exec, class Rule, class Planner>
struct FindUnions {
  using Start = typename Rule::Start;

  Rule rule;
  Task task;
  Tier tier;
  Backlog<Start> backlog;
  /// After so much work a team claims no more starts, and after so much it leaves a bookmark.
  std::int64_t work_per_team;
  std::int64_t work_until_pause;
  Queue queue;
  std::size_t room_for_extras;
  UnionStatus* status;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    using Space = UnionSpace<Rule::ordered>;
    const Team<Exec> team(member);
    auto& counters = team.template shared<UnionCounters>();
    const auto space = lay_out<Space>(tier.memory + team.id() * tier.bytes_each, tier.capacity);
    if (team.id() >= tier.cleared_teams) space.clear(team, tier.capacity);
    UnionFinder<Team<Exec>, Rule> finder(team, rule, task, tier.capacity, space, counters,
                                         work_until_pause);
    std::uint64_t direct_cycles = 0;
    Span claimed;
    for (bool resumes = space.bookmark->is_set;; resumes = false) {
      if (!resumes && claimed.size() == 0) claimed = claim(team, finder.work());
      if (!resumes && claimed.size() <= 0) break;
      const Start& start = resumes ? backlog.paused[team.id()] : backlog.waiting[claimed.begin++];
      if (Team<Exec>::alone && !tier.capacity.direct)
        prefetch_ends(rule, backlog.waiting.from(Kokkos::max(claimed.begin - 1, 0)));
      const Found found = finder.find(start, resumes);
      if (found == Found::paused && team.leads()) {
        backlog.paused[team.id()] = start;
        Kokkos::atomic_inc(&status->paused);
      }
      if (found == Found::too_large && team.leads()) {
        backlog.oversized[Kokkos::atomic_fetch_add(&status->oversized, 1)] = start;
      }
      if (found != Found::cycle_union) continue;
      const Problem header = finder.header();
      if (!is_wanted(team, header, space.local)) continue;
      if (task.detail == Detail::totals && header.vertex_count == Space::end_slots) {
        direct_cycles += header.arc_count;
      } else {
        enqueue(team, header, space.local, start);
      }
    }
    if (team.leads() && (finder.work() > 0 || direct_cycles > 0)) {
      Kokkos::atomic_add(&status->direct_cycles, direct_cycles);
      Kokkos::atomic_add(&status->work, finder.work());
      Kokkos::atomic_max(&status->most_work, finder.work());
    }
  }

  /// The team's next starts. None once any team has worked long, as one that has paused has.
  [[nodiscard]] KOKKOS_FUNCTION Span claim(const Team<Exec>& team, std::int64_t work) const {
    const auto count = static_cast<Index>(backlog.waiting.size());
    const Index first = team.agree([&] {
      if (work > work_per_team) Kokkos::atomic_store(&status->stop, 1);
      return peek(status->stop) != 0
                 ? count
                 : Kokkos::atomic_fetch_add(&status->claimed, backlog.per_claim);
    });
    return {first, Kokkos::min(first + backlog.per_claim, count)};
  }

  /// False if the union is too small for the shortest cycle, or lacks a required vertex.
  [[nodiscard]] KOKKOS_FUNCTION bool is_wanted(const Team<Exec>& team, const Problem& header,
                                               const LocalGraph& graph) const {
    const auto is_required = [&](Vertex v) { return task.required.has(graph.vertices[v].vertex); };
    return header.most_hops() >= task.min_hops &&
           (task.required.size == 0 || team.sum(header.vertex_count, is_required) > 0);
  }

  /// If the queue is full, the start waits for the next launch.
  KOKKOS_FUNCTION void enqueue(const Team<Exec>& team, Problem header, const LocalGraph& graph,
                               const Start& start) const {
    UnionShape<Team<Exec>, Rule::ordered, has_lengths<Rule>> shape(team, task, graph, header,
                                                                   room_for_extras);
    Planner::plan(shape, header);
    Problem* problem = team.agree([&] { return queue.reserve(status->queue, header); });
    team.once([&] {
      if (problem != nullptr) return void(*problem = header);
      Kokkos::atomic_store(&status->stop, 1);
      backlog.refused[Kokkos::atomic_fetch_add(&status->queue.refused, 1)] = start;
    });
    if (problem == nullptr) return;
    const Carved<LocalVertex> vertices = problem->vertices();
    const Carved<LocalArc> arcs = problem->arcs();
    team.for_each(header.vertex_count, [&](Vertex v) { vertices[v] = graph.vertices[v]; });
    if (!shape.is_peeled()) {
      team.for_each(header.arc_count, [&](Index i) { arcs[i] = graph.arcs[i]; });
      return;
    }
    team.once([&] { problem->arc_count = 0; });
    team.for_each(header.arc_count, [&](Index i) {
      if (shape.keeps(graph.arcs[i])) arcs[team.add(problem->arc_count, 1)] = graph.arcs[i];
    });
  }
};

}  // namespace cycle_enum::detail
