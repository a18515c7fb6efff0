// Temporal mode. A start is an event or, in a count, a group of events that leave one vertex.
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/starts/timed.hpp>

namespace cycle_enum::detail {

struct TemporalRule : TimedRule {
  static constexpr bool ordered = true;

  struct Start : TimedRule::Start {
    /// The first hop takes an event before this one.
    Index first_hop_end = infinite;
    /// Replies, the events that lead straight from head to root, which are counted and not read.
    /// They are places in `by_edge`.
    Span skipped = {};
  };

  /// Whether one reply may stand for the rest. Were all read, a busy pair of vertices would cost
  /// the square of its events.
  bool skips_replies;

  [[nodiscard]] KOKKOS_FUNCTION Start open(Index event, Index window_end) const {
    Start start{start_at(event, {follow.first_successor(event), window_end})};
    if (!skips_replies) return start;
    const Span all = events.between(start.head, start.root);
    if (all.size() < threshold::fewest_repeats) return start;
    const Span repeats{events.since(start.window.begin, all).begin + 1,
                       events.since(start.window.end, all).begin};
    if (repeats.size() < threshold::fewest_repeats) return start;
    const Index others = events.within(forward, start.head, start.window).size() - repeats.size();
    if (repeats.size() / threshold::replies_per_other_arc >= others) start.skipped = repeats;
    return start;
  }

  /// The positions of the events that return to the source of `event`, after it and before `end`.
  [[nodiscard]] KOKKOS_FUNCTION Span returns(Index event, Index end) const {
    const Span in = after(event, backward, events.of(backward, events.sources[event]));
    return {in.begin,
            gallop(in, [&](Index at) { return events.entries[backward][at].event < end; })};
  }
  /// The last return, which all events of a group share: so each cycle has one shard, grouped or
  /// not.
  [[nodiscard]] KOKKOS_FUNCTION Index shard_key(const Start& start) const {
    return events.entries[backward][returns(start.id, start.window.end).end - 1].event;
  }

  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& start, int side, Vertex vertex,
                                             Index guess, Span wanted) const {
    const bool is_end = vertex == start.end(side);
    if (is_end && side == forward) wanted.end = Kokkos::min(wanted.end, start.first_hop_end);
    const Span all = events.within(side, vertex, wanted, guess);
    const Index skipped = is_end ? start.skipped.size() : 0;
    return {{all.begin, all.end - skipped}, skipped > 0};
  }
  /// Without the skipped replies, each arc has moved down by the number of them before it.
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, const Start& start, const ArcList& list,
                                              Index position) const {
    const Incidence* entries = events.entries[side];
    if (!list.omits_repeats) return entries[position];
    return entries[bisect({position, position + start.skipped.size()}, [&](Index at) {
      const Index gone =
          events.since(entries[at].event + 1, start.skipped).begin - start.skipped.begin;
      return at - gone < position;
    })];
  }
  static KOKKOS_FUNCTION bool confirms(const Start& start, int side, Vertex /*from*/,
                                       Incidence& arc) {
    return side == forward || arc.neighbor != start.head || arc.event < start.first_hop_end;
  }
  static KOKKOS_FUNCTION Index unread_replies(const Start& start) { return start.skipped.size(); }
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
    const EventLists& events = rule.events;
    const Vertex root = events.sources[event];
    const auto arrival = [&](Index at) { return events.entries[backward][at].event; };
    const auto departure = [&](Index at) { return events.entries[forward][at].event; };
    rule.prefetch_after(event, events.sources);
    const Index end = cursor = rule.follow.window_end(event, cursor);
    const Span returns = rule.returns(event, end);
    if (returns.size() == 0) return {};
    const Index last = arrival(returns.end - 1);
    const bool has_next = returns.end < events.of(backward, root).end;

    const Span out = events.of(forward, root);
    const Span later = rule.after(event, forward, out);
    const Index own = later.begin - 1;
    if (own > out.begin && rule.follow.in_window(departure(own - 1), last)) return {};
    const Index stop = gallop(later, [&](Index at) {
      return departure(at) < last &&
             !(has_next && rule.follow.in_window(departure(at), arrival(returns.end)));
    });
    // A group of one is as quickly refused as a single event.
    const auto onward = [&] {
      return rule.after(event, forward, events.of(forward, events.targets[event]));
    };
    if (stop == later.begin && !rule.begins_before(end, forward, onward())) return {};
    return {{{event, root, root}, {event, last + 1}}, departure(stop - 1) + 1};
  }
};

/// Groups cannot skip replies. For a sample of the events, this adds up the arcs that they would
/// read for that reason, less those that they would save.
struct WeighGroups {
  static constexpr Index stride = 256;
  TemporalRule rule;

  KOKKOS_FUNCTION void operator()(std::int64_t sample, std::int64_t& loss) const {
    // With a window over all the events, each vertex is one group.
    if (rule.follow.in_window(0, rule.follow.event_count - 1)) return;
    // Anywhere in its stride, since traffic may be periodic.
    const auto event = static_cast<Index>(sample * stride + scramble(sample) % stride);
    const auto start = rule.open(event, rule.follow.window_end(event));
    const std::int64_t read = rule.events.within(forward, start.head, start.window).size();
    loss +=
        start.skipped.size() > 0 ? start.skipped.size() : -threshold::reads_saved_by_groups * read;
  }
};

template <class Exec>
bool groups_pay(const Exec& exec, const TemporalRule& rule) {
  std::int64_t loss = 0;
  Kokkos::parallel_reduce("cycle_enum::weigh_groups",
                          indices_below(exec, rule.follow.event_count / WeighGroups::stride),
                          WeighGroups{rule}, loss);
  return loss <= 0;
}

}  // namespace cycle_enum::detail
