// A batch of up to 64 independent searches: its state, and the choice of a step for each level.
#pragma once

#include <cycle_enum/bfs_tree.hpp>
#include <cycle_enum/kernels/bfs/batch_steps.hpp>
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
        planes_(uninitialized_array<Planes>(exec, "cycle_enum::bfs::planes", vertex_count())) {}

  [[nodiscard]] const ExecutionSpace& exec() const { return traversal_.exec(); }
  [[nodiscard]] Vertex vertex_count() const { return traversal_.vertex_count(); }

  /// Fills a row of `distances`, and of `parents` unless it is null, for each source.
  void run(std::span<const Vertex> sources, Distance* distances, Vertex* parents) {
    const BatchState state{seen_.data(), next_.data(), planes_.data(), distances, vertex_count()};
    const auto count = static_cast<int>(sources.size());
    const Distance max_depth = traversal_.options().max_depth;
    start(sources, state);
    SearchPosition at{.depth = -1, .unexplored = traversal_.edge_count()};
    sweep(state, at);
    advance(state, at, std::min(max_depth, Distance{deepest_in_planes}));
    traversal_.launch(
        "cycle_enum::bfs::expand_planes", vertex_count(),
        KOKKOS_LAMBDA(const Worker& worker) { state.expand_planes(worker, count); });
    advance(state, at, max_depth);
    if (parents != nullptr) find_parents(count, distances, parents);
    traversal_.exec().fence("cycle_enum::bfs::batch");
  }

  // These two are public only because nvcc refuses lambdas in private functions.

  void start(std::span<const Vertex> sources, const BatchState& state) {
    traversal_.launch(
        "cycle_enum::bfs::clear", vertex_count(), KOKKOS_LAMBDA(const Worker& worker) {
          worker.for_each(state.vertex_count, 1024, [&](Vertex v) {
            state.seen[v] = state.next[v] = 0;
            state.planes[v] = {};
          });
        });
    const Vertex* const uploaded = traversal_.upload(sources);
    Kokkos::parallel_for(
        "cycle_enum::bfs::mark_sources", indices_below(traversal_.exec(), sources.size()),
        KOKKOS_LAMBDA(std::int64_t search) {
          Kokkos::atomic_or(state.next + uploaded[search], Word{1} << search);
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

  void advance(const BatchState& state, SearchPosition& at, Distance max_depth) {
    const NeighborRows rows = traversal_.backward();
    const Index lane_edges = traversal_.lane_edges();
    while (at.edges > 0 && at.depth < max_depth) {
      if (!traversal_.rule().bottom_up(at)) {
        traversal_.top_down(state, nullptr, max_depth, max_events, at);
        continue;
      }
      const LevelTally level =
          traversal_.collect("cycle_enum::bfs::bottom_up", vertex_count(),
                             BatchBottomUp{state, active_, rows, lane_edges}, rows);
      if (level.size() > 0) {
        traversal_.launch(
            "cycle_enum::bfs::bottom_up_long_lists", level.edges,
            BatchLongLists{state, active_, traversal_.queued(), level.queued, rows, lane_edges});
      }
      sweep(state, at);
      at.unexplored = level.unexplored;
    }
  }

  Traversal<ExecutionSpace> traversal_;
  ArrayOn<ExecutionSpace, Word> seen_;
  ArrayOn<ExecutionSpace, Word> next_;
  ArrayOn<ExecutionSpace, Planes> planes_;
  /// The searches that were still running at the last sweep.
  Word active_ = 0;
};

}  // namespace cycle_enum::detail
