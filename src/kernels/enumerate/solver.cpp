#include <cycle_enum/kernels/enumerate/solver.hpp>
#include <cycle_enum/kernels/enumerate/walker.hpp>
#include <cycle_enum/kernels/search/driver.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {

template <class Exec>
std::uint64_t Enumerate<Exec>::solve(const Run<Exec>& run) {
  if (run.task.algorithm == Algorithm::brute_force) return solve_with<NoPruning>(run);
  return run.task.algorithm == Algorithm::read_tarjan ? solve_with<ReadTarjan>(run)
                                                      : solve_with<Johnson>(run);
}

template <class Exec>
template <template <bool> class Pruning>
std::uint64_t Enumerate<Exec>::solve_with(const Run<Exec>& run) {
  return run.task.is_ordered() ? search<EnumeratingWalker<Exec, true, Pruning>>(run, stacks_)
                               : search<EnumeratingWalker<Exec, false, Pruning>>(run, stacks_);
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template std::uint64_t Enumerate<Exec>::solve(const Run<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
