// What the parts of a sweep cost, in the effort of plan/sizes.hpp.
#pragma once

#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/sweep/plan.hpp>

namespace cycle_enum::detail {

/// Of a step that makes so many states and terms.
template <class Exec>
double effort_of_step(const Exec& exec, SweepPlan::Size size) {
  using Its = SweepPace<Exec>;
  return Its::sweep_step +
         (Its::swept_state * size.states + Its::swept_term * size.terms) / resident_threads(exec);
}

template <class Exec>
double effort_of_products(const Exec& exec, double products) {
  return SweepPace<Exec>::product * products / resident_threads(exec);
}

template <class Exec>
double effort_of_count(const Exec& exec, const SweepPlan& plan) {
  double effort = 0;
  for (const SweepPlan::Size size : plan.sizes) effort += effort_of_step(exec, size);
  return effort;
}

/// Of the count and the pass back together.
template <class Exec>
double effort_of_shares(const Exec& exec, const SweepPlan& plan) {
  return threshold::sweeps_for_table * effort_of_count(exec, plan) +
         effort_of_products(exec, plan.products);
}

}  // namespace cycle_enum::detail
