// The library is compiled once, for Kokkos's default execution space and its default host space.
#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#define CYCLE_ENUM_FOR_EACH_SPACE(INSTANTIATE) \
  INSTANTIATE(Kokkos::DefaultExecutionSpace)   \
  INSTANTIATE(Kokkos::DefaultHostExecutionSpace)
#else
#define CYCLE_ENUM_FOR_EACH_SPACE(INSTANTIATE) INSTANTIATE(Kokkos::DefaultHostExecutionSpace)
#endif
