#include <cycle_enum/kernels/closing/solver.hpp>
#include <cycle_enum/kernels/closing/walker.hpp>
#include <cycle_enum/kernels/search/driver.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {

template <class Exec>
std::uint64_t Closing<Exec>::solve(const Run<Exec>& run) {
  return search<ClosingWalker<Exec>>(run, stacks_);
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template std::uint64_t Closing<Exec>::solve(const Run<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
