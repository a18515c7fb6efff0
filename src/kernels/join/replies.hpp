// A start's replies are the events straight from its head to its root. Were they all read, a busy
// pair of vertices would cost the square of its events. So a join counts them, and the lists of its
// two ends leave them out.
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/starts/timed.hpp>

namespace cycle_enum::detail {

/// Places in `by_edge`.
struct Replies {
  Span in_gap;
  Span in_window;
};

/// `all` are the places of the edge.
KOKKOS_INLINE_FUNCTION Replies replies_of(const TimedRule& rule, const TimedRule::Start& start,
                                          Span all) {
  const EventLists& events = rule.events;
  const Span later = events.since(start.window.begin, all);
  const Span in_window{
      later.begin, gallop(later, [&](Index at) { return events.by_edge[at] < start.window.end; })};
  const auto is_in_gap = [&](Index at) {
    return !rule.follow.is_too_late(start.id, events.by_edge[at]);
  };
  return {{in_window.begin, rule.follow.has_gap() ? bisect(in_window, is_in_gap) : in_window.end},
          in_window};
}

/// None, unless they are most of the head's `arcs`.
KOKKOS_INLINE_FUNCTION Replies replies_to_skip(const TimedRule& rule, const TimedRule::Start& start,
                                               Index arcs) {
  const Span all = rule.events.between(start.head, start.root);
  if (all.size() < threshold::fewest_repeats) return {};
  const Replies replies = replies_of(rule, start, all);
  const Index count = replies.in_gap.size();
  return count / threshold::replies_per_other_arc < arcs - count ? Replies{} : replies;
}

/// Without the skipped replies, each arc has moved down by the number of them before it.
KOKKOS_INLINE_FUNCTION Incidence arc_without(const EventLists& events, Span skipped, int side,
                                             Index position) {
  const Incidence* entries = events.entries[side];
  return entries[bisect({position, position + skipped.size()}, [&](Index at) {
    return at - (events.since(entries[at].event + 1, skipped).begin - skipped.begin) < position;
  })];
}

}  // namespace cycle_enum::detail
