// What a breadth-first search finds.
#pragma once

#include <cycle_enum/bfs_options.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// Indexed by vertex. `parents` may be empty.
template <class MemorySpace>
struct BfsTree {
  Kokkos::View<Distance*, MemorySpace> distances;
  Kokkos::View<Vertex*, MemorySpace> parents = {};
};

/// Indexed by (position among the sources, vertex). `parents` may be empty.
template <class MemorySpace>
struct BfsTrees {
  Kokkos::View<Distance**, Kokkos::LayoutRight, MemorySpace> distances;
  Kokkos::View<Vertex**, Kokkos::LayoutRight, MemorySpace> parents = {};
};

}  // namespace cycle_enum
