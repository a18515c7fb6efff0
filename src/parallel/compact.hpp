// Keeps some items of a sequence, in their order.
#pragma once

#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/types.hpp>

namespace cycle_enum::detail {

template <class Keep, class Store>
struct Compact {
  using value_type = Index;
  Keep keep;
  Store store;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& position, bool final) const {
    if (!keep(i)) return;
    if (final) store(position, static_cast<Index>(i));
    ++position;
  }
};

/// Calls store(position, i) for each i that keep(i) selects, and returns their number.
template <class Exec, class Keep, class Store>
Index compact(const Exec& exec, std::size_t count, const Keep& keep, const Store& store) {
  Index kept = 0;
  Kokkos::parallel_scan("cycle_enum::compact", indices_below(exec, count),
                        Compact<Keep, Store>{keep, store}, kept);
  return kept;
}

/// Both callbacks of `compact`, for an array.
template <class T, class Keep>
struct Pack {
  const T* items;
  T* packed;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return Keep{}(items[i]); }
  KOKKOS_FUNCTION void operator()(Index position, Index i) const { packed[position] = items[i]; }
};

/// Copies the items that `Keep` selects, and returns their number.
template <class Keep, class Exec, class T>
Index pack(const Exec& exec, const T* items, std::size_t count, T* packed) {
  const Pack<T, Keep> both{items, packed};
  return compact(exec, count, both, both);
}

struct StorePosition {
  Index* positions;
  KOKKOS_FUNCTION void operator()(Index position, Index i) const { positions[position] = i; }
};

template <class Keep>
struct CountKept {
  Keep keep;
  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& kept) const { kept += keep(i) ? 1 : 0; }
};

/// Each i below `count` that keep(i) selects.
template <class Exec, class Keep>
ArrayOn<Exec, Index> positions_where(const Exec& exec, const char* label, std::size_t count,
                                     const Keep& keep) {
  Index kept = 0;
  Kokkos::parallel_reduce(label, indices_below(exec, count), CountKept<Keep>{keep}, kept);
  const auto positions = uninitialized_array<Index>(exec, label, kept);
  compact(exec, count, keep, StorePosition{positions.data()});
  return positions;
}

template <class T>
struct Gather {
  const T* items;
  const Index* positions;
  T* chosen;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { chosen[i] = items[positions[i]]; }
};

/// The items at these positions. Empty if `items` is.
template <class Exec, class Items, class Positions, class T = typename Items::non_const_value_type>
ArrayOn<Exec, T> gathered(const Exec& exec, const char* label, const Items& items,
                          const Positions& positions) {
  if (items.size() == 0) return {};
  const auto chosen = uninitialized_array<T>(exec, label, positions.size());
  Kokkos::parallel_for(label, indices_below(exec, chosen.size()),
                       Gather<T>{items.data(), positions.data(), chosen.data()});
  return chosen;
}

}  // namespace cycle_enum::detail
