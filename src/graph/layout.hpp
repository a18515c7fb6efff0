// The arrays of a graph, as the kernels read them.
#pragma once

#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// Compressed rows: the neighbours of v are neighbors[offsets[v] .. offsets[v + 1]), ascending,
/// without repeats or self-loops. An edge's number is its position among the out-neighbours.
template <class MemorySpace>
struct Adjacency {
  Kokkos::View<const Index*, MemorySpace> offsets;
  Kokkos::View<const Vertex*, MemorySpace> neighbors;
};

/// An event as one of its ends sees it.
struct alignas(8) Incidence {
  Index event;
  Vertex neighbor;
};

/// The events at v are entries[offsets[v] .. offsets[v + 1]), by ascending event number.
template <class MemorySpace>
struct Incidences {
  Kokkos::View<const Index*, MemorySpace> offsets;
  Kokkos::View<const Incidence*, MemorySpace> entries;
};

/// The events without self-loops, numbered by ascending time, then descending source, then
/// ascending row. In that order the window of a start, tie rule included, is a range of numbers.
template <class MemorySpace>
struct Timeline {
  Kokkos::View<const Vertex*, MemorySpace> sources;
  Kokkos::View<const Vertex*, MemorySpace> targets;
  Kokkos::View<const Time*, MemorySpace> times;
  /// These two are empty unless the graph was built with them.
  Kokkos::View<const double*, MemorySpace> amounts;
  Kokkos::View<const Index*, MemorySpace> kinds;
  /// The event's position in the arrays that the graph was built from.
  Kokkos::View<const Index*, MemorySpace> rows;
  /// The event before this one on the same edge, or -1.
  Kokkos::View<const Index*, MemorySpace> previous;
  Incidences<MemorySpace> out;
  Incidences<MemorySpace> in;
  /// The events of edge e are by_edge[edge_offsets[e] .. edge_offsets[e + 1]), ascending.
  Kokkos::View<const Index*, MemorySpace> edge_offsets;
  Kokkos::View<const Index*, MemorySpace> by_edge;
};

}  // namespace cycle_enum
