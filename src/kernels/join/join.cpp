#include <cycle_enum/kernels/join/join.hpp>

#include <cycle_enum/kernels/join/paths.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

/// Persistent teams claim starts from a counter.
template <class Exec>
struct JoinPaths {
  static constexpr int buckets = by_machine<Exec>(1024, 256);
  static constexpr Index per_claim = by_machine<Exec>(32, 4);
  using Joiner = PathJoin<Team<Exec>, buckets>;

  TimedRule rule;
  Task task;
  JoinLimits limits;
  OnwardArcs onward;
  Carved<TimedRule::Start> starts;
  JoinedStarts verdicts;
  /// A team claims no more starts after so many steps.
  std::int64_t most_steps;
  Bins<Exec> bins;
  JoinStatus* status;
  std::byte* memory;
  std::size_t bytes_each;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    Joiner joiner(team, rule, task, limits, onward,
                  lay_out<PathSpace>(memory + team.id() * bytes_each, limits.capacity),
                  team.template shared<PathTable<buckets>>());
    Kokkos::Array<std::uint64_t, Joiner::most_hops + 1> cycles = {};
    const auto count = static_cast<Index>(starts.size());
    Index heavy = 0;
    Index busy = 0;
    std::int64_t busy_steps = 0;
    for (;;) {
      const Index first = team.agree([&] {
        return joiner.steps > most_steps ? count
                                         : Kokkos::atomic_fetch_add(&status->claimed, +per_claim);
      });
      if (first >= count) break;
      for (Index i = first; i < Kokkos::min(first + per_claim, count); ++i) {
        if (Team<Exec>::alone) prefetch_ends(rule, starts.from(i));
        if (solve(team, joiner, starts[i], cycles)) continue;
        ++heavy;
        if (!team.leads() || !set_aside(starts[i], joiner.foreseen())) continue;
        ++busy;
        busy_steps += Kokkos::min<std::int64_t>(joiner.foreseen(), infinite);
      }
    }
    for (Index hops = 1; hops <= Joiner::most_hops && task.detail == Detail::totals; ++hops)
      bins.add(team.id(), hops, {cycles[hops]});
    if (!team.leads() || joiner.steps + heavy == 0) return;
    Kokkos::atomic_add(&status->heavy, heavy);
    Kokkos::atomic_add(&status->busy, busy);
    Kokkos::atomic_add(&status->busy_steps, busy_steps);
    Kokkos::atomic_add(&status->steps, joiner.steps);
    Kokkos::atomic_max(&status->most_steps, joiner.steps);
  }

  /// Marks a heavy start. True if it is busy too.
  [[nodiscard]] KOKKOS_FUNCTION bool set_aside(const TimedRule::Start& start,
                                               std::int64_t steps) const {
    verdicts.heavy.insert(start.id);
    verdicts.fruitful.insert(start.id);
    if (!limits.sums.is_able() ||
        limits.sums.steps(start.window.size()) > threshold::union_per_joined_step * float(steps))
      return false;
    verdicts.busy.insert(start.id);
    return true;
  }

  /// False if the start is heavy.
  template <class Cycles>
  KOKKOS_FUNCTION bool solve(const Team<Exec>& team, Joiner& joiner, const TimedRule::Start& start,
                             Cycles& cycles) const {
    // Credits cannot be taken back, so a start is counted first.
    for (bool credits = false;; credits = true) {
      const Index most_hops = joiner.join(start, credits);
      if (credits) return true;
      std::uint64_t found = 0;
      for (Index hops = Kokkos::max(task.min_hops, 1); hops <= most_hops; ++hops) {
        cycles[hops] += joiner.cycles[hops];
        found += joiner.cycles[hops];
      }
      if (found > 0) verdicts.fruitful.insert(start.id);
      if (task.detail != Detail::credits || team.total(found) == 0) return most_hops >= 0;
    }
  }
};

JoinLimits limits_for(const Task& task, const SumPace& sums, const Settings& settings, int teams) {
  const std::size_t affordable = settings.for_teams() / teams / bytes_of<PathSpace>(1);
  const int wanted = settings.tuning.table_size;
  const auto capacity = Index(
      std::clamp<std::size_t>(wanted > 0 ? wanted : affordable, 2, threshold::most_joined_paths));
  if (task.solver == Solver::closing)
    return {capacity, 0, capacity, 16 * threshold::most_joined_steps, sums};
  if (task.solver == Solver::running_sums && sums.is_able()) return {0, 0, capacity, -1, sums};
  if (task.follow.has_rules())
    return {threshold::free_paths, threshold::paths_per_vertex_under_rules, capacity,
            threshold::most_joined_steps, sums};
  if (task.max_hops > threshold::short_joined_hops)
    return {threshold::free_paths_of_long_join, 1, capacity, threshold::steps_of_long_join, sums};
  return {threshold::free_paths, threshold::paths_per_vertex, capacity,
          threshold::most_joined_steps, sums};
}

}  // namespace

template <class Exec>
JoinStatus Join<Exec>::solve(const Run<Exec>& run, const TimedRule& rule,
                             Carved<TimedRule::Start> starts, const JoinedStarts& verdicts,
                             double share_of_one) {
  using Kernel = JoinPaths<Exec>;
  const Exec& exec = run.exec;
  const auto count = static_cast<Index>(starts.size());
  const int team_size = team_size_for(exec, run.settings.tuning.team_size, warp_size);
  const int teams = std::min(run.settings.teams(exec, team_size), count / Kernel::per_claim + 1);
  const JoinLimits limits = limits_for(run.task, {exec, run.task, rule.vertex_count}, run.settings,
                                       run.settings.teams(exec, team_size));
  const std::size_t bytes = own_lines(bytes_of<PathSpace>(limits.capacity));
  std::byte* memory = memory_.reserve(exec, sizeof(JoinStatus) + teams * bytes);
  auto* counters = reinterpret_cast<JoinStatus*>(memory);
  const Index slots = OnwardArcs::slots_for(rule.arc_count);
  zero_fill(exec, onward_.reserve(exec, 2 * slots), 2 * slots);
  const int steps = run.settings.tuning.round_steps;
  const Kernel kernel{
      rule,
      run.task,
      limits,
      {onward_.data(), slots},
      starts,
      verdicts,
      steps > 0 ? steps : team_size * run.meter.steps_per_launch(Pace<Exec>::joined_arc),
      run.task.detail == Detail::totals ? run.collector.open(teams, Kernel::Joiner::most_hops).bins
                                        : Bins<Exec>{},
      counters,
      memory + sizeof(JoinStatus),
      bytes};
  const double done_before = run.meter.solved;
  JoinStatus status;
  while (status.claimed < count && run.meter.goes_on()) {
    status.most_steps = 0;
    upload(exec, &status, counters, 1);
    launch_teams("cycle_enum::join", exec, teams, team_size, kernel,
                 sizeof(PathTable<Kernel::buckets>));
    status = download(exec, counters);
    status.claimed = std::min(status.claimed, count);
    run.meter.effort +=
        Pace<Exec>::launch + Pace<Exec>::joined_arc * double(status.most_steps) / team_size;
    run.meter.solved = run.meter.queued =
        done_before + share_of_one * (status.claimed - status.heavy);
  }
  run.collector.close();
  return status;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Join<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
