// The cycles on each arc of one problem, by length. A solver that comes back to an arc many times
// adds them up here, and hands them to the table once.
#pragma once

#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

/// Empty unless the task has Detail::credits.
struct ArcCredits {
  /// The first so many of the table's columns. The others are too long for the problem.
  Index width = 0;
  Carved<Count> cells;

  ArcCredits() = default;
  KOKKOS_FUNCTION ArcCredits(Carver& carver, const Problem& problem, const Task& task)
      : width(task.detail == Detail::credits
                  ? task.credits.columns.shorter_than(task.start_hops + problem.most_hops() + 1)
                  : 0),
        cells(carver.take<Count>(std::size_t(problem.arc_count) * width)) {}

  KOKKOS_FUNCTION Count& operator()(Index arc, Index column) const {
    KOKKOS_ASSERT(column >= 0 && column < width)
    return cells[std::size_t(arc) * width + column];
  }

  template <class Team>
  KOKKOS_FUNCTION void clear(const Team& team) const {
    if (width > 0) team.for_each(cells.size(), [&](std::size_t i) { cells[i] = 0; });
  }

  template <class Team>
  KOKKOS_FUNCTION void hand_in(const Team& team, const Task& task, Problem& problem) const {
    const Credits& table = task.credits;
    const Carved<LocalVertex> vertices = problem.vertices();
    const Carved<LocalArc> arcs = problem.arcs();
    const auto credit = [&](Index arc, const LocalArc& to) {
      for (Index column = 0, index = -1; column < width; ++column) {
        const Count cycles = (*this)(arc, column);
        if (cycles == 0) continue;
        if (index < 0)
          index = table.index_of(vertices[to.tail].vertex, vertices[to.head].vertex, to.event);
        table.add(index, column, cycles);
      }
    };
    team.for_each(problem.arc_count, [&](Index i) {
      const LocalArc arc = arcs[i];
      if (table.takes(arc.head == local_root)) credit(i, arc);
      // Each cycle leaves the head once, and has the start's own hop.
      if (task.start_hops > 0 && arc.tail == local_head)
        credit(i, {local_root, local_head, problem.start});
    });
  }
};

}  // namespace cycle_enum::detail
