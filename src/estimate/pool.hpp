// Rounds of samples, and the interval that they support.
#pragma once

#include <cycle_enum/estimates.hpp>
#include <cycle_enum/kernels/meter.hpp>
#include <cycle_enum/kernels/sinks/samples.hpp>

#include <cmath>

namespace cycle_enum::detail {

/// Each round estimates the same number without bias. So does their weighted mean, since a round's
/// weight is fixed before it is drawn.
class Pool {
 public:
  void add(const Moments& round, double weight) {
    sums_ += round.times(weight);
    weight_ += weight;
  }

  [[nodiscard]] bool has_cycles() const { return sums_.sum > 0; }

  /// Estimate::error, whether or not the samples support it.
  [[nodiscard]] double error() const {
    const double error = has_cycles() ? upper_arm() / sums_.sum : forever;
    return std::isnan(error) ? forever : error;
  }

  [[nodiscard]] Estimate estimate() const {
    if (!std::isfinite(error()) || sums_.sum * sums_.sum < fewest_terms * sums_.variance ||
        sums_.largest > largest_share * sums_.sum)
      return {};
    return {sums_.sum / weight_, (sums_.sum - lower_arm()) / weight_,
            (sums_.sum + upper_arm()) / weight_};
  }

 private:
  /// The samples must be worth so many equal terms, and none may have more of the sum. With fewer,
  /// a long tail has not shown itself yet.
  static constexpr double fewest_terms = 100;
  static constexpr double largest_share = 0.05;
  static constexpr double normal_quantile = 1.96;

  [[nodiscard]] double lower_arm() const { return normal_quantile * std::sqrt(sums_.variance); }
  /// Terms are never negative, so what the samples have missed lies above.
  [[nodiscard]] double upper_arm() const { return lower_arm() + 2 * sums_.largest; }

  Moments sums_;
  double weight_ = 0;
};

}  // namespace cycle_enum::detail
