// The engine's default sizes, and the pace of its steps. They depend on the machine and on the size
// of the job, never on which graph it is. `Tuning` overrides some of them.
#pragma once

#include <cycle_enum/parallel/team.hpp>
#include <cycle_enum/query.hpp>

#include <algorithm>

namespace cycle_enum::detail {

template <class Exec, class T>
constexpr T by_machine(T on_cpu, T on_gpu) {
  return runs_on_host<Exec> ? on_cpu : on_gpu;
}

/// The engine never asks the clock what to do. It counts steps, and turns them into *effort*: the
/// seconds that they take on a typical machine. These are the efforts of one step of one thread.
template <class Exec>
struct Pace {
  static constexpr double launch = by_machine<Exec>(5e-6, 25e-6);
  static constexpr double screened_start = by_machine<Exec>(30e-9, 20e-6);
  static constexpr double union_arc = by_machine<Exec>(7e-9, 3.6e-6);
  static constexpr double joined_arc = by_machine<Exec>(8e-9, 4e-6);
  static constexpr double summed_event = by_machine<Exec>(0.4e-9, 0.7e-6);
  static constexpr double search_step = by_machine<Exec>(7e-9, 0.9e-6);
  static constexpr double merged_state = by_machine<Exec>(40e-9, 40e-6);
  /// Of a graph that is built: its many launches, and each of its edges and events.
  static constexpr double graph = 15 * launch;
  static constexpr double sorted_arc = by_machine<Exec>(100e-9, 200e-6);
  /// Of strongly connected components, which one thread of the host finds.
  static constexpr double component_arc = 120e-9;
};

/// Launches end after this effort, so that the progress hook is heard.
inline constexpr double launch_effort = 0.06;

/// How the engine may use the machine.
struct Settings {
  Scheduler scheduler;
  Tuning tuning;
  std::size_t memory;

  template <class Exec>
  Settings(const Exec& exec, const Query& query)
      : scheduler(query.scheduler),
        tuning(query.tuning),
        memory(query.memory_limit > 0 ? query.memory_limit : Workspace::Use::limit()) {
    if (memory == 0) memory = usual_memory_limit(exec);
  }

  // The shares of the memory. Past the caps, more only takes longer to allocate.
  [[nodiscard]] std::size_t for_states() const { return memory / 2; }
  [[nodiscard]] std::size_t for_queue() const { return std::min(memory / 8, 2 * gibibyte); }
  /// For the tables of all teams that find unions, and as much again for the stacks of a search.
  [[nodiscard]] std::size_t for_teams() const { return std::min(memory / 8, 4 * gibibyte); }
  [[nodiscard]] std::size_t for_records() const { return memory / 32; }
  /// For a table of one problem that only makes it faster.
  [[nodiscard]] std::size_t for_extra_table() const { return std::min(memory / 64, gibibyte / 8); }
  /// Starts that are screened at one time.
  [[nodiscard]] Index slab() const {
    return Index(std::clamp<std::size_t>(memory / 256, 64, 1 << 22));
  }

  /// The teams of one launch.
  template <class Exec>
  [[nodiscard]] int teams(const Exec& exec, int team_size) const {
    return tuning.teams > 0 ? tuning.teams : resident_teams(exec, team_size);
  }

 private:
  static constexpr std::size_t gibibyte = 1 << 30;
};

/// The threads of a team that finds unions. Most are small, and get one warp each. Past the third
/// tier a union is more often long than wide, and idle threads only slow it.
inline int tier_team_size(int tier) {
  return tier == 0 ? warp_size : tier == 2 ? largest_team : 256;
}

/// The vertices that a tier has room for. The first tier's tables fit a cache.
template <class Exec>
std::int64_t tier_vertices(const Settings& settings, int tier) {
  constexpr std::size_t bytes_per_vertex = 512;
  const std::size_t affordable = settings.for_teams() / 16 / bytes_per_vertex;
  const auto first = std::clamp<std::size_t>(affordable, 4, by_machine<Exec>(4096, 512));
  return static_cast<std::int64_t>(first << std::min(by_machine<Exec>(5, 4) * tier, 32));
}

/// A CPU's first queue stays in its caches, and a GPU's holds a problem for each team.
template <class Exec>
std::size_t first_queue_bytes(const Exec& exec, const Settings& settings, Index starts,
                              Index arcs) {
  if (settings.tuning.queue_size > 0) return settings.tuning.queue_size * sizeof(Index);
  const auto usual = by_machine<Exec, std::size_t>(std::size_t(exec.concurrency()) << 21, 1 << 29);
  const std::size_t enough = 256 * std::min(std::size_t(starts) * arcs, usual);
  return std::min({usual, enough, settings.for_queue()});
}

/// The words of records in one batch, which stays in a CPU's caches.
template <class Exec>
Index batch_words(const Settings& settings, int teams) {
  const auto usual = by_machine<Exec, std::size_t>(std::size_t(teams) << 18, 1 << 24);
  return Index(std::min({usual, settings.for_records() / sizeof(Index), std::size_t{1} << 30}));
}

/// States in one launch. On a CPU, about what its caches hold. On a GPU, enough to hide the launch.
template <class Exec>
Index table_size(const Exec& exec, const Settings& settings) {
  const int wanted = settings.tuning.table_size;
  return wanted > 0 ? wanted : exec.concurrency() * by_machine<Exec>(32768, 32);
}

}  // namespace cycle_enum::detail
