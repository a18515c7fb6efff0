// A 128-bit count that remembers an overflow. Paths that lead nowhere may pass 2^128 - 1 without
// harm, so an overflow is an error only once it reaches a result.
#pragma once

#include <cycle_enum/histogram.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

struct Tally {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::uint64_t overflowed = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool is_zero() const { return (low | high | overflowed) == 0; }
  [[nodiscard]] KOKKOS_FUNCTION Count bits() const { return Count{high} << 64 | low; }

  [[nodiscard]] Count exact() const {
    if (overflowed != 0) throw CountOverflow();
    return bits();
  }

  KOKKOS_FUNCTION Tally& operator+=(const Tally& other) {
    const Count sum = bits() + other.bits();
    overflowed |= other.overflowed | (sum < other.bits() ? 1 : 0);
    low = static_cast<std::uint64_t>(sum);
    high = static_cast<std::uint64_t>(sum >> 64);
    return *this;
  }

  /// `factor` must not be zero.
  [[nodiscard]] KOKKOS_FUNCTION Tally times(std::uint32_t factor) const {
    const Count lower = Count{low} * factor;
    const Count upper = Count{high} * factor + (lower >> 64);
    return {static_cast<std::uint64_t>(lower), static_cast<std::uint64_t>(upper),
            overflowed | static_cast<std::uint64_t>(upper >> 64)};
  }
};

/// Adds to a 128-bit number, given as two words, from many threads. True if it wrapped.
KOKKOS_INLINE_FUNCTION bool atomic_add_wide(std::uint64_t& low, std::uint64_t& high,
                                            const Tally& amount) {
  const bool carry = Kokkos::atomic_fetch_add(&low, amount.low) + amount.low < amount.low;
  const std::uint64_t upper = amount.high + (carry ? 1 : 0);
  if (upper == 0) return carry;
  return Kokkos::atomic_fetch_add(&high, upper) + upper < upper;
}

KOKKOS_INLINE_FUNCTION void atomic_add(Tally& target, const Tally& amount) {
  if (atomic_add_wide(target.low, target.high, amount) || amount.overflowed != 0) {
    Kokkos::atomic_or(&target.overflowed, std::uint64_t{1});
  }
}

}  // namespace cycle_enum::detail
