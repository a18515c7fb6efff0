// The steps that build a graph from checked rows, and the records that they share.
//
// Every array comes from stable sorts, so the result does not depend on the backend or the number
// of threads, and the time does not depend on the degrees.
#pragma once

#include <cycle_enum/graph/build.hpp>
#include <cycle_enum/parallel/touch_pages.hpp>

#include <string>

namespace cycle_enum::detail::building {

struct alignas(8) Arc {
  Vertex source;
  Vertex target;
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

template <class T, class Exec>
ArrayOn<Exec, T> graph_array(const Exec& exec, const char* name, std::size_t size) {
  const auto array = uninitialized_array<T>(exec, std::string("cycle_enum::graph::") + name, size);
  touch_pages(exec, array.data(), size);
  return array;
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

// edges.cpp

/// There are `count` of them. Any column but the first two may be empty.
template <class Exec>
ArrayOn<Exec, Loop> loops_among(const Exec& exec, const EventColumns<Exec>& rows,
                                std::size_t count);

/// From distinct arcs sorted by source, then target. Overwrites both arrays.
template <class Exec>
void build_adjacencies(const Exec& exec, ArrayOn<Exec, Arc> arcs, ArrayOn<Exec, Arc> spare,
                       GraphArraysOn<Exec>& graph);

template <class Exec>
GraphArraysOn<Exec> build_untimed(const Exec& exec, Vertex vertex_count,
                                  const ArrayOn<Exec, const Vertex>& sources,
                                  const ArrayOn<Exec, const Vertex>& targets);

// timeline.cpp

/// Fills the loops, the timeline's copies of the columns, and its rows.
template <class Exec>
void number_events(const Exec& exec, const EventColumns<Exec>& columns, Ties ties,
                   GraphArraysOn<Exec>& graph);

// incidences.cpp

/// Fills the rest of the timeline, and returns the distinct arcs by source, then target.
template <class Exec>
ArrayOn<Exec, Arc> group_events(const Exec& exec, GraphArraysOn<Exec>& graph);

}  // namespace cycle_enum::detail::building
