// What has to be asked of a GPU's own runtime before Kokkos starts. Not for users.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdlib>
#include <optional>
#include <string>
#include <type_traits>

namespace cycle_enum::host {

using Cpu = Kokkos::DefaultHostExecutionSpace;
using Gpu = Kokkos::DefaultExecutionSpace;

inline constexpr bool built_for_gpu = !std::is_same_v<Cpu, Gpu>;

struct Gpus {
  /// Nothing where only Kokkos can find out.
  std::optional<int> count = {};
  std::optional<std::string> why_unusable = {};
};

/// Kokkos aborts if it finds no GPU, or not the one that was asked for.
inline Gpus find_gpus() {
#ifdef KOKKOS_ENABLE_CUDA
  // Loading kernels on first use would count as search time.
  setenv("CUDA_MODULE_LOADING", "EAGER", /*replace=*/0);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return {count};
  return {0, std::string("this build needs a CUDA GPU, and none is usable (") +
                 cudaGetErrorString(status) + ")"};
#else
  return {};
#endif
}

}  // namespace cycle_enum::host
