// The solver (planner.hpp) that visits every vertex cycle. It can take any problem, for any sink.
#pragma once

#include <cycle_enum/kernels/enumerate/tables.hpp>
#include <cycle_enum/kernels/plan/shape.hpp>
#include <cycle_enum/kernels/run.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Enumerate {
 public:
  static constexpr Solver name = Solver::enumerate;
  static constexpr const char* unit = "steps";

  /// With time order, each path makes a pass over the events of its last edge.
  template <class Shape>
  static KOKKOS_FUNCTION Cost cost(Shape& shape, Cost /*to_beat*/) {
    return shape.paths() * (Shape::ordered ? shape.arcs_per_vertex() : threshold::enumerated_path);
  }

  template <class Shape>
  static KOKKOS_FUNCTION void plan(Shape& shape, Problem& problem) {
    if (!Shape::ordered) shape.peel();
    problem.make_room_for<BundleTables>(0, shape.task);
  }

  static KOKKOS_FUNCTION void fill(const Team<Exec>& team, const Task& task, Problem& problem) {
    problem.tables<BundleTables>(task).fill(team, task, problem);
  }

  std::uint64_t solve(const Run<Exec>& run);

 private:
  template <template <bool> class Pruning>
  std::uint64_t solve_with(const Run<Exec>& run);

  Buffer<std::byte, Exec> stacks_{"cycle_enum::enumerate::stacks"};
};

}  // namespace cycle_enum::detail
