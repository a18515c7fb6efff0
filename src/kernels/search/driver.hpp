// Launches the depth-first search (kernel.hpp) until its problems are solved.
#pragma once

#include <cycle_enum/kernels/run.hpp>
#include <cycle_enum/kernels/search/kernel.hpp>

namespace cycle_enum::detail {

/// Returns the steps taken.
template <class Walker, class Exec>
std::uint64_t search(const Run<Exec>& run, Buffer<std::byte, Exec>& memory) {
  using Place = typename Walker::Place;
  constexpr bool alone = Walker::Team::alone;
  const auto& [exec, settings, task, problems, demand, meter, collector] = run;
  const bool splits = settings.scheduler == Scheduler::work_queue;
  const int team_size = team_size_for(exec, settings.tuning.team_size, alone ? 1 : warp_size);
  const int stacks_per_team = alone ? team_size : 1;
  const Index most_depth = std::min(task.max_hops, demand.vertices);
  const std::size_t bytes = own_lines(bytes_of<Stack<Place>>(most_depth) +
                                      bytes_of<typename Walker::Memory>(demand, task));
  const auto count = static_cast<int>(
      std::clamp<std::size_t>(settings.for_teams() / bytes, 1,
                              std::size_t(settings.teams(exec, team_size)) * stacks_per_team));
  const auto stacks = memory.template carve<Stacks>(exec, count, bytes, most_depth);

  // However short a launch is, it outlasts the taking over of work.
  const std::int64_t setup_steps = demand.vertices / (alone ? 4 : 4 * team_size);
  const int round_steps = settings.tuning.round_steps;
  const std::int64_t most_steps =
      round_steps > 0 ? round_steps : meter.steps_per_launch(Pace<Exec>::search_step);
  const std::int64_t least_steps = std::min<std::int64_t>(most_steps, by_machine<Exec>(4096, 128));
  Search<Exec, Walker> kernel{task,
                              problems,
                              demand,
                              stacks,
                              true,
                              splits ? std::max(1, count / 4) : infinite,
                              least_steps + setup_steps,
                              most_steps + setup_steps,
                              collector.open(count, demand.most_hops(task))};
  std::uint64_t steps = 0;
  for (SearchStatus status; status.claimed < problems.count || status.busy > 0;) {
    if (!meter.goes_on((status.claimed - status.busy / 2.0) / (problems.count + count))) break;
    if (splits && status.idle > 0 && status.busy > 0 && status.claimed >= problems.count) {
      const int quota = std::min((status.idle + status.busy - 1) / status.busy, 128);
      Kokkos::parallel_for("cycle_enum::search::share", indices_below(exec, status.busy),
                           ShareWork<Place>{stacks, status.idle, quota});
    }
    status = {status.claimed};
    upload(exec, &status, stacks.status.data(), 1);
    launch_teams("cycle_enum::search", exec, (count + stacks_per_team - 1) / stacks_per_team,
                 team_size, kernel);
    kernel.first_launch = false;
    status = download(exec, stacks.status.data());
    status.claimed = std::min(status.claimed, problems.count);
    steps += status.steps;
    meter.effort += 2 * Pace<Exec>::launch + Pace<Exec>::search_step * double(status.most_steps);
    if (!collector.flush()) meter.is_complete = false;
  }
  collector.close();
  return steps;
}

}  // namespace cycle_enum::detail
