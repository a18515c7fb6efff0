// Credits from merged states: the cycles on a step are the paths into its state, times the ways to
// finish after it. The levels are kept, and a pass back over them finds those ways, by length.
#pragma once

#include <cycle_enum/kernels/merge/tables.hpp>

namespace cycle_enum::detail {

/// What the scan reads of a state. An empty slot has no fanout.
struct alignas(8) StateSlot {
  Index problem;
  Index fanout;
};

/// What the pass back needs of one level, by slot. Empty in a count.
struct Trace {
  /// Of the step that was given the slot.
  struct alignas(16) Step {
    Index arc;
    /// The slot of the state that it led to, or -1.
    Index state;
    /// The ways to close a cycle right after it, and the column of those cycles.
    Index closings;
    Index column;
  };
  /// Of a state.
  struct Parent {
    Count paths;
    Index first_child;
    /// Outside these columns it has no ways to finish.
    Span columns;
  };

  /// The columns that are long enough for this level's states.
  Span columns;
  Carved<Step> steps;
  Carved<Parent> parents;
  Carved<Count> finishes;

  KOKKOS_FUNCTION Trace(Carver& carver, Index slots, Span long_enough)
      : columns(long_enough),
        steps(carver.take<Step>(slots)),
        parents(carver.take<Parent>(slots)),
        finishes(carver.take<Count>(std::size_t(slots) * columns.size())) {}

  [[nodiscard]] KOKKOS_FUNCTION Count& ways_to_finish(Index slot, Index column) const {
    return finishes[std::size_t(slot) * columns.size() + column - columns.begin];
  }
};

/// Finds the ways to finish of some states from those of their children, and credits the steps.
template <class Exec>
struct PassBack {
  Task task;
  Problem** problems;
  Carved<StateSlot> slots;
  Span part;
  Index block;
  Trace level;
  Trace children;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index begin = part.begin + team.id() * block;
    const Index end = begin + Kokkos::min(block, part.end - begin);
    // A thread needs no atomics for a problem that no other block has.
    const Index shared_before = begin > part.begin ? slots[begin - 1].problem : -1;
    const Index shared_after = end < part.end ? slots[end].problem : -1;
    team.for_each(end - begin, [&](Index i) {
      const auto [problem, fanout] = slots[begin + i];
      if (fanout == 0) return;
      const bool is_shared =
          !Team<Exec>::alone || problem == shared_before || problem == shared_after;
      finish(begin + i, fanout, problems[problem]->tables<StepCredits>(task), is_shared);
    });
  }

  KOKKOS_FUNCTION void finish(Index slot, Index fanout, const StepCredits& credits,
                              bool is_shared) const {
    const auto add = [&](Count& sum, Count more) {
      is_shared ? atomic_add(sum, more) : void(sum += more);
    };
    Trace::Parent& parent = level.parents[slot];
    const Span steps{parent.first_child, parent.first_child + fanout};
    Span used{infinite, 0};
    const auto use = [&](Span more) {
      if (more.size() > 0)
        used = {Kokkos::min(used.begin, more.begin), Kokkos::max(used.end, more.end)};
    };
    for (Index i = steps.begin; i < steps.end; ++i) {
      const Trace::Step step = children.steps[i];
      if (step.closings > 0) use({step.column, step.column + 1});
      if (step.state >= 0) use(children.parents[step.state].columns);
    }
    parent.columns = used;
    if (used.size() <= 0) return;
    for (Index column = used.begin; column < used.end; ++column)
      level.ways_to_finish(slot, column) = 0;
    const Count paths = parent.paths;
    for (Index i = steps.begin; i < steps.end; ++i) {
      const Trace::Step step = children.steps[i];
      if (step.closings > 0) {
        level.ways_to_finish(slot, step.column) += step.closings;
        add(credits.arrivals(step.arc, step.column), paths);
      }
      const Span onward = step.state >= 0 ? children.parents[step.state].columns : Span{};
      for (Index column = onward.begin; column < onward.end; ++column) {
        const Count ways = children.ways_to_finish(step.state, column);
        if (ways == 0) continue;
        level.ways_to_finish(slot, column) += ways;
        add(credits.cycles(step.arc, column), paths * ways);
      }
    }
  }
};

/// Credits the cycles of the arrivals to their last two hops, and hands all to the table.
struct HandInSteps {
  Task task;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Problem& problem) const {
    if (problem.solver != Solver::merge) return;
    const auto credits = problem.tables<StepCredits>(task);
    const Carved<LocalArc> arcs = problem.arcs();
    const auto add = [&](Index arc, Index column, Count cycles) {
      Team::alone ? void(credits.cycles(arc, column) += cycles)
                  : atomic_add(credits.cycles(arc, column), cycles);
    };
    const Index direct = task.credits.columns.of(task.start_hops + 1);
    team.for_each(problem.arc_count, [&](Index i) {
      if (arcs[i].tail == local_head && arcs[i].head == local_root && direct >= 0)
        add(i, direct, 1);
      for (Index column = 0; column < credits.cycles.width; ++column) {
        const Count paths = credits.arrivals(i, column);
        if (paths == 0) continue;
        Index closings = 0;
        for (auto [last, end] = credits.closers[i]; last < end; ++last) {
          if (!task.follow.keeps_ratio(arcs[i].event, arcs[last].event)) continue;
          add(last, column, paths);
          ++closings;
        }
        add(i, column, paths * closings);
      }
    });
    credits.cycles.hand_in(team, task, problem);
  }
};

}  // namespace cycle_enum::detail
