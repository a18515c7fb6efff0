// Time-window mode. Order plays no part, so an edge's first event in the window stands for the
// edge.
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/starts/timed.hpp>

namespace cycle_enum::detail {

struct WindowRule : TimedRule {
  /// Whether some edge has two events.
  bool has_repeats;

  [[nodiscard]] KOKKOS_FUNCTION Start open(Index event, Index window_end) const {
    return start_at(event, {event + 1, window_end});
  }

  /// Where a vertex's events are mostly repeats, its edges instead.
  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& start, int side, Vertex vertex,
                                             Index guess) const {
    const ArcList all = TimedRule::list(start, side, vertex, guess);
    if (all.positions.size() < threshold::fewest_repeats) return all;
    const Span edges = events.edges.of(side, vertex);
    const bool is_shorter = edges.size() < all.positions.size() / threshold::events_per_edge_lookup;
    return is_shorter ? ArcList{edges, 1} : all;
  }
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, const Start& /*start*/, const ArcList& list,
                                              Index position) const {
    if (list.omits_repeats) return {no_event, events.edges.entries[side][position]};
    return events.entries[side][position];
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    const bool is_first =
        !has_repeats || arc.event == no_event || events.previous[arc.event] < start.window.begin;
    return TimedRule::allows(start, arc) & is_first;
  }
  /// Asks an edge for its first event in the window.
  KOKKOS_FUNCTION bool confirms(const Start& start, int side, Vertex from, Incidence& arc) const {
    if (arc.event != no_event) return true;
    const Span places =
        events.since(start.window.begin, side == forward ? events.between(from, arc.neighbor)
                                                         : events.between(arc.neighbor, from));
    if (places.size() == 0) return false;
    arc.event = events.by_edge[places.begin];
    return arc.event < start.window.end;
  }
};

}  // namespace cycle_enum::detail
