// A batch of up to 64 independent searches: its state, and the choice of a step for each level.
#pragma once

#include <cycle_enum/bfs_tree.hpp>
#include <cycle_enum/kernels/bfs/batch_steps.hpp>
#include <cycle_enum/kernels/bfs/delays.hpp>
#include <cycle_enum/kernels/bfs/traversal.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <span>

namespace cycle_enum::detail {

template <class ExecutionSpace>
class BatchSearch {
 public:
  using MemorySpace = typename ExecutionSpace::memory_space;
  using Worker = typename Traversal<ExecutionSpace>::Worker;

  BatchSearch(const ExecutionSpace& exec, const Graph<MemorySpace>& graph,
              const BfsOptions& options)
      : traversal_(exec, graph, options,
                   {.algorithm = options.algorithm,
                    .base_ratio = 4,
                    .switch_ratio = options.tuning.switch_ratio.value_or(8),
                    .sweep_cost = graph.vertex_count()}),
        seen_(uninitialized_array<Word>(exec, "cycle_enum::bfs::seen", vertex_count())),
        next_(uninitialized_array<Word>(exec, "cycle_enum::bfs::next", vertex_count())),
        planes_(uninitialized_array<Planes>(exec, "cycle_enum::bfs::planes", vertex_count())),
        delays_(exec, graph, options) {}

  [[nodiscard]] const ExecutionSpace& exec() const { return traversal_.exec(); }
  [[nodiscard]] Vertex vertex_count() const { return traversal_.vertex_count(); }

  /// Fills a row of `distances`, and of `parents` unless it is null, for each source.
  void run(std::span<const Vertex> sources, Distance* distances, Vertex* parents) {
    const BatchState state{seen_.data(), next_.data(),   planes_.data(),
                           distances,    vertex_count(), delays_.data()};
    const auto count = static_cast<int>(sources.size());
    const Distance max_depth = traversal_.options().max_depth;
    clear(state);
    sources_ = {traversal_.upload(sources), sources.size()};
    const std::vector<Distance> beginnings = delays_.choose(sources_.data(), count);
    beginnings_ = beginnings;
    SearchPosition at{.depth = -1};
    advance(state, at, std::min(max_depth, Distance{deepest_in_planes}));
    traversal_.launch(
        "cycle_enum::bfs::expand_planes", vertex_count(),
        KOKKOS_LAMBDA(const Worker& worker) { state.expand_planes(worker, count); });
    advance(state, at, max_depth);
    if (parents != nullptr) find_parents(count, distances, parents);
    traversal_.exec().fence("cycle_enum::bfs::batch");
  }

  // These three are public only because nvcc refuses lambdas in private functions.

  void clear(const BatchState& state) {
    traversal_.launch(
        "cycle_enum::bfs::clear", vertex_count(), KOKKOS_LAMBDA(const Worker& worker) {
          worker.for_each(state.vertex_count, 1024, [&](Vertex v) {
            state.seen[v] = state.next[v] = 0;
            state.planes[v] = {};
          });
        });
  }

  void mark_sources(const BatchState& state, Distance level) {
    const Vertex* const sources = sources_.data();
    Kokkos::parallel_for(
        "cycle_enum::bfs::mark_sources", indices_below(traversal_.exec(), sources_.size()),
        KOKKOS_LAMBDA(std::int64_t search) {
          if (state.delays[search] == level)
            Kokkos::atomic_or(state.next + sources[search], Word{1} << search);
        });
  }

  /// A word does not say which neighbour set a bit, so parents come from the distances afterwards.
  void find_parents(int search_count, const Distance* distances, Vertex* parents) {
    const Vertex vertices = vertex_count();
    const NeighborRows rows = traversal_.backward();
    traversal_.launch(
        "cycle_enum::bfs::find_parents", vertices, KOKKOS_LAMBDA(const Worker& worker) {
          for (std::int64_t search = 0; search < search_count; ++search) {
            const Distance* const distance = distances + search * vertices;
            worker.for_each(vertices, 1024, [&](Vertex v) {
              Vertex parent = distance[v] == 0 ? v : unreached;
              if (distance[v] > 0) {
                const Vertex* neighbor = rows.neighbors + rows.offsets[v];
                while (distance[*neighbor] != distance[v] - 1) ++neighbor;
                parent = *neighbor;
              }
              parents[search * vertices + v] = parent;
            });
          }
        });
  }

 private:
  void sweep(const BatchState& state, SearchPosition& at) {
    const LevelTally level =
        traversal_.collect("cycle_enum::bfs::sweep", vertex_count(),
                           BatchSweep{state, at.depth + 1}, traversal_.forward());
    at.advance(level.queued, level.edges, false);
    active_ = level.active;
  }

  /// Runs the levels up to `last`, or until all searches have ended.
  void advance(const BatchState& state, SearchPosition& at, Distance last) {
    for (; !beginnings_.empty() && beginnings_[0] <= last; beginnings_ = beginnings_.subspan(1)) {
      const Distance level = beginnings_[0];
      advance_running(state, at, level - 1);
      if (at.edges > 0 && traversal_.rule().bottom_up(at))
        bottom_up(state);
      else if (at.edges > 0)
        traversal_.claim_neighbors(state, nullptr, at);
      mark_sources(state, level);
      at.depth = level - 1;
      sweep(state, at);
      at.unexplored = traversal_.edge_count();
    }
    advance_running(state, at, last);
  }

  /// The same, while no search begins.
  void advance_running(const BatchState& state, SearchPosition& at, Distance last) {
    while (at.edges > 0 && at.depth < last) {
      if (traversal_.rule().bottom_up(at)) {
        at.unexplored = bottom_up(state);
        sweep(state, at);
      } else {
        traversal_.top_down(state, nullptr, last, max_events, at);
      }
    }
  }

  /// Leaves the level to be committed. Returns the edges that are still unexplored.
  Index bottom_up(const BatchState& state) {
    const NeighborRows rows = traversal_.backward();
    const Index lane_edges = traversal_.lane_edges();
    const LevelTally level =
        traversal_.collect("cycle_enum::bfs::bottom_up", vertex_count(),
                           BatchBottomUp{state, active_, rows, lane_edges}, rows);
    if (level.size() > 0) {
      traversal_.launch(
          "cycle_enum::bfs::bottom_up_long_lists", level.edges,
          BatchLongLists{state, active_, traversal_.queued(), level.queued, rows, lane_edges});
    }
    return level.unexplored;
  }

  Traversal<ExecutionSpace> traversal_;
  ArrayOn<ExecutionSpace, Word> seen_;
  ArrayOn<ExecutionSpace, Word> next_;
  ArrayOn<ExecutionSpace, Planes> planes_;
  Delays<ExecutionSpace> delays_;
  /// Of the present batch: its sources on the execution space, and the levels in which those that
  /// still wait will begin.
  std::span<const Vertex> sources_;
  std::span<const Distance> beginnings_;
  /// The searches that were still running at the last sweep.
  Word active_ = 0;
};

}  // namespace cycle_enum::detail
