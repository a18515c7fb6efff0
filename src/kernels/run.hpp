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
};

}  // namespace cycle_enum::detail
