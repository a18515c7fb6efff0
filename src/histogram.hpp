// The answer to a count.
#pragma once

#include <cycle_enum/types.hpp>

#include <algorithm>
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
  /// Then, the lengths up to this one are exact all the same.
  int exact_up_to = 0;

  [[nodiscard]] int longest_exact() const { return complete ? unbounded_length : exact_up_to; }

  void add(int length, Count cycles) {
    if (cycles != 0) by_length[length] = checked_sum(by_length[length], cycles);
  }

  Histogram& operator+=(const Histogram& other) {
    for (const auto& [length, cycles] : other.by_length) add(length, cycles);
    const int exact = std::min(longest_exact(), other.longest_exact());
    complete = complete && other.complete;
    exact_up_to = complete ? 0 : exact;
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
