#include <cycle_enum/kernels/sums/solver.hpp>

#include <cycle_enum/kernels/sums/kernel.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

struct LongestWindow {
  Carved<Bunch> bunches;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& longest) const {
    longest = Kokkos::max(longest, bunches[i].window.size());
  }
};

/// Calls `body` with the kernel for so many hops and numbers of so many bits.
template <class Exec, class Body>
void with_kernel(const SumJob<Exec>& job, int bits, const Body& body) {
  const auto with_hops = [&]<class Number, bool HasRatio>(Number /*zero*/,
                                                          std::bool_constant<HasRatio>) {
    if (job.room.hops == 3) body(SumPaths<Exec, Number, 3, HasRatio>{job});
    if (job.room.hops == 4) body(SumPaths<Exec, Number, 4, HasRatio>{job});
    if (job.room.hops == 5) body(SumPaths<Exec, Number, 5, HasRatio>{job});
  };
  const auto with_number = [&](auto zero) {
    job.room.has_ratio ? with_hops(zero, std::true_type{}) : with_hops(zero, std::false_type{});
  };
  if (bits == 32) with_number(std::uint32_t{});
  if (bits == 64) with_number(std::uint64_t{});
  if (bits == 128) with_number(Count{});
}

/// With some to spare, since the next stretch may be a little larger.
void make_room(SumRoom& room, const StretchSizes& wanted) {
  const auto grow = [](Index& size, Index least, Index most) {
    if (least > size) size = std::min(least + least / 2, most);
  };
  const Index most_ranks = room.has_ratio ? room.events : 0;
  grow(room.sizes.vertices, wanted.vertices, std::max(room.graph.vertices + 1, most_ranks));
  grow(room.sizes.edges, wanted.edges, std::max(room.graph.edges + 1, most_ranks));
  grow(room.sizes.triangles, wanted.triangles, infinite);
  grow(room.sizes.history, wanted.history, room.events);
}

}  // namespace

/// A launch takes as long as its longest pass, however many teams are idle.
template <class Exec>
Index RunningSums<Exec>::longest_window(const Exec& exec, const Task& task, const TimedRule& rule,
                                        const BusyStarts& busy) {
  const bool is_dense =
      double(busy.steps) >= threshold::steps_per_summed_event_on_gpu * double(busy.events);
  if (busy.count == 0 || !(runs_on_host<Exec> || is_dense || task.solver == name)) return 0;
  const SumPace pace(exec, task, rule.vertex_count);
  const auto each = float(busy.steps) / float(resident_teams(exec, warp_size));
  Index events = threshold::longest_summed_window;
  while (events > 0 && !pace.beats_union(events, lanes_of_pass, each)) events -= events / 8 + 1;
  return events;
}

template <class Exec>
SummedStarts RunningSums<Exec>::solve(const Run<Exec>& run, const TimedRule& rule,
                                      Carved<Bunch> bunches, const BusyStarts& busy,
                                      EventMarks unsolved, double share_of_one) {
  const Exec& exec = run.exec;
  const auto count = static_cast<Index>(bunches.size());
  Index longest = 0;
  Kokkos::parallel_reduce("cycle_enum::longest_window", indices_below(exec, count),
                          LongestWindow{bunches}, Kokkos::Max<Index>(longest));
  const SumPace pace(exec, run.task, rule.vertex_count);
  const int team_size = team_size_for(exec, run.settings.tuning.team_size, warp_size);
  const Index lanes = lanes_per_thread<Team<Exec>> * team_size;
  const int most_teams = std::min(run.settings.teams(exec, team_size), (count - 1) / lanes + 1);
  const double pass_effort = pace.effort() * lanes_per_thread<Team<Exec>>;
  const int steps = run.settings.tuning.round_steps;
  const std::int64_t most_events = steps > 0 ? steps : run.meter.steps_per_launch(pass_effort);
  const auto passes = std::min<std::int64_t>(
      {threshold::passes_per_stretch, count / lanes / most_teams / 8, most_events / longest});

  SumJob<Exec> job{rule, run.task, bunches, unsolved, pace, {}};
  job.per_claim = lanes * Index(std::max<std::int64_t>(passes, 1));
  job.most_events = most_events;
  job.joined_steps = float(busy.steps) / float(busy.count);
  job.room = {.events = std::min(longest + longest / 2 + job.per_claim, rule.arc_count),
              .sizes = {},
              .graph = {rule.vertex_count, rule.edge_count},
              .hops = SumPace::hops(run.task, rule.vertex_count),
              .has_gap = run.task.follow.has_gap(),
              .has_ratio = run.task.follow.has_ratio(),
              .credits = run.task.detail == Detail::credits};
  make_room(job.room, {longest / 8 + 64, longest / 2 + 64, 0, 64});
  if (!job.room.credits) job.bins = run.collector.open(most_teams, job.room.hops).bins;
  job.status = reinterpret_cast<SumStatus*>(status_.reserve(exec, sizeof(SumStatus)));

  const double done_before = run.meter.solved;
  SumStatus status;
  for (int bits = 32, teams = 1; status.claimed < count && teams > 0 && run.meter.goes_on();) {
    teams = 0;
    with_kernel(job, bits, [&]<class Kernel>(Kernel kernel) {
      kernel.bytes_each = own_lines(bytes_of<typename Kernel::Space>(job.room, team_size));
      teams = int(std::min<std::size_t>(most_teams, run.settings.for_states() / kernel.bytes_each));
      // A pass numbers its rows in 32 bits.
      if (job.room.rows().total * team_size > infinite) teams = 0;
      if (teams == 0) return;
      kernel.memory = memory_.reserve(exec, teams * kernel.bytes_each);
      upload(exec, &status, job.status, 1);
      launch_teams("cycle_enum::running_sums", exec, teams, team_size, kernel);
      status = download(exec, job.status);
    });
    run.meter.effort += Pace<Exec>::launch + pass_effort * double(status.most_events);
    make_room(job.room, status.wanted);
    if (status.wants_more_bits != 0) bits *= 2;
    status = {.claimed = std::min({status.claimed, status.first_left, count}),
              .wanted = {},
              .starts = status.starts,
              .steps = status.steps};
    run.meter.solved = run.meter.queued = done_before + share_of_one * status.starts;
  }
  if (!job.room.credits) run.collector.close();
  // The other solvers may need as much.
  memory_.release();
  return {status.starts, status.steps};
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class RunningSums<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
