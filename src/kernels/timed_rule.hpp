// The rule (rules.hpp) of the timed modes. A start is an event, and its paths use the events in the
// window after it.
#pragma once

#include <cycle_enum/kernels/rules.hpp>

namespace cycle_enum::detail {

template <bool Ordered>
struct TimedRule {
  static constexpr bool ordered = Ordered;
  static constexpr bool has_repeats = true;
  static constexpr bool has_parts = false;

  Kokkos::Array<const Index*, 2> offsets;
  Kokkos::Array<const Incidence*, 2> entries;
  const Vertex* sources;
  const Vertex* targets;
  const Time* times;
  const Index* previous;
  StaticRule edges;
  const Index* edge_offsets;
  const Index* by_edge;
  Index event_count;
  Duration window;
  /// If not null, start i is the event chosen[i].
  const Index* chosen = nullptr;
  VertexSet banned = {};
  /// Opens the window before the event too, and keeps repeats. A union then holds every event that
  /// may share a cycle with this one.
  bool surrounds = false;
  /// Temporal paths from one vertex differ only in their first hops if their windows hold the same
  /// last event back to it. With this set, such events are one start, which is that vertex.
  bool groups = false;
  Components components = {};

  template <class Space>
  TimedRule(const Graph<Space>& graph, Duration width)
      : offsets{graph.timeline().out.offsets.data(), graph.timeline().in.offsets.data()},
        entries{graph.timeline().out.entries.data(), graph.timeline().in.entries.data()},
        sources(graph.timeline().sources.data()),
        targets(graph.timeline().targets.data()),
        times(graph.timeline().times.data()),
        previous(graph.timeline().previous.data()),
        edges(graph),
        edge_offsets(graph.timeline().edge_offsets.data()),
        by_edge(graph.timeline().by_edge.data()),
        event_count(graph.event_count()),
        window(width) {}

  [[nodiscard]] KOKKOS_FUNCTION bool in_reach(Index earlier, Index later) const {
    return Duration(times[later]) - Duration(times[earlier]) <= window;
  }

  /// The places in `by_edge` of the events from one vertex to another.
  [[nodiscard]] KOKKOS_FUNCTION Span events_between(Vertex tail, Vertex head) const {
    const Index edge = edges.edge_between(tail, head);
    return edge < 0 ? Span{} : Span{edge_offsets[edge], edge_offsets[edge + 1]};
  }

  /// The window's events that lead straight from head to root, but for the first, as places in
  /// `by_edge`. Were they read, a busy pair of vertices would cost the square of its events.
  [[nodiscard]] KOKKOS_FUNCTION Span repeated_replies(const Start& start) const {
    const Span all = events_between(start.head, start.root);
    const auto first_from = [&](Index event) {
      return bisect(all, [&](Index i) { return by_edge[i] < event; });
    };
    return {first_from(start.window.begin) + 1, first_from(start.window.end)};
  }

  /// The position that `position` becomes if the list is read without the events `left_out`.
  [[nodiscard]] KOKKOS_FUNCTION Index skipping(int side, Index position, Span left_out) const {
    return bisect({position, position + left_out.size()}, [&](Index at) {
      const Index next =
          bisect(left_out, [&](Index i) { return by_edge[i] <= entries[side][at].event; });
      return at - (next - left_out.begin) < position;
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION Span list_of(int side, Vertex vertex) const {
    return {offsets[side][vertex], offsets[side][vertex + 1]};
  }

  [[nodiscard]] KOKKOS_FUNCTION Index first_after(int side, Span list, Index event) const {
    return bisect(list, [&](Index at) { return entries[side][at].event <= event; });
  }

  /// Whether a list has an event in the window after `event`.
  [[nodiscard]] KOKKOS_FUNCTION bool goes_on(int side, Span list, Index event) const {
    const Index next = first_after(side, list, event);
    return next < list.end && in_reach(event, entries[side][next].event);
  }

  /// `cursor` is the end of an earlier start's window.
  [[nodiscard]] KOKKOS_FUNCTION Index window_end(Index event, Index& cursor) const {
    const Index known = chosen == nullptr ? Kokkos::max(cursor, event + 1) : event + 1;
    return cursor = gallop({known, event_count}, [&](Index e) { return in_reach(event, e); });
  }

  [[nodiscard]] KOKKOS_FUNCTION Ticket screen(Index i, Index& cursor) const {
    const Index event = chosen != nullptr ? chosen[i] : i;
    if (Ordered && groups) return screen_group(event, cursor);
    if (!surrounds) {
      const Span out = list_of(forward, targets[event]);
      const Span in = list_of(backward, sources[event]);
      // The shorter list is the cheaper to search and the likelier to fail.
      const bool hopeful = out.size() < in.size()
                               ? goes_on(forward, out, event) && goes_on(backward, in, event)
                               : goes_on(backward, in, event) && goes_on(forward, out, event);
      if (!hopeful || banned.has(sources[event]) || banned.has(targets[event])) return {};
    }
    return {event, window_end(event, cursor)};
  }

  /// The group that `event` is the first of, if any.
  [[nodiscard]] KOKKOS_FUNCTION Ticket screen_group(Index event, Index& cursor) const {
    const Span in = list_of(backward, sources[event]);
    const auto arrival = [&](Index at) { return entries[backward][at].event; };
    const Index first = first_after(backward, in, event);
    if (first == in.end || !in_reach(event, arrival(first))) return {};
    const Index end = window_end(event, cursor);
    const Index too_late = gallop({first, in.end}, [&](Index at) { return arrival(at) < end; });
    const Index last = arrival(too_late - 1);

    const Span out = list_of(forward, sources[event]);
    const auto departure = [&](Index at) { return entries[forward][at].event; };
    const Index next = first_after(forward, out, event);
    if (next - 1 > out.begin && in_reach(departure(next - 2), last)) return {};
    const Index stop = gallop({next, out.end}, [&](Index at) {
      return departure(at) < last &&
             (too_late == in.end || !in_reach(departure(at), arrival(too_late)));
    });
    if (stop == next && !goes_on(forward, list_of(forward, targets[event]), event)) return {};
    return {event, last + 1, departure(stop - 1) + 1};
  }

  [[nodiscard]] KOKKOS_FUNCTION Start open(Ticket ticket) const {
    const Index event = ticket.id;
    const Vertex root = sources[event];
    if (Ordered && groups)
      return {event, root, root, {event, ticket.window_end}, ticket.first_hop_end};
    Index begin = event + 1;
    if (Ordered)
      begin = gallop({begin, event_count}, [&](Index e) { return times[e] == times[event]; });
    if (surrounds) begin = bisect({0, event}, [&](Index e) { return !in_reach(e, event); });
    return {event, targets[event], root, {begin, ticket.window_end}};
  }

  [[nodiscard]] KOKKOS_FUNCTION Span slice(int side, Vertex vertex, Span events,
                                           Index guess = -1) const {
    const Incidence* list = entries[side];
    const Index end = offsets[side][vertex + 1];
    const Index first = bisect_near({offsets[side][vertex], end}, guess,
                                    [&](Index at) { return list[at].event < events.begin; });
    return {first, bisect_near({first, end}, first,
                               [&](Index at) { return list[at].event < events.end; })};
  }

  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, Index position) const {
    return entries[side][position];
  }

  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    // Where order plays no part, an edge's first event in the window stands for the edge.
    const bool is_first = Ordered || surrounds || previous[arc.event] < start.window.begin;
    const bool is_free = !banned.has(arc.neighbor);
    return components.may_join(arc.neighbor, start.root) & is_free & is_first;
  }
};

}  // namespace cycle_enum::detail
