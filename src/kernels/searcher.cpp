#include <cycle_enum/kernels/searcher.hpp>

#include <cycle_enum/graph/instantiate.hpp>
#include <cycle_enum/kernels/closing.hpp>
#include <cycle_enum/kernels/enumerating.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <algorithm>

namespace cycle_enum::detail {
namespace {

/// Lists where the records of the chunks begin.
struct FindRecords {
  using value_type = Index;
  Task task;
  Output output;
  Index* positions;

  KOKKOS_FUNCTION void operator()(std::int64_t chunk, Index& records, bool final) const {
    if (output.begins_records[chunk] == 0) return;
    const Index* words = output.words;
    for (auto at = static_cast<Index>(chunk * output.chunk_words); words[at] != 0; ++records) {
      if (final) positions[records] = at;
      at += record_words(task, words[at]);
    }
  }
};

/// Starts a launch's counters afresh.
struct NextLaunch {
  SearchStatus* status;
  Index claimed;

  KOKKOS_FUNCTION void operator()(std::int64_t /*once*/) const { *status = {claimed}; }
};

}  // namespace

template <class Exec>
void Searcher<Exec>::close(const Problems& problems, Run& run) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::close");
  search<ClosingWalker<Exec>>(problems, problems.demand.closing, run);
}

template <class Exec>
void Searcher<Exec>::enumerate(const Problems& problems, Run& run) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::enumerate");
  switch (run.task.algorithm) {
    case Algorithm::brute_force:
      return enumerate_with<NoPruning>(problems, run);
    case Algorithm::read_tarjan:
      return enumerate_with<ReadTarjan>(problems, run);
    case Algorithm::automatic:
    case Algorithm::johnson:
      return enumerate_with<Johnson>(problems, run);
  }
}

template <class Exec>
template <template <bool> class Pruning>
void Searcher<Exec>::enumerate_with(const Problems& problems, Run& run) {
  const Extent& extent = problems.demand.enumerate;
  run.task.ordered ? search<EnumeratingWalker<Exec, true, Pruning>>(problems, extent, run)
                   : search<EnumeratingWalker<Exec, false, Pruning>>(problems, extent, run);
}

template <class Exec>
template <class Walker>
void Searcher<Exec>::search(const Problems& problems, const Extent& extent, Run& run) {
  constexpr bool alone = Walker::Team::alone;
  const Tuning& tuning = settings_.tuning;
  const bool splits = settings_.scheduler == Scheduler::work_queue;
  const int team_size = team_size_for(exec_, tuning.team_size, alone ? 1 : 32);
  const int stacks_per_team = alone ? team_size : 1;
  const Index most_hops = std::min(run.task.max_hops, extent.vertices);

  Stacks stacks{};
  stacks.most_depth = most_hops;
  stacks.bytes_each =
      own_lines(bytes_of<Stack>(most_hops) + bytes_of<typename Walker::Memory>(extent));
  const std::size_t teams = tuning.teams > 0 ? tuning.teams : resident_teams(exec_, team_size);
  const std::size_t memory = std::min<std::size_t>(settings_.memory, std::size_t{4} << 30);
  stacks.count = static_cast<int>(
      std::clamp<std::size_t>(memory / stacks.bytes_each, 1, teams * stacks_per_team));
  const std::size_t roster_bytes = own_lines(stacks.count * sizeof(int));
  const std::size_t status_bytes = own_lines(sizeof(SearchStatus));
  std::byte* block =
      stacks_.reserve(exec_, status_bytes + roster_bytes + stacks.count * stacks.bytes_each);
  stacks.roster = reinterpret_cast<int*>(block + status_bytes);
  stacks.memory = block + status_bytes + roster_bytes;

  Output output = open_output(run.task, stacks.count, most_hops);
  output.status = reinterpret_cast<SearchStatus*>(block);

  // A launch lasts some tens of milliseconds at most. At least it outlasts the taking over of work.
  const std::int64_t most_steps = tuning.round_steps > 0
                                      ? tuning.round_steps
                                      : run.scaled(runs_on_host<Exec> ? 1 << 23 : 1 << 16);
  const std::int64_t setup_steps = extent.vertices / (alone ? 4 : 4 * team_size);
  const std::int64_t least_steps =
      std::min<std::int64_t>(most_steps, runs_on_host<Exec> ? 4096 : 128);
  Search<Exec, Walker> kernel{run.task,
                              problems.items,
                              problems.count,
                              extent,
                              stacks,
                              true,
                              splits ? std::max(1, stacks.count / 4) : infinite,
                              least_steps + setup_steps,
                              most_steps + setup_steps,
                              output};
  for (SearchStatus status; status.claimed < problems.count || status.busy > 0;) {
    if (!run.goes_on((status.claimed - status.busy / 2.0) / (problems.count + stacks.count))) break;
    if (splits && status.idle > 0 && status.busy > 0 && status.claimed >= problems.count) {
      const int quota = std::min((status.idle + status.busy - 1) / status.busy, 128);
      Kokkos::parallel_for("cycle_enum::search::share", indices_below(exec_, status.busy),
                           ShareWork{stacks, status.idle, quota, output.status});
    }
    Kokkos::parallel_for("cycle_enum::search::next_launch", indices_below(exec_, 1),
                         NextLaunch{output.status, status.claimed});
    launch_teams("cycle_enum::search", exec_,
                 (stacks.count + stacks_per_team - 1) / stacks_per_team, team_size, kernel);
    kernel.first_launch = false;
    status = download(exec_, output.status);
    status.claimed = std::min(status.claimed, problems.count);
    const auto chunks =
        static_cast<Index>(std::min<std::int64_t>(status.chunks, output.chunk_count));
    if (chunks > 0) hand_on(output, chunks, run);
  }
  if (run.task.goal == Goal::histogram) bins_.close(exec_, run.task, run.histogram);
}

template <class Exec>
Output Searcher<Exec>::open_output(const Task& task, int teams, Index most_hops) {
  Output output{};
  if (task.goal == Goal::histogram) {
    output.bins = bins_.open(exec_, teams, most_hops);
    return output;
  }
  const std::size_t usual_words = runs_on_host<Exec> ? std::size_t(teams) << 18 : 1 << 24;
  const auto words = static_cast<Index>(std::min(usual_words, settings_.memory / 16));
  output.chunk_words = runs_on_host<Exec> ? 4096 : 256;
  output.chunk_count = std::max(words, record_words(task, most_hops + 1)) / output.chunk_words + 1;
  // The positions follow the words. A record has at least three.
  const std::size_t size = std::size_t(output.chunk_count) * output.chunk_words;
  output.words = records_.reserve(exec_, size + size / 3 + output.chunk_count);
  output.begins_records = output.words + size + size / 3;
  return output;
}

template <class Exec>
void Searcher<Exec>::hand_on(const Output& output, Index chunks, Run& run) {
  Index* positions = output.words + std::size_t(output.chunk_count) * output.chunk_words;
  Index records = 0;
  Kokkos::parallel_scan("cycle_enum::search::find_records", indices_below(exec_, chunks),
                        FindRecords{run.task, output, positions}, records);
  using Words = Kokkos::View<const Index*, typename Exec::memory_space>;
  if (!run.consume({Words(positions, records), Words(output.words, chunks * output.chunk_words)})) {
    run.histogram.complete = false;
  }
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Searcher<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
