// The numbers that fill most large files, read eight digits at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace cycle_enum::io {

/// At most 18 digits, with a minus or a decimal point unless it is an id.
struct ShortNumber {
  static constexpr int most_digits = 18;
  static constexpr std::size_t most_bytes_read = 56;

  /// An id must not have a leading zero either, or its value would lose its text.
  bool is_id = false;
  std::int64_t digits = 0;
  /// Without zeros at the end of the fraction.
  int places = 0;

  /// Moves `at` past such a number, or returns false.
  bool read(const char*& at) {
    const bool negative = !is_id && *at == '-';
    const char* first = at += negative ? 1 : 0;
    std::uint64_t sum = 0;
    const int whole = append_digits(at, sum);
    if (whole == 0 || (is_id && *first == '0' && whole > 1)) return false;
    places = !is_id && *at == '.' ? append_digits(++at, sum) : 0;
    if (whole + places > most_digits) return false;
    for (; places > 0 && sum % 10 == 0; --places) sum /= 10;
    digits = static_cast<std::int64_t>(negative ? -sum : sum);
    return true;
  }

 private:
  /// Returns how many digits it took, which is at most 24.
  static int append_digits(const char*& at, std::uint64_t& sum) {
    static_assert(std::endian::native == std::endian::little);
    static constexpr std::array<std::uint64_t, 9> scales = {
        1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    for (int taken = 0; taken < 24; taken += 8, at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, sizeof(word));
      word ^= '0' * each_byte;
      // The top bit of each byte that is past 9. Carries spoil only later bytes.
      const std::uint64_t others = (word | (word + 0x76 * each_byte)) & 0x80 * each_byte;
      if (others != 0) {
        const int count = std::countr_zero(others) / 8;
        if (count > 0) sum = sum * scales[count] + value_of(word << (64 - 8 * count));
        at += count;
        return taken + count;
      }
      sum = sum * scales[8] + value_of(word);
    }
    return 24;
  }

  /// Of eight digits, one in each byte: neighbours, then pairs, then fours become one number.
  static std::uint64_t value_of(std::uint64_t word) {
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    return (word * 10'000 + (word >> 32)) & 0xffffffff;
  }
};

}  // namespace cycle_enum::io
