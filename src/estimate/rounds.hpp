// Gives the samplers their turns, and puts their intervals and the exact lengths together.
#pragma once

#include <cycle_enum/common/ladder.hpp>
#include <cycle_enum/estimate/sampler.hpp>

#include <vector>

namespace cycle_enum::detail {

class Rounds {
 public:
  struct Machine {
    /// A round that keeps all threads busy.
    double first_steps;
    /// Nominal.
    double steps_per_second;
  };

  /// The samplers' query has the lengths from `shortest` to `longest`, and each of their cycles is
  /// `share` of one. The first sampler has the first turn.
  Rounds(std::vector<Sampler*> samplers, int shortest, int longest, double share, Histogram known);

  /// Until the intervals are narrow enough, the time is up or the meter says no. The sizes of the
  /// rounds go by counted steps, and only the last ones by the clock.
  void run(const Sampling& sampling, Machine machine, const Clock& now, Meter& meter);

  [[nodiscard]] Estimates result() const;

 private:
  struct Turn {
    /// Null if all is done.
    Sampler* sampler = nullptr;
    std::vector<int> lengths = {};
  };

  [[nodiscard]] Turn next_turn(double tolerance, double all_steps) const;
  [[nodiscard]] int last_listed() const;
  [[nodiscard]] Estimate estimate(int length) const;
  [[nodiscard]] std::vector<int> open_lengths(double tolerance) const;
  [[nodiscard]] std::vector<int> best_for(const Sampler& sampler, std::span<const int> open,
                                          double tolerance) const;

  std::vector<Sampler*> samplers_;
  int shortest_;
  int longest_;
  double share_;
  Histogram known_;
};

/// Of a count that is complete, or the exact lengths of one that is not.
Estimates exact_estimates(const Histogram& known);

}  // namespace cycle_enum::detail
