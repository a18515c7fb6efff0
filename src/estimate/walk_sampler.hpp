// Rounds of random walks (kernels/walks/). Each length has its own.
#pragma once

#include <cycle_enum/estimate/sampler.hpp>
#include <cycle_enum/kernels/walks/walks.hpp>

namespace cycle_enum::detail {

template <class Exec>
class WalkSampler final : public Sampler {
 public:
  WalkSampler(Walks<Exec>& walks, const Meter& meter) : walks_(walks), meter_(meter) {}

  [[nodiscard]] bool can_draw(int length) const override {
    return length != all_lengths && length <= walks_.longest();
  }

  [[nodiscard]] double steps_to(double tolerance, std::span<const int> lengths) const override {
    double steps = 0;
    for (const int length : lengths) steps += steps_for(length, tolerance);
    return steps;
  }

  /// The lengths share the steps equally, except that none gets more than it needs.
  void draw(double steps, double tolerance, std::span<const int> lengths,
            std::uint64_t seed) override {
    const Kokkos::Timer timer;
    std::multimap<double, int> by_need;
    for (const int length : lengths) by_need.emplace(steps_for(length, tolerance), length);
    for (auto left = double(lengths.size()); const auto& [need, length] : by_need) {
      const double share = std::min(steps / left--, std::max(need, steps_[length] / 8));
      const auto count = std::int64_t(std::ceil(share / threshold::steps_per_walk_hop / length));
      const Moments moments = walks_.draw(length, count, seed_of(seed, length));
      if (!meter_.is_complete) break;
      pools[length].add(moments, double(count));
      steps -= share;
      steps_[length] += share;
      steps_taken += share;
      report.problems += count;
    }
    report.work = std::uint64_t(steps_taken);
    report.seconds += timer.seconds();
  }

  SolverReport report{.solver = Solver::draw_walks, .unit = "steps"};

 private:
  [[nodiscard]] double steps_for(int length, double tolerance) const {
    return steps_.contains(length) ? steps_left(pool(length), steps_.at(length), tolerance)
                                   : forever;
  }

  Walks<Exec>& walks_;
  const Meter& meter_;
  /// By length.
  std::map<int, double> steps_;
};

}  // namespace cycle_enum::detail
