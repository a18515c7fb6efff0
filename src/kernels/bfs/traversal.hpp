// The host side that all searches share: the queues, the launches, and top-down levels.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/kernels/bfs/launch.hpp>
#include <cycle_enum/parallel/device.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace cycle_enum::detail {

template <class ExecutionSpace>
class Traversal {
 public:
  using Worker = SearchWorker<runs_on_host<ExecutionSpace>, false>;
  using SearchedGraph = Graph<typename ExecutionSpace::memory_space>;

  /// The most sources that upload() takes at a time.
  static constexpr std::size_t upload_size = 4096;

  Traversal(const ExecutionSpace& exec, const SearchedGraph& graph, const BfsOptions& options,
            const DirectionRule& rule)
      : exec_(exec),
        graph_(graph),
        options_(options),
        rule_(rule),
        threads_(resident_threads(exec)),
        tails_(Kokkos::view_alloc(exec, "cycle_enum::bfs::tails"), 2 * tail_stride),
        sources_(uninitialized_array<Vertex>(exec, "cycle_enum::bfs::sources", upload_size)) {
    validate(options);
    for (auto& queues : queues_) {
      for (int c = 0; c < degree_class_count; ++c) {
        const Index most =
            c == 0 ? vertex_count() : std::min(vertex_count(), edge_count() / class_limit(c - 1));
        queues[c] = uninitialized_array<Vertex>(exec, "cycle_enum::bfs::queue", most);
      }
    }
  }

  [[nodiscard]] const ExecutionSpace& exec() const { return exec_; }
  [[nodiscard]] const BfsOptions& options() const { return options_; }
  [[nodiscard]] const DirectionRule& rule() const { return rule_; }
  [[nodiscard]] Vertex vertex_count() const { return graph_.vertex_count(); }
  [[nodiscard]] Index edge_count() const { return graph_.edge_count(); }
  /// The edges that the search follows, and their reverses.
  [[nodiscard]] NeighborRows forward() const { return rows(!options_.reverse); }
  [[nodiscard]] NeighborRows backward() const { return rows(options_.reverse); }
  /// What the last launch collected.
  [[nodiscard]] ClassQueues queued() const { return queues(side_); }

  /// The most edges that a lane scans by itself in a bottom-up level. A vertex that has more, and
  /// needs them, is queued by its class for a second launch.
  [[nodiscard]] Index lane_edges() const {
    if (!options_.tuning.degree_classes) return std::numeric_limits<Index>::max();
    return on_host ? class_limit(2) : 64;
  }

  const Vertex* upload(std::span<const Vertex> sources) {
    if (on_host) return sources.data();
    Kokkos::deep_copy(
        exec_, Kokkos::subview(sources_, Kokkos::make_pair(std::size_t{0}, sources.size())),
        Kokkos::View<const Vertex*, Kokkos::HostSpace>(sources.data(), sources.size()));
    return sources_.data();
  }

  /// Calls body(worker) in enough workers for `work` items, and does not wait for it.
  template <class Body>
  void launch(const std::string& label, std::int64_t work, const Body& body) const {
    const int count = teams_for(work) * team_size;
    Kokkos::parallel_for(label, indices_below(exec_, count), InWorker<Body>{body, count});
  }

  /// Runs a step. What it collects is classed by its degree in `rows`, and becomes queued().
  template <class Step>
  LevelTally collect(const std::string& label, std::int64_t work, const Step& step,
                     NeighborRows rows, Distance* distances = nullptr, Distance depth = 0) {
    check_for_interruption();
    side_ ^= 1;
    tail_side_ ^= 1;
    const QueueTarget target{queued(), tails(tail_side_), rows, distances, depth};
    return reduce(label, teams_for(work),
                  WideKernel<ExecutionSpace, Step>{step, target, tails(tail_side_ ^ 1)});
  }

