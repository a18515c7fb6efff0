// A problem's guide. guide.hpp says what it means.
#pragma once

#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

struct Guide {
  /// By vertex: its arcs, which are sorted by tail, and then by event or by head.
  Carved<Index> offsets;
  /// By arc: those that time lets follow it.
  Carved<Span> onward;
  /// With time order: the arcs by ascending event.
  Carved<Index> by_time;
  /// By arc: the weighted walks from it to the root, and from the head to it.
  Carved<double> to_root;
  Carved<double> from_head;
  /// Without time order, where a sweep writes those two.
  Carved<double> new_to_root;
  Carved<double> new_from_head;
  /// By vertex.
  Carved<double> penalties;
  Carved<double> visits;
  /// A factor in all penalties, which keeps the walks within the length bound.
  Carved<double> tilt;

  KOKKOS_FUNCTION Guide(Carver& carver, const Problem& problem, const Task& task)
      : offsets(carver.take<Index>(problem.vertex_count + 1)),
        onward(carver.take<Span>(problem.arc_count)),
        by_time(carver.take<Index>(task.is_ordered() ? problem.arc_count : 0)),
        to_root(carver.take<double>(problem.arc_count)),
        from_head(carver.take<double>(problem.arc_count)),
        new_to_root(task.is_ordered() ? to_root : carver.take<double>(problem.arc_count)),
        new_from_head(task.is_ordered() ? from_head : carver.take<double>(problem.arc_count)),
        penalties(carver.take<double>(problem.vertex_count)),
        visits(carver.take<double>(problem.vertex_count)),
        tilt(carver.take<double>(1)) {}

  [[nodiscard]] KOKKOS_FUNCTION Span arcs_of(Vertex v) const {
    return {offsets[v], offsets[v + 1]};
  }
};

}  // namespace cycle_enum::detail
