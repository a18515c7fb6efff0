// The memory through which kernels report random draws.
#pragma once

#include <cycle_enum/parallel/words.hpp>
#include <cycle_enum/types.hpp>

namespace cycle_enum::detail {

/// Of independent terms whose sum estimates a number of cycles.
struct Moments {
  double sum = 0;
  /// Of the sum. It is estimated by the terms' squares, which errs on the wide side.
  double variance = 0;
  double largest = 0;

  static KOKKOS_FUNCTION Moments of(double term) { return {term, term * term, term}; }

  KOKKOS_FUNCTION Moments& operator+=(const Moments& other) {
    return *this = {sum + other.sum, variance + other.variance,
                    Kokkos::max(largest, other.largest)};
  }
  [[nodiscard]] KOKKOS_FUNCTION Moments times(double factor) const {
    return {sum * factor, variance * factor * factor, largest * factor};
  }
};

KOKKOS_INLINE_FUNCTION void atomic_add(Moments& target, const Moments& more) {
  Kokkos::atomic_add(&target.sum, more.sum);
  Kokkos::atomic_add(&target.variance, more.variance);
  if (more.largest > peek(target.largest)) Kokkos::atomic_max(&target.largest, more.largest);
}

/// The seed of part `index` of what `seed` is the seed of. Each draw has its own, so no draw
/// depends on which thread makes it.
KOKKOS_INLINE_FUNCTION std::uint64_t seed_of(std::uint64_t seed, std::uint64_t index) {
  return scramble(scramble(seed + 1) + index);
}

/// Chooses the starts of one round. A *visit* is a few dozen draws from a start's union.
struct Lottery {
  /// By start: its number of visits. Below 1, its chance of one. Null admits all starts.
  const float* visits = nullptr;
  std::uint64_t seed = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool admits(Index start) const {
    return visits == nullptr || double(seed_of(seed, start) >> 11) * 0x1p-53 < visits[start];
  }
};

/// Sums over all visits of a start so far.
struct StartRecord {
  /// Of the visits' estimates of its cycles.
  double squares = 0;
  std::uint64_t steps = 0;
  /// Negative once it is known to have no union.
  std::int64_t visits = 0;
};

struct Samples {
  Lottery lottery = {};
  /// By start.
  StartRecord* records = nullptr;
  /// Entry 0 is for all cycles, and entry n for those of length n, if it is below `lengths`.
  Moments* moments = nullptr;
  Index lengths = 0;
};

}  // namespace cycle_enum::detail
