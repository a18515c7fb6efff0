// What merged states (states.hpp) read of a problem. Problem::variant is the words of a set.
#pragma once

#include <cycle_enum/kernels/sinks/arc_credits.hpp>
#include <cycle_enum/parallel/bit_set.hpp>

namespace cycle_enum::detail {

struct MergePlan {
  /// How many vertices have a LocalVertex::bit.
  Index bits;
};

/// What credits need of a problem, with or without time order. Both kinds of tables begin with it.
struct StepCredits {
  ArcCredits cycles;
  /// The paths that end with an arc, in the column of the cycles that one more hop makes of them.
  ArcCredits arrivals;
  /// By arc, those that can be that hop, if they keep the ratio.
  Carved<Span> closers;

  KOKKOS_FUNCTION StepCredits(Carver& carver, const Problem& problem, const Task& task)
      : cycles(carver, problem, task),
        arrivals(carver, problem, task),
        closers(carver.take<Span>(task.detail == Detail::credits ? problem.arc_count : 0)) {}

  template <class Team>
  KOKKOS_FUNCTION void clear(const Team& team) const {
    cycles.clear(team);
    arrivals.clear(team);
  }
};

/// Without time order: adjacency rows over the vertices between head and root.
template <int Words>
struct PathTables {
  using Set = BitSet<Words>;
  struct Row {
    Set out;
    Set in;
  };

  StepCredits credits;
  /// The vertices with an arc to the root.
  Carved<Set> closers;
  /// By bit. One more row is the head's; its `in` is not empty if the head has an arc to the root.
  Carved<Row> rows;
  /// Under a bound, the vertices that are at most i hops from the root.
  Carved<Set> within;
  /// For credits and lengths, the arcs by row: that to the root, if any, then those of its `out`.
  Carved<Index> row_offsets;
  Carved<Index> row_arcs;
  /// With lengths, in place of `within`: each bit's hops to the root.
  Carved<Index> hops_to_root;

  KOKKOS_FUNCTION PathTables(Carver& carver, const Problem& problem, const Task& task)
      : credits(carver, problem, task),
        closers(carver.take<Set>(1)),
        rows(carver.take<Row>(problem.plan<MergePlan>().bits + 1)),
        within(carver.take<Set>(problem.is_bounded(task) && !problem.has_lengths() ? task.max_hops
                                                                                   : 0)),
        row_offsets(carver.take<Index>(names_arcs(problem, task) ? rows.size() : 0)),
        row_arcs(
            carver.take<Index>(names_arcs(problem, task) ? rows.size() + problem.arc_count : 0)),
        hops_to_root(carver.take<Index>(problem.has_lengths() ? rows.size() : 0)) {}

  static KOKKOS_FUNCTION bool names_arcs(const Problem& problem, const Task& task) {
    return task.detail == Detail::credits || problem.has_lengths();
  }

  /// The arc from a row to a bit or, for -1, to the root.
  [[nodiscard]] KOKKOS_FUNCTION Index& arc_between(Index row, Index bit) const {
    return row_arcs[row_offsets[row] + (bit < 0 ? 0 : 1 + rows[row].out.rank(bit))];
  }

