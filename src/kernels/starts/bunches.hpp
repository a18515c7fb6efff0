// Starts for running sums. A bunch is some events in a row on one edge whose windows hold the same
// last return to its source, so that their cycles differ in the first hop alone.
#pragma once

#include <cycle_enum/kernels/starts/temporal.hpp>

namespace cycle_enum::detail {

/// It is named by its first event. Its window begins there, and ends after the last return.
struct Bunch : TimedRule::Start {
  Index last = no_event;
};

/// The bunches of some chosen events, each of which has a return.
struct BunchStarts {
  TemporalRule rule;
  Index count;
  EventMarks chosen;
  /// Those with more events in their window are left out.
  Index longest_window;

  /// The bunch that `event` is the first of, if any.
  [[nodiscard]] KOKKOS_FUNCTION Bunch screen(Index event, Index& cursor) const {
    if (!chosen.has(event)) return {};
    const EventLists& events = rule.events;
    const Returns returns = rule.returns(event, cursor = rule.follow.window_end(event, cursor));
    const Index before = events.previous[event];
    if (before != no_event && chosen.has(before) && rule.follow.in_window(before, returns.last))
      return {};
    if (returns.last - event >= longest_window) return {};
    Bunch bunch{rule.start_at(event, {event, returns.last + 1}), event};
    const Span later = events.since(event + 1, events.between(bunch.root, bunch.head));
    for (Index at = later.begin; at < later.end; ++at) {
      const Index next = events.by_edge[at];
      if (!chosen.has(next) || !rule.shares(returns, next)) break;
      bunch.last = next;
    }
    return bunch;
  }
};

}  // namespace cycle_enum::detail
