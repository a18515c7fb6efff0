// The rule (rules.hpp) of the timed modes. A start is an event, and its paths use the events in the
// window after it.
#pragma once

#include <cycle_enum/kernels/rules.hpp>

namespace cycle_enum::detail {

template <bool Ordered>
struct TimedRule {
  static constexpr bool ordered = Ordered;
  static constexpr bool has_repeats = Ordered;
  static constexpr bool has_edge_arcs = !Ordered;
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
  Index edge_count;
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
        edge_count(graph.edge_count()),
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
    if (groups) return {};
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

  /// Whether a list has an event after `event` and before `end`.
  [[nodiscard]] KOKKOS_FUNCTION bool goes_on(int side, Span list, Index event, Index end) const {
    const Index next = first_after(side, list, event);
    return next < list.end && entries[side][next].event < end;
  }

  /// `cursor` is the end of an earlier start's window.
  [[nodiscard]] KOKKOS_FUNCTION Index window_end(Index event, Index& cursor) const {
    const Index known = chosen == nullptr ? Kokkos::max(cursor, event + 1) : event + 1;
    return cursor = gallop({known, event_count}, [&](Index e) { return in_reach(event, e); });
  }

  [[nodiscard]] KOKKOS_FUNCTION Ticket screen(Index i, Index& cursor) const {
    const Index event = chosen != nullptr ? chosen[i] : i;
    if (chosen == nullptr) prefetch_ends(event);
    const Index end = window_end(event, cursor);
    if (Ordered && groups) return screen_group(event, end);
    if (!surrounds) {
      const Span out = list_of(forward, targets[event]);
      const Span in = list_of(backward, sources[event]);
      const auto leaves = [&] { return goes_on(forward, out, event, end); };
      const auto returns = [&] { return goes_on(backward, in, event, end); };
      // The shorter list is the cheaper to search and the likelier to fail.
      const bool hopeful = out.size() < in.size() ? leaves() && returns() : returns() && leaves();
      if (!hopeful || banned.has(sources[event]) || banned.has(targets[event])) return {};
    }
    return {event, end};
  }

  /// Of the events that will be screened soon.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_ends(Index event) const {
    constexpr Index ahead = 8;
    for (int stage = 0; stage < 2 && event < event_count - 2 * ahead; ++stage) {
      const Index later = event + (2 - stage) * ahead;
      prefetch(backward, sources[later], stage);
      prefetch(forward, groups ? sources[later] : targets[later], stage);
    }
  }

  /// The group that `event` is the first of, if any.
  [[nodiscard]] KOKKOS_FUNCTION Ticket screen_group(Index event, Index end) const {
    const Span in = list_of(backward, sources[event]);
    const auto arrival = [&](Index at) { return entries[backward][at].event; };
    const Index first = first_after(backward, in, event);
    if (first == in.end || arrival(first) >= end) return {};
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
    if (stop == next && !goes_on(forward, list_of(forward, targets[event]), event, end)) return {};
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
    const Span positions{first, bisect_near({first, end}, first,
                                            [&](Index at) { return list[at].event < events.end; })};
    // Where the events are mostly repeats it is quicker to ask each edge. Those positions are
    // negative.
    constexpr Index events_per_bisection = 6;
    if (Ordered || surrounds || positions.size() < 4 * events_per_bisection) return positions;
    const Span all = edges.slice(side, vertex);
    return positions.size() / events_per_bisection > all.size()
               ? Span{all.begin - edge_count, all.end - edge_count}
               : positions;
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int side, Vertex vertex, int stage) const {
    if (stage == 0) return detail::prefetch(offsets[side] + vertex);
    const Span list = list_of(side, vertex);
    detail::prefetch(entries[side] + list.begin);
    detail::prefetch(entries[side] + list.begin + list.size() / 2);
    detail::prefetch(entries[side] + list.end);
  }

  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, Index position) const {
    if (!Ordered && position < 0) return {position, edges.neighbors[side][position + edge_count]};
    return entries[side][position];
  }

  /// The edge's first event in the window.
  [[nodiscard]] KOKKOS_FUNCTION Index resolve(const Start& start, int side, Vertex from,
                                              Incidence arc) const {
    const Index edge =
        side == forward ? arc.event + edge_count : edges.edge_between(arc.neighbor, from);
    const Span all{edge_offsets[edge], edge_offsets[edge + 1]};
    const Index first = bisect(all, [&](Index i) { return by_edge[i] < start.window.begin; });
    return first < all.end && by_edge[first] < start.window.end ? by_edge[first] : -1;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    // Where order plays no part, an edge's first event in the window stands for the edge.
    const bool is_first = Ordered || surrounds || edge_count == event_count || arc.event < 0 ||
                          previous[arc.event] < start.window.begin;
    const bool is_free = !banned.has(arc.neighbor);
    return components.may_join(arc.neighbor, start.root) & is_free & is_first;
  }
};

}  // namespace cycle_enum::detail
