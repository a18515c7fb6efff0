// How many cycles are there, and where?
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// Counts the cycles that `query` selects, by length.
template <class ExecutionSpace>
Histogram count(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                const Query& query = {});

/// The cycles through each vertex or edge.
template <class MemorySpace>
struct LocalCounts {
  Histogram histogram;
  /// The lengths that have a cycle, ascending: one for each column of `counts`.
  std::vector<int> lengths;
  /// counts(i, c) cycles of length lengths[c] pass through vertex or edge i.
  Kokkos::View<Count**, Kokkos::LayoutRight, MemorySpace> counts;
};

template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_per_vertex(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, const Query& query = {});

/// Row e is the edge that leads to graph.out().neighbors(e).
template <class ExecutionSpace>
LocalCounts<typename ExecutionSpace::memory_space> count_per_edge(
    const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, const Query& query = {});

}  // namespace cycle_enum
