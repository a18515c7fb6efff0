// The work queue: problems of any size, one after the other, which teams append and solvers read.
#pragma once

#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

/// What the queue holds. Teams write it often, so it has its own cache line.
struct alignas(64) QueueContents {
  static constexpr int cell_bits = 36;
  static constexpr int most_solvers = 8;

  /// The problems in the high bits and their cells in the low ones, to reserve both in one step.
  std::uint64_t reserved = 0;
  /// The problems that found no room, and the most cells that one of them needs.
  Index refused = 0;
  std::uint64_t wanted_cells = 0;
  /// By Solver.
  Kokkos::Array<Demand, most_solvers> demands = {};

  [[nodiscard]] Index problems() const {
    return static_cast<Index>(reserved >> cell_bits) - refused;
  }
};

struct Queue {
  Carved<Problem> cells;
  /// A problem is at least two cells long.
  Carved<Problem*> items;

  Queue() = default;
  KOKKOS_FUNCTION Queue(Carver& carver, std::size_t count)
      : cells(carver.take<Problem>(count)), items(carver.take<Problem*>(count / 2 + 1)) {}

  /// Room for a problem, or null. Every later one is then refused too, so the items have no gap.
  KOKKOS_FUNCTION Problem* reserve(QueueContents& contents, const Problem& header) const {
    constexpr std::uint64_t one_problem = std::uint64_t{1} << QueueContents::cell_bits;
    const std::uint64_t size = header.cells();
    const std::uint64_t before = Kokkos::atomic_fetch_add(&contents.reserved, one_problem + size);
    if (before % one_problem + size > cells.size()) {
      Kokkos::atomic_max(&contents.wanted_cells, size);
      return nullptr;
    }
    Demand& demand = contents.demands[static_cast<int>(header.solver)];
    Kokkos::atomic_inc(&demand.problems);
    if (demand.vertices < header.vertex_count)
      Kokkos::atomic_max(&demand.vertices, header.vertex_count);
    if (demand.arcs < header.arc_count) Kokkos::atomic_max(&demand.arcs, header.arc_count);
    if (header.has_lengths()) Kokkos::atomic_max(&demand.chained_hops, header.chained_hops);
    if ((header.variant & ~demand.variants) != 0)
      Kokkos::atomic_or(&demand.variants, header.variant);
    return items[before / one_problem] = &cells[before % one_problem];
  }
};

}  // namespace cycle_enum::detail
