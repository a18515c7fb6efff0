#include <cycle_enum/kernels/join/join.hpp>

#include <cycle_enum/kernels/join/paths.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

/// What JoinPaths needs, whoever takes a start.
template <class Exec>
struct JoinJob {
  TimedRule rule;
  Task task;
  OnwardArcs onward;
  JoinedStarts verdicts;
  Bins<Exec> bins;
  JoinStatus* status;
  Carved<TimedRule::Start> starts;
  /// If it has room, it gets those that one thread gives up and a whole team should try.
  Carved<TimedRule::Start> deferred;
  JoinLimits limits;
  /// A team claims no more starts after so many steps of each thread.
  std::int64_t most_steps = 0;
  std::byte* memory = nullptr;
  std::size_t bytes_each = 0;
};

/// Persistent teams claim starts from a counter. If `Alone`, each thread takes its own.
template <class Exec, bool Alone>
struct JoinPaths : JoinJob<Exec> {
  static constexpr int buckets = by_machine<Exec>(1024, Alone ? 4 : 256);
  /// A GPU lays its threads' own variables side by side, and is slow to reach any other memory
  /// that each has to itself.
  static constexpr bool is_on_stack = Alone && !runs_on_host<Exec>;
  static constexpr std::size_t stack_bytes =
      sizeof(PathTable<buckets>) +
      threshold::paths_of_one_thread * (sizeof(PartialPath) + sizeof(PathSlice)) + 16;
  static constexpr Index per_claim = Alone ? 32 : 1;
  using Worker = Team<Exec, Alone>;
  using Joiner = PathJoin<Worker, buckets>;
  using Cycles = Kokkos::Array<std::uint64_t, Joiner::most_hops + 1>;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Worker worker(member);
    alignas(16) Kokkos::Array<std::byte, is_on_stack ? stack_bytes : 1> stack;
    Carver carver(is_on_stack ? stack.data() : this->memory + worker.id() * this->bytes_each);
    const PathSpace space(carver, this->limits.capacity);
    Joiner joiner(
        worker, this->rule, this->task, this->limits, this->onward, space,
        Alone ? *carver.take<PathTable<buckets>>(1) : team.template shared<PathTable<buckets>>());
    Cycles cycles = {};
    JoinStatus own;
    const auto count = static_cast<Index>(this->starts.size());
    const Index claim = Kokkos::max(+per_claim, Alone ? team.size() : 1);
    const auto of_team = [&](std::uint64_t value) {
      return team.total(worker.leads() ? value : 0);
    };
    for (;;) {
      const bool has_had_enough =
          of_team(joiner.steps) > std::uint64_t(this->most_steps * team.size());
      const Index first = team.agree([&] {
        return has_had_enough ? count : Kokkos::atomic_fetch_add(&this->status->claimed, claim);
      });
      if (first >= count) break;
      for (Index i = first + (Alone ? team.rank() : 0); i < Kokkos::min(first + claim, count);
           i += Alone ? team.size() : 1) {
        if (Worker::on_host) prefetch_ends(this->rule, this->starts.from(i));
        if (!solve(joiner, this->starts[i], cycles) && worker.leads())
          set_aside(this->starts[i], joiner, own);
      }
    }
    const Index most_hops = Kokkos::min(this->task.max_hops, +Joiner::most_hops);
    for (Index hops = 1; hops <= most_hops && this->task.detail == Detail::totals; ++hops) {
      const std::uint64_t sum = of_team(cycles[hops]);
      if (team.leads()) this->bins.add(team.id(), hops, {sum});
    }
    own.heavy = Index(of_team(own.heavy));
    own.steps = std::int64_t(of_team(joiner.steps));
    own.busy = {std::int64_t(of_team(own.busy.count)), std::int64_t(of_team(own.busy.steps)),
                std::int64_t(of_team(own.busy.events))};
    if (!team.leads() || own.steps + own.heavy == 0) return;
    JoinStatus& status = *this->status;
    Kokkos::atomic_add(&status.heavy, own.heavy);
    Kokkos::atomic_add(&status.busy.count, own.busy.count);
    Kokkos::atomic_add(&status.busy.steps, own.busy.steps);
    Kokkos::atomic_add(&status.busy.events, own.busy.events);
    Kokkos::atomic_add(&status.steps, own.steps);
    Kokkos::atomic_max(&status.most_steps, own.steps / team.size());
  }

  /// False if the start is heavy.
  KOKKOS_FORCEINLINE_FUNCTION bool solve(Joiner& joiner, const TimedRule::Start& start,
                                         Cycles& cycles) const {
    // Credits cannot be taken back, so a start is counted first.
    for (bool credits = false;; credits = true) {
      const Index most_hops = joiner.join(start, credits);
      if (credits) return true;
      std::uint64_t found = 0;
      for (Index hops = Kokkos::max(this->task.min_hops, 1); hops <= most_hops; ++hops) {
        cycles[hops] += joiner.cycles(hops);
        found += joiner.cycles(hops);
      }
      if (found > 0) this->verdicts.fruitful.insert(start.id);
      if (this->task.detail != Detail::credits || found == 0) return most_hops >= 0;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_aside(const TimedRule::Start& start, const Joiner& joiner,
                                             JoinStatus& own) const {
    const std::int64_t steps = joiner.foreseen();
    const bool is_busy = this->limits.sums.beats_union(start.window.size(), 1, float(steps));
    // Without rules, a team is slower at a join than at a union, unless that would read a busy
    // pair.
    const bool suits_team = this->task.follow.has_rules() || this->task.solver == Solver::closing;
    if (this->deferred.size() > 0 &&
        ((suits_team && !is_busy) || (joiner.counts_replies() && this->limits.steps >= 0))) {
      this->deferred[Kokkos::atomic_fetch_add(&this->status->deferred, 1)] = start;
      return;
    }
    this->verdicts.heavy.insert(start.id);
    this->verdicts.fruitful.insert(start.id);
    ++own.heavy;
    if (!is_busy) return;
    this->verdicts.busy.insert(start.id);
    own.busy += {1, Kokkos::min<std::int64_t>(steps, +infinite),
                 std::int64_t(this->limits.sums.weighed(start.window.size()))};
  }
};

/// Launches until the job's starts are done, and adds to `status`.
template <class Exec, bool Alone>
void run_joins(const Run<Exec>& run, const JoinJob<Exec>& job, Buffer<std::byte, Exec>& memory,
               double share_of_one, JoinStatus& status) {
  using Kernel = JoinPaths<Exec, Alone>;
  constexpr std::size_t table_bytes = sizeof(PathTable<Kernel::buckets>);
  const Exec& exec = run.exec;
  const Tuning& tuning = run.settings.tuning;
  const auto count = static_cast<Index>(job.starts.size());
  const int team_size = team_size_for(exec, tuning.team_size, warp_size);
  const int workers_per_team = Alone ? team_size : 1;
  const int most_teams = run.settings.teams(exec, team_size);
  const int teams = std::min(most_teams, (count - 1) / Kernel::per_claim + 1);
  const std::size_t affordable =
      run.settings.for_teams() / most_teams / workers_per_team / bytes_of<PathSpace>(1);
  Kernel kernel{job};
  Index& capacity = kernel.limits.capacity;
  capacity = Index(
      std::clamp<std::size_t>(tuning.table_size > 0 ? tuning.table_size : affordable, 2, capacity));
  kernel.most_steps = tuning.round_steps > 0 ? tuning.round_steps
                                             : run.meter.steps_per_launch(Pace<Exec>::joined_arc);
  kernel.bytes_each = own_lines(bytes_of<PathSpace>(capacity) + (Alone ? table_bytes : 0));
  if (!Kernel::is_on_stack)
    kernel.memory = memory.reserve(exec, std::size_t(teams) * workers_per_team * kernel.bytes_each);
  const double done_before = run.meter.solved;
  const Index left_before = status.heavy + status.deferred;
  for (status.claimed = 0; status.claimed < count && run.meter.goes_on();) {
    status.most_steps = 0;
    upload(exec, &status, job.status, 1);
    launch_teams("cycle_enum::join", exec, teams, team_size, kernel, Alone ? 0 : table_bytes);
    status = download(exec, job.status);
    status.claimed = std::min(status.claimed, count);
    run.meter.effort += Pace<Exec>::launch + Pace<Exec>::joined_arc * double(status.most_steps);
    const Index done = status.claimed - (status.heavy + status.deferred - left_before);
    run.meter.solved = run.meter.queued = done_before + share_of_one * done;
  }
}

}  // namespace

