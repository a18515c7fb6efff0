#include <cycle_enum/kernels/merge/solver.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {

template <class Exec>
std::uint64_t Merge<Exec>::solve(const Run<Exec>& run) {
  const Bins<Exec> bins =
      run.collector.open(run.exec.concurrency(), run.demand.most_hops(run.task)).bins;
  expansion_ = {};
  std::uint64_t states = 0;
  for_each_width(run.demand.variants, [&](auto width) {
    constexpr int words = decltype(width)::value;
    states += run.task.is_ordered()         ? solve_as<WalkStates<words>>(run, bins)
              : run.demand.chained_hops > 0 ? solve_as<PathStates<words, true>>(run, bins)
                                            : solve_as<PathStates<words, false>>(run, bins);
  });
  if (run.task.detail == Detail::credits)
    run.for_each_problem("cycle_enum::merge::credit", HandInSteps{run.task});
  run.collector.close();
  return states;
}

template <class Exec>
template <class States>
std::uint64_t Merge<Exec>::solve_as(const Run<Exec>& run, const Bins<Exec>& bins) {
  constexpr int words = States::words;
  const bool is_traced = run.task.detail == Detail::credits;
  const auto arrays = [&](const Level& level) {
    return lay_out<StateArrays<words>>(level.memory.data(), level.waiting.end, is_traced,
                                       level.columns);
  };
  const Exec& exec = run.exec;
  const int team_size = team_size_for(exec, run.settings.tuning.team_size, 4 * warp_size);
  const Index block = Team<Exec>::alone ? 1024 : team_size * 2;
  const int teams = resident_teams(exec, team_size);
  // A thread that has a problem to itself needs no atomics, which is worth some imbalance.
  const auto unsplit = [&](Index children) {
    if (run.settings.scheduler == Scheduler::naive) return infinite;
    return Team<Exec>::alone ? std::clamp(children / (6 * teams), block, 256 * block) : 0;
  };
  const Index blocks_per_launch = teams * 512;

  std::uint64_t states = run.demand.problems;
  stack_.clear();
  stack_.push_back(new_level<words>(run, run.problems.count, 0));
  launch_teams("cycle_enum::merge::seed", exec, (run.problems.count + block - 1) / block, team_size,
               SeedStates<Exec, States>{run.task, run.problems, block, arrays(stack_[0]), bins});
  while (!stack_.empty() && run.meter.goes_on()) {
    if (stack_.back().waiting.size() == 0) {
      const Level& children = spare_.emplace_back(std::move(stack_.back()));
      stack_.pop_back();
      if (!is_traced || stack_.empty()) continue;
      const Level& parents = stack_.back();
      launch_teams(
          "cycle_enum::merge::pass_back", exec,
          (parents.expanded.size() + 4 * block - 1) / (4 * block), team_size,
          PassBack<Exec>{run.task, run.problems.items, arrays(parents).slots, parents.expanded,
                         4 * block, arrays(parents).trace, arrays(children).trace});
      continue;
    }
    Level& parents = stack_.back();
    const auto slots = arrays(parents).slots.from(parents.waiting.begin);
    const Expansion::Size size =
        next_expansion(run, slots, bytes_of<StateArrays<words>>(4, is_traced, parents.columns) / 4);
    Level children = new_level<words>(run, size.children, parents.hops + 1);
    const Index blocks = (size.children + block - 1) / block;
    for (Index first = 0; first < blocks; first += blocks_per_launch) {
      if (first > 0) exec.fence("cycle_enum::merge::progress");
      if (first > 0 && !run.meter.goes_on()) return states;
      launch_teams("cycle_enum::merge::expand", exec, std::min(blocks_per_launch, blocks - first),
                   team_size,
                   ExpandStates<Exec, States>{
                       run.task, run.problems.items, children.hops, slots,
                       arrays(parents).states.from(parents.waiting.begin),
                       arrays(parents).trace.parents.from(is_traced ? parents.waiting.begin : 0),
                       arrays(children), expansion_, size.children, first, block,
                       unsplit(size.children), bins});
    }
    states += size.children;
    expansion_.base += size.children;
    // Without time order each state is searched for dead ends, a row of its set for each vertex.
    const int passes = run.task.is_ordered() ? 1 : words * words;
    // However few they are, a level lasts as long as one thread needs for a state.
    const Index least = resident_threads(exec) / threshold::states_per_lone_state;
    run.meter.spend_on_all(exec, std::max(size.children, least), passes * Pace<Exec>::merged_state);
    parents.expanded = {parents.waiting.begin, parents.waiting.begin + size.parents};
    parents.waiting.begin = parents.expanded.end;
    if (parents.waiting.size() == 0 && !is_traced) {
      spare_.push_back(std::move(parents));
      stack_.pop_back();
    }
    if (children.hops + 1 >= run.task.max_hops) children.waiting.begin = children.waiting.end;
    stack_.push_back(std::move(children));
  }
  return states;
}

