// How many short walks lead from each vertex of a problem to its root.
#pragma once

#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

struct ClosingPlan {
  /// Of the pair table: at least one for each vertex with an arc to the root, or none.
  Index columns;
};

struct ClosingTables {
  struct alignas(16) Walks {
    /// Of a vertex with an arc to the root, its column in `pairs`. Else -1.
    Index column;
    Index of_two_hops;
    Index of_three_hops;
    Index hops;
  };

  Carved<Walks> walks;
  Carved<Index> out_offsets;
  Carved<Vertex> heads;
  Carved<Index> in_offsets;
  Carved<Vertex> tails;
  /// At [column * vertex_count + v]: twice the two-hop walks from v to the column's vertex, plus
  /// one if an arc joins them. With it three hops come from the tables, without it two.
  Carved<std::uint32_t> pairs;

  ClosingTables() = default;
  KOKKOS_FUNCTION ClosingTables(Carver& carver, const Problem& problem, const Task& /*task*/)
      : walks(carver.take<Walks>(problem.vertex_count)),
        out_offsets(carver.take<Index>(problem.vertex_count + 1)),
        heads(carver.take<Vertex>(problem.arc_count)),
        in_offsets(carver.take<Index>(problem.vertex_count + 1)),
        tails(carver.take<Vertex>(problem.arc_count)),
        pairs(carver.take<std::uint32_t>(std::size_t(problem.plan<ClosingPlan>().columns) *
                                         problem.vertex_count)) {}

  template <class Team>
  KOKKOS_FUNCTION void fill(const Team& team, Problem& problem) const {
    const Index n = problem.vertex_count;
    const Index m = problem.arc_count;
    const Carved<LocalArc> arcs = problem.arcs();
    team.group_by(
        m, out_offsets, [&](Index i) { return arcs[i].tail; },
        [&](Index i, Index at) { heads[at] = arcs[i].head; });
    team.group_by(
        m, in_offsets, [&](Index i) { return arcs[i].head; },
        [&](Index i, Index at) { tails[at] = arcs[i].tail; });
    team.for_each(n, [&](Vertex v) { walks[v] = {-1, 0, 0, problem.vertices()[v].hops}; });
    const Span closers{in_offsets[local_root], in_offsets[local_root + 1]};
    team.for_each(closers.size(),
                  [&](Index column) { walks[tails[closers.begin + column]].column = column; });
    team.for_each(m, [&](Index i) {
      if (walks[arcs[i].head].column >= 0) team.add(walks[arcs[i].tail].of_two_hops, 1);
    });
    if (pairs.size() == 0) return;
    team.for_each(pairs.size(), [&](std::size_t i) { pairs[i] = 0; });
    team.for_each(m, [&](Index i) {
      const Index onward = walks[arcs[i].head].of_two_hops;
      if (onward > 0) team.add(walks[arcs[i].tail].of_three_hops, onward);
    });
    // In the order of the in-lists, so that one column is filled at a time.
    team.for_each(m, [&](Index at) {
      const Vertex head = bisect({0, n}, [&](Vertex v) { return in_offsets[v + 1] <= at; });
      if (walks[head].column < 0) return;
      const Carved<std::uint32_t> column = pairs.from(std::size_t(walks[head].column) * n);
      const Vertex middle = tails[at];
      team.add(column[middle], 1U);
      const Index end = in_offsets[middle + 1];
      for (Index i = in_offsets[middle]; i < end; ++i) team.add(column[tails[i]], 2U);
    });
  }
};

}  // namespace cycle_enum::detail
