// One search from a set of sources: its state, and the choice of a step for each level.
#pragma once

#include <cycle_enum/bfs_tree.hpp>
#include <cycle_enum/kernels/bfs/bottom_up.hpp>
#include <cycle_enum/kernels/bfs/top_down.hpp>
#include <cycle_enum/kernels/bfs/traversal.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

namespace cycle_enum::detail {

template <class ExecutionSpace>
class SingleSearch {
 public:
  using MemorySpace = typename ExecutionSpace::memory_space;
  using Worker = typename Traversal<ExecutionSpace>::Worker;

  SingleSearch(const ExecutionSpace& exec, const Graph<MemorySpace>& graph,
               const BfsOptions& options)
      : traversal_(exec, graph, options,
                   {.algorithm = options.algorithm,
                    .base_ratio = 1,
                    .switch_ratio = options.tuning.switch_ratio.value_or(15),
                    .sweep_cost = graph.vertex_count() / 8}),
        scan_edges_(options.tuning.scan_edges.value_or(default_scan_edges())),
        word_count_(graph.vertex_count() / word_bits + 1),
        reached_(uninitialized_array<Word>(exec, "cycle_enum::bfs::reached", word_count_)),
        previous_(uninitialized_array<Word>(exec, "cycle_enum::bfs::previous", word_count_)) {
    if (options.algorithm == BfsAlgorithm::top_down || options.algorithm == BfsAlgorithm::dawn)
      return;
    find_enterable();
    const int candidates = options.tuning.parent_candidates.value_or(32);
    if (candidates > 0) guess_parents(candidates);
    if (options.tuning.hub_cache.value_or(false)) find_hubs();
  }

  [[nodiscard]] const ExecutionSpace& exec() const { return traversal_.exec(); }
  [[nodiscard]] Vertex vertex_count() const { return traversal_.vertex_count(); }

  void run(std::span<const Vertex> sources, Marks marks) {
    const BfsOptions& options = traversal_.options();
    start(sources, marks);
    SearchPosition at{.open = vertex_count()};
    queue_last_level(at);
    at.unexplored = traversal_.edge_count() - at.edges;
    while (at.edges > 0 && at.depth < options.max_depth) {
      if (traversal_.rule().bottom_up(at)) {
        do {
          bottom_up(marks, at);
          if (at.edges == 0 || at.unexplored == 0 || at.depth == options.max_depth) return;
        } while (traversal_.rule().bottom_up(at));
        queue_last_level(at);
      } else if (options.algorithm == BfsAlgorithm::dawn) {
        const ClaimByMinimum claim{reinterpret_cast<std::uint32_t*>(marks.distances),
                                   marks.parents};
        traversal_.top_down(claim, nullptr, options.max_depth, max_events, at);
      } else if (at.edges > scan_edges_) {
        mark_and_scan(marks, at);
      } else {
        traversal_.top_down(ClaimByBit{reached_.data(), marks.parents}, marks.distances,
                            options.max_depth, scan_edges_, at);
      }
    }
  }

  // The remaining functions are public only because nvcc refuses lambdas in private ones.

  void find_enterable() {
    enterable_ =
        uninitialized_array<Word>(traversal_.exec(), "cycle_enum::bfs::enterable", word_count_);
    Word* const enterable = enterable_.data();
    const NeighborRows backward = traversal_.backward();
    const Vertex vertices = vertex_count();
    Kokkos::parallel_for(
        "cycle_enum::bfs::find_enterable", indices_below(traversal_.exec(), word_count_),
        KOKKOS_LAMBDA(std::int64_t word) {
          const auto base = static_cast<Vertex>(word * word_bits);
          Word bits = 0;
          for (int bit = 0; bit < word_bits && base + bit < vertices; ++bit)
            bits |= Word{backward.degree(base + bit) > 0} << bit;
          enterable[word] = bits;
        });
  }

  void guess_parents(int candidates) {
    const Vertex vertices = vertex_count();
    likely_parents_ =
        uninitialized_array<Vertex>(traversal_.exec(), "cycle_enum::bfs::likely_parents", vertices);
    Vertex* const likely = likely_parents_.data();
    const NeighborRows forward = traversal_.forward();
    const NeighborRows backward = traversal_.backward();
    traversal_.launch(
        "cycle_enum::bfs::guess_parents", vertices, KOKKOS_LAMBDA(const Worker& worker) {
          worker.for_each(vertices, 2048, [&](Vertex v) {
            const Vertex* const neighbors = backward.neighbors + backward.offsets[v];
            Word best = 0;
            for (Index i = Kokkos::min(backward.degree(v), candidates); i-- > 0;)
              best = Kokkos::max(best, forward.ranked(neighbors[i]));
            likely[v] = static_cast<Vertex>(best);
          });
        });
  }

  void find_hubs() {
    hubs_ = ArrayOn<ExecutionSpace, Word>(
        Kokkos::view_alloc(traversal_.exec(), "cycle_enum::bfs::hubs"), hub_slots);
    Word* const hubs = hubs_.data();
    const NeighborRows forward = traversal_.forward();
    Kokkos::parallel_for(
        "cycle_enum::bfs::find_hubs", indices_below(traversal_.exec(), vertex_count()),
        KOKKOS_LAMBDA(std::int64_t v) {
          Word* const slot = hubs + v % hub_slots;
          const Word hub = forward.ranked(static_cast<Vertex>(v));
          if (hub > peek(*slot)) Kokkos::atomic_max(slot, hub);
        });
  }