  /// Advances queued() by one top-down level, and by more while they are small and have at most
  /// `most_edges`. Writes to `distances` unless it is null.
  template <class Claim>
  void top_down(const Claim& claim, Distance* distances, Distance max_depth, Index most_edges,
                SearchPosition& at) {
    const Distance depth = at.depth + 1;
    most_edges = std::min(most_edges, resident_edges());
    if (at.edges <= most_edges) {
      check_for_interruption();
      const TopDown<Claim> step{claim, queued(), at.queued, forward(), depth};
      const QueueTarget target{queues(side_ ^ 1), nullptr, forward(), distances, depth};
      at = reduce(
          "cycle_enum::bfs::resident", 1,
          ResidentKernel<ExecutionSpace, Claim>{step, target, rule_, at, most_edges, max_depth});
      side_ ^= (at.depth - depth + 1) % 2;
      return;
    }
    const LevelTally next = claim_neighbors(claim, distances, at);
    at.advance(next.queued, next.edges, !Claim::commits);
    if constexpr (Claim::commits) {
      launch("cycle_enum::bfs::commit", next.size(),
             Commit<Claim>{claim, queued(), next.queued, depth});
    }
  }

  /// One top-down level on all workers, without its commits.
  template <class Claim>
  LevelTally claim_neighbors(const Claim& claim, Distance* distances, const SearchPosition& at) {
    const TopDown<Claim> step{claim, queued(), at.queued, forward(), at.depth + 1};
    return collect("cycle_enum::bfs::top_down", at.edges, step, forward(), distances, step.depth);
  }

  template <class Body>
  struct InWorker {
    Body body;
    int count;
    KOKKOS_FUNCTION void operator()(std::int64_t rank) const {
      const Body local_body = body;
      local_body(Worker{static_cast<int>(rank), count});
    }
  };

  template <class Claim>
  struct Commit {
    Claim claim;
    ClassQueues queues;
    ClassSizes sizes;
    Distance depth;
    KOKKOS_FUNCTION void operator()(const Worker& worker) const {
      queues.for_each(worker, sizes, [&](Vertex v) { claim.commit(v, depth); });
    }
  };

 private:
  static constexpr bool on_host = runs_on_host<ExecutionSpace>;
  static constexpr int team_size = on_host ? 1 : largest_team;
  /// A cache line for each set of tails.
  static constexpr std::size_t tail_stride = 32;

  [[nodiscard]] NeighborRows rows(bool out) const {
    const auto& adjacency = out ? graph_.out() : graph_.in();
    return {adjacency.offsets.data(), adjacency.neighbors.data()};
  }

  [[nodiscard]] ClassQueues queues(int side) const {
    ClassQueues result{{}, options_.tuning.degree_classes};
    for (int c = 0; c < degree_class_count; ++c) result.items[c] = queues_[side][c].data();
    return result;
  }

  [[nodiscard]] Index* tails(int side) const { return tails_.data() + side * tail_stride; }

  [[nodiscard]] Index resident_edges() const {
    const Index shared = on_host ? 1024 : 8192;
    return options_.tuning.resident_edges.value_or(threads_ == 1 ? max_events : shared);
  }

  [[nodiscard]] int teams_for(std::int64_t work) const {
    return static_cast<int>(
        std::clamp<std::int64_t>(work / team_size + 1, 1, threads_ / team_size));
  }

  template <class Kernel>
  typename Kernel::value_type reduce(const std::string& label, int teams,
                                     const Kernel& kernel) const {
    Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<team_size, 1>> policy(exec_, teams,
                                                                                  team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_words * sizeof(Index)));
    typename Kernel::value_type result;
    Kokkos::parallel_reduce(label,
                            Kokkos::Experimental::require(
                                policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                            kernel, result);
    return result;
  }

  ExecutionSpace exec_;
  SearchedGraph graph_;
  BfsOptions options_;
  DirectionRule rule_;
  int threads_;
  /// A launch reads one side and fills the other.
  std::array<std::array<ArrayOn<ExecutionSpace, Vertex>, degree_class_count>, 2> queues_;
  int side_ = 0;
  ArrayOn<ExecutionSpace, Index> tails_;
  int tail_side_ = 0;
  ArrayOn<ExecutionSpace, Vertex> sources_;
};

}  // namespace cycle_enum::detail
