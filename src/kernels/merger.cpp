#include <cycle_enum/kernels/merger.hpp>

#include <cycle_enum/graph/instantiate.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <algorithm>

namespace cycle_enum::detail {
namespace {

struct BroodLayout : Brood {
  KOKKOS_FUNCTION BroodLayout(Carver& carver, Index problems, Index children)
      : Brood{carver.take<Size>(1), carver.take<Span>(problems), carver.take<Branch>(children),
              carver.take<Index>(2 * std::size_t(children))} {}
};

}  // namespace

template <class Exec>
Merger<Exec>::Merger(const Exec& exec, const Settings& settings)
    : exec_(exec),
      settings_(settings),
      team_size_(team_size_for(exec, settings.tuning.team_size, 128)) {
  int& table_size = settings_.tuning.table_size;
  // On a CPU, about what its caches hold. On a GPU, enough to hide the cost of a launch.
  if (table_size == 0) table_size = exec.concurrency() * (runs_on_host<Exec> ? 32768 : 32);
}

template <class Exec>
void Merger<Exec>::solve(const Problems& problems, Run& run) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::merge");
  const Bins bins = bins_.open(exec_, exec_.concurrency(),
                               std::min(run.task.max_hops, problems.demand.merge.vertices));
  brood_capacity_ = 0;
  for (int words = widest_set_words; words > 0; words /= 2) {
    with_width(words & problems.demand.widths, [&](auto width) {
      constexpr int value = decltype(width)::value;
      run.task.ordered ? solve_as<WalkStates<value>>(problems, run, bins)
                       : solve_as<PathStates<value>>(problems, run, bins);
    });
  }
  bins_.close(exec_, run.task, run.histogram);
}

template <class Exec>
template <class States>
void Merger<Exec>::solve_as(const Problems& problems, Run& run, const Bins& bins) {
  using State = MergedState<States::words>;
  const auto states_of = [](const Level& level) { return reinterpret_cast<State*>(level.states); };
  const Index block = Team<Exec>::alone ? 1024 : team_size_ * 2;
  const int teams = resident_teams(exec_, team_size_);
  // A thread that has a problem to itself needs no atomics, which is worth some imbalance.
  const auto unsplit = [&](Index children) {
    if (settings_.scheduler == Scheduler::naive) return infinite;
    return Team<Exec>::alone ? std::clamp(children / (6 * teams), block, 256 * block) : 0;
  };
  const Index blocks_per_launch = teams * 512;

  stack_.clear();
  stack_.push_back(new_level(problems.count, sizeof(State), 0));
  launch_teams("cycle_enum::merge::seed", exec_, (problems.count + block - 1) / block, team_size_,
               SeedStates<Exec, States>{run.task, problems.items, problems.count, block,
                                        stack_[0].slots, states_of(stack_[0]), bins});
  while (!stack_.empty() && run.goes_on()) {
    Level& parents = stack_.back();
    const Brood::Size size = next_brood(parents, problems, sizeof(State));
    Level children = new_level(size.children, sizeof(State), parents.hops + 1);
    const Index blocks = (size.children + block - 1) / block;
    for (Index first = 0; first < blocks; first += blocks_per_launch) {
      if (first > 0) exec_.fence("cycle_enum::merge::progress");
      if (first > 0 && !run.goes_on()) return;
      launch_teams(
          "cycle_enum::merge::expand", exec_, std::min(blocks_per_launch, blocks - first),
          team_size_,
          ExpandStates<Exec, States>{
              run.task, problems.items, children.hops, parents.slots + parents.waiting.begin,
              states_of(parents) + parents.waiting.begin, children.slots, states_of(children),
              brood_, size.children, first, block, unsplit(size.children), bins});
    }
    parents.waiting.begin += size.parents;
    if (parents.waiting.size() == 0) {
      spare_.push_back(std::move(parents));
      stack_.pop_back();
    }
    const bool goes_deeper = size.children > 0 && children.hops + 1 < run.task.max_hops;
    (goes_deeper ? stack_ : spare_).push_back(std::move(children));
  }
}

template <class Exec>
std::size_t Merger<Exec>::stacked_bytes() const {
  std::size_t bytes = 0;
  for (const Level& level : stack_) bytes += level.memory.bytes();
  return bytes;
}

/// Reuses the smallest spare level that is large enough, since new memory is slow.
template <class Exec>
auto Merger<Exec>::new_level(Index states, std::size_t state_bytes, Index hops) -> Level {
  const std::size_t slot_bytes = own_lines(states * sizeof(StateSlot));
  const std::size_t bytes = slot_bytes + states * state_bytes;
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
        std::min(settings_.tuning.table_size * state_bytes, settings_.memory / 256);
    level.memory.reserve(exec_, std::max(bytes + bytes / 2, std::min(usual, 256 * bytes)));
  }
  level.slots = reinterpret_cast<StateSlot*>(level.memory.data());
  level.states = level.memory.data() + slot_bytes;
  level.waiting = {0, states};
  level.hops = hops;
  return level;
}

/// Chooses the next parents from `level`, and gives their children slots.
template <class Exec>
Brood::Size Merger<Exec>::next_brood(const Level& level, const Problems& problems,
                                     std::size_t state_bytes) {
  // A level takes a part of what is left, so that the deeper ones find room too.
  const std::size_t child_bytes =
      state_bytes + sizeof(StateSlot) + sizeof(Branch) + 2 * sizeof(Index);
  const std::size_t left = settings_.memory - std::min(settings_.memory, stacked_bytes());
  const Index least_room = std::max(problems.demand.merge.arcs, 64);
  const Index room = std::max(
      least_room, static_cast<Index>(std::min<std::size_t>(left / 4 / child_bytes, 1000 << 20)));
  const auto provide_for = [&](std::int64_t children) {
    brood_capacity_ = static_cast<Index>(std::clamp<std::int64_t>(children, least_room, room));
    brood_memory_.reserve(exec_, bytes_of<BroodLayout>(problems.count, brood_capacity_));
    brood_ = lay_out<BroodLayout>(brood_memory_.data(), problems.count, brood_capacity_);
  };
  const Index table_size = settings_.tuning.table_size;
  if (brood_capacity_ == 0)
    provide_for(std::min<std::int64_t>(2L * table_size, 4096L * problems.count));

  const StateSlot* slots = level.slots + level.waiting.begin;
  Index count = level.waiting.size();
  if (count > table_size + table_size / 2) {
    Kokkos::parallel_for("cycle_enum::merge::cut", indices_below(exec_, 1),
                         FindProblemEnd{slots, table_size, count, brood_.size});
    count = download(exec_, brood_.size).parents;
  }
  count = static_cast<Index>(std::min<std::int64_t>(count, 4L * room));
  for (;;) {
    Kokkos::parallel_scan("cycle_enum::merge::assign_slots", indices_below(exec_, count),
                          AssignSlots{slots, count, std::min(room, brood_capacity_), brood_});
    const Brood::Size size = download(exec_, brood_.size);
    if (size.parents == count || brood_capacity_ >= room) return size;
    provide_for(2 * size.wanted);
  }
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Merger<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
