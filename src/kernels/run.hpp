// The state of one run of the engine, which its stages share on the host.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/list.hpp>

#include <algorithm>
#include <functional>

namespace cycle_enum::detail {

/// How the engine may use the machine.
struct Settings {
  Scheduler scheduler = Scheduler::work_queue;
  std::size_t memory = 0;
  Tuning tuning = {};
};

template <class Space>
struct Run {
  Task task;
  Shard shard = {};
  ProgressHook progress = {};
  /// Receives the records, for the goals that have them.
  BatchConsumer<Space> consume = {};
  /// Receives the problems, for Goal::unions.
  std::function<void(const Problems&)> inspect = {};
  /// `complete` turns false when the run is ended early.
  Histogram histogram = {};
  /// The shares of all starts that are solved, and that are solved or waiting for a solver.
  double solved = 0;
  double queued = 0;
  /// The share of their usual length, some tens of milliseconds, that launches last.
  double launch_share = 1;
  /// The arcs read for cycle unions.
  std::uint64_t work = 0;

  [[nodiscard]] std::int64_t scaled(std::int64_t usual_steps) const {
    return 1 + static_cast<std::int64_t>(launch_share * static_cast<double>(usual_steps));
  }

  /// Reports progress, given how much of the queue is done.
  bool goes_on(double share_of_queue = 0) {
    if (histogram.complete && progress) {
      histogram.complete =
          progress(solved + std::clamp(share_of_queue, 0.0, 1.0) * (queued - solved));
    }
    return histogram.complete;
  }
};

}  // namespace cycle_enum::detail
