// A 128-bit count that remembers an overflow. Paths that lead nowhere may pass 2^128 - 1 without
// harm, so an overflow is an error only once it reaches a result.
#pragma once

#include <cycle_enum/histogram.hpp>

#include <Kokkos_Core.hpp>

#include <bit>
#include <cstdint>

namespace cycle_enum::detail {

struct Tally {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::uint64_t overflowed = 0;

  static KOKKOS_FUNCTION Tally of(Count bits) {
    return {static_cast<std::uint64_t>(bits), static_cast<std::uint64_t>(bits >> 64)};
  }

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

/// A sum of tallies that they can be taken out of again. It has 192 bits, and an overflow counts as
/// 2^128.
class WideSum {
 public:
  WideSum() = default;
  KOKKOS_FUNCTION explicit WideSum(const Tally& tally)
      : words_{tally.low, tally.high, tally.overflowed != 0 ? 1U : 0U} {}

  KOKKOS_FUNCTION WideSum& operator+=(const WideSum& other) {
    const Count sum = words_.bits() + other.words_.bits();
    words_ = {std::uint64_t(sum), std::uint64_t(sum >> 64),
              words_.overflowed + other.words_.overflowed + (sum < other.words_.bits() ? 1 : 0)};
    return *this;
  }
  KOKKOS_FUNCTION WideSum operator-() const {
    const Count negated = -words_.bits();
    WideSum result;
    result.words_ = {std::uint64_t(negated), std::uint64_t(negated >> 64),
                     -words_.overflowed - (negated != 0 ? 1 : 0)};
    return result;
  }
  [[nodiscard]] KOKKOS_FUNCTION Tally tally() const { return words_; }

 private:
  Tally words_;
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

/// Modulo 2^128.
KOKKOS_INLINE_FUNCTION void atomic_add(Count& target, Count amount) {
  static_assert(std::endian::native == std::endian::little);
  auto* words = reinterpret_cast<std::uint64_t*>(&target);
  atomic_add_wide(words[0], words[1], Tally::of(amount));
}

}  // namespace cycle_enum::detail
