#include <cycle_enum/graph/build.hpp>

#include <cycle_enum/graph/building/steps.hpp>
#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace cycle_enum::detail {
namespace building {

template <class Exec>
void check_edges(const Exec& exec, std::int64_t vertex_count,
                 const ArrayOn<Exec, const Vertex>& sources,
                 const ArrayOn<Exec, const Vertex>& targets) {
  check_sizes(vertex_count, sources.size());
  check_same_length("targets", targets.size(), sources.size());
  check_vertices(exec, "sources", sources, vertex_count);
  check_vertices(exec, "targets", targets, vertex_count);
}

}  // namespace building

template <class Exec>
GraphArraysOn<Exec> build_from_rows(const Exec& exec, const ArrayOn<Exec, const Index>& row_map,
                                    const ArrayOn<Exec, const Vertex>& entries) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::graph::from_rows");
  const WholePool pool(exec);
  const auto vertex_count =
      std::max<std::int64_t>(static_cast<std::int64_t>(row_map.size()) - 1, 0);
  check_sizes(vertex_count, entries.size());
  const auto entry_count = static_cast<Index>(entries.size());
  check_row_map(exec, row_map, entry_count);
  check_vertices(exec, "entries", entries, vertex_count);
  return building::build_untimed(exec, static_cast<Vertex>(vertex_count),
                                 entry_rows(exec, row_map, entry_count), entries);
}

template <class Exec>
GraphArraysOn<Exec> build_from_edges(const Exec& exec, std::int64_t vertex_count,
                                     const ArrayOn<Exec, const Vertex>& sources,
                                     const ArrayOn<Exec, const Vertex>& targets) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::graph::from_edges");
  const WholePool pool(exec);
  building::check_edges(exec, vertex_count, sources, targets);
  return building::build_untimed(exec, static_cast<Vertex>(vertex_count), sources, targets);
}

template <class Exec>
GraphArraysOn<Exec> build_from_events(const Exec& exec, std::int64_t vertex_count,
                                      const EventColumns<Exec>& columns, Ties ties) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::graph::from_events");
  const WholePool pool(exec);
  check_same_length("times", columns.times.size(), columns.sources.size());
  building::check_edges(exec, vertex_count, columns.sources, columns.targets);
  check_optional(exec, "amounts", columns.amounts, columns.sources.size());
  check_optional(exec, "kinds", columns.kinds, columns.sources.size());
  GraphArraysOn<Exec> graph;
  graph.vertex_count = static_cast<Vertex>(vertex_count);
  graph.has_times = true;
  building::number_events(exec, columns, ties, graph);
  const auto arcs = building::group_events(exec, graph);
  building::build_adjacencies(
      exec, arcs, building::graph_array<building::Arc>(exec, "spare", arcs.size()), graph);
  return graph;
}

template <class Exec>
GraphArraysOn<Exec> build_from_host(const Exec& exec, std::int64_t vertex_count,
                                    std::span<const Event> rows, bool timed) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::graph::from_host");
  const WholePool pool(exec);
  check_sizes(vertex_count, rows.size());
  const auto sources = building::graph_array<Vertex>(exec, "input_sources", rows.size());
  const auto targets = building::graph_array<Vertex>(exec, "input_targets", rows.size());
  const std::size_t event_count = timed ? rows.size() : 0;
  const auto times = building::graph_array<Time>(exec, "input_times", event_count);
  const auto amounts = building::graph_array<double>(exec, "input_amounts", event_count);
  const auto kinds = building::graph_array<Index>(exec, "input_kinds", event_count);
  {
    const ArrayOn<Exec, const Event> events = readable_on(exec, "cycle_enum::graph::input", rows);
    Kokkos::parallel_for(
        "cycle_enum::graph::split_rows", indices_below(exec, rows.size()),
        KOKKOS_LAMBDA(std::int64_t i) {
          sources(i) = events(i).source;
          targets(i) = events(i).target;
          if (!timed) return;
          times(i) = events(i).time;
          amounts(i) = events(i).amount;
          kinds(i) = events(i).kind;
        });
  }
  return timed ? build_from_events(exec, vertex_count, {sources, targets, times, amounts, kinds})
               : build_from_edges(exec, vertex_count, sources, targets);
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                              \
  template GraphArraysOn<Exec> build_from_rows(const Exec&, const ArrayOn<Exec, const Index>&,    \
                                               const ArrayOn<Exec, const Vertex>&);               \
  template GraphArraysOn<Exec> build_from_edges(const Exec&, std::int64_t,                        \
                                                const ArrayOn<Exec, const Vertex>&,               \
                                                const ArrayOn<Exec, const Vertex>&);              \
  template GraphArraysOn<Exec> build_from_events(const Exec&, std::int64_t,                       \
                                                 const EventColumns<Exec>&, Ties);                \
  template GraphArraysOn<Exec> build_from_host(const Exec&, std::int64_t, std::span<const Event>, \
                                               bool);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
