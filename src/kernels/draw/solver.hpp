// The solver (planner.hpp) for a sink of samples. It draws paths (path.hpp) instead of counting.
#pragma once

#include <cycle_enum/kernels/draw/tables.hpp>
#include <cycle_enum/kernels/plan/shape.hpp>
#include <cycle_enum/kernels/run.hpp>

namespace cycle_enum::detail {

template <class Exec>
class DrawPaths {
 public:
  static constexpr Solver name = Solver::draw_paths;
  static constexpr const char* unit = "steps";

  template <class Shape>
  static KOKKOS_FUNCTION Cost cost(Shape& shape, Cost /*to_beat*/) {
    return shape.task.detail == Detail::samples ? 0 : unable;
  }

  template <class Shape>
  static KOKKOS_FUNCTION void plan(Shape& shape, Problem& problem) {
    problem.make_room_for<Guide>(0, shape.task);
  }

  /// A guide takes too long for one launch, so `solve` builds it.
  static KOKKOS_FUNCTION void fill(const Team<Exec>& /*team*/, const Task& /*task*/,
                                   Problem& /*problem*/) {}

  std::uint64_t solve(const Run<Exec>& run);

 private:
  Buffer<std::byte, Exec> memory_{"cycle_enum::draw::visits"};
};

}  // namespace cycle_enum::detail
