// What running sums cost, for those who choose between them and the other ways.
#pragma once

#include <cycle_enum/kernels/plan/join_thresholds.hpp>
#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/task.hpp>

namespace cycle_enum::detail {

/// The starts that a join has left to running sums.
struct BusyStarts {
  std::int64_t count = 0;
  /// Added up: the steps that the join foresaw, and the windows as SumPace weighs them.
  std::int64_t steps = 0;
  std::int64_t events = 0;

  KOKKOS_FUNCTION void operator+=(const BusyStarts& more) {
    *this = {count + more.count, steps + more.steps, events + more.events};
  }
};

/// The unit is a step of a join.
class SumPace {
 public:
  /// The most that a pass can make simple.
  static constexpr Index hops_with_triangles = 5;

  /// Of a pass. One of fewer would save little.
  static Index hops(const Task& task, Vertex vertices) {
    return std::max(std::min(task.max_hops, vertices - 1), 3);
  }

  template <class Exec>
  SumPace(const Exec& /*exec*/, const Task& task, Vertex vertices)
      : vertices_(vertices),
        is_able_(task.may_skip_cycles() && hops(task, vertices) <= hops_with_triangles &&
                 task.solver != Solver::closing) {
    // On a GPU, trees of sums take flights-ratio-gap four times as long as joins do.
    if (!runs_on_host<Exec> && task.follow.has_ratio() && task.solver != Solver::running_sums)
      is_able_ = false;
    if (!is_able_) return;
    effort_ = Pace<Exec>::summed_event * threshold::summed_event_by_hops[hops(task, vertices)];
    if (task.follow.has_ratio()) {
      effort_ *= threshold::ranked_event_by_hops[hops(task, vertices)];
      if (task.follow.has_gap()) effort_ *= threshold::ranked_event_under_gap;
      // Each event may have a rank of its own.
      vertices_ = infinite;
      union_per_step_ *= threshold::union_under_ratio;
    }
    if (task.solver != Solver::running_sums) per_event_ = float(effort_ / Pace<Exec>::joined_arc);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_able() const { return is_able_; }
  /// A window's events, each as often as it takes longer for the size of the sums.
  [[nodiscard]] KOKKOS_FUNCTION float weighed(Index events) const {
    const float misses = float(Kokkos::min(events, vertices_)) / threshold::cached_summed_vertices;
    return float(events) * Kokkos::min(1 + misses, +threshold::most_cache_misses);
  }
  /// For one start, if the other lanes of its pass are in use. Nothing, if they were asked for.
  [[nodiscard]] KOKKOS_FUNCTION float steps(Index events) const {
    return per_event_ * weighed(events);
  }
  /// Whether so many such passes cost less than a union, for which a join foresaw `joined_steps`.
  [[nodiscard]] KOKKOS_FUNCTION bool beats_union(Index events, float passes,
                                                 float joined_steps) const {
    return is_able_ && passes * steps(events) <= union_per_step_ * joined_steps;
  }
  /// Of one event in one lane.
  [[nodiscard]] double effort() const { return effort_; }

 private:
  /// No window has sums for more.
  Vertex vertices_;
  bool is_able_;
  double effort_ = 0;
  float per_event_ = 0;
  float union_per_step_ = threshold::union_per_joined_step;
};

}  // namespace cycle_enum::detail
