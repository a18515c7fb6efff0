// The same arithmetic on several numbers. A CPU's compiler makes vector instructions of it, and on
// a GPU each thread of a team has one lane.
#pragma once

#include <Kokkos_Core.hpp>

namespace cycle_enum::detail {

template <class T, int N>
struct Lanes {
  Kokkos::Array<T, N> values;

  template <class ValueOf>
  static KOKKOS_FORCEINLINE_FUNCTION Lanes of(const ValueOf& value_of) {
    Lanes lanes;
    for (int i = 0; i < N; ++i) lanes.values[i] = value_of(i);
    return lanes;
  }
  static KOKKOS_FORCEINLINE_FUNCTION Lanes all(T value) {
    return of([&](int /*i*/) { return value; });
  }
  KOKKOS_FORCEINLINE_FUNCTION T operator[](int i) const { return values[i]; }

  // Masks: a lane has all bits, or none.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Lanes is(T value) const {
    return of([&](int i) { return values[i] == value ? ~T{0} : T{0}; });
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Lanes exceeds(T value) const {
    return of([&](int i) { return values[i] > value ? ~T{0} : T{0}; });
  }

  KOKKOS_FORCEINLINE_FUNCTION Lanes operator+(const Lanes& other) const {
    return of([&](int i) { return values[i] + other[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Lanes operator-(const Lanes& other) const {
    return of([&](int i) { return values[i] - other[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Lanes operator*(const Lanes& other) const {
    return of([&](int i) { return values[i] * other[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Lanes operator&(const Lanes& other) const {
    return of([&](int i) { return values[i] & other[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Lanes operator|(const Lanes& other) const {
    return of([&](int i) { return values[i] | other[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Lanes operator~() const {
    return of([&](int i) { return ~values[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Lanes operator-() const {
    return of([&](int i) { return -values[i]; });
  }

  /// These lanes where `mask` is set. A single lane is not read unless it is.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Lanes where(const Lanes& mask) const {
    if constexpr (N == 1) return mask[0] != 0 ? *this : Lanes{};
    return *this & mask;
  }

  /// Adds to lanes in memory that no other thread uses.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Lanes& more) {
    if constexpr (N > 1 || sizeof(T) > 8) {
      *this = *this + more;
    } else if (more[0] != 0) {
      // A GPU need not wait for an atomic addition, as it must for a load.
      Kokkos::atomic_add(&values[0], more[0]);
    }
  }
};

}  // namespace cycle_enum::detail
