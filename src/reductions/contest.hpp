// The sweep against the engine, for one block that is no ring.
//
// Neither's cost is known beforehand: the engine may merge nearly all of its paths, and a length
// bound may spare the sweep nearly all of its states. So the two take turns, and neither loses what
// it has done. Guesses say which is the favourite, and that one has most of the time. The sweep
// corrects its guess as it goes, and the engine's grows once it has been overrun.
#pragma once

#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/sweep/sweep.hpp>
#include <cycle_enum/reductions/accounts.hpp>
#include <cycle_enum/reductions/direct.hpp>

namespace cycle_enum::detail {

struct ContestTerms {
  /// The cycles on each link are wanted too.
  bool needs_shares;
  /// The engine runs only if the sweep cannot.
  bool is_sweep_forced;
  /// The block's share of the launches that the engine needs for all blocks side by side.
  double share_of_launches;
};

template <class Exec>
class Contest {
 public:
  /// Makes the first guesses, in about linear time.
  Contest(const Exec& exec, const Skeleton& its_block, SweepGoal goal, const ContestTerms& terms,
          const ProgressHook& hook);

  /// False if the block is too wide, or the engine is sure to be quicker.
  [[nodiscard]] bool is_open() const { return next_move() != Move::none; }

  /// Has the engine count the block.
  using Search = std::function<CreditTable(const Query&, const Rival&)>;
  /// Adds the block's cycles to `accounts`. Of `query` the sweep heeds the hooks and the memory
  /// limit, which must be set.
  void settle(const Query& query, const Search& search, Accounts& accounts);

  const Skeleton& block;

 private:
  /// What the sweep's side does next.
  enum class Move { probe, order, step, none };

  [[nodiscard]] Move next_move() const;
  [[nodiscard]] bool wants_better_order() const;
  [[nodiscard]] double order_effort() const {
    return orders_->work() * SweepPace<Exec>::ordered_arm;
  }
  [[nodiscard]] double sweep_left() const;
  [[nodiscard]] bool favours_sweep(double searched) const;
  [[nodiscard]] double engine_is_owed(double searched) const;
  double take_turn(double searched);
  void improve_order();
  void step();

  Exec exec_;
  ContestTerms terms_;
  SweepGoal goal_;
  /// The first guesses at the two efforts.
  double search_effort_ = forever;
  double sweep_effort_ = forever;
  /// How many times the effort of a count the sweep needs.
  double sweeps_ = 1;
  /// Empty once the sweep is out of the contest.
  std::optional<OrderSearch> orders_;
  std::optional<SweepPlan> plan_;
  bool is_probed_ = false;

  Meter meter_;
  std::size_t memory_ = 0;
  std::optional<Sweep<Exec>> sweep_;
  std::optional<Shares> shares_;
  SolverReport report_{Solver::sweep, 1, 0, "states"};
};

}  // namespace cycle_enum::detail
