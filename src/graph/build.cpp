// Every array of a graph comes from stable sorts of its rows, so the result does not depend on the
// backend or the number of threads, and the time does not depend on the degrees.
#include <cycle_enum/graph/build.hpp>
#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>
#include <cycle_enum/system/thread_pool.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <bit>
#include <string>

namespace cycle_enum::detail {
namespace building {

struct alignas(8) Arc {
  Vertex source;
  Vertex target;
};

struct NumberedArc {
  Vertex source;
  Vertex target;
  Index event;
};

/// Carries all of a row, because fetching a part afterwards would miss the cache each time.
struct TimedRow {
  Time time;
  Vertex source;
  Vertex target;
  Index row;
};

struct BySource {
  template <class Record>
  KOKKOS_FUNCTION std::uint32_t operator()(const Record& record) const {
    return record.source;
  }
};

struct ByTarget {
  template <class Record>
  KOKKOS_FUNCTION std::uint32_t operator()(const Record& record) const {
    return record.target;
  }
};

struct ByBothEnds {
  int vertex_bits;
  KOKKOS_FUNCTION std::uint64_t operator()(const Arc& arc) const {
    return (static_cast<std::uint64_t>(arc.source) << vertex_bits) |
           static_cast<std::uint64_t>(arc.target);
  }
};

struct ByDescendingSource {
  Vertex last;
  KOKKOS_FUNCTION std::uint32_t operator()(const TimedRow& row) const { return last - row.source; }
};

struct ByTime {
  Time earliest;
  // Unsigned, because two times can be further apart than a Time can hold.
  [[nodiscard]] KOKKOS_FUNCTION Duration since_earliest(Time time) const {
    return static_cast<Duration>(time) - static_cast<Duration>(earliest);
  }
  KOKKOS_FUNCTION Duration operator()(const TimedRow& row) const {
    return since_earliest(row.time);
  }
};

template <class T, class Exec>
ArrayOn<Exec, T> graph_array(const Exec& exec, const char* name, std::size_t size) {
  return uninitialized_array<T>(exec, std::string("cycle_enum::graph::") + name, size);
}

template <class Array>
Array first_of(const Array& array, Index count) {
  return Kokkos::subview(array, Kokkos::make_pair(Index{0}, count));
}

template <class Records>
KOKKOS_FUNCTION bool starts_edge(const Records& sorted, std::int64_t i) {
  return i == 0 || sorted(i).source != sorted(i - 1).source ||
         sorted(i).target != sorted(i - 1).target;
}

/// There are `count` of them. Any column but the first two may be empty.
template <class Exec>
ArrayOn<Exec, Loop> loops_among(const Exec& exec, const EventColumns<Exec>& rows,
                                std::size_t count) {
  if (count == 0) return {};
  const auto loops = graph_array<Loop>(exec, "loops", count);
  compact(
      exec, rows.sources.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return rows.sources(i) == rows.targets(i); },
      KOKKOS_LAMBDA(Index position, Index i) {
        loops(position) = {rows.sources(i), i, rows.times.size() > 0 ? rows.times(i) : 0,
                           rows.amounts.size() > 0 ? rows.amounts(i) : 0,
                           rows.kinds.size() > 0 ? rows.kinds(i) : 0};
      });
  return loops;
}

/// From distinct arcs sorted by source, then target. Overwrites both arrays.
template <class Exec>
void build_adjacencies(const Exec& exec, ArrayOn<Exec, Arc> arcs, ArrayOn<Exec, Arc> spare,
                       GraphArraysOn<Exec>& graph) {
  const Vertex vertices = graph.vertex_count;
  const auto targets = graph_array<Vertex>(exec, "out_neighbors", arcs.size());
  Kokkos::parallel_for(
      "cycle_enum::graph::out_neighbors", indices_below(exec, arcs.size()),
      KOKKOS_LAMBDA(std::int64_t i) { targets(i) = arcs(i).target; });
  graph.out = {row_offsets(exec, "cycle_enum::graph::out_offsets", vertices, arcs, BySource{}),
               targets};

  radix_sort(exec, arcs, spare, bits_for(vertices), ByTarget{});
  const auto sources = graph_array<Vertex>(exec, "in_neighbors", arcs.size());
  Kokkos::parallel_for(
      "cycle_enum::graph::in_neighbors", indices_below(exec, arcs.size()),
      KOKKOS_LAMBDA(std::int64_t i) { sources(i) = arcs(i).source; });
  graph.in = {row_offsets(exec, "cycle_enum::graph::in_offsets", vertices, arcs, ByTarget{}),
              sources};
}

template <class Exec>
GraphArraysOn<Exec> build_untimed(const Exec& exec, Vertex vertex_count,
                                  const ArrayOn<Exec, const Vertex>& sources,
                                  const ArrayOn<Exec, const Vertex>& targets) {
  auto arcs = graph_array<Arc>(exec, "arcs", sources.size());
  const Index arc_count = compact(
      exec, sources.size(), KOKKOS_LAMBDA(std::int64_t i) { return sources(i) != targets(i); },
      KOKKOS_LAMBDA(Index position, Index i) {
        arcs(position) = {sources(i), targets(i)};
      });
  arcs = first_of(arcs, arc_count);
  auto spare = graph_array<Arc>(exec, "spare", arc_count);

  const ByBothEnds key{bits_for(vertex_count)};
  // Compressed rows, and many files, are in order already.
  const std::size_t first_descent = find_first(
      exec, arc_count,
      KOKKOS_LAMBDA(std::int64_t i) { return i > 0 && key(arcs(i)) < key(arcs(i - 1)); });
  if (first_descent != arcs.size()) radix_sort(exec, arcs, spare, 2 * key.vertex_bits, key);
  const Index edge_count = compact(
      exec, arc_count, KOKKOS_LAMBDA(std::int64_t i) { return starts_edge(arcs, i); },
      KOKKOS_LAMBDA(Index position, Index i) { spare(position) = arcs(i); });

  GraphArraysOn<Exec> graph;
  graph.vertex_count = vertex_count;
  graph.loops = loops_among<Exec>(exec, {sources, targets, {}}, sources.size() - arc_count);
  build_adjacencies(exec, first_of(spare, edge_count), first_of(arcs, edge_count), graph);
  return graph;
}

/// By time and, unless their rows order them, tied events by descending source. Most files are in
/// the order of time, and few rows are tied.
template <class Exec>
void sort_rows(const Exec& exec, ArrayOn<Exec, TimedRow>& rows, Vertex vertex_count,
               Kokkos::MinMaxScalar<Time> span, Ties ties_rule) {
  const auto count = static_cast<Index>(rows.size());
  const ByTime by_time{span.min_val};
  const auto time_bits = static_cast<int>(std::bit_width(by_time.since_earliest(span.max_val)));
  auto spare = graph_array<TimedRow>(exec, "spare", count);
  const std::size_t first_descent = find_first(
      exec, count,
      KOKKOS_LAMBDA(std::int64_t i) { return i > 0 && rows(i).time < rows(i - 1).time; });
  if (first_descent != rows.size()) radix_sort(exec, rows, spare, time_bits, by_time);
  if (ties_rule == Ties::row_order) return;

  const auto places = graph_array<Index>(exec, "tied_places", count);
  const Index ties = compact(
      exec, count,
      KOKKOS_LAMBDA(std::int64_t i) {
        return (i > 0 && rows(i - 1).time == rows(i).time) ||
               (i + 1 < count && rows(i + 1).time == rows(i).time);
      },
      KOKKOS_LAMBDA(Index tie, Index i) {
        spare(tie) = rows(i);
        places(tie) = i;
      });
  auto tied = first_of(spare, ties);
  auto tied_spare = graph_array<TimedRow>(exec, "spare", ties);
  radix_sort(exec, tied, tied_spare, bits_for(vertex_count), ByDescendingSource{vertex_count - 1});
  radix_sort(exec, tied, tied_spare, time_bits, by_time);
  Kokkos::parallel_for(
      "cycle_enum::graph::order_ties", indices_below(exec, ties),
      KOKKOS_LAMBDA(std::int64_t tie) { rows(places(tie)) = tied(tie); });
}

/// Fills the timeline's copies of the columns, and its rows.
template <class Exec>
void number_events(const Exec& exec, const EventColumns<Exec>& columns, Ties ties,
                   GraphArraysOn<Exec>& graph) {
  const auto sources = columns.sources;
  const auto targets = columns.targets;
  const auto times = columns.times;
  auto rows = graph_array<TimedRow>(exec, "timed_rows", sources.size());
  const Index count = compact(
      exec, sources.size(), KOKKOS_LAMBDA(std::int64_t i) { return sources(i) != targets(i); },
      KOKKOS_LAMBDA(Index position, Index i) {
        rows(position) = {times(i), sources(i), targets(i), i};
      });
  rows = first_of(rows, count);
  graph.loops = loops_among(exec, columns, sources.size() - count);

  Kokkos::MinMaxScalar<Time> span{};
  Kokkos::parallel_reduce(
      "cycle_enum::graph::time_span", indices_below(exec, count),
      KOKKOS_LAMBDA(std::int64_t i, Kokkos::MinMaxScalar<Time> & seen) {
        seen.min_val = Kokkos::min(seen.min_val, rows(i).time);
        seen.max_val = Kokkos::max(seen.max_val, rows(i).time);
      },
      Kokkos::MinMax<Time>(span));
  sort_rows(exec, rows, graph.vertex_count, span, ties);

  const auto event_sources = graph_array<Vertex>(exec, "sources", count);
  const auto event_targets = graph_array<Vertex>(exec, "targets", count);
  const auto event_times = graph_array<Time>(exec, "times", count);
  const auto event_rows = graph_array<Index>(exec, "rows", count);
  Kokkos::parallel_for(
      "cycle_enum::graph::number_events", indices_below(exec, count),
      KOKKOS_LAMBDA(std::int64_t event) {
        const TimedRow row = rows(event);
        event_sources(event) = row.source;
        event_targets(event) = row.target;
        event_times(event) = row.time;
        event_rows(event) = row.row;
      });
  graph.timeline.sources = event_sources;
  graph.timeline.targets = event_targets;
  graph.timeline.times = event_times;
  graph.timeline.rows = event_rows;
  graph.timeline.amounts =
      gathered(exec, "cycle_enum::graph::amounts", columns.amounts, event_rows);
  graph.timeline.kinds = gathered(exec, "cycle_enum::graph::kinds", columns.kinds, event_rows);
}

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

/// Fills the rest of the timeline, and returns the distinct arcs by source, then target.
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
