// Seeded synthetic graphs. Each row is an integer function of the seed and its own number, so the
// rows are made in parallel and are the same on every platform, backend and thread count.
// Parameters out of range throw std::invalid_argument.
#pragma once

#include <cycle_enum/graph.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <vector>

namespace cycle_enum::generators {

/// Graph500's generator (quadrants 0.57, 0.19, 0.19, 0.05), with scrambled vertex numbers.
struct Kronecker {
  /// 2^scale vertices.
  int scale = 10;
  /// Edges drawn for each vertex, repeats and self-loops included.
  int edge_factor = 16;
  /// Each edge gives a row in both directions.
  bool symmetric = false;
  std::uint64_t seed = 1;
};

/// Edges between uniformly random vertices.
struct Uniform {
  Vertex vertices = 1024;
  int edge_factor = 16;
  bool symmetric = false;
  std::uint64_t seed = 1;
};

/// Vertex y * width + x has edges to and from its four neighbours.
struct Grid {
  Vertex width = 32;
  Vertex height = 32;
};

/// Payments in time order. Accounts come and go, and often pay a small circle of others; a few hubs
/// stay throughout; both the clock and single accounts have bursts. More events make the history
/// longer and leave every window alike. Amounts are whole cents, from about 1 to 40,000, with as
/// many in each octave.
struct Transactions {
  Index events = 100'000;
  /// About how many outgoing events an active account has in one window.
  double density = 4;
  Duration window = 86'400;
  Index events_per_window = 20'000;
  std::uint64_t seed = 1;
  /// Times are rounded down to a multiple of this, which ties them.
  Duration tick = 1;
  /// Unless it is 0, each so many rows hold a planted round trip. The trips have 3 to 8 hops by
  /// turns, each an eighth of those rows after the one before and with 90 to 99% of its amount.
  Index rows_per_ring = 0;
};

/// As a bank has them: times in whole minutes, and five planted round trips a day.
inline Transactions payments(Index events) {
  return {.events = events, .tick = 60, .rows_per_ring = 4000};
}

template <class MemorySpace>
struct Rows {
  Vertex vertex_count = 0;
  Kokkos::View<Vertex*, MemorySpace> sources;
  Kokkos::View<Vertex*, MemorySpace> targets;
  /// Empty except for Transactions.
  Kokkos::View<Time*, MemorySpace> times;
  Kokkos::View<double*, MemorySpace> amounts;
};

/// `Model` is one of the four structs above.
template <class ExecutionSpace, class Model>
Rows<typename ExecutionSpace::memory_space> generate(const ExecutionSpace& exec,
                                                     const Model& model);

template <class ExecutionSpace>
Graph<typename ExecutionSpace::memory_space> to_graph(
    const ExecutionSpace& exec, const Rows<typename ExecutionSpace::memory_space>& rows) {
  return rows.times.size() == 0
             ? graph_from_edges(exec, rows.vertex_count, rows.sources, rows.targets)
             : graph_from_events(exec, rows.vertex_count, rows.sources, rows.targets, rows.times,
                                 rows.amounts);
}

/// The rows in host memory, with 0 for a time or an amount that they lack.
template <class ExecutionSpace>
std::vector<Event> to_events(const ExecutionSpace& exec,
                             const Rows<typename ExecutionSpace::memory_space>& rows);

}  // namespace cycle_enum::generators
