// Machine words: their bits, and plain reads and writes of those that threads share.
#pragma once

#include <Kokkos_BitManipulation.hpp>
#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

using Word = std::uint64_t;
inline constexpr int word_bits = 64;

template <class Bits>
KOKKOS_INLINE_FUNCTION int count_bits(Bits bits) {
  return Kokkos::Experimental::popcount_builtin(bits);
}

template <class Bits>
KOKKOS_INLINE_FUNCTION int lowest_bit(Bits bits) {
  return Kokkos::Experimental::countr_zero_builtin(bits);
}

/// Calls visit(position) for each set bit, from the lowest.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_set_bit(Word bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

/// A hash: each bit of the result depends on every bit of `value`.
KOKKOS_INLINE_FUNCTION std::uint64_t scramble(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93;
  return value ^ (value >> 32);
}

/// A read that sees other threads' atomic updates, and costs no more than a plain one.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(const T& shared) {
  return *static_cast<const volatile T*>(&shared);
}

/// A write that other threads may make to the same address at the same time.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void poke(T& shared, T value) {
  *static_cast<volatile T*>(&shared) = value;
}

}  // namespace cycle_enum::detail
