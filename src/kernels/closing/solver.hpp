// The solver (planner.hpp) for short cycles without time order. walker.hpp has the idea.
#pragma once

#include <cycle_enum/kernels/closing/tables.hpp>
#include <cycle_enum/kernels/plan/shape.hpp>
#include <cycle_enum/kernels/run.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Closing {
 public:
  static constexpr Solver name = Solver::closing;
  static constexpr const char* unit = "steps";

  template <class Shape>
  static KOKKOS_FUNCTION Cost cost(Shape& shape, Cost /*to_beat*/) {
    const Task& task = shape.task;
    const bool is_able = task.may_skip_cycles() && !Shape::ordered && !Shape::has_lengths &&
                         task.max_hops > 1 && task.max_hops <= threshold::most_closing_hops;
    return is_able ? shape.paths() : unable;
  }

  template <class Shape>
  static KOKKOS_FUNCTION void plan(Shape& shape, Problem& problem) {
    Index closers =
        shape.task.max_hops >= threshold::fewest_hops_for_pairs ? shape.arcs_at(local_root) : 0;
    // Credits search the reversed problem too.
    if (closers > 0 && shape.task.detail == Detail::credits)
      closers = Kokkos::max(closers, shape.arcs_at(local_head));
    const std::size_t pairs = std::size_t(closers) * shape.vertices;
    const bool pay = pairs * sizeof(std::uint32_t) <= shape.room_for_extras &&
                     pairs <= std::size_t{threshold::most_pairs_per_arc} * shape.arcs;
    problem.make_room_for<ClosingTables>(ClosingPlan{pay ? closers : 0}, shape.task);
  }

  static KOKKOS_FUNCTION void fill(const Team<Exec>& team, const Task& task, Problem& problem) {
    const auto tables = problem.tables<ClosingTables>(task);
    tables.credits.clear(team);
    tables.fill(team, problem, false);
  }

  std::uint64_t solve(const Run<Exec>& run);

 private:
  Buffer<std::byte, Exec> stacks_{"cycle_enum::closing::stacks"};
};

}  // namespace cycle_enum::detail
