// What running sums cost, for those who choose between them and the other ways.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/task.hpp>

namespace cycle_enum::detail {

/// The unit is a step of a join.
class SumPace {
 public:
  static constexpr Index most_hops = 5;

  /// Of a pass. One of fewer would save little.
  static Index hops(const Task& task, Vertex vertices) {
    return std::max(std::min(task.max_hops, vertices - 1), 3);
  }

  template <class Exec>
  SumPace(const Exec& /*exec*/, const Task& task, Vertex vertices)
      : vertices_(vertices),
        is_able_(task.may_skip_cycles() && !task.follow.has_ratio() &&
                 hops(task, vertices) <= most_hops && task.solver != Solver::closing) {
    if (!is_able_) return;
    effort_ = Pace<Exec>::summed_event * threshold::summed_event_by_hops[hops(task, vertices)];
    if (task.solver != Solver::running_sums) per_event_ = float(effort_ / Pace<Exec>::joined_arc);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_able() const { return is_able_; }
  /// For one start, if the other lanes of its pass are in use. Nothing, if they were asked for.
  [[nodiscard]] KOKKOS_FUNCTION float steps(Index events) const {
    const float misses = float(Kokkos::min(events, vertices_)) / threshold::cached_summed_vertices;
    return per_event_ * float(events) * Kokkos::min(1 + misses, +threshold::most_cache_misses);
  }
  /// Of one event in one lane.
  [[nodiscard]] double effort() const { return effort_; }

 private:
  Vertex vertices_;
  bool is_able_;
  double effort_ = 0;
  float per_event_ = 0;
};

}  // namespace cycle_enum::detail
