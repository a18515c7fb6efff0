// The library is compiled once, for Kokkos's default execution space and its default host space.
#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP) ||  \
    defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_THREADS) || \
    defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_HPX) ||     \
    defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_SERIAL)
#define CYCLE_ENUM_FOR_EACH_SPACE(INSTANTIATE) INSTANTIATE(Kokkos::DefaultExecutionSpace)
#else
#define CYCLE_ENUM_FOR_EACH_SPACE(INSTANTIATE) \
  INSTANTIATE(Kokkos::DefaultExecutionSpace)   \
  INSTANTIATE(Kokkos::DefaultHostExecutionSpace)
#endif
