// The frontier method (Kawahara, Inoue, Iwashita and Minato 2017) for one block. It decides link
// after link whether a cycle takes it, and counts as one all choices so far that leave the same
// pattern on the frontier. The work is exponential in the width of the frontier, and does not
// depend on the number of cycles.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/kernels/meter.hpp>
#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/sweep/plan.hpp>

#include <memory>

namespace cycle_enum::detail {

/// The effort of a step that makes so many states and terms.
template <class Exec>
double effort_of_step(const Exec& exec, SweepPlan::Size size) {
  return SweepPace<Exec>::sweep_step +
         (SweepPace<Exec>::swept_state * size.states + SweepPace<Exec>::swept_term * size.terms) /
             resident_threads(exec);
}

template <class Exec>
double effort_of(const Exec& exec, const SweepPlan& plan) {
  double effort = 0;
  for (const SweepPlan::Size size : plan.sizes) effort += effort_of_step(exec, size);
  return effort;
}

/// Its functions throw std::bad_alloc where they would need more than `memory` bytes, and return
/// false where `meter` ends them. After either it is of no further use, but for `cycles`.
template <class Exec>
class Sweep {
 public:
  Sweep(const Exec& exec, const SweepPlan& plan, std::size_t memory, Meter& meter);
  ~Sweep();

  [[nodiscard]] bool is_done() const;
  /// Takes the next step. Throws CountOverflow as soon as the cycles of `min_length` or more hops
  /// are too many.
  bool advance(Index min_length);
  /// Those that are closed so far.
  [[nodiscard]] Histogram cycles(Index min_length) const;

  /// Called with a link, the end from which it is taken, and the cycles that do so. Without
  /// directions that is end 0, for both.
  using TakeShare = std::function<void(Index link, int from, const Histogram&)>;
  /// Sweeps on from here once for each link of the next step, with that link taken.
  bool share_out(Index min_length, const TakeShare& take);

  /// The effort of the steps that are left, judged by how those so far compare with the plan.
  [[nodiscard]] double forecast() const;
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::uint64_t states() const;

 private:
  class Levels;
  std::unique_ptr<Levels> levels_;
};

}  // namespace cycle_enum::detail
