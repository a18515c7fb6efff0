// What merged states (states.hpp) read of a problem. Problem::variant is the words of a set.
#pragma once

#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/parallel/bit_set.hpp>

namespace cycle_enum::detail {

struct MergePlan {
  /// How many vertices have a LocalVertex::bit.
  Index bits;
};

/// Without time order: adjacency rows over the vertices between head and root.
template <int Words>
struct PathTables {
  using Set = BitSet<Words>;
  struct Row {
    Set out;
    Set in;
  };

  /// The vertices with an arc to the root.
  Carved<Set> closers;
  /// By bit. One more row is the head's; its `in` is not empty if the head has an arc to the root.
  Carved<Row> rows;
  /// Under a bound, the vertices that are at most i hops from the root.
  Carved<Set> within;

  KOKKOS_FUNCTION PathTables(Carver& carver, const Problem& problem, const Task& task)
      : closers(carver.take<Set>(1)),
        rows(carver.take<Row>(problem.plan<MergePlan>().bits + 1)),
        within(carver.take<Set>(problem.is_bounded(task) ? task.max_hops : 0)) {}

  template <class Team>
  KOKKOS_FUNCTION void fill(const Team& team, const Task& task, Problem& problem) const {
    const Carved<LocalVertex> vertices = problem.vertices();
    const Carved<LocalArc> arcs = problem.arcs();
    // The reversed problem has the same paths, and fewer states if it begins with fewer choices.
    const bool reverses = !problem.is_bounded(task) && team.sum(problem.arc_count, [&](Index i) {
      return Index{arcs[i].tail == local_head} - Index{arcs[i].head == local_root};
    }) > 0;
    const auto mirrored = [](Vertex v) { return v > local_root ? v : local_root - v; };
    const auto add = [&](Set& set, Index bit) {
      team.set_bits(set.words[bit / word_bits], Word{1} << bit % word_bits);
    };
    const Index head_row = problem.plan<MergePlan>().bits;
    team.for_each(head_row + 1, [&](Index row) {
      rows[row] = {};
      if (row == head_row) *closers = {};
    });
    team.for_each(problem.arc_count, [&](Index i) {
      const Vertex from = reverses ? mirrored(arcs[i].head) : arcs[i].tail;
      const Vertex to = reverses ? mirrored(arcs[i].tail) : arcs[i].head;
      const Index row = from == local_head ? head_row : vertices[from].bit;
      if (to == local_root) return from == local_head ? add(rows[row].in, 0) : add(*closers, row);
      add(rows[row].out, vertices[to].bit);
      if (from != local_head) add(rows[vertices[to].bit].in, row);
    });
    team.for_each(static_cast<Index>(within.size()), [&](Index hops) {
      Set near;
      for (Vertex v = 0; v < problem.vertex_count; ++v) {
        if (vertices[v].hops <= hops) near = near | Set::of(vertices[v].bit);
      }
      within[hops] = near;
    });
  }
};

/// Sorts a vertex's arcs into two lists by time: those that go on, and those into the root.
struct ByListAndTime {
  static KOKKOS_FUNCTION Index list_of(const LocalArc& arc) {
    return 2 * arc.tail + (arc.head == local_root ? 1 : 0);
  }
  KOKKOS_FUNCTION bool operator()(const LocalArc& a, const LocalArc& b) const {
    return (std::int64_t{list_of(a)} << 32 | a.event) < (std::int64_t{list_of(b)} << 32 | b.event);
  }
};

/// With time order. The arcs are sorted ByListAndTime, so the ways to go on after one are a range.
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

  Carved<Step> steps;
  /// The bits of the vertices that a walk may reach by this arc or a later one from its tail.
  Carved<Set> future;
  /// Where each list begins.
  Carved<Index> offsets;

  KOKKOS_FUNCTION WalkTables(Carver& carver, const Problem& problem, const Task& /*task*/)
      : steps(carver.take<Step>(problem.arc_count)),
        future(carver.take<Set>(problem.arc_count)),
        offsets(carver.take<Index>(2 * std::size_t(problem.vertex_count) + 1)) {}

  template <class Team>
  KOKKOS_FUNCTION void fill(const Team& team, const Task& task, Problem& problem) const {
    const Carved<LocalArc> arcs = problem.arcs();
    team.delimit(problem.arc_count, offsets,
                 [&](Index i) { return ByListAndTime::list_of(arcs[i]); });
    team.for_each(problem.arc_count, [&](Index i) {
      future[i] = {};
      const Vertex head = arcs[i].head;
      if (head == local_root) return;
      const Index earliest = task.follow.first_successor(arcs[i].event);
      const auto later_in = [&](Index list) {
        const Span all{offsets[list], offsets[list + 1]};
        return Span{bisect(all, [&](Index j) { return arcs[j].event < earliest; }), all.end};
      };
      const LocalVertex vertex = problem.vertices()[head];
      steps[i] = {later_in(2 * head), later_in(2 * head + 1).size(), std::int16_t(vertex.bit),
                  std::int16_t(vertex.hops)};
    });
    // Each pass looks at least one hop further, and most look many.
    for (std::int64_t pass = 1, changes = problem.plan<MergePlan>().bits;
         changes > 0 && pass < task.max_hops; ++pass) {
      changes = team.sum(problem.vertex_count, [&](Vertex v) {
        Set reached;
        bool has_changed = false;
        for (Index i = offsets[2 * v + 1] - 1; i >= offsets[2 * v]; --i) {
          const Step step = steps[i];
          reached = reached | Set::of(step.bit);
          if (step.next.size() > 0) reached = reached | future[step.next.begin];
          if (reached == future[i]) continue;
          future[i] = reached;
          has_changed = true;
        }
        return has_changed;
      });
    }
  }
};

}  // namespace cycle_enum::detail
