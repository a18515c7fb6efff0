// A set of a cycle union's vertices, in a few machine words.
#pragma once

#include <cycle_enum/kernels/words.hpp>

namespace cycle_enum::detail {

inline constexpr int widest_set_words = 8;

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
      for (auto word = words[i]; word != 0; word &= word - 1) {
        visit(i * word_bits + lowest_bit(word));
      }
    }
  }
};

/// Calls `body(std::integral_constant<int, words>)` for a width of 1, 2, 4 or 8 words.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Body>
KOKKOS_INLINE_FUNCTION void with_width(int words, const Body& body) {
  if (words == 1) body(std::integral_constant<int, 1>{});
  if (words == 2) body(std::integral_constant<int, 2>{});
  if (words == 4) body(std::integral_constant<int, 4>{});
  if (words == widest_set_words) body(std::integral_constant<int, widest_set_words>{});
}

}  // namespace cycle_enum::detail
