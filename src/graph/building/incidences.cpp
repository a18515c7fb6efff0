// The numbered events by source, by target and by edge.
#include <cycle_enum/graph/building/steps.hpp>
#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>

namespace cycle_enum::detail::building {

struct NumberedArc {
  Vertex source;
  Vertex target;
  Index event;
};

/// Groups the events by the end `near`, and leaves them in `events` in that order.
template <class Exec, class Near, class Far>
Incidences<typename Exec::memory_space> build_incidences(const Exec& exec,
                                                         const GraphArraysOn<Exec>& graph,
                                                         ArrayOn<Exec, NumberedArc>& events,
                                                         ArrayOn<Exec, NumberedArc>& spare,
                                                         Near near, Far far) {
  const auto sources = graph.timeline.sources;
  const auto targets = graph.timeline.targets;
  Kokkos::parallel_for(
      "cycle_enum::graph::list_events", indices_below(exec, events.size()),
      KOKKOS_LAMBDA(std::int64_t i) {
        events(i) = {sources(i), targets(i), static_cast<Index>(i)};
      });
  radix_sort(exec, events, spare, bits_for(graph.vertex_count), near);
  const auto entries = graph_array<Incidence>(exec, "incidences", events.size());
  Kokkos::parallel_for(
      "cycle_enum::graph::incidences", indices_below(exec, events.size()),
      KOKKOS_LAMBDA(std::int64_t i) {
        entries(i) = {events(i).event, static_cast<Vertex>(far(events(i)))};
      });
  return {
      row_offsets(exec, "cycle_enum::graph::incidence_offsets", graph.vertex_count, events, near),
      entries};
}

template <class Exec>
ArrayOn<Exec, Arc> group_events(const Exec& exec, GraphArraysOn<Exec>& graph) {
  const auto count = static_cast<Index>(graph.timeline.times.size());
  auto events = graph_array<NumberedArc>(exec, "events", count);
  auto spare = graph_array<NumberedArc>(exec, "spare", count);
  graph.timeline.out = build_incidences(exec, graph, events, spare, BySource{}, ByTarget{});
  graph.timeline.in = build_incidences(exec, graph, events, spare, ByTarget{}, BySource{});
  radix_sort(exec, events, spare, bits_for(graph.vertex_count), BySource{});
  spare = {};

  const auto by_edge = graph_array<Index>(exec, "by_edge", count);
  const auto previous = graph_array<Index>(exec, "previous", count);
  Kokkos::deep_copy(exec, previous, -1);
  Index edge_count = 0;
  Kokkos::parallel_reduce(
      "cycle_enum::graph::link_events", indices_below(exec, count),
      KOKKOS_LAMBDA(std::int64_t i, Index & edges) {
        const bool first = starts_edge(events, i);
        by_edge(i) = events(i).event;
        if (first) {
          ++edges;
        } else {
          previous(events(i).event) = events(i - 1).event;
        }
      },
      edge_count);

  auto arcs = graph_array<Arc>(exec, "arcs", edge_count);
  const auto offsets = graph_array<Index>(exec, "edge_offsets", edge_count + std::size_t{1});
  Kokkos::deep_copy(exec, Kokkos::subview(offsets, edge_count), count);
  compact(
      exec, count, KOKKOS_LAMBDA(std::int64_t i) { return starts_edge(events, i); },
      KOKKOS_LAMBDA(Index edge, Index i) {
        offsets(edge) = i;
        arcs(edge) = {events(i).source, events(i).target};
      });
  graph.timeline.edge_offsets = offsets;
  graph.timeline.by_edge = by_edge;
  graph.timeline.previous = previous;
  return arcs;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template ArrayOn<Exec, Arc> group_events(const Exec&, GraphArraysOn<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail::building
