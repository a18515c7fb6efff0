// Short names for the Views and policies that belong to an execution space instance.
#pragma once

#include <cycle_enum/system/huge_pages.hpp>
#include <cycle_enum/system/interruption.hpp>
#include <cycle_enum/workspace.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <stdexcept>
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
  using Array = ArrayOn<ExecutionSpace, T>;
  check_for_interruption();
  const auto array = Workspace::Use::array<Array>(label, size, [&] {
    Array fresh;
    try {
      fresh = Array(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), size);
    } catch (const std::runtime_error&) {
      // That is how Kokkos says that there is no room.
      throw std::bad_alloc();
    }
    if constexpr (runs_on_host<ExecutionSpace>) prefer_huge_pages(fresh.data(), size * sizeof(T));
    return fresh;
  });
  return Array(array, std::pair<std::size_t, std::size_t>(0, size));
}

/// Has a CPU fetch memory that it will need soon. A GPU has other threads to run meanwhile.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
  KOKKOS_IF_ON_HOST((__builtin_prefetch(address);))
}

/// Host values where `exec` can read them: in place on the host, otherwise a copy.
template <class ExecutionSpace, class T>
ArrayOn<ExecutionSpace, const T> readable_on(const ExecutionSpace& exec, const std::string& label,
                                             std::span<const T> values) {
  Kokkos::View<const T*, Kokkos::HostSpace> on_host(values.data(), values.size());
  if constexpr (runs_on_host<ExecutionSpace>) {
    return on_host;
  } else {
    const auto copy = uninitialized_array<T>(exec, label, values.size());
    Kokkos::deep_copy(exec, copy, on_host);
    return copy;
  }
}

/// The indices from 0 to count - 1.
template <class ExecutionSpace>
Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>> indices_below(
    const ExecutionSpace& exec, std::size_t count) {
  return {exec, 0, static_cast<std::int64_t>(count)};
}

}  // namespace cycle_enum::detail