template <class Exec>
JoinStatus Join<Exec>::solve(const Run<Exec>& run, const TimedRule& rule, const OnwardArcs& onward,
                             Carved<TimedRule::Start> starts, Carved<TimedRule::Start> spare,
                             const JoinedStarts& verdicts, double share_of_one) {
  const Exec& exec = run.exec;
  const Task& task = run.task;
  const int stripes = run.settings.teams(exec, 1);
  JoinJob<Exec> job{rule,
                    task,
                    onward,
                    verdicts,
                    task.detail == Detail::totals
                        ? run.collector.open(stripes, threshold::most_joined_hops).bins
                        : Bins<Exec>{},
                    status_.reserve(exec, 1),
                    starts,
                    {},
                    limits_for(task, {exec, task, rule.vertex_count})};
  JoinStatus status;
  if constexpr (works_alone<Exec>) {
    run_joins<Exec, true>(run, job, memory_, share_of_one, status);
  } else {
    // A thread only glances at each start.
    JoinJob<Exec> light = job;
    light.limits.capacity = std::min(job.limits.capacity, threshold::paths_of_one_thread);
    light.limits.steps = std::min(job.limits.steps, threshold::steps_of_one_thread);
    light.deferred = spare;
    run_joins<Exec, true>(run, light, memory_, share_of_one, status);
    job.starts = spare.first(status.deferred);
    if (status.deferred > 0) run_joins<Exec, false>(run, job, memory_, share_of_one, status);
  }
  run.collector.close();
  return status;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Join<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
