// One way to estimate, which works in rounds of any size.
#pragma once

#include <cycle_enum/estimate/pool.hpp>

#include <map>
#include <span>

namespace cycle_enum::detail {

/// In place of a length: all lengths of the sampler's query together.
inline constexpr int all_lengths = 0;

class Sampler {
 public:
  virtual ~Sampler() = default;

  [[nodiscard]] virtual bool can_draw(int length) const = 0;
  /// About how many more steps would bring these lengths within `tolerance`.
  [[nodiscard]] virtual double steps_to(double tolerance, std::span<const int> lengths) const = 0;
  /// A round of about so many steps, for the sake of these lengths. One that is cut short is lost.
  virtual void draw(double steps, double tolerance, std::span<const int> lengths,
                    std::uint64_t seed) = 0;

  [[nodiscard]] virtual Estimate estimate(int length) const { return pool(length).estimate(); }

  [[nodiscard]] Pool pool(int length) const {
    const auto found = pools.find(length);
    return found == pools.end() ? Pool() : found->second;
  }

  std::map<int, Pool> pools;
  /// Of all rounds. A step is about the reading of one arc.
  double steps_taken = 0;

 protected:
  /// An error falls with the root of the steps. A few more save another round, and samples that
  /// support no interval need more in any case.
  static double steps_left(const Pool& pool, double steps, double tolerance) {
    const double excess = pool.error() / tolerance;
    const double factor = std::max(1.1 * excess * excess, pool.estimate().value ? 1.0 : 2.0);
    return std::isfinite(factor) ? steps * (factor - 1) : forever;
  }
};

}  // namespace cycle_enum::detail
