// A directed graph, with or without event times, and the ways to build one.
//
// Input may be unsorted and may hold repeats and self-loops; it is never changed or kept. Indices
// are integers of any width. Bad arrays throw std::invalid_argument.
#pragma once

#include <cycle_enum/graph/build.hpp>
#include <cycle_enum/graph/convert.hpp>
#include <cycle_enum/graph/layout.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace cycle_enum {

/// Immutable, and cheap to copy: copies share their arrays.
template <class MemorySpace>
class Graph {
 public:
  using memory_space = MemorySpace;

  /// The graph without vertices.
  Graph() = default;

  /// From compressed rows: v has an edge to each of entries[row_map[v] .. row_map[v + 1]).
  template <class ExecutionSpace, class RowMap, class Entries>
  Graph(const ExecutionSpace& exec, const RowMap& row_map, const Entries& entries) {
    static_assert(std::is_same_v<typename ExecutionSpace::memory_space, MemorySpace>,
                  "cycle_enum: a Graph lives in the memory space of the execution space that "
                  "builds it");
    arrays_ = detail::build_from_rows(exec, detail::as_indices(exec, row_map),
                                      detail::as_indices(exec, entries));
  }

  /// Only there to put a mistake into words.
  template <class OtherSpace>
  Graph(const Graph<OtherSpace>& /*other*/) {
    static_assert(std::is_same_v<OtherSpace, MemorySpace>,
                  "cycle_enum: this Graph is in another memory space; build it with the execution "
                  "space that searches it");
  }

  explicit Graph(detail::GraphArrays<MemorySpace> arrays) : arrays_(std::move(arrays)) {}

  [[nodiscard]] Vertex vertex_count() const { return arrays_.vertex_count; }
  /// Distinct edges, without self-loops.
  [[nodiscard]] Index edge_count() const {
    return static_cast<Index>(arrays_.out.neighbors.size());
  }
  /// The events of the timeline: repeats included, self-loops not. 0 without times.
  [[nodiscard]] Index event_count() const {
    return static_cast<Index>(arrays_.timeline.times.size());
  }
  /// The input rows that were left out because both ends are the same vertex.
  [[nodiscard]] Index self_loop_count() const { return static_cast<Index>(loops().size()); }
  /// The elements of the arrays that a graph with times was built from.
  [[nodiscard]] Index row_count() const { return event_count() + self_loop_count(); }
  [[nodiscard]] bool has_times() const { return arrays_.has_times; }
  [[nodiscard]] bool has_amounts() const {
    return has_times() && timeline().amounts.size() == timeline().times.size();
  }
  [[nodiscard]] bool has_kinds() const {
    return has_times() && timeline().kinds.size() == timeline().times.size();
  }

  [[nodiscard]] const Adjacency<MemorySpace>& out() const { return arrays_.out; }
  [[nodiscard]] const Adjacency<MemorySpace>& in() const { return arrays_.in; }
  /// Empty unless has_times().
  [[nodiscard]] const Timeline<MemorySpace>& timeline() const { return arrays_.timeline; }
  /// In the order of their rows.
  [[nodiscard]] const Kokkos::View<const Loop*, MemorySpace>& loops() const {
    return arrays_.loops;
  }

 private:
  detail::GraphArrays<MemorySpace> arrays_;
};

template <class ExecutionSpace, class RowMap, class Entries>
Graph(const ExecutionSpace&, const RowMap&, const Entries&)
    -> Graph<typename ExecutionSpace::memory_space>;

/// The Graph that an execution space can search.
template <class ExecutionSpace>
requires Kokkos::is_execution_space_v<ExecutionSpace>
using GraphOn = Graph<typename detail::CheckedSpace<ExecutionSpace>::memory_space>;

/// Row i is an edge from sources(i) to targets(i).
template <class ExecutionSpace, class Sources, class Targets>
GraphOn<ExecutionSpace> graph_from_edges(const ExecutionSpace& exec, std::int64_t vertex_count,
                                         const Sources& sources, const Targets& targets) {
  return GraphOn<ExecutionSpace>(detail::build_from_edges(
      exec, vertex_count, detail::as_indices(exec, sources), detail::as_indices(exec, targets)));
}

/// Row i is an event from sources(i) to targets(i) at times(i). `amounts` and `kinds` are as in
/// Event, and either may be empty.
template <class ExecutionSpace, class Sources, class Targets, class Times,
          class Amounts = detail::ArrayOn<ExecutionSpace, double>,
          class Kinds = detail::ArrayOn<ExecutionSpace, Index>>
GraphOn<ExecutionSpace> graph_from_events(const ExecutionSpace& exec, std::int64_t vertex_count,
                                          const Sources& sources, const Targets& targets,
                                          const Times& times, const Amounts& amounts = {},
                                          const Kinds& kinds = {}) {
  return GraphOn<ExecutionSpace>(detail::build_from_events(
      exec, vertex_count,
      {detail::as_indices(exec, sources), detail::as_indices(exec, targets),
       detail::as_times(exec, times), detail::as_amounts(exec, amounts),
       detail::as_indices(exec, kinds)}));
}

/// From rows in host memory; only their ends are read.
template <class ExecutionSpace>
GraphOn<ExecutionSpace> graph_from_edges(const ExecutionSpace& exec, std::int64_t vertex_count,
                                         std::span<const Event> rows) {
  return GraphOn<ExecutionSpace>(
      detail::build_from_host(exec, vertex_count, rows, /*timed=*/false));
}

/// From rows in host memory.
template <class ExecutionSpace>
GraphOn<ExecutionSpace> graph_from_events(const ExecutionSpace& exec, std::int64_t vertex_count,
                                          std::span<const Event> rows) {
  return GraphOn<ExecutionSpace>(detail::build_from_host(exec, vertex_count, rows, /*timed=*/true));
}

}  // namespace cycle_enum
