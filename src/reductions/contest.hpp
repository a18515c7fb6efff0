// The sweep against the engine, for one block that is no ring.
//
// Neither's cost is known beforehand: the engine may merge nearly all of its paths, and a length
// bound may spare the sweep nearly all of its states. So the guesses only say which of the two is
// the favourite. The sweep corrects its forecast as it goes, and whenever that has grown, the
// engine gets a trial: a long one if it is the favourite, and otherwise a short one.
#pragma once

#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/sweep/sweep.hpp>
#include <cycle_enum/reductions/accounts.hpp>

namespace cycle_enum::detail {

struct ContestTerms {
  /// The cycles on each link are wanted too.
  bool needs_shares;
  /// The engine gets no trial.
  bool is_sweep_forced;
};

template <class Exec>
class Contest {
 public:
  /// Makes the first guesses, in about linear time.
  Contest(const Exec& exec, const Skeleton& its_block, SweepGoal goal, const ContestTerms& terms);

  /// False if the block is too wide, or the engine is sure to be quicker.
  [[nodiscard]] bool is_open() const {
    return plan_ || (orders_ && (wants_better_order() || may_overflow()));
  }

  /// Has the engine count the block, within this effort and memory. True if that was enough.
  using Trial = std::function<bool(double effort, std::size_t bytes)>;

  /// Adds the block's cycles to `accounts`, unless a trial does. False, with nothing added, if no
  /// order is found or the sweep runs out of memory.
  bool run(const Trial& trial, const ProgressHook& hook, std::size_t memory, Accounts& accounts);

  const Skeleton& block;
  SolverReport report{Solver::sweep, 1, 0, "states"};

 private:
  [[nodiscard]] double order_effort() const {
    return orders_->work() * SweepPace<Exec>::ordered_arm;
  }
  [[nodiscard]] bool wants_better_order() const;
  [[nodiscard]] bool may_overflow() const;
  void improve_order();
  bool wins_trial(double effort, std::size_t bytes);
  void look_for_overflow();
  void sweep(Accounts& accounts);
  bool wins_race(Sweep<Exec>& sweep);

  Exec exec_;
  ContestTerms terms_;
  SweepGoal goal_;
  /// How many times the work of a count the sweep needs.
  double sweeps_ = 1;
  /// The guesses at the two efforts.
  double search_effort_ = forever;
  double sweep_effort_ = forever;
  std::optional<OrderSearch> orders_;
  std::optional<SweepPlan> plan_;

  // Of `run`.
  Trial trial_;
  Meter meter_;
  std::size_t memory_ = 0;
  double last_trial_ = 0;
};

}  // namespace cycle_enum::detail
