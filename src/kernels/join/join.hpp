// Temporal starts with few paths, which are most, and under rules nearly all, need no cycle union.
// Their paths are grown from both ends in the graph itself, and joined where they meet
// (paths.hpp). This is what Solver::closing does in temporal mode.
#pragma once

#include <cycle_enum/kernels/join/onward.hpp>
#include <cycle_enum/kernels/plan/sum_pace.hpp>
#include <cycle_enum/kernels/run.hpp>

namespace cycle_enum::detail {

/// Where a join leaves what it has learnt of the starts.
struct JoinedStarts {
  /// Those that have too many paths, and that it has not counted.
  EventMarks heavy;
  /// Those of them that running sums will count sooner than a union.
  EventMarks busy;
  /// The heavy ones, and those that have a cycle.
  EventMarks fruitful;
};

/// The counters of one launch.
struct JoinStatus {
  alignas(64) Index claimed = 0;
  Index deferred = 0;
  alignas(64) Index heavy = 0;
  /// Of all teams together, and of a thread of the one that took the most.
  std::int64_t steps = 0;
  std::int64_t most_steps = 0;
  BusyStarts busy;
};

template <class Exec>
class Join {
 public:
  static constexpr Solver name = Solver::closing;
  static constexpr const char* unit = "steps";

  /// For records, it only sorts the starts. `spare` has as much room as they take. Each that it
  /// finishes is `share_of_one` of the run.
  JoinStatus solve(const Run<Exec>& run, const TimedRule& rule, const OnwardArcs& onward,
                   Carved<TimedRule::Start> starts, Carved<TimedRule::Start> spare,
                   const JoinedStarts& verdicts, double share_of_one);

 private:
  Buffer<std::byte, Exec> memory_{"cycle_enum::join::paths"};
  Buffer<JoinStatus, Exec> status_{"cycle_enum::join::status"};
};

}  // namespace cycle_enum::detail
