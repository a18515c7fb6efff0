// The tables that each solver reads, laid out behind a problem's header. prepare.cpp fills them.
#pragma once

#include <cycle_enum/kernels/bit_set.hpp>
#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

/// Merged states without time: adjacency rows over the vertices between head and root.
template <int Words>
struct PathTables {
  using Set = BitSet<Words>;
  struct Row {
    Set out;
    Set in;
  };

  /// The vertices with an arc to the root.
  Set* closers;
  /// By bit. One more row, at Problem::width, is the head's; its `in` is not empty if the head has
  /// an arc to the root.
  Row* rows;
  /// Under a bound, the vertices that are at most i hops from the root.
  Set* within;

  KOKKOS_FUNCTION PathTables(Carver& carver, const Problem& problem, const Task& task)
      : closers(carver.take<Set>(1)),
        rows(carver.take<Row>(problem.width + 1)),
        within(carver.take<Set>(problem.is_bounded(task) ? task.max_hops : 0)) {}
};

/// Merged states with time. The arcs are sorted by tail and time, those into the root last, so the
/// ways to go on after an arc are a range of arcs.
template <int Words>
struct WalkTables {
  using Set = BitSet<Words>;
  struct alignas(16) Step {
    Span next;
    /// How many later arcs lead from this one's head to the root.
    Index closings;
    /// Of the arc's head.
    std::int16_t bit;
    std::int16_t hops;
  };

  Step* steps;
  /// The bits of the vertices that a walk may reach by this arc or a later one from its tail.
  Set* future;
  /// Where each vertex's arcs begin: those that go on at [2v], those into the root at [2v + 1].
  Index* offsets;

  KOKKOS_FUNCTION WalkTables(Carver& carver, const Problem& problem, const Task& /*task*/)
      : steps(carver.take<Step>(problem.arc_count)),
        future(carver.take<Set>(problem.arc_count)),
        offsets(carver.take<Index>(2 * std::size_t(problem.vertex_count) + 1)) {}
};

/// Short cycles: how many walks lead from each vertex to the root.
struct ClosingTables {
  struct alignas(16) Walks {
    /// Of a vertex with an arc to the root, its column in `pairs`. Else -1.
    Index column;
    Index of_two_hops;
    Index of_three_hops;
    Index hops;
  };

  Walks* walks = nullptr;
  Index* out_offsets = nullptr;
  Vertex* heads = nullptr;
  Index* in_offsets = nullptr;
  Vertex* tails = nullptr;
  /// At [column * vertex_count + v]: twice the two-hop walks from v to the column's vertex, plus
  /// one if an arc joins them. With it three hops come from the tables, without it two.
  std::uint32_t* pairs = nullptr;

  ClosingTables() = default;
  KOKKOS_FUNCTION ClosingTables(Carver& carver, const Problem& problem, const Task& /*task*/)
      : walks(carver.take<Walks>(problem.vertex_count)),
        out_offsets(carver.take<Index>(problem.vertex_count + 1)),
        heads(carver.take<Vertex>(problem.arc_count)),
        in_offsets(carver.take<Index>(problem.vertex_count + 1)),
        tails(carver.take<Vertex>(problem.arc_count)),
        pairs(carver.take<std::uint32_t>(std::size_t(problem.width) * problem.vertex_count)) {}
};

/// Enumeration. The arcs are sorted by tail, head and time, and taken a bundle at a time.
struct BundleTables {
  /// The arcs between two vertices, or one of them where every choice of events is listed.
  struct alignas(16) Bundle {
    Vertex head;
    /// Of the head.
    Index hops;
    Span arcs;
  };

  Bundle* bundles = nullptr;
  Index* out_offsets = nullptr;
  Index* in_offsets = nullptr;
  Index* in_bundles = nullptr;
  /// For each arc, the first event that may follow it.
  Index* after = nullptr;

  BundleTables() = default;
  KOKKOS_FUNCTION BundleTables(Carver& carver, const Problem& problem, const Task& task)
      : bundles(carver.take<Bundle>(problem.arc_count)),
        out_offsets(carver.take<Index>(problem.vertex_count + 1)),
        in_offsets(carver.take<Index>(problem.vertex_count + 1)),
        in_bundles(carver.take<Index>(problem.arc_count)),
        after(carver.take<Index>(task.ordered ? problem.arc_count : 0)) {}
};

template <class Tables>
KOKKOS_INLINE_FUNCTION Tables tables_of(Problem& problem, const Task& task) {
  return lay_out<Tables>(problem.tables(), problem, task);
}

KOKKOS_INLINE_FUNCTION std::size_t table_bytes(const Problem& problem, const Task& task) {
  std::size_t bytes = 0;
  if (problem.solver == Solver::closing) bytes = bytes_of<ClosingTables>(problem, task);
  if (problem.solver == Solver::enumerate) bytes = bytes_of<BundleTables>(problem, task);
  with_width(problem.words, [&](auto words) {
    constexpr int width = decltype(words)::value;
    bytes = task.ordered ? bytes_of<WalkTables<width>>(problem, task)
                         : bytes_of<PathTables<width>>(problem, task);
  });
  return bytes;
}

}  // namespace cycle_enum::detail
