// What the engine hands to a solver.
#pragma once

#include <cycle_enum/kernels/meter.hpp>
#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/kernels/sinks/collector.hpp>

namespace cycle_enum::detail {

template <class Exec>
struct Run {
  const Exec& exec;
  const Settings& settings;
  const Task& task;
  Problems problems;
  /// Of the problems that are this solver's.
  Demand demand;
  Meter& meter;
  Collector<Exec>& collector;

  /// Calls `body(team, problem)` for the problems of all solvers, unless the run has been ended.
  template <class Body>
  void for_each_problem(const char* label, const Body& body) const {
    // Few problems may be large ones.
    const bool are_few = demand.problems < resident_teams(exec, warp_size) || demand.arcs > 1 << 14;
    const int team_size = team_size_for(exec, 0, are_few ? 8 * warp_size : warp_size);
    if (meter.is_complete) detail::for_each_problem(label, exec, problems, team_size, body);
  }
};

}  // namespace cycle_enum::detail
