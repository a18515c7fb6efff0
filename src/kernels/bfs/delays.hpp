// When each search of a batch begins.
//
// A batch reads a vertex's edges once for each level in which some search arrives there. Searches
// that pass one vertex together arrive together at most of what lies beyond it. So each waits
// until it will reach the graph's largest hub in the same level as the one from furthest away. That
// halves the edges that are read in Kronecker, web and road graphs.
#pragma once

#include <cycle_enum/kernels/bfs/batch_steps.hpp>
#include <cycle_enum/kernels/bfs/single.hpp>
#include <cycle_enum/parallel/buffer.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace cycle_enum::detail {

template <class ExecutionSpace>
class Delays {
 public:
  Delays(const ExecutionSpace& exec, const Graph<typename ExecutionSpace::memory_space>& graph,
         const BfsOptions& options)
      : exec_(exec),
        delays_(uninitialized_array<Distance>(exec, "cycle_enum::bfs::delays", word_bits)) {
    // A bound on the depth would fall on another level for each search.
    if (options.max_depth != unbounded_depth || graph.edge_count() == 0) return;
    const auto& arriving = options.reverse ? graph.out() : graph.in();
    const Word ranked_hub = find_hub({arriving.offsets.data(), nullptr}, graph.vertex_count());
    const auto degree = static_cast<std::int64_t>(ranked_hub >> 32);
    has_true_hub_ = degree * graph.vertex_count() > hub_in_mean_degrees * graph.edge_count();
    const auto hub = static_cast<Vertex>(ranked_hub);
    to_hub_ = uninitialized_array<Distance>(exec, "cycle_enum::bfs::to_hub", graph.vertex_count());
    const BfsOptions backward{.reverse = !options.reverse, .tuning = {.parent_candidates = 0}};
    SingleSearch<ExecutionSpace>(exec, graph, backward).run({&hub, 1}, {to_hub_.data(), nullptr});
    exec.fence("cycle_enum::bfs::to_hub");
  }

  /// By search, on the execution space.
  [[nodiscard]] const Distance* data() const { return delays_.data(); }

  /// For `count` sources on the execution space. Returns the levels in which some begin, ascending.
  std::vector<Distance> choose(const Vertex* sources, int count) {
    on_host_.assign(count, unreached);
    if (to_hub_.size() > 0) {
      Distance* const delays = delays_.data();
      const Distance* const to_hub = to_hub_.data();
      Kokkos::parallel_for(
          "cycle_enum::bfs::look_up_sources", indices_below(exec_, count),
          KOKKOS_LAMBDA(std::int64_t search) { delays[search] = to_hub[sources[search]]; });
      download(exec_, delays, on_host_.data(), count);
    }
    const Distance furthest = std::ranges::max(on_host_);
    const bool pays = has_true_hub_ || furthest > deepest_in_planes;
    for (Distance& own : on_host_) own = pays && own != unreached ? furthest - own : 0;
    upload(exec_, on_host_.data(), delays_.data(), count);
    std::vector<Distance> levels = on_host_;
    std::ranges::sort(levels);
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    return levels;
  }

  /// Public only because nvcc refuses lambdas in private functions.
  [[nodiscard]] Word find_hub(NeighborRows rows, Vertex vertices) const {
    Word hub = 0;
    Kokkos::parallel_reduce(
        "cycle_enum::bfs::find_hub", indices_below(exec_, vertices),
        KOKKOS_LAMBDA(std::int64_t v, Word & best) {
          best = Kokkos::max(best, rows.ranked(static_cast<Vertex>(v)));
        },
        Kokkos::Max<Word>(hub));
    return hub;
  }

 private:
  /// In a small world without such a hub, few shortest paths share a vertex, and the searches keep
  /// step best as they are. Case: a uniform graph, where delays double the edges that are read.
  static constexpr std::int64_t hub_in_mean_degrees = 32;

  ExecutionSpace exec_;
  ArrayOn<ExecutionSpace, Distance> delays_;
  /// By vertex. Empty if no search is to wait.
  ArrayOn<ExecutionSpace, Distance> to_hub_;
  bool has_true_hub_ = false;
  std::vector<Distance> on_host_;
};

}  // namespace cycle_enum::detail
