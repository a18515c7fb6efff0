// When a join gives a start up.
#pragma once

#include <cycle_enum/kernels/plan/sum_pace.hpp>

namespace cycle_enum::detail {

struct JoinLimits {
  /// A start may have this many paths, and so many more for each of their vertices.
  Index free_paths;
  Index paths_per_vertex;
  Index capacity;
  /// The arcs that it may read, and the pairs of paths that it may compare.
  Index steps;
  SumPace sums;

  /// No more than running sums would take for a window of so many events.
  [[nodiscard]] KOKKOS_FUNCTION Index steps_for(Index events) const {
    if (!sums.is_able()) return steps;
    return Index(Kokkos::min(float(steps), sums.steps(events) + threshold::free_steps));
  }
};

inline JoinLimits limits_for(const Task& task, const SumPace& sums) {
  constexpr Index paths = threshold::most_joined_paths;
  constexpr Index steps = threshold::most_joined_steps;
  if (task.solver == Solver::closing) return {paths, 0, paths, 16 * steps, sums};
  if (task.solver == Solver::running_sums && sums.is_able()) return {0, 0, 2, -1, sums};
  if (task.follow.has_rules())
    return {threshold::free_paths, threshold::paths_per_vertex_under_rules, paths, steps, sums};
  if (task.max_hops > threshold::short_joined_hops)
    return {threshold::free_paths_of_long_join, 1, paths, threshold::steps_of_long_join, sums};
  return {threshold::free_paths, threshold::paths_per_vertex, paths, steps, sums};
}

}  // namespace cycle_enum::detail
