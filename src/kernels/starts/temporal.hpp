// Temporal mode. A join starts from an event, and a union from a group of events that leave a
// vertex.
#pragma once

#include <cycle_enum/kernels/starts/timed.hpp>

namespace cycle_enum::detail {

/// Of the events that return to the source of a start: the last in its window, and the one after.
struct Returns {
  Index last = no_event;
  Index next = no_event;
};

struct TemporalRule : TimedRule {
  static constexpr bool ordered = true;

  struct Start : TimedRule::Start {
    /// The first hop takes an event before this one.
    Index first_hop_end = infinite;
  };

  /// Of the events that leave the head, only these may be the first hop.
  EventMarks first_hops = {};

  [[nodiscard]] KOKKOS_FUNCTION TimedRule::Start open(Index event, Index window_end) const {
    return start_at(event, {follow.first_successor(event), window_end});
  }

  /// For a window that ends before `end`.
  [[nodiscard]] KOKKOS_FUNCTION Returns returns(Index event, Index end) const {
    const Span in = events.of(backward, events.sources[event]);
    const Incidence* list = events.entries[backward];
    const Index at = bisect(in, [&](Index i) { return list[i].event < end; });
    if (at == in.begin || list[at - 1].event < event) return {};
    return {list[at - 1].event, at < in.end ? list[at].event : no_event};
  }
  /// Whether a later event from the same vertex has these returns too.
  [[nodiscard]] KOKKOS_FUNCTION bool shares(Returns returns, Index event) const {
    return event < returns.last &&
           (returns.next == no_event || !follow.in_window(event, returns.next));
  }
  /// The last return, which all events of a group share: so each cycle has one shard, grouped or
  /// not.
  [[nodiscard]] KOKKOS_FUNCTION Index shard_key(const TimedRule::Start& start) const {
    return returns(start.id, start.window.end).last;
  }

  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& start, int side, Vertex vertex,
                                             Index guess, Span wanted) const {
    if (vertex == start.head && side == forward)
      wanted.end = Kokkos::min(wanted.end, start.first_hop_end);
    return {events.within(side, vertex, wanted, guess)};
  }
  KOKKOS_FUNCTION bool confirms(const Start& start, int side, Vertex from, Incidence& arc) const {
    return (side == forward ? from : arc.neighbor) != start.head ||
           (arc.event < start.first_hop_end && first_hops.has(arc.event));
  }
};

/// A cycle that starts at vertex v ends with an event that returns to v. Take the events that leave
/// v, and for each the last return within its window. Those with the same last return may use the
/// same later events, so their cycles differ only in the first hop, and one union serves them all:
/// v is both its head and its root, and they are its first hops.
///
/// A later event's window ends later, so such a group is a stretch of v's out-list. It begins with
/// the first event whose window holds that return. It ends at the return, or at the first event
/// whose window holds the next one too.
struct GroupStarts {
  TemporalRule rule;
  Index count;

  /// The group that `event` is the first of, if any.
  [[nodiscard]] KOKKOS_FUNCTION TemporalRule::Start screen(Index event, Index& cursor) const {
    if (!rule.first_hops.has(event)) return {};
    const EventLists& events = rule.events;
    const Vertex root = events.sources[event];
    if (rule.banned.has(root)) return {};
    const auto departure = [&](Index at) { return events.entries[forward][at].event; };
    if (rule.first_hops.words == nullptr) rule.prefetch_after(event, events.sources);
    const Index end = cursor = rule.follow.window_end(event, cursor);
    const Returns returns = rule.returns(event, end);
    const Index last = returns.last;
    if (last == no_event) return {};

    const Span out = events.of(forward, root);
    const Span later = rule.after(event, forward, out);
    for (Index at = later.begin - 2; at >= out.begin && rule.follow.in_window(departure(at), last);
         --at) {
      if (rule.first_hops.has(departure(at))) return {};
    }
    const Index stop = gallop(later, [&](Index at) { return rule.shares(returns, departure(at)); });
    // A group of one is as quickly refused as a single event.
    const auto onward = [&] {
      return rule.after(event, forward, events.of(forward, events.targets[event]));
    };
    if (stop == later.begin && !rule.begins_before(end, forward, onward())) return {};
    return {{{event, root, root}, {event, last + 1}}, departure(stop - 1) + 1};
  }
};

}  // namespace cycle_enum::detail
