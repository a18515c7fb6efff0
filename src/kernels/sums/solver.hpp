// Solver::running_sums counts short temporal cycles in time that is linear in a start's window,
// however many paths that holds (pass.hpp). It needs no cycle union.
#pragma once

#include <cycle_enum/kernels/plan/sum_pace.hpp>
#include <cycle_enum/kernels/run.hpp>
#include <cycle_enum/kernels/starts/bunches.hpp>

namespace cycle_enum::detail {

struct SummedStarts {
  Index starts = 0;
  /// The events that each bunch has read, added up.
  std::int64_t steps = 0;
};

template <class Exec>
class RunningSums {
 public:
  static constexpr Solver name = Solver::running_sums;
  static constexpr const char* unit = "steps";

  /// Of the windows that are worth a pass.
  static Index longest_window(const Exec& exec, const Task& task, const TimedRule& rule,
                              const BusyStarts& busy);

  /// Takes the starts that it has solved out of `unsolved`: all, unless they lie far apart or
  /// memory is short. Each is `share_of_one` of the run.
  SummedStarts solve(const Run<Exec>& run, const TimedRule& rule, Carved<Bunch> bunches,
                     const BusyStarts& busy, EventMarks unsolved, double share_of_one);

 private:
  Buffer<std::byte, Exec> memory_{"cycle_enum::running_sums::teams"};
  Buffer<std::byte, Exec> status_{"cycle_enum::running_sums::status"};
};

}  // namespace cycle_enum::detail
