#include <cycle_enum/reductions/contest.hpp>

#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/sweep/effort.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/paths.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <cmath>

namespace cycle_enum::detail {
namespace {

/// Each cycle is the symmetric difference of some of so many.
int independent_cycles(const Skeleton& block) {
  return block.link_count() - block.junction_count() + 1;
}

}  // namespace

template <class Exec>
Contest<Exec>::Contest(const Exec& exec, const Skeleton& its_block, SweepGoal goal,
                       const ContestTerms& terms)
    : block(its_block), exec_(exec), terms_(terms), goal_(std::move(goal)) {
  const auto effort_of_search = [&](double hops) {
    return (terms.needs_shares ? threshold::searches_for_table : 1) * hops *
               SweepPace<Exec>::guessed_hop / resident_threads(exec) +
           SweepPace<Exec>::deep_hop * std::min(block.vertex_count(), goal_.max_length);
  };
  const double steps = (terms.needs_shares ? threshold::sweeps_for_table : 1) * block.link_count() /
                       SweepStep::most_crossings;
  const double least =
      terms.is_sweep_forced ? 0 : threshold::least_sweep + steps * SweepPace<Exec>::sweep_step;
  if (effort_of_search(std::ldexp(block.vertex_count(), independent_cycles(block))) < least) return;
  search_effort_ = effort_of_search(estimate_search_hops(block, goal_.max_length));
  if (search_effort_ < least) return;
  orders_.emplace(block);
  do improve_order();
  while (orders_->attempts() < threshold::first_attempts && wants_better_order());
}

template <class Exec>
bool Contest<Exec>::wants_better_order() const {
  const double expected = std::min(search_effort_, sweep_effort_);
  const bool is_dry = orders_->drought() > threshold::long_drought;
  const double share = is_dry ? threshold::share_for_order_in_drought : threshold::share_for_order;
  return !orders_->is_in_vain() && order_effort() < share * expected;
}

template <class Exec>
void Contest<Exec>::improve_order() {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::order");
  if (!orders_->improve() || !orders_->has_whole_order()) return;
  plan_.emplace(block, orders_->best().links, goal_);
  const double counting = effort_of_count(exec_, *plan_);
  sweep_effort_ = terms_.needs_shares ? effort_of_shares(exec_, *plan_) : counting;
  sweeps_ = sweep_effort_ / counting;
}

template <class Exec>
bool Contest<Exec>::may_overflow() const {
  // There are no more cycles than sets of links that are few enough.
  return independent_cycles(block) >= 128 &&
         goal_.max_length * std::log2(block.link_count()) >= 128 &&
         search_effort_ > threshold::hopeless_search && sweep_effort_ > threshold::long_sweep;
}

template <class Exec>
bool Contest<Exec>::run(const Trial& trial, const ProgressHook& hook, std::size_t memory,
                        Accounts& accounts) {
  trial_ = trial;
  meter_.hook = hook;
  memory_ = memory;
  const auto engine_wins_turn = [&] {
    return wins_trial(std::min(2 * order_effort(), threshold::short_trial * sweep_effort_), memory);
  };
  try {
    if (may_overflow()) {
      if (engine_wins_turn()) return true;
      look_for_overflow();
    }
    while (wants_better_order() && meter_.goes_on()) {
      if (engine_wins_turn()) return true;
      improve_order();
    }
    if (plan_ && meter_.goes_on()) sweep(accounts);
    return plan_.has_value();
  } catch (const std::bad_alloc&) {
    return false;
  }
}

/// There is none unless it may be much longer than the last.
template <class Exec>
bool Contest<Exec>::wins_trial(double effort, std::size_t bytes) {
  if (terms_.is_sweep_forced || effort < threshold::least_trial ||
      effort < threshold::growth_between_trials * last_trial_)
    return false;
  last_trial_ = effort;
  return trial_(effort, bytes);
}

/// Throws CountOverflow if a narrow part of the block already has too many cycles, which shows much
/// sooner than on the whole.
template <class Exec>
void Contest<Exec>::look_for_overflow() {
  Meter meter{meter_.hook};
  meter.most_effort = std::min(sweep_effort_ / sweeps_ / 4, threshold::longest_probe);
  for (int width = 4; width < frontier_slots && meter.goes_on(); ++width) {
    const std::vector<Index> part = orders_->narrow_part(width);
    const SweepPlan plan(block, part, goal_);
    Sweep<Exec> sweep(exec_, plan, memory_, meter);
    while (!sweep.is_done() && sweep.advance()) continue;
    // The digits of the count grow about as the links do, so those of the whole can be foreseen.
    const double bits = std::log2(double(sweep.cycles().total()) + 1);
    if (width >= threshold::telling_width &&
        bits * block.link_count() < 128.0 * double(part.size()))
      return;
  }
}

template <class Exec>
void Contest<Exec>::sweep(Accounts& accounts) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::sweep");
  Sweep<Exec> sweep(exec_, *plan_, memory_, meter_, terms_.needs_shares);
  if (!wins_race(sweep)) return;
  const Histogram cycles = sweep.cycles();
  if (terms_.needs_shares && meter_.goes_on()) {
    // The products are right only if their sum fits.
    static_cast<void>(cycles.total());
    const Kokkos::Timer timer;
    const double expected = sweeps_ * meter_.effort;
    const std::optional<Shares> shares = sweep.share_out(
        [&] { meter_.solved = meter_.queued = std::min(meter_.effort / expected, 1.0); });
    report.seconds += timer.seconds();
    report.work = sweep.states();
    if (shares) accounts.add_shares(block, *shares);
  }
  accounts.add_cycles(block, cycles);
}

/// Until it is done or stopped. False if a trial has counted the block instead.
template <class Exec>
bool Contest<Exec>::wins_race(Sweep<Exec>& sweep) {
  for (bool goes_on = true; goes_on && !sweep.is_done();) {
    const double left = sweeps_ * (meter_.effort + sweep.forecast()) - meter_.effort;
    // The sweep has a head start, which makes its forecast better.
    const bool favours_search =
        search_effort_ < left && sweeps_ * meter_.effort > threshold::head_start * search_effort_;
    if (wins_trial(left * (favours_search ? threshold::long_trial : threshold::short_trial),
                   sweep.bytes_left()))
      return false;
    meter_.solved = meter_.queued = meter_.effort / (meter_.effort + left);
    const Kokkos::Timer timer;
    goes_on = sweep.advance();
    report.seconds += timer.seconds();
    report.work = sweep.states();
  }
  return true;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Contest<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
