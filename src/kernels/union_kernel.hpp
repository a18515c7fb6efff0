// Turns starts into problems. Persistent teams claim starts from a counter, find their unions and
// append them to the work queue. The launch ends when the queue is full or a team has worked long,
// if need be in the middle of a union.
#pragma once

#include <cycle_enum/kernels/planner.hpp>
#include <cycle_enum/kernels/union_finder.hpp>

namespace cycle_enum::detail {

/// The counters of the work queue. Those that teams often write have a cache line each.
struct QueueStatus {
  static constexpr int cell_bits = 36;

  alignas(64) Index claimed = 0;
  /// The problems in the high bits and their cells in the low ones, to reserve both in one step.
  alignas(64) std::uint64_t reserved = 0;
  alignas(64) Index stop = 0;
  /// Starts that found the queue full, and the most cells that one of them needs.
  Index returned = 0;
  std::uint64_t wanted_cells = 0;
  Index oversized = 0;
  /// Teams with a bookmark.
  Index paused = 0;
  /// Cycles that consist of the start and one more arc, and need no solver.
  std::uint64_t direct_cycles = 0;
  std::uint64_t work = 0;
  Demand demand = {};
};

struct QueueView {
  QueueStatus* status;
  Problem* cells;
  std::uint64_t cell_count;
  Problem** items;
  Ticket* returned;
  Ticket* oversized;
  std::size_t largest_pair_table;
};

template <class Exec, class Rule>
struct FindUnions {
  Rule rule;
  Task task;
  Capacity capacity;
  std::byte* spaces;
  std::size_t space_bytes;
  /// The teams from this one on have yet to clear their tables.
  int first_new_team;
  const Ticket* tickets;
  Index ticket_count;
  Index tickets_per_claim;
  /// After so much work a team claims no more tickets, and after so much it leaves a bookmark.
  std::int64_t work_per_team;
  std::int64_t work_until_pause;
  QueueView queue;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    using Space = UnionSpace<Rule::ordered>;
    const Team<Exec> team(member);
    auto& counters = team.template shared<UnionCounters>();
    const auto space = lay_out<Space>(spaces + team.id() * space_bytes, capacity);
    if (team.id() >= first_new_team) space.clear(team, capacity);
    UnionFinder<Team<Exec>, Rule> finder(team, rule, task, capacity, space, counters,
                                         work_until_pause);
    QueueStatus& status = *queue.status;
    std::uint64_t direct_cycles = 0;
    Span claimed;
    for (bool resumes = space.bookmark->is_set;; resumes = false) {
      if (!resumes && claimed.size() == 0) claimed = claim(team, finder.work());
      if (!resumes && claimed.size() <= 0) break;
      const Ticket& ticket = resumes ? space.bookmark->ticket : tickets[claimed.begin++];
      if (Team<Exec>::alone && !capacity.direct) prefetch_ends(claimed);
      const Found found = finder.find(ticket, resumes);
      if (found == Found::paused && team.leads()) Kokkos::atomic_inc(&status.paused);
      if (found == Found::too_large && team.leads()) {
        queue.oversized[Kokkos::atomic_fetch_add(&status.oversized, 1)] = ticket;
      }
      if (found != Found::cycle_union) continue;
      Planner<Team<Exec>> planner(team, task, space.local, counters, queue.largest_pair_table);
      if (!planner.is_wanted()) continue;
      if (task.goal == Goal::histogram && counters.vertices == Space::end_slots) {
        direct_cycles += counters.arcs;
      } else if (!enqueue(team, planner, finder.start_id(), finder.cycles_left_out(), ticket)) {
        continue;
      }
      if (task.min_hops <= 1) direct_cycles += finder.cycles_left_out();
    }
    if (team.leads() && (finder.work() > 0 || direct_cycles > 0)) {
      Kokkos::atomic_add(&status.direct_cycles, direct_cycles);
      Kokkos::atomic_add(&status.work, static_cast<std::uint64_t>(finder.work()));
    }
  }

  /// The team's next tickets. None once any team has worked long, as one that has paused has.
  [[nodiscard]] KOKKOS_FUNCTION Span claim(const Team<Exec>& team, std::int64_t work) const {
    const Index first = team.agree([&] {
      if (work > work_per_team) Kokkos::atomic_store(&queue.status->stop, 1);
      return peek(queue.status->stop) != 0
                 ? ticket_count
                 : Kokkos::atomic_fetch_add(&queue.status->claimed, tickets_per_claim);
    });
    return {first, Kokkos::min(first + tickets_per_claim, ticket_count)};
  }

  /// Most starts end within a hop or two, and would spend that time waiting for memory.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_ends(Span claimed) const {
    for (int stage = 0; stage < 2; ++stage) {
      if (claimed.size() <= 2 * (1 - stage)) continue;
      const Start start = rule.open(tickets[claimed.begin + 2 * (1 - stage)]);
      rule.prefetch(forward, start.head, stage);
      rule.prefetch(backward, start.root, stage);
    }
  }

  /// False if the queue is full.
  KOKKOS_FUNCTION bool enqueue(const Team<Exec>& team, Planner<Team<Exec>>& planner, Index start,
                               Index unread_replies, Ticket ticket) const {
    Problem header = planner.plan(start);
    header.unread_replies = unread_replies;
    Problem* record = team.agree([&] { return reserve(header, ticket); });
    if (record != nullptr) planner.write(header, *record);
    return record != nullptr;
  }

  [[nodiscard]] KOKKOS_FUNCTION Problem* reserve(const Problem& header, Ticket ticket) const {
    QueueStatus& status = *queue.status;
    constexpr std::uint64_t one_problem = std::uint64_t{1} << QueueStatus::cell_bits;
    const std::uint64_t cells = header.cells();
    const std::uint64_t before = Kokkos::atomic_fetch_add(&status.reserved, one_problem + cells);
    if (before % one_problem + cells > queue.cell_count) {
      // Every later reservation fails too, so the problems stay a prefix of the items.
      Kokkos::atomic_store(&status.stop, 1);
      Kokkos::atomic_max(&status.wanted_cells, cells);
      queue.returned[Kokkos::atomic_fetch_add(&status.returned, 1)] = ticket;
      return nullptr;
    }
    Demand& demand = status.demand;
    Extent& extent = header.solver == Solver::merge     ? demand.merge
                     : header.solver == Solver::closing ? demand.closing
                                                        : demand.enumerate;
    if (extent.vertices < header.vertex_count)
      Kokkos::atomic_max(&extent.vertices, header.vertex_count);
    if (extent.arcs < header.arc_count) Kokkos::atomic_max(&extent.arcs, header.arc_count);
    if ((header.words & ~demand.widths) != 0) Kokkos::atomic_or(&demand.widths, header.words);
    return queue.items[before / one_problem] = queue.cells + before % one_problem;
  }
};

}  // namespace cycle_enum::detail
