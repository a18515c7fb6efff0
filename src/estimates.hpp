// How an estimate is asked for, and its answer.
#pragma once

#include <cycle_enum/query.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <optional>

namespace cycle_enum {

struct Sampling {
  /// It ends after so many seconds, or once every interval is within this share of its estimate.
  double time_limit = 10;
  double tolerance = 0.01;
  /// Or after about so many steps, each the reading of an arc. Unlike a time, that repeats.
  double step_limit = std::numeric_limits<double>::infinity();
  std::uint64_t seed = 0;
  /// Whether a part of the time goes into counting what can be counted.
  bool tries_exact = true;
};

/// A number of cycles, with a 95% interval.
struct Estimate {
  /// Both are missing where the samples are too few or too skewed. `low` is then a number of cycles
  /// that were found.
  std::optional<double> value = {};
  double low = 0;
  std::optional<double> high = {};
  /// If they were counted. The other three are then this number, rounded to a double.
  std::optional<Count> exact = {};

  static Estimate of(Count cycles) {
    return {double(cycles), double(cycles), double(cycles), cycles};
  }

  /// The longer arm of the interval, as a share of the value. Infinite for an unknown number.
  [[nodiscard]] double error() const;
};

struct Estimates {
  /// Lacks the lengths that are known to have no cycle.
  std::map<int, Estimate> by_length;
  /// False if there may be cycles that are longer than all of `by_length`.
  bool has_all_lengths = true;
  /// Of all lengths, those too.
  Estimate total = Estimate::of(0);
};

/// Throws std::invalid_argument, naming the field, unless such cycles can be estimated.
void validate(const Query& query, const Sampling& sampling);

}  // namespace cycle_enum