  /// Leaves the sources, and nothing else, reached in the last level.
  void start(std::span<const Vertex> sources, Marks marks) {
    Word* const reached = reached_.data();
    Word* const previous = previous_.data();
    const Vertex vertices = vertex_count();
    const Index words = word_count_;
    traversal_.launch(
        "cycle_enum::bfs::clear", vertices, KOKKOS_LAMBDA(const Worker& worker) {
          worker.for_each(vertices, 2048, [=](Vertex v) { marks.distances[v] = unreached; });
          if (marks.parents != nullptr)
            worker.for_each(vertices, 2048, [=](Vertex v) { marks.parents[v] = unreached; });
          worker.for_each(words, 32, [=](Index word) { reached[word] = previous[word] = 0; });
        });
    while (!sources.empty()) {
      const auto count = static_cast<Index>(
          std::min(sources.size(), std::size_t{Traversal<ExecutionSpace>::upload_size}));
      const Vertex* const uploaded = traversal_.upload(sources.first(count));
      traversal_.launch(
          "cycle_enum::bfs::mark_sources", count, KOKKOS_LAMBDA(const Worker& worker) {
            worker.for_each(count, count, [&](Index i) {
              if (Worker::claim_bit(reached, uploaded[i])) marks.set(uploaded[i], uploaded[i], 0);
            });
          });
      sources = sources.subspan(count);
    }
  }

 private:
  /// One thread has nobody to contend with, so it never gains from a scan.
  [[nodiscard]] Index default_scan_edges() const {
    if (traversal_.exec().concurrency() == 1) return max_events;
    return std::max(vertex_count() / (runs_on_host<ExecutionSpace> ? 64 : 4), 4096);
  }

  [[nodiscard]] Index part_count() const {
    return word_count_ * (word_bits / std::numeric_limits<BitmapPart<Worker>>::digits);
  }

  void mark_and_scan(Marks marks, SearchPosition& at) {
    const Distance depth = at.depth + 1;
    const NeighborRows rows = traversal_.forward();
    traversal_.launch(
        "cycle_enum::bfs::mark_neighbors", at.edges,
        MarkNeighbors{reached_.data(), traversal_.queued(), at.queued, rows, marks, depth});
    const LevelTally next = traversal_.collect(
        "cycle_enum::bfs::queue_at_depth", part_count(),
        QueueAtDepth{reached_.data(), marks.distances, vertex_count(), depth}, rows);
    at.advance(next.queued, next.edges, true);
  }

  void queue_last_level(SearchPosition& at) {
    const LevelTally level = traversal_.collect(
        "cycle_enum::bfs::queue_level", part_count(),
        QueueDifference{previous_.data(), reached_.data(), word_count_}, traversal_.forward());
    at.queued = level.queued;
    at.edges = level.edges;
  }

  template <bool CacheHubs>
  LevelTally scan_short_lists(Marks marks, Distance depth) {
    const BottomUp<CacheHubs> step{previous_.data(),
                                   reached_.data(),
                                   word_count_,
                                   enterable_.data(),
                                   likely_parents_.data(),
                                   hubs_.data(),
                                   traversal_.backward(),
                                   traversal_.lane_edges(),
                                   marks,
                                   depth};
    return traversal_.collect("cycle_enum::bfs::bottom_up", part_count(), step,
                              traversal_.backward());
  }

  void bottom_up(Marks marks, SearchPosition& at) {
    const Distance depth = at.depth + 1;
    std::swap(reached_, previous_);
    LevelTally tally = hubs_.size() == 0 ? scan_short_lists<false>(marks, depth)
                                         : scan_short_lists<true>(marks, depth);
    if (tally.size() > 0) {
      const BottomUpLongLists step{previous_.data(),
                                   reached_.data(),
                                   traversal_.queued(),
                                   tally.queued,
                                   traversal_.backward(),
                                   traversal_.lane_edges(),
                                   marks,
                                   depth};
      tally.add(traversal_.collect("cycle_enum::bfs::bottom_up_long_lists", tally.edges, step,
                                   traversal_.backward()));
    }
    // The degrees of what was reached have not been read, so assume the mean.
    const std::int64_t edges =
        std::int64_t{tally.reached} * traversal_.edge_count() / vertex_count();
    at.advance({}, std::max(tally.reached, static_cast<Index>(edges)), false);
    at.unexplored = tally.unexplored;
    at.open = tally.open;
  }

  Traversal<ExecutionSpace> traversal_;
  Index scan_edges_;
  Index word_count_;
  ArrayOn<ExecutionSpace, Word> reached_;
  /// What was reached before the last bottom-up level.
  ArrayOn<ExecutionSpace, Word> previous_;
  ArrayOn<ExecutionSpace, Word> enterable_;
  ArrayOn<ExecutionSpace, Vertex> likely_parents_;
  ArrayOn<ExecutionSpace, Word> hubs_;
};

}  // namespace cycle_enum::detail
