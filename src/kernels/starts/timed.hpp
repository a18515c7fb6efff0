// What the timed modes share. A start is an event, and its paths use the events of a window.
#pragma once

#include <cycle_enum/kernels/follow.hpp>
#include <cycle_enum/kernels/starts/marks.hpp>
#include <cycle_enum/kernels/starts/screen.hpp>

namespace cycle_enum::detail {

/// Every event of the window, in any order.
struct TimedRule : RuleBase {
  struct Start : detail::Start {
    Span window = {};
  };

  EventLists events;
  Index edge_count;
  FollowRule follow;
  /// No path enters these.
  VertexSet banned = {};

  template <class Space>
  TimedRule(const Graph<Space>& graph, const FollowRule& follow_rule)
      : RuleBase{graph.vertex_count(), graph.event_count()},
        events(graph),
        edge_count(graph.edge_count()),
        follow(follow_rule) {}

  [[nodiscard]] KOKKOS_FUNCTION Start start_at(Index event, Span window) const {
    return {{event, events.targets[event], events.sources[event]}, window};
  }

  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& start, int side, Vertex vertex,
                                             Index guess) const {
    return {events.within(side, vertex, start.window, guess)};
  }
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, const Start& /*start*/,
                                              const ArcList& /*list*/, Index position) const {
    return events.entries[side][position];
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    const bool is_free = !banned.has(arc.neighbor);
    return may_join(arc.neighbor, start.root) & is_free;
  }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int side, Vertex vertex, int stage) const {
    if (stage == 0) return detail::prefetch(events.offsets[side] + vertex);
    const Span all = events.of(side, vertex);
    detail::prefetch(events.entries[side] + all.begin);
    detail::prefetch(events.entries[side] + all.begin + all.size() / 2);
    detail::prefetch(events.entries[side] + all.end);
  }

  // For screening.

  /// The part of a list whose events come after `event`.
  [[nodiscard]] KOKKOS_FUNCTION Span after(Index event, int side, Span list) const {
    return {bisect(list, [&](Index at) { return events.entries[side][at].event <= event; }),
            list.end};
  }
  /// Whether the first event of a list is before `end`.
  [[nodiscard]] KOKKOS_FUNCTION bool begins_before(Index end, int side, Span list) const {
    return list.size() > 0 && events.entries[side][list.begin].event < end;
  }
  /// Fetches the lists that will be screened soon: those into the source and out of `tails`.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_after(Index event, const Vertex* tails) const {
    constexpr Index ahead = 8;
    for (int stage = 0; stage < 2 && event < follow.event_count - 2 * ahead; ++stage) {
      const Index later = event + (2 - stage) * ahead;
      prefetch(backward, events.sources[later], stage);
      prefetch(forward, tails[later], stage);
    }
  }
};

/// Each event, or each chosen one, if something leaves its target and something enters its source
/// within its window.
template <class Rule>
struct EventStarts {
  Rule rule;
  Index count;
  EventMarks chosen = {};

  /// The cursor is the end of the window before.
  [[nodiscard]] KOKKOS_FUNCTION TimedRule::Start screen(Index event, Index& cursor) const {
    if (!chosen.has(event)) return {};
    if (chosen.words == nullptr) rule.prefetch_after(event, rule.events.targets);
    const Index end = cursor = rule.follow.window_end(event, cursor);
    const Start ends = rule.start_at(event, {});
    const Span out = rule.events.of(forward, ends.head);
    const Span in = rule.events.of(backward, ends.root);
    const auto goes_on = [&](int side, Span list) {
      return rule.begins_before(end, side, rule.after(event, side, list));
    };
    // The shorter list is the cheaper to search and the likelier to fail.
    const bool is_hopeful = out.size() < in.size() ? goes_on(forward, out) && goes_on(backward, in)
                                                   : goes_on(backward, in) && goes_on(forward, out);
    if (!is_hopeful || rule.banned.has(ends.head) || rule.banned.has(ends.root)) return {};
    return rule.open(event, end);
  }
};

/// Some events, each with a window to both sides. Its union then holds every event that may share a
/// cycle with it.
struct SurroundedStarts {
  TimedRule rule;
  Index count;
  const Index* chosen;

  [[nodiscard]] KOKKOS_FUNCTION TimedRule::Start screen(Index i, Index& /*cursor*/) const {
    const Index event = chosen[i];
    const Index begin =
        bisect({0, event}, [&](Index e) { return !rule.follow.in_window(e, event); });
    return rule.start_at(event, {begin, rule.follow.window_end(event)});
  }
};

}  // namespace cycle_enum::detail
