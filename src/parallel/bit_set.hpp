// A set of small numbers, in a few machine words.
#pragma once

#include <cycle_enum/parallel/words.hpp>

namespace cycle_enum::detail {

inline constexpr int widest_set = 8 * word_bits;

/// Every loop runs over all the words, so that they unroll and stay in registers.
template <int Words>
struct BitSet {
  Kokkos::Array<std::uint64_t, Words> words = {};

  template <class WordAt>
  static KOKKOS_FORCEINLINE_FUNCTION BitSet of_words(const WordAt& word_at) {
    BitSet set;
    for (int i = 0; i < Words; ++i) set.words[i] = word_at(i);
    return set;
  }

  /// Empty for a negative member.
  static KOKKOS_FORCEINLINE_FUNCTION BitSet of(int member) {
    const std::uint64_t bit = std::uint64_t{1} << (member & (word_bits - 1));
    return of_words([&](int i) { return i == member >> 6 ? bit : 0; });
  }

  KOKKOS_FORCEINLINE_FUNCTION BitSet operator|(const BitSet& other) const {
    return of_words([&](int i) { return words[i] | other.words[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION BitSet operator&(const BitSet& other) const {
    return of_words([&](int i) { return words[i] & other.words[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION BitSet operator-(const BitSet& other) const {
    return of_words([&](int i) { return words[i] & ~other.words[i]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION bool operator==(const BitSet& other) const {
    return of_words([&](int i) { return words[i] ^ other.words[i]; }).empty();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool empty() const {
    std::uint64_t any = 0;
    for (int i = 0; i < Words; ++i) any |= words[i];
    return any == 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has(int member) const {
    return !(*this & of(member)).empty();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    int members = 0;
    for (int i = 0; i < Words; ++i) members += count_bits(words[i]);
    return members;
  }

  /// How many members are smaller than this number.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int rank(int number) const {
    const std::uint64_t below = (std::uint64_t{1} << (number & (word_bits - 1))) - 1;
    const int last = number >> 6;
    return of_words([&](int i) { return i < last    ? words[i]
                                        : i == last ? words[i] & below
                                                    : 0; })
        .size();
  }

  /// The member that has `smaller` members before it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int nth(int smaller) const {
    std::uint64_t word = words[0];
    int base = 0;
    for (int i = 1; i < Words; ++i) {
      if (const int members = count_bits(word); smaller >= members) {
        smaller -= members;
        word = words[i];
        base = i * word_bits;
      }
    }
    for (; smaller > 0; --smaller) word &= word - 1;
    return base + lowest_bit(word);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Visit& visit) const {
    for (int i = 0; i < Words; ++i) {
      for_each_set_bit(words[i], [&](int bit) { visit(i * word_bits + bit); });
    }
  }
};

/// Calls `body(std::integral_constant<int, words>)` for each of 8, 4, 2 and 1 words that is a bit
/// of `widths`.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Body>
KOKKOS_INLINE_FUNCTION void for_each_width(int widths, const Body& body) {
  if ((widths & 8) != 0) body(std::integral_constant<int, 8>{});
  if ((widths & 4) != 0) body(std::integral_constant<int, 4>{});
  if ((widths & 2) != 0) body(std::integral_constant<int, 2>{});
  if ((widths & 1) != 0) body(std::integral_constant<int, 1>{});
}

}  // namespace cycle_enum::detail
