// How far a run has come, what it has cost, and whether it should go on.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>

#include <limits>

namespace cycle_enum::detail {

inline constexpr double forever = std::numeric_limits<double>::infinity();

struct Meter {
  ProgressHook hook = {};
  /// The hook hears `offset + scale * done`, where a run is one part of a longer job.
  double offset = 0;
  double scale = 1;
  /// The effort (plan/sizes.hpp) of all runs since `allow`, and the most that they may take.
  double effort = 0;
  double most_effort = forever;
  /// The hook has said no.
  bool is_cancelled = false;

  // Of the present run.
  bool is_complete = true;
  /// The shares of all starts that are solved, and that are solved or waiting for a solver.
  double solved = 0;
  double queued = 0;

  /// While it lives, the runs are this part of what they were.
  class Part {
   public:
    Part(Meter& meter, double from, double to)
        : meter_(meter), offset_(meter.offset), scale_(meter.scale) {
      meter.offset += scale_ * from;
      meter.scale *= to - from;
    }
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    ~Part() {
      meter_.offset = offset_;
      meter_.scale = scale_;
    }

   private:
    Meter& meter_;
    double offset_;
    double scale_;
  };

  void allow(double limit = forever) { *this = {.hook = hook, .most_effort = limit}; }

  void begin_run() {
    is_complete = true;
    solved = queued = 0;
  }

  /// For a scan and a kernel that share `items` steps of this effort evenly among all threads.
  template <class Exec>
  void spend_on_all(const Exec& exec, std::size_t items, double step) {
    effort += 2 * Pace<Exec>::launch + step * double(items) / resident_threads(exec);
  }

  /// How many steps of this effort make a launch. Under a limit, several launches fit into it.
  [[nodiscard]] std::int64_t steps_per_launch(double step) const {
    return 1 + static_cast<std::int64_t>(std::min(launch_effort, most_effort / 4) / step);
  }

  /// Reports progress, given how much of the queue is done. The hook may move `most_effort`.
  bool goes_on(double share_of_queue = 0) {
    const double done = solved + std::clamp(share_of_queue, 0.0, 1.0) * (queued - solved);
    if (is_complete && !is_cancelled && hook) is_cancelled = !hook(offset + scale * done);
    return is_complete = is_complete && !is_cancelled && effort < most_effort;
  }
};

}  // namespace cycle_enum::detail
