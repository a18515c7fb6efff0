#include <cycle_enum/kernels/planner.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

template <class Exec>
struct FillTables {
  Task task;
  Problems problems;
  Index per_team;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index first = team.id() * per_team;
    for (Index i = first; i < Kokkos::min(first + per_team, problems.count); ++i) {
      Planner<Exec>::fill(team, task, *problems.items[i]);
    }
  }
};

}  // namespace

template <class Exec>
void fill_tables(const Exec& exec, const Task& task, Problems problems, int team_size) {
  const Index per_team = 1 + problems.count / (64 * resident_teams(exec, team_size));
  launch_teams("cycle_enum::fill_tables", exec, (problems.count + per_team - 1) / per_team,
               team_size, FillTables<Exec>{task, problems, per_team});
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template void fill_tables(const Exec&, const Task&, Problems, int);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
