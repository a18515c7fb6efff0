// Counts by vertex, edge or row in a View.
#pragma once

#include <cycle_enum/credit.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// The cycles through each vertex, edge or row.
template <class MemorySpace>
struct SparseCounts {
  Histogram histogram;
  /// Those that are not zero, by index and then by length. Empty if the run was cancelled.
  Kokkos::View<Cell*, MemorySpace> cells;
};

}  // namespace cycle_enum
