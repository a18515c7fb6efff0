#include <cycle_enum/kernels/planner.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {

template <class Exec>
void fill_tables(const Exec& exec, const Task& task, Problems problems, int team_size) {
  for_each_problem("cycle_enum::fill_tables", exec, problems, team_size,
                   typename Planner<Exec>::Fill{task});
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template void fill_tables(const Exec&, const Task&, Problems, int);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
