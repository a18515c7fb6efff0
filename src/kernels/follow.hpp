// The follow rule: which events may come after which on one cycle. Events are numbered by time, so
// each answer is a range of numbers. No other kernel of the engine looks at a time.
#pragma once

#include <cycle_enum/parallel/bisect.hpp>

namespace cycle_enum::detail {

struct FollowRule {
  const Time* times = nullptr;
  Index event_count = 0;
  Duration window = unbounded_window;

  /// Whether a cycle that starts with one event may hold the other, which is not earlier.
  [[nodiscard]] KOKKOS_FUNCTION bool in_window(Index start, Index event) const {
    return Duration(times[event]) - Duration(times[start]) <= window;
  }
  /// The first event past a start's window, which is known not to be before `least`.
  [[nodiscard]] KOKKOS_FUNCTION Index window_end(Index start, Index least = 0) const {
    return gallop({Kokkos::max(least, start + 1), event_count},
                  [&](Index event) { return in_window(start, event); });
  }

  /// Where order counts: the first event that may be the hop after `event`.
  [[nodiscard]] KOKKOS_FUNCTION Index first_successor(Index event) const {
    return gallop({event + 1, event_count}, [&](Index later) { return !precedes(event, later); });
  }
  /// The events before this one may be the hop before `event`.
  [[nodiscard]] KOKKOS_FUNCTION Index end_of_predecessors(Index event) const {
    return event -
           gallop({0, event}, [&](Index back) { return !precedes(event - 1 - back, event); });
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool precedes(Index a, Index b) const {
    return times[a] < times[b];
  }
};

}  // namespace cycle_enum::detail
