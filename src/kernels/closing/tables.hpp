// How many short walks lead from each vertex of a problem to its root.
#pragma once

#include <cycle_enum/kernels/sinks/arc_credits.hpp>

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

  ArcCredits credits;
  /// For credits: whether the tables are of the reversed problem, and the arc of each of `heads`.
  Carved<bool> is_reversed;
  Carved<Index> arcs_of_heads;
  Carved<Walks> walks;
  Carved<Index> out_offsets;
  Carved<Vertex> heads;
  Carved<Index> in_offsets;
  Carved<Vertex> tails;
  /// At [column * vertex_count + v]: twice the two-hop walks from v to the column's vertex, plus
  /// one if an arc joins them. With it three hops come from the tables, without it two.
  Carved<std::uint32_t> pairs;

  ClosingTables() = default;
  KOKKOS_FUNCTION ClosingTables(Carver& carver, const Problem& problem, const Task& task)
      : credits(carver, problem, task),
        is_reversed(carver.take<bool>(task.detail == Detail::credits ? 1 : 0)),
        arcs_of_heads(carver.take<Index>(is_reversed.size() * problem.arc_count)),
        walks(carver.take<Walks>(problem.vertex_count)),
        out_offsets(carver.take<Index>(problem.vertex_count + 1)),
        heads(carver.take<Vertex>(problem.arc_count)),
        in_offsets(carver.take<Index>(problem.vertex_count + 1)),
        tails(carver.take<Vertex>(problem.arc_count)),
        pairs(carver.take<std::uint32_t>(std::size_t(problem.plan<ClosingPlan>().columns) *
                                         problem.vertex_count)) {}

  template <class Team>
  KOKKOS_FUNCTION void fill(const Team& team, Problem& problem, bool reverses) const {
    const Index n = problem.vertex_count;
    const Index m = problem.arc_count;
    const Carved<LocalArc> own = problem.arcs();
    const auto arc = [&](Index i) { return reverses ? own[i].reversed() : own[i]; };
    if (is_reversed.size() > 0 && team.leads()) *is_reversed = reverses;
    team.group_by(
        m, out_offsets, [&](Index i) { return arc(i).tail; },
        [&](Index i, Index at) {
          heads[at] = arc(i).head;
          if (arcs_of_heads.size() > 0) arcs_of_heads[at] = i;
        });
    team.group_by(
        m, in_offsets, [&](Index i) { return arc(i).head; },
        [&](Index i, Index at) { tails[at] = arc(i).tail; });
    team.for_each(n, [&](Vertex v) { walks[v] = {-1, 0, 0, problem.vertices()[v].hops}; });
    if (reverses) measure_hops(team, n);
    const Span closers{in_offsets[local_root], in_offsets[local_root + 1]};
    team.for_each(closers.size(),
                  [&](Index column) { walks[tails[closers.begin + column]].column = column; });
    team.for_each(m, [&](Index i) {
      if (walks[arc(i).head].column >= 0) team.add(walks[arc(i).tail].of_two_hops, 1);
    });
    if (pairs.size() == 0) return;
    team.for_each(pairs.size(), [&](std::size_t i) { pairs[i] = 0; });
    team.for_each(m, [&](Index i) {
      const Index onward = walks[arc(i).head].of_two_hops;
      if (onward > 0) team.add(walks[arc(i).tail].of_three_hops, onward);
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

 private:
  /// Searches breadth-first from the root, a pass over the vertices for each hop.
  template <class Team>
  KOKKOS_FUNCTION void measure_hops(const Team& team, Index n) const {
    team.for_each(n, [&](Vertex v) { walks[v].hops = v == local_root ? 0 : infinite; });
    for (std::int64_t hops = 0, reached = 1; reached > 0; ++hops) {
      reached = team.sum(n, [&](Vertex v) {
        if (Team::latest(walks[v].hops) != hops) return 0;
        for (Index i = in_offsets[v]; i < in_offsets[v + 1]; ++i) {
          Index& before = walks[tails[i]].hops;
          if (Team::latest(before) == infinite) poke(before, Index(hops + 1));
        }
        return 1;
      });
    }
  }
};

}  // namespace cycle_enum::detail
