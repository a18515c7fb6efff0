// Checks input arrays and sorts them into the arrays of a graph. Compiled once, in build.cpp.
#pragma once

#include <cycle_enum/graph/layout.hpp>
#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/query.hpp>

#include <cstdint>
#include <span>

namespace cycle_enum::detail {

template <class MemorySpace>
struct GraphArrays {
  Vertex vertex_count = 0;
  bool has_times = false;
  Adjacency<MemorySpace> out;
  Adjacency<MemorySpace> in;
  Timeline<MemorySpace> timeline;
  Kokkos::View<const Loop*, MemorySpace> loops;
};

template <class ExecutionSpace>
using GraphArraysOn = GraphArrays<typename ExecutionSpace::memory_space>;

template <class ExecutionSpace>
GraphArraysOn<ExecutionSpace> build_from_rows(const ExecutionSpace& exec,
                                              const ArrayOn<ExecutionSpace, const Index>& row_map,
                                              const ArrayOn<ExecutionSpace, const Vertex>& entries);

template <class ExecutionSpace>
GraphArraysOn<ExecutionSpace> build_from_edges(
    const ExecutionSpace& exec, std::int64_t vertex_count,
    const ArrayOn<ExecutionSpace, const Vertex>& sources,
    const ArrayOn<ExecutionSpace, const Vertex>& targets);

template <class ExecutionSpace>
struct EventColumns {
  ArrayOn<ExecutionSpace, const Vertex> sources;
  ArrayOn<ExecutionSpace, const Vertex> targets;
  ArrayOn<ExecutionSpace, const Time> times;
  /// These two may be empty.
  ArrayOn<ExecutionSpace, const double> amounts = {};
  ArrayOn<ExecutionSpace, const Index> kinds = {};
};

/// With Ties::row_order, events with one time are numbered by row alone.
template <class ExecutionSpace>
GraphArraysOn<ExecutionSpace> build_from_events(const ExecutionSpace& exec,
                                                std::int64_t vertex_count,
                                                const EventColumns<ExecutionSpace>& columns,
                                                Ties ties = Ties::strict);

/// `rows` may be freed as soon as this returns.
template <class ExecutionSpace>
GraphArraysOn<ExecutionSpace> build_from_host(const ExecutionSpace& exec, std::int64_t vertex_count,
                                              std::span<const Event> rows, bool timed);

}  // namespace cycle_enum::detail
