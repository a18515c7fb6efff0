#include <cycle_enum/kernels/closing/solver.hpp>
#include <cycle_enum/kernels/closing/walker.hpp>
#include <cycle_enum/kernels/search/driver.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {

namespace {

/// After the search from the head it reverses a problem, and after the other it hands it in.
struct AfterSearch {
  Task task;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Problem& problem) const {
    if (problem.solver != Solver::closing) return;
    const auto tables = problem.tables<ClosingTables>(task);
    team.read(*tables.is_reversed) ? tables.credits.hand_in(team, task, problem)
                                   : tables.fill(team, problem, true);
  }
};

}  // namespace

template <class Exec>
std::uint64_t Closing<Exec>::solve(const Run<Exec>& run) {
  if (run.task.detail == Detail::totals) return search<ClosingWalker<Exec, false>>(run, stacks_);
  std::uint64_t steps = 0;
  for (int side = forward; side <= backward; ++side) {
    steps += search<ClosingWalker<Exec, true>>(run, stacks_);
    run.for_each_problem("cycle_enum::closing::credit", AfterSearch{run.task});
  }
  return steps;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template std::uint64_t Closing<Exec>::solve(const Run<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
