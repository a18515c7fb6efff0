// One search from a set of sources: its state, and the choice of a step for each level.
#pragma once

#include <cycle_enum/bfs.hpp>
#include <cycle_enum/kernels/bfs/bottom_up.hpp>
#include <cycle_enum/kernels/bfs/traversal.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace cycle_enum::detail {

/// A vertex is in one frontier only, so that frontier's edges are then explored for good.
struct ClaimOnce {
  static constexpr bool commits = false;
  KOKKOS_FUNCTION static Index still_unexplored(Index unexplored, Index frontier_edges) {
    return Kokkos::max(unexplored - frontier_edges, 0);
  }
};

struct ClaimByBit : ClaimOnce {
  Word* reached;
  Vertex* parents;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Worker& /*worker*/, Vertex from, Vertex to,
                                              Distance /*depth*/) const {
    if (!Worker::claim_bit(reached, to)) return false;
    if (parents != nullptr) parents[to] = from;
    return true;
  }
};

/// DAWN's step (Feng et al., ICS 2024): skip finished vertices, and set a distance by one minimum.
struct ClaimByMinimum : ClaimOnce {
  /// Unsigned, which makes `unreached` the largest distance.
  std::uint32_t* distances;
  Vertex* parents;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Worker& /*worker*/, Vertex from, Vertex to,
                                              Distance depth) const {
    const auto offered = static_cast<std::uint32_t>(depth);
    if (peek(distances + to) <= offered || Worker::fetch_min(distances + to, offered) <= offered)
      return false;
    if (parents != nullptr) parents[to] = from;
    return true;
  }
};

template <class ExecutionSpace>
class SingleSearch {
 public:
  using MemorySpace = typename ExecutionSpace::memory_space;
  using Worker = typename Traversal<ExecutionSpace>::Worker;

  SingleSearch(const ExecutionSpace& exec, const Graph<MemorySpace>& graph,
               const BfsOptions& options)
      : traversal_(exec, graph, options, 15),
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

  [[nodiscard]] Vertex vertex_count() const { return traversal_.vertex_count(); }

  void run(std::span<const Vertex> sources, Marks marks) {
    const BfsOptions& options = traversal_.options();
    const DirectionRule& rule = traversal_.rule();
    start(sources, marks);
    LevelTally frontier = queue_last_level();
    Index unexplored = traversal_.edge_count() - frontier.edges;
    Distance depth = 0;
    while (frontier.edges > 0 && depth < options.max_depth) {
      if (rule.bottom_up(frontier.edges, unexplored)) {
        // Bottom-up levels do not read the degrees of what they reach, so assume the mean.
        const std::int64_t mean_degree = traversal_.edge_count() / vertex_count() + 1;
        LevelTally level;
        do {
          level = bottom_up(marks, ++depth);
          unexplored = level.unexplored;
          if (level.reached == 0 || unexplored == 0 || depth == options.max_depth) return;
        } while (rule.bottom_up(level.reached * mean_degree, unexplored));
        frontier = queue_last_level();
      } else if (options.algorithm == BfsAlgorithm::dawn) {
        const ClaimByMinimum claim{
            {}, reinterpret_cast<std::uint32_t*>(marks.distances), marks.parents};
        traversal_.top_down(claim, nullptr, options.max_depth, frontier, depth, unexplored);
      } else {
        const ClaimByBit claim{{}, reached_.data(), marks.parents};
        traversal_.top_down(claim, marks.distances, options.max_depth, frontier, depth, unexplored);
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
              best = Kokkos::max(best, ranked(forward, neighbors[i]));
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
          const Word hub = ranked(forward, static_cast<Vertex>(v));
          if (hub > peek(slot)) Kokkos::atomic_max(slot, hub);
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
  /// A vertex under its degree, so that the greatest word names the vertex of highest degree.
  KOKKOS_FUNCTION static Word ranked(NeighborRows rows, Vertex v) {
    return static_cast<Word>(rows.degree(v)) << 32 | static_cast<Word>(v);
  }

  LevelTally queue_last_level() {
    return traversal_.collect("cycle_enum::bfs::queue_level", word_count_,
                              QueueDifference{previous_.data(), reached_.data(), word_count_},
                              traversal_.forward());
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
    return traversal_.collect("cycle_enum::bfs::bottom_up", word_count_ * std::int64_t{8}, step,
                              traversal_.backward());
  }

  LevelTally bottom_up(Marks marks, Distance depth) {
    std::swap(reached_, previous_);
    LevelTally tally = hubs_.size() == 0 ? scan_short_lists<false>(marks, depth)
                                         : scan_short_lists<true>(marks, depth);
    if (tally.size() > 0) {
      const BottomUpLongLists step{previous_.data(),
                                   reached_.data(),
                                   traversal_.queued(),
                                   tally.queued,
                                   traversal_.backward(),
                                   marks,
                                   depth};
      tally.add(traversal_.collect("cycle_enum::bfs::bottom_up_long_lists", tally.edges, step,
                                   traversal_.backward()));
    }
    return tally;
  }

  Traversal<ExecutionSpace> traversal_;
  Index word_count_;
  ArrayOn<ExecutionSpace, Word> reached_;
  /// What was reached before the last bottom-up level.
  ArrayOn<ExecutionSpace, Word> previous_;
  ArrayOn<ExecutionSpace, Word> enterable_;
  ArrayOn<ExecutionSpace, Vertex> likely_parents_;
  ArrayOn<ExecutionSpace, Word> hubs_;
};

}  // namespace cycle_enum::detail
