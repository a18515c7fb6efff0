// How many cycles are there, and where?
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/sparse_counts.hpp>
#include <cycle_enum/workspace.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// Counts the cycles that `query` selects, by length.
template <class ExecutionSpace>
Histogram count(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                const Query& query = {});

template <class ExecutionSpace>
SparseCounts<typename ExecutionSpace::memory_space> count_per(const ExecutionSpace& exec,
                                                              const GraphOn<ExecutionSpace>& graph,
                                                              Credit credit,
                                                              const Query& query = {});

/// The same as a table, zeros included.
template <class MemorySpace>
struct LocalCounts {
  Histogram histogram;
  /// The lengths that have a cycle, ascending: one for each column of `counts`.
  std::vector<int> lengths;
  /// counts(i, c) cycles of length lengths[c] are credited to vertex, edge or row i.
  Kokkos::View<Count**, Kokkos::LayoutRight, MemorySpace> counts;
};

namespace detail {

template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_locally(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, Credit credit,
    const Query& query);

}  // namespace detail

template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_per_vertex(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, const Query& query = {}) {
  return detail::count_locally(exec, graph, Credit::vertex, query);
}

template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_per_edge(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, const Query& query = {}) {
  return detail::count_locally(exec, graph, Credit::edge, query);
}

template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_per_row(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, const Query& query = {}) {
  return detail::count_locally(exec, graph, Credit::row, query);
}

template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_per_closing_row(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, const Query& query = {}) {
  return detail::count_locally(exec, graph, Credit::closing_row, query);
}

}  // namespace cycle_enum
