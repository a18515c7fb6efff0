// Which arcs the paths of a start may use. A rule has:
//   ordered                       whether a path's events must increase in time
//   has_repeats                   whether it offers repeated_replies and skipping
//   screen(i, earlier)            start i, or nothing if a glance shows that it has no cycle, given
//                                 the ticket of some earlier start
//   open(ticket)                  that start's ends and window
//   slice(side, vertex, events)   the positions of a vertex's arcs within a range of events; it
//                                 may be given a guess at the first
//   arc(side, position)           the arc at a position
//   allows(start, arc)            whether the start may use it
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/kernels/ranges.hpp>

namespace cycle_enum::detail {

/// Sides index pairs of arrays: a path grows forward from its head and backward from its root.
enum Direction : int { forward, backward };

/// A start while it waits.
struct alignas(8) Ticket {
  Index id = -1;
  Index window_end = 0;
};

struct Start {
  Index id;
  Vertex head;
  Vertex root;
  Span window;
};

/// Each vertex's strongly connected component, once the engine has found them worth finding.
struct Components {
  const Index* labels = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION bool may_join(Vertex a, Vertex b) const {
    return labels == nullptr || labels[a] == labels[b];
  }
};

/// Simple mode. A start is a root vertex, and owns the cycles on which it has the highest rank.
struct StaticRule {
  static constexpr bool ordered = false;
  static constexpr bool has_repeats = false;
  /// The rank of a vertex that lacks in- or out-edges.
  static constexpr std::uint32_t trimmed = 0xffffffff;

  Kokkos::Array<const Index*, 2> offsets;
  Kokkos::Array<const Vertex*, 2> neighbors;
  /// Null where the roots are `through`: each then owns the cycles without an earlier one.
  const std::uint32_t* ranks = nullptr;
  VertexSet through = {};
  /// If not negative, the only start: this vertex, or its edge to another.
  Vertex only_root = -1;
  Vertex only_head = -1;
  Components components = {};

  template <class Space>
  explicit StaticRule(const Graph<Space>& graph)
      : offsets{graph.out().offsets.data(), graph.in().offsets.data()},
        neighbors{graph.out().neighbors.data(), graph.in().neighbors.data()} {}

  /// Hubs rank highest, so that they leave every other search. Ties fall at random, or the roots
  /// along a path would each search all of it.
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t rank_of(Vertex vertex) const {
    const float walks = static_cast<float>(slice(forward, vertex).size()) *
                        static_cast<float>(slice(backward, vertex).size());
    if (walks == 0) return trimmed;
    constexpr std::uint32_t tie_bits = (1 << 19) - 1;
    return (Kokkos::bit_cast<std::uint32_t>(walks) & ~tie_bits) | (scramble(vertex) & tie_bits);
  }

  /// The edge's number, or -1.
  [[nodiscard]] KOKKOS_FUNCTION Index edge_between(Vertex tail, Vertex head) const {
    const Span out = slice(forward, tail);
    const Index at = bisect(out, [&](Index i) { return neighbors[forward][i] < head; });
    return at < out.end && neighbors[forward][at] == head ? at : -1;
  }

  [[nodiscard]] KOKKOS_FUNCTION Ticket screen(Index i, Ticket /*earlier*/) const {
    return ranks != nullptr && ranks[i] == trimmed ? Ticket{} : Ticket{i};
  }
  [[nodiscard]] KOKKOS_FUNCTION Start open(Ticket ticket) const {
    if (only_root >= 0) return {0, only_head, only_root, {}};
    const Vertex root = ranks != nullptr ? ticket.id : through.vertices[ticket.id];
    return {ticket.id, root, root, {}};
  }
  [[nodiscard]] KOKKOS_FUNCTION Span slice(int side, Vertex vertex, Span /*events*/ = {},
                                           Index /*guess*/ = -1) const {
    return {offsets[side][vertex], offsets[side][vertex + 1]};
  }
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, Index position) const {
    return {0, neighbors[side][position]};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    if (ranks == nullptr) return !VertexSet{through.vertices, start.id}.has(arc.neighbor);
    const auto order = [&](Vertex v) { return std::uint64_t{ranks[v]} << 32 | std::uint32_t(v); };
    const bool is_below = order(arc.neighbor) <= order(start.root);
    return components.may_join(arc.neighbor, start.root) & is_below;
  }
};

/// The timed modes. A start is an event, and its paths use the events in the window after it.
template <bool Ordered>
struct TimedRule {
  static constexpr bool ordered = Ordered;
  static constexpr bool has_repeats = true;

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

  [[nodiscard]] KOKKOS_FUNCTION Ticket screen(Index i, Ticket earlier) const {
    const Index event = chosen != nullptr ? chosen[i] : i;
    const auto list_of = [&](int side, Vertex v) {
      return Span{offsets[side][v], offsets[side][v + 1]};
    };
    const auto goes_on = [&](int side, Span list) {
      const Index next = bisect(list, [&](Index at) { return entries[side][at].event <= event; });
      return next < list.end && in_reach(event, entries[side][next].event);
    };
    if (!surrounds) {
      const Span out = list_of(forward, targets[event]);
      const Span in = list_of(backward, sources[event]);
      // The shorter list is the cheaper to search and the likelier to fail.
      const bool hopeful = out.size() < in.size() ? goes_on(forward, out) && goes_on(backward, in)
                                                  : goes_on(backward, in) && goes_on(forward, out);
      if (!hopeful || banned.has(sources[event]) || banned.has(targets[event])) return {};
    }
    const Index known = earlier.id >= 0 && earlier.id < event ? earlier.window_end : 0;
    return {event, gallop({Kokkos::max(event + 1, known), event_count},
                          [&](Index e) { return in_reach(event, e); })};
  }

  [[nodiscard]] KOKKOS_FUNCTION Start open(Ticket ticket) const {
    const Index event = ticket.id;
    const Index begin =
        surrounds ? bisect({0, event}, [&](Index e) { return !in_reach(e, event); }) : event + 1;
    return {event, targets[event], sources[event], {begin, ticket.window_end}};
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
