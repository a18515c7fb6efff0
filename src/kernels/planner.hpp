// Gives each cycle union to the solver with the lowest estimated cost.
//
// A solver is a class template over the execution space, in a folder of its own, and has:
//   name, unit                  its Solver, and what it counts as work
//   cost(shape, to_beat)        its Cost for a union, or `unable`. It may say that as soon as
//                               it knows that it cannot beat `to_beat`.
//   plan(shape, problem)        calls problem.make_room_for with its tables and its Plan
//   fill(team, task, problem)   builds those tables from the problem's arcs
//   solve(run)                  on the host: solves its problems into run.collector, asks run.meter
//                               between launches, and returns its work
// An object of it keeps its memory from one call to the next.
#pragma once

#include <cycle_enum/kernels/closing/solver.hpp>
#include <cycle_enum/kernels/draw/solver.hpp>
#include <cycle_enum/kernels/enumerate/solver.hpp>
#include <cycle_enum/kernels/merge/solver.hpp>

#include <tuple>

namespace cycle_enum::detail {

template <class... Solvers>
struct PlannerOf {
  using All = std::tuple<Solvers...>;

  template <class Shape>
  static KOKKOS_FUNCTION void plan(Shape& shape, Problem& problem) {
    Cost least = unable;
    (bid<Solvers>(shape, problem, least), ...);
    KOKKOS_ASSERT(least < unable)
    ((problem.solver == Solvers::name ? Solvers::plan(shape, problem) : void()), ...);
  }

  struct Fill {
    Task task;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Problem& problem) const {
      ((problem.solver == Solvers::name ? Solvers::fill(team, task, problem) : void()), ...);
    }
  };

 private:
  template <class Bidder, class Shape>
  static KOKKOS_FUNCTION void bid(Shape& shape, Problem& problem, Cost& least) {
    const bool is_asked_for = shape.task.solver == Bidder::name;
    const Cost to_beat = is_asked_for ? unable : least;
    if (to_beat == 0) return;
    const Cost cost = Bidder::cost(shape, to_beat);
    if (cost >= to_beat) return;
    least = is_asked_for ? 0 : cost;
    problem.solver = Bidder::name;
  }
};

/// Those whose estimates are quick come first, so that the others know what they have to beat.
template <class Exec>
using Planner = PlannerOf<DrawPaths<Exec>, Closing<Exec>, Enumerate<Exec>, Merge<Exec>>;

/// For unions that are wanted as they are.
struct NoPlanner {
  template <class Shape>
  static KOKKOS_FUNCTION void plan(Shape& /*shape*/, Problem& /*problem*/) {}
};

/// Fills the solvers' tables of some problems, a team for each.
template <class Exec>
void fill_tables(const Exec& exec, const Task& task, Problems problems, int team_size);

}  // namespace cycle_enum::detail
