// The two kernels that run the steps of a search: one level over the whole machine, and level
// after level in one resident team.
//
// A step is a functor (worker, collector, tally, scratch). A claim is what makes a top-down level
// particular to a search: claim(worker, from, to, depth) tells whether `to` joins the next
// frontier. If Claim::commits, commit(to, depth) follows once the level is over, and `to` may join
// later frontiers as well. address_of(to) is what a claim writes.
#pragma once

#include <cycle_enum/kernels/bfs/direction.hpp>
#include <cycle_enum/kernels/bfs/frontier.hpp>
#include <cycle_enum/parallel/views.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum::detail {

/// A team's block of scratch memory, and the barrier that goes with it.
template <class Team>
struct TeamScratch {
  const Team& team;
  Index* words;
};

template <class Claim>
struct TopDown {
  static constexpr int scratch_words = 0;

  Claim claim;
  ClassQueues frontier;
  ClassSizes sizes;
  NeighborRows rows;
  Distance depth;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, Collector<Worker>& collector,
                                              LevelTally& /*tally*/,
                                              const Scratch& /*scratch*/) const {
    if constexpr (Worker::on_host && !Worker::alone) warm_cache(worker);
    frontier.serve(worker, sizes, rows, 0, [&](Vertex from, Slice edges) {
      for (Index edge = edges.begin; edge < edges.end; edge += edges.stride) {
        const Vertex to = rows.neighbors[edge];
        if (claim(worker, from, to, depth)) collector.add(to);
      }
    });
  }

 private:
  /// An atomic operation waits for its cache line, which another core may have written last. A
  /// thread with few vertices of low degree has room to ask for all its lines at once.
  template <class Worker>
  KOKKOS_FUNCTION void warm_cache(const Worker& worker) const {
    if (sizes[0] / worker.count >= serve_block(0)) return;
    const auto for_each_vertex = [&](const auto& visit) {
      worker.for_each(sizes[0], serve_block(0), [&](Index i) { visit(frontier.items[0][i]); });
    };
    for_each_vertex([&](Vertex v) { Worker::prefetch(rows.neighbors + rows.offsets[v]); });
    for_each_vertex([&](Vertex v) {
      for (Index edge = rows.offsets[v]; edge < rows.offsets[v + 1]; ++edge) {
        Worker::prefetch_to_write(claim.address_of(rows.neighbors[edge]));
      }
    });
  }
};

template <class Team>
KOKKOS_FORCEINLINE_FUNCTION Index* zeroed_scratch(const Team& team, int zeroed, int words) {
  auto* const scratch = static_cast<Index*>(team.team_scratch(0).get_shmem(words * sizeof(Index)));
  Kokkos::parallel_for(Kokkos::TeamThreadRange(team, zeroed), [&](int i) { scratch[i] = 0; });
  team.team_barrier();
  return scratch;
}

template <class ExecutionSpace, class Step>
struct WideKernel {
  using value_type = LevelTally;
  using Worker = SearchWorker<runs_on_host<ExecutionSpace>, false>;
  static constexpr int scratch_words = degree_class_count + Step::scratch_words;

  Step step;
  QueueTarget target;
  /// The tails of the next launch, cleared here to save a launch.
  Index* next_tails;

  KOKKOS_FUNCTION void init(LevelTally& tally) const { tally = {}; }
  KOKKOS_FUNCTION void join(LevelTally& sum, const LevelTally& tally) const { sum.add(tally); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, LevelTally& result) const {
    const Worker worker{team.league_rank() * team.team_size() + team.team_rank(),
                        team.league_size() * team.team_size()};
    if (worker.rank == 0) {
      for (int c = 0; c < degree_class_count; ++c) next_tails[c] = 0;
    }
    Index* const scratch = zeroed_scratch(team, degree_class_count, scratch_words);
    // A local copy cannot be changed by the step's stores, so it stays in registers.
    const Step local_step = step;
    LevelTally tally;
    typename Collector<Worker>::Buffer buffer;
    Collector<Worker> collector(target, buffer, tally);
    local_step(worker, collector, tally, TeamScratch<Team>{team, scratch + degree_class_count});
    collector.flush(team, scratch);
    result.add(tally);
  }
};

/// On a road network a launch for each level would be the whole cost. On a CPU the team is one
/// thread, because a barrier among cores costs about as much as a launch.
template <class ExecutionSpace, class Claim>
struct ResidentKernel {
  using value_type = SearchPosition;
  using Worker = SearchWorker<runs_on_host<ExecutionSpace>, runs_on_host<ExecutionSpace>>;
  /// A level's counters are the class tails and the edges. One set is filled while the one before
  /// is still read and the one after is cleared, so that a level needs a single barrier.
  static constexpr int counter_count = degree_class_count + 1;
  static constexpr int scratch_words = 3 * counter_count;
  /// A launch ends after about a tenth of a second, so that a search of a long path can be
  /// interrupted. These are in edges.
  static constexpr std::int64_t most_work = 1 << 22;
  static constexpr std::int64_t work_of_level = 64;

  TopDown<Claim> first_level;
  QueueTarget first_target;
  DirectionRule rule;
  SearchPosition start;
  Index most_edges;
  Distance max_depth;

  KOKKOS_FUNCTION void init(SearchPosition& at) const { at = {}; }
  KOKKOS_FUNCTION void join(SearchPosition& at, const SearchPosition& other) const {
    if (other.depth > at.depth) at = other;
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, SearchPosition& result) const {
    const Worker worker{Worker::on_host ? 0 : team.team_rank(),
                        Worker::on_host ? 1 : team.team_size()};
    Index* const scratch = zeroed_scratch(team, counter_count, scratch_words);
    typename Collector<Worker>::Buffer buffer;
    TopDown<Claim> level = first_level;
    QueueTarget target = first_target;
    SearchPosition at = start;
    std::int64_t work = 0;
    for (int set = 0;; set = (set + 1) % 3) {
      target.tails = scratch + set * counter_count;
      Index* const edges = target.tails + degree_class_count;
      worker.for_each(counter_count, counter_count,
                      [&](int i) { scratch[(set + 1) % 3 * counter_count + i] = 0; });
      LevelTally tally;
      Collector<Worker> collector(target, buffer, tally);
      level(worker, collector, tally, nullptr);
      collector.flush();
      if (tally.edges != 0) Worker::fetch_add(edges, tally.edges);
      if (!Worker::on_host) team.team_barrier();

      const Index* const tails = target.tails;
      at.advance({tails[0], tails[1], tails[2], tails[3]}, *edges, !Claim::commits);
      if constexpr (Claim::commits) {
        target.queues.for_each(worker, at.queued,
                               [&](Vertex v) { level.claim.commit(v, level.depth); });
        if (!Worker::on_host) team.team_barrier();
      }
      work += work_of_level + at.edges;
      const bool fits = at.edges > 0 && at.edges <= most_edges && work <= most_work;
      if (!fits || at.depth == max_depth || rule.bottom_up(at)) break;
      Kokkos::kokkos_swap(level.frontier, target.queues);
      level.sizes = at.queued;
      target.depth = ++level.depth;
    }
    result = at;
  }
};

}  // namespace cycle_enum::detail
