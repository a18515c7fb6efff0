// Keeps some items of a sequence, in their order.
#pragma once

#include <cycle_enum/graph/views.hpp>
#include <cycle_enum/types.hpp>

namespace cycle_enum::detail {

/// Calls store(position, i) for each i that keep(i) selects, and returns their number.
template <class Exec, class Keep, class Store>
Index compact(const Exec& exec, std::size_t count, const Keep& keep, const Store& store) {
  Index kept = 0;
  Kokkos::parallel_scan(
      "cycle_enum::compact", indices_below(exec, count),
      KOKKOS_LAMBDA(std::int64_t i, Index & position, bool final) {
        if (!keep(i)) return;
        if (final) store(position, static_cast<Index>(i));
        ++position;
      },
      kept);
  return kept;
}

/// Copies the items that `keep` selects, and returns their number.
template <class Exec, class T, class Keep>
Index pack(const Exec& exec, const T* items, std::size_t count, T* packed, Keep keep) {
  return compact(
      exec, count, KOKKOS_LAMBDA(std::int64_t i) { return keep(items[i]); },
      KOKKOS_LAMBDA(Index position, Index i) { packed[position] = items[i]; });
}

}  // namespace cycle_enum::detail