  template <class Team>
  KOKKOS_FUNCTION void fill(const Team& team, const Task& task, Problem& problem) const {
    const Carved<LocalVertex> vertices = problem.vertices();
    const Carved<LocalArc> arcs = problem.arcs();
    // The reversed problem has the same paths, and fewer states if it begins with fewer choices.
    const bool reverses = !problem.is_bounded(task) && team.sum(problem.arc_count, [&](Index i) {
      return Index{arcs[i].tail == local_head} - Index{arcs[i].head == local_root};
    }) > 0;
    const auto add = [&](Set& set, Index bit) {
      team.set_bits(set.words[bit / word_bits], Word{1} << bit % word_bits);
    };
    const Index head_row = problem.plan<MergePlan>().bits;
    team.for_each(head_row + 1, [&](Index row) {
      rows[row] = {};
      if (row == head_row) *closers = {};
    });
    // Calls `visit(arc, row, bit)`, with no bit for the root.
    const auto for_each_arc = [&](const auto& visit) {
      team.for_each(problem.arc_count, [&](Index i) {
        const LocalArc arc = reverses ? arcs[i].reversed() : arcs[i];
        visit(i, arc.tail == local_head ? head_row : vertices[arc.tail].bit,
              vertices[arc.head].bit);
      });
    };
    for_each_arc([&](Index /*arc*/, Index row, Index bit) {
      if (bit < 0) return row == head_row ? add(rows[row].in, 0) : add(*closers, row);
      add(rows[row].out, bit);
      if (row != head_row) add(rows[bit].in, row);
    });
    team.for_each(static_cast<Index>(within.size()), [&](Index hops) {
      Set near;
      for (Vertex v = 0; v < problem.vertex_count; ++v) {
        if (vertices[v].hops <= hops) near = near | Set::of(vertices[v].bit);
      }
      within[hops] = near;
    });
    if (!names_arcs(problem, task)) return;
    team.for_each(problem.has_lengths() ? problem.vertex_count : 0, [&](Vertex v) {
      if (vertices[v].bit >= 0) hops_to_root[vertices[v].bit] = vertices[v].hops;
    });
    team.scan(
        head_row + 1, [&](Index row) { return 1 + rows[row].out.size(); },
        [&](Index row, Index sum) { row_offsets[row] = sum; });
    for_each_arc([&](Index arc, Index row, Index bit) { arc_between(row, bit) = arc; });
    if (task.detail != Detail::credits) return;
    for_each_arc([&](Index arc, Index /*row*/, Index bit) {
      if (closers->has(bit))
        credits.closers[arc] = {arc_between(bit, -1), arc_between(bit, -1) + 1};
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

  StepCredits credits;
  Carved<Step> steps;
  /// Under rules, by arc: what else a state must know of it than where its `next` begins. That is
  /// where it ends or, if some of those miss the ratio, the complement of the arc's own event.
  Carved<Index> guards;
  /// The bits of the vertices that a walk may reach by this arc or a later one from its tail.
  Carved<Set> future;
  /// Where each list begins.
  Carved<Index> offsets;

  KOKKOS_FUNCTION WalkTables(Carver& carver, const Problem& problem, const Task& task)
      : credits(carver, problem, task),
        steps(carver.take<Step>(problem.arc_count)),
        guards(carver.take<Index>(task.follow.has_rules() ? problem.arc_count : 0)),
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
      const Index event = arcs[i].event;
      const Index earliest = task.follow.first_successor(event);
      const auto in_time = [&](Index list) {
        Span span{offsets[list], offsets[list + 1]};
        span.begin = bisect(span, [&](Index j) { return arcs[j].event < earliest; });
        if (task.follow.has_gap())
          span.end =
              bisect(span, [&](Index j) { return !task.follow.is_too_late(event, arcs[j].event); });
        return span;
      };
      const Span closers = in_time(2 * head + 1);
      if (task.detail == Detail::credits) credits.closers[i] = closers;
      const LocalVertex vertex = problem.vertices()[head];
      Step step{in_time(2 * head), closers.size(), std::int16_t(vertex.bit),
                std::int16_t(vertex.hops)};
      if (task.follow.has_rules()) guards[i] = apply_rules(task.follow, arcs, event, closers, step);
      steps[i] = step;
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

 private:
  /// Takes the arcs that miss the ratio off the closings and the ends of `next`. Returns the guard.
  static KOKKOS_FUNCTION Index apply_rules(const FollowRule& follow, Carved<LocalArc> arcs,
                                           Index event, Span closers, Step& step) {
    if (!follow.has_ratio()) return step.next.end;
    const auto fits = [&](Index j) { return follow.keeps_ratio(event, arcs[j].event); };
    for (Index j = closers.begin; j < closers.end; ++j) step.closings -= Index{!fits(j)};
    Span& next = step.next;
    while (next.size() > 0 && !fits(next.begin)) ++next.begin;
    while (next.size() > 0 && !fits(next.end - 1)) --next.end;
    for (Index j = next.begin; j < next.end; ++j) {
      if (!fits(j)) return ~event;
    }
    return next.end;
  }
};

}  // namespace cycle_enum::detail