/// Reuses the smallest spare level that is large enough, since new memory is slow.
template <class Exec>
template <int Words>
auto Merge<Exec>::new_level(const Run<Exec>& run, Index states, Index hops) -> Level {
  const bool is_traced = run.task.detail == Detail::credits;
  // A state goes on for at least two more hops.
  const Index longest = std::max(run.demand.vertices - 1, run.demand.chained_hops);
  const Span columns = run.task.credits.columns.between(run.task.start_hops + hops + 2,
                                                        run.task.start_hops + longest + 1);
  const std::size_t bytes = bytes_of<StateArrays<Words>>(states, is_traced, columns);
  std::ranges::sort(spare_, {}, [](const Level& level) { return level.memory.bytes(); });
  const auto fit = std::ranges::find_if(
      spare_, [&](const Level& level) { return level.memory.bytes() >= bytes; });
  Level level;
  if (fit != spare_.end()) {
    level = std::move(*fit);
    spare_.erase(fit);
  } else {
    spare_.clear();
    const std::size_t usual =
        std::min(table_size(run.exec, run.settings) * sizeof(MergedState<Words>),
                 run.settings.for_states() / 256);
    level.memory.reserve(run.exec, std::max(bytes + bytes / 2, std::min(usual, 256 * bytes)));
  }
  level.waiting = {0, states};
  level.hops = hops;
  level.columns = columns;
  return level;
}

/// Chooses the next parents from the `waiting` states, and gives their children slots.
template <class Exec>
Expansion::Size Merge<Exec>::next_expansion(const Run<Exec>& run, Carved<StateSlot> waiting,
                                            std::size_t state_bytes) {
  // A level takes a part of what is left, so that the deeper ones find room too.
  const std::size_t child_bytes = state_bytes + sizeof(Branch) + 2 * sizeof(Index);
  std::size_t left = run.settings.for_states();
  for (const Level& level : stack_) left -= std::min(left, level.memory.bytes());
  const Index least_room = std::max(run.demand.arcs, 64);
  const Index room =
      std::max(least_room, Index(std::min<std::size_t>(left / 4 / child_bytes, 1000 << 20)));
  const auto capacity = [&] { return static_cast<Index>(expansion_.branches.size()); };
  const auto provide_for = [&](std::int64_t children) {
    expansion_ = expansion_memory_.template carve<Expansion>(
        run.exec, run.problems.count, Index(std::clamp<std::int64_t>(children, least_room, room)));
    expansion_.base = infinite;
  };
  // Levels that are traced are wider, and all stay in memory.
  const Index usual =
      table_size(run.exec, run.settings) / (run.task.detail == Detail::credits ? 4 : 1) + 1;
  if (capacity() == 0) provide_for(std::min<std::int64_t>(2L * usual, 256L * run.problems.count));

  auto count = static_cast<Index>(waiting.size());
  if (count > usual + usual / 2) {
    Kokkos::parallel_for("cycle_enum::merge::cut", indices_below(run.exec, 1),
                         FindProblemEnd{waiting, usual, count, expansion_.size});
    count = download(run.exec, expansion_.size.data()).parents;
  }
  count = static_cast<Index>(std::min<std::int64_t>(count, 4L * room));
  for (;;) {
    Kokkos::parallel_scan("cycle_enum::merge::assign_slots", indices_below(run.exec, count),
                          AssignSlots{waiting, count, std::min(room, capacity()), expansion_});
    const Expansion::Size size = download(run.exec, expansion_.size.data());
    if (size.parents < count && capacity() < room) {
      provide_for(2 * size.wanted);
      continue;
    }
    if (expansion_.base > infinite - size.children) {
      zero_fill(run.exec, expansion_.table.data(), expansion_.table.size());
      expansion_.base = 1;
    }
    return size;
  }
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template std::uint64_t Merge<Exec>::solve(const Run<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
