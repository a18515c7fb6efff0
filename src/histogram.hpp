// The answer to a count.
#pragma once

#include <cycle_enum/types.hpp>

#include <map>
#include <stdexcept>

namespace cycle_enum {

/// Thrown where a count, or the total, would pass 2^128 - 1.
struct CountOverflow : std::overflow_error {
  CountOverflow() : std::overflow_error("the number of cycles exceeds 2^128 - 1") {}
};

inline Count checked_sum(Count a, Count b) {
  if (a + b < a) throw CountOverflow();
  return a + b;
}

/// Numbers of cycles by length.
struct Histogram {
  /// Holds no zero.
  std::map<int, Count> by_length;
  /// False where the run was cancelled: the counts are then lower bounds.
  bool complete = true;

  void add(int length, Count cycles) {
    if (cycles != 0) by_length[length] = checked_sum(by_length[length], cycles);
  }

  Histogram& operator+=(const Histogram& other) {
    for (const auto& [length, cycles] : other.by_length) add(length, cycles);
    complete = complete && other.complete;
    return *this;
  }

  [[nodiscard]] Count operator[](int length) const {
    const auto found = by_length.find(length);
    return found == by_length.end() ? 0 : found->second;
  }

  [[nodiscard]] Count total() const {
    Count sum = 0;
    for (const auto& [length, cycles] : by_length) sum = checked_sum(sum, cycles);
    return sum;
  }

  friend bool operator==(const Histogram&, const Histogram&) = default;
};

/// Undirected cycles, from the directed ones. In an incomplete count, one that was found in one
/// direction exists.
inline Histogram halved(Histogram histogram) {
  for (auto& [length, cycles] : histogram.by_length) cycles -= cycles / 2;
  return histogram;
}

/// For each length, by how much `a` exceeds `b`.
inline Histogram excess(const Histogram& a, const Histogram& b) {
  Histogram result;
  for (const auto& [length, cycles] : a.by_length) {
    if (cycles > b[length]) result.add(length, cycles - b[length]);
  }
  return result;
}

}  // namespace cycle_enum
