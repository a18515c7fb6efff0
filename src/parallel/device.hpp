// All that the kernels assume of a GPU. The numbers are NVIDIA's: no other kind has been run.
#pragma once

#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/system/host.hpp>

namespace cycle_enum::detail {

/// Threads that step together. A smaller team takes as much of the device.
inline constexpr int warp_size = 32;
inline constexpr int largest_team = 1024;

/// The threads that run at one time. A GPU has registers for half of its nominal number.
template <class Exec>
int resident_threads(const Exec& exec) {
  return runs_on_host<Exec> ? exec.concurrency() : exec.concurrency() / 2;
}

/// The bytes that `exec` may still allocate. Kokkos has no portable way to ask a device.
template <class Exec>
std::size_t available_memory([[maybe_unused]] const Exec& exec) {
  if constexpr (runs_on_host<Exec>) {
    return available_host_memory();
  } else {
    // What any GPU has, for those that cannot be asked.
    std::size_t free = std::size_t{4} << 30;
#ifdef KOKKOS_ENABLE_CUDA
    std::size_t total = 0;
    if (cudaSetDevice(exec.cuda_device()) == cudaSuccess) cudaMemGetInfo(&free, &total);
#endif
    return free;
  }
}

/// For a query that has none.
template <class Exec>
std::size_t usual_memory_limit(const Exec& exec) {
  return available_memory(exec) / 2;
}

}  // namespace cycle_enum::detail
