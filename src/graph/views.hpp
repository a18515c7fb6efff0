// Short names for the Views and policies that belong to an execution space instance.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace cycle_enum::detail {

template <class ExecutionSpace, class T>
using ArrayOn = Kokkos::View<T*, typename ExecutionSpace::memory_space>;

template <class ExecutionSpace>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible;

template <class T, class ExecutionSpace>
ArrayOn<ExecutionSpace, T> uninitialized_array(const ExecutionSpace& exec, const std::string& label,
                                               std::size_t size) {
  return ArrayOn<ExecutionSpace, T>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label),
                                    size);
}

/// The indices from 0 to count - 1.
template <class ExecutionSpace>
Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>> indices_below(
    const ExecutionSpace& exec, std::size_t count) {
  return {exec, 0, static_cast<std::int64_t>(count)};
}

}  // namespace cycle_enum::detail
