// The arcs of random walks, and which may follow which, in all three modes.
//
// An arc is an edge or an event, numbered by its position in the out-lists. What may follow it
// depends on the window of the walk's start, so each start would need counts of its own. Instead,
// time is cut into periods, a few for each window, and the starts of one period share the *stretch*
// that holds all their windows. Stretches overlap, so they are dealt out to *layers*, in each of
// which they tile the time. A walk stays in its stretch, and is dropped if it leaves its window.
#pragma once

#include <cycle_enum/kernels/follow.hpp>

namespace cycle_enum::detail {

/// What may follow one arc in one layer.
struct Sequel {
  /// In the out-list of its head.
  Span arcs;
  /// Those of them that lead straight back, by their places in the order of edges.
  Span replies;
};

struct WalkArcs {
  Mode mode;
  EventLists events;
  FollowRule follow;
  Vertex vertex_count;
  Index count;
  int layers = 1;
  /// Only with several layers.
  Duration period = 0;
  /// By event.
  const Index* arc_of_event = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION bool is_timed() const { return mode != Mode::simple; }

  // A start is an edge or an event, by its usual number.

  [[nodiscard]] KOKKOS_FUNCTION Index arc_of(Index start) const {
    return is_timed() ? arc_of_event[start] : start;
  }
  [[nodiscard]] KOKKOS_FUNCTION Vertex tail_of(Index start) const {
    if (is_timed()) return events.sources[start];
    return bisect({0, vertex_count},
                  [&](Vertex v) { return events.edges.offsets[forward][v + 1] <= start; });
  }
  [[nodiscard]] KOKKOS_FUNCTION int layer_of(Index start) const {
    return layers == 1 ? 0 : int(since_first(start) / period % layers);
  }
  /// The events that the other hops may take.
  [[nodiscard]] KOKKOS_FUNCTION Span window_of(Index start) const {
    return is_timed() ? Span{start + 1, follow.window_end(start)} : Span{};
  }

  [[nodiscard]] KOKKOS_FUNCTION Vertex head(Index arc) const {
    return is_timed() ? events.entries[forward][arc].neighbor : events.edges.entries[forward][arc];
  }
  [[nodiscard]] KOKKOS_FUNCTION Index event(Index arc) const {
    return events.entries[forward][arc].event;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index arc_at(Index place) const {
    return is_timed() ? arc_of_event[events.by_edge[place]] : place;
  }

  /// Calls `take(layer, sequel, is_repeat)` for the arc of a start. In time-window mode an edge's
  /// first event in a stretch stands for the edge, and the others are repeats.
  template <class Take>
  KOKKOS_FUNCTION void for_each_layer(Index start, const Take& take) const {
    const Vertex from = tail_of(start);
    const Vertex to = head(arc_of(start));
    if (!is_timed()) {
      const Index twin = events.edges.between(to, from);
      return take(0, Sequel{events.edges.of(forward, to), Span{Kokkos::max(twin, 0), twin + 1}},
                  false);
    }
    const bool is_ordered = mode == Mode::temporal;
    const Span twins = events.between(to, from);
    Index guess = -1;
    for (int layer = 0; layer < layers; ++layer) {
      const Span stretch = stretch_of(start, layer);
      const Span wanted = is_ordered ? follow.neighbors<forward>(start, stretch) : stretch;
      const Span arcs = events.within(forward, to, wanted, guess);
      guess = arcs.begin;
      take(layer, Sequel{arcs, among(wanted, twins)},
           !is_ordered && events.previous[start] >= stretch.begin);
    }
  }

  /// About how many ways lead on from an arc, or into a root. They only steer the draws.
  [[nodiscard]] KOKKOS_FUNCTION Index ways_on(Index arc, const Sequel& sequel) const {
    const Index arcs = sequel.arcs.size() - Kokkos::max(sequel.replies.size() - 1, 0);
    return mode == Mode::time_window ? Kokkos::min(arcs, events.edges.of(forward, head(arc)).size())
                                     : arcs;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index ways_into(Vertex root, Span window) const {
    const Index edges = events.edges.of(backward, root).size();
    if (!is_timed()) return edges;
    const Index arcs = events.within(backward, root, window).size();
    return mode == Mode::time_window ? Kokkos::min(arcs, edges) : arcs;
  }

  /// Whether a cycle may take arc `next` after `last`, which led to `from`.
  [[nodiscard]] KOKKOS_FUNCTION bool allows(Index last, Vertex from, Index next,
                                            Span window) const {
    if (mode == Mode::temporal)
      return event(next) < window.end && follow.keeps_ratio(event(last), event(next));
    return mode == Mode::simple || closings(last, from, head(next), window) > 0;
  }

  /// The hops from `from` to `root` that may come after `last`.
  [[nodiscard]] KOKKOS_FUNCTION Index closings(Index last, Vertex from, Vertex root,
                                               Span window) const {
    // Most fail here, on a list that stays in the cache.
    const Span in = events.edges.of(backward, root);
    if (!VertexSet{events.edges.entries[backward] + in.begin, in.size()}.has(from)) return 0;
    if (!is_timed()) return 1;
    const Span edge = events.between(from, root);
    if (mode == Mode::time_window) return among(window, edge).size() > 0 ? 1 : 0;
    const Span places = among(follow.neighbors<forward>(event(last), window), edge);
    if (!follow.has_ratio()) return places.size();
    Index kept = 0;
    for (Index at = places.begin; at < places.end; ++at)
      kept += follow.keeps_ratio(event(last), events.by_edge[at]) ? 1 : 0;
    return kept;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Duration since_first(Index event) const {
    return follow.between(0, event);
  }

  /// Those of an edge's places whose events are `wanted`.
  [[nodiscard]] KOKKOS_FUNCTION Span among(Span wanted, Span places) const {
    const Span later = events.since(wanted.begin, places);
    return {later.begin, events.since(wanted.end, later).begin};
  }

  /// The events of the stretch that holds `event`. It begins with a period of this layer.
  [[nodiscard]] KOKKOS_FUNCTION Span stretch_of(Index event, int layer) const {
    if (layers == 1) return {0, count};
    const Duration own = since_first(event);
    const Duration past = (layer_of(event) + layers - layer) % layers * period + own % period;
    const Index earlier = mode == Mode::temporal ? 0 : gallop({0, event}, [&](Index back) {
      return own - since_first(event - 1 - back) <= past;
    });
    return {event - earlier, gallop({event, count}, [&](Index e) {
              return since_first(e) - own < layers * period - past;
            })};
  }
};

}  // namespace cycle_enum::detail
