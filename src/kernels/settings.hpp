// The engine's default sizes. They depend on the machine and the size of the job, never on which
// graph it is.
#pragma once

#include <cycle_enum/kernels/run.hpp>
#include <cycle_enum/kernels/union_space.hpp>

#include <unistd.h>

#include <algorithm>
#include <bit>

namespace cycle_enum::detail {

/// Kokkos has no portable way to ask this.
template <class Exec>
std::size_t installed_memory([[maybe_unused]] const Exec& exec) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (!runs_on_host<Exec>) return exec.cuda_device_prop().totalGlobalMem;
#endif
  return std::size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

template <class Exec>
Settings settings_for(const Exec& exec, const Query& query) {
  return {query.scheduler, query.memory_limit > 0 ? query.memory_limit : installed_memory(exec) / 2,
          query.tuning};
}

/// Past the third tier a union is more often long than wide, and idle threads only slow it.
inline int tier_team_size(int tier) { return tier == 0 ? 32 : tier == 2 ? largest_team : 256; }

/// Most unions are small, so the first tier's tables fit a cache. On a GPU it has one warp for each
/// start, and the later tiers have more threads as well as more room.
template <class Exec>
Capacity tier_capacity(const Exec& exec, const Settings& settings, int tier, Vertex vertices,
                       Index arcs) {
  constexpr bool host = runs_on_host<Exec>;
  constexpr std::size_t bytes_per_vertex = 512;
  const std::size_t affordable = std::max<std::size_t>(settings.memory / 128 / bytes_per_vertex, 4);
  const std::size_t first_size = std::min<std::size_t>(host ? 4096 : 512, affordable);
  const auto size = static_cast<std::int64_t>(first_size << std::min((host ? 5 : 4) * tier, 32));
  // Rounded up, so that a graph that changes a little keeps its tables.
  const auto rounded = [](std::int64_t n) {
    const std::int64_t step = std::max<std::int64_t>(std::bit_floor(std::uint64_t(n)) / 8, 1);
    return std::min<std::int64_t>((n / step + 1) * step, max_events);
  };
  Capacity capacity{};
  capacity.team_size =
      team_size_for(exec, host || tier == 0 ? settings.tuning.team_size : 0, tier_team_size(tier));
  capacity.direct = vertices <= (host ? 4 : 2) * size;
  capacity.slots =
      static_cast<Index>(capacity.direct ? rounded(vertices) : 2 * (size + capacity.team_size));
  capacity.vertices = capacity.direct ? capacity.slots + 1 : static_cast<Index>(size);
  capacity.arcs = static_cast<Index>(std::min((host ? 8 : 4) * size, rounded(2L * arcs)));
  return capacity;
}

/// The arcs that a team reads before it ends the launch: some tens of milliseconds.
template <class Exec>
std::int64_t work_per_launch(int team_size) {
  return runs_on_host<Exec> ? 1 << 23 : std::int64_t{team_size} << 14;
}

template <class Exec>
std::size_t largest_queue_bytes(const Settings& settings) {
  return std::min<std::size_t>(settings.memory / 8, std::size_t{runs_on_host<Exec> ? 1 : 2} << 30);
}

template <class Exec>
std::size_t first_queue_bytes(const Exec& exec, const Settings& settings, Index starts,
                              Index arcs) {
  if (settings.tuning.queue_size > 0) return settings.tuning.queue_size * sizeof(Index);
  const std::size_t usual = runs_on_host<Exec> ? std::size_t(exec.concurrency()) << 21 : 1 << 29;
  const std::size_t enough = 256 * std::min(std::size_t(starts) * arcs, usual);
  return std::min({usual, enough, largest_queue_bytes<Exec>(settings)});
}

/// Whether a search has taken about as long as finding the components would.
inline bool components_pay(double seconds, Vertex vertices, Index arcs) {
  return seconds > 0.0002 + 120e-9 * (double(vertices) + arcs);
}

}  // namespace cycle_enum::detail
