// Tells early that a block has too many cycles to count: a narrow part of it may have too many
// already, and is swept much sooner than the whole.
#pragma once

#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/sweep/sweep.hpp>

#include <cmath>

namespace cycle_enum::detail {

inline constexpr double bits_of_a_count = 8 * sizeof(Count);

/// There are no more cycles than sums of independent ones, or than sets of few enough links.
inline bool may_overflow(const Skeleton& block, const SweepGoal& goal) {
  return std::min<double>(block.independent_cycles(),
                          goal.max_length * std::log2(block.link_count())) >= bits_of_a_count;
}

/// Sweeps ever wider parts, within this effort. Throws CountOverflow, or proves nothing.
template <class Exec>
void look_for_overflow(const Exec& exec, const Skeleton& block, const OrderSearch& orders,
                       const SweepGoal& goal, std::size_t memory, const ProgressHook& hook,
                       double effort) {
  Meter meter{hook};
  meter.most_effort = effort;
  for (int width = threshold::first_probed_width; width < frontier_slots && meter.goes_on();
       ++width) {
    const std::vector<Index> part = orders.narrow_part(width);
    const SweepPlan plan(block, part, goal);
    Sweep<Exec> sweep(exec, plan, memory, meter);
    while (!sweep.is_done() && sweep.advance()) continue;
    // The digits of the count grow about as the links do, so those of the whole can be foreseen.
    const double bits = std::log2(double(sweep.cycles().total()) + 1);
    if (width >= threshold::telling_width &&
        bits * block.link_count() < bits_of_a_count * double(part.size()))
      return;
  }
}

}  // namespace cycle_enum::detail
