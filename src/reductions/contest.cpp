#include <cycle_enum/reductions/contest.hpp>

#include <cycle_enum/kernels/sweep/effort.hpp>
#include <cycle_enum/kernels/sweep/overflow.hpp>
#include <cycle_enum/parallel/bit_set.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/paths.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <bit>
#include <cmath>

namespace cycle_enum::detail {

template <class Exec>
Contest<Exec>::Contest(const Exec& exec, const Skeleton& its_block, SweepGoal goal,
                       const ContestTerms& terms, const ProgressHook& hook)
    : block(its_block), exec_(exec), terms_(terms), goal_(std::move(goal)), meter_{hook} {
  using Its = SweepPace<Exec>;
  const Vertex vertices = searched_vertices(block, goal_.max_length);
  const int widths =
      goal_.max_length < threshold::long_bound
          ? 0
          : int(std::bit_width(unsigned(std::min(vertices, widest_set) / word_bits))) + 1;
  const double deep_hop = Its::deep_hop + terms.share_of_launches * widths * Its::merged_level;
  const auto effort_of_search = [&](double hops) {
    const double work = hops * Its::guessed_hop + vertices * Its::guessed_start;
    return (terms.needs_shares ? threshold::searches_for_table : 1) * work /
               resident_threads(exec) +
           deep_hop * std::min(vertices, goal_.max_length);
  };
  const double steps = (terms.needs_shares ? threshold::sweeps_for_table : 1) * block.link_count() /
                       SweepStep::most_crossings;
  const double least = terms.is_sweep_forced ? 0 : threshold::least_sweep + steps * Its::sweep_step;
  if (effort_of_search(most_search_hops(block, goal_.max_length)) < least) return;
  const double hops = estimate_search_hops(block, goal_.max_length);
  search_effort_ = effort_of_search(with_shortcuts(block, goal_.max_length, hops));
  if (search_effort_ < least) return;
  goal_.likely_states = likely_states(block, hops);
  orders_.emplace(block);
  do improve_order();
  while (orders_->attempts() < threshold::first_attempts && wants_better_order() &&
         meter_.is_complete);
}

template <class Exec>
auto Contest<Exec>::next_move() const -> Move {
  if (!orders_) return Move::none;
  if (sweep_) return Move::step;
  if (!is_probed_ && search_effort_ > threshold::hopeless_search &&
      sweep_effort_ > threshold::long_sweep && may_overflow(block, goal_))
    return Move::probe;
  if (wants_better_order()) return Move::order;
  return plan_ ? Move::step : Move::none;
}

template <class Exec>
bool Contest<Exec>::wants_better_order() const {
  const bool is_dry = orders_->drought() > threshold::long_drought;
  const double share = is_dry ? threshold::share_for_order_in_drought : threshold::share_for_order;
  return !orders_->is_in_vain() && order_effort() < share * std::min(search_effort_, sweep_effort_);
}

template <class Exec>
double Contest<Exec>::sweep_left() const {
  return sweep_ ? sweeps_ * (meter_.effort + sweep_->forecast()) - meter_.effort : sweep_effort_;
}

template <class Exec>
bool Contest<Exec>::favours_sweep(double searched) const {
  return orders_ && sweep_left() < std::max(search_effort_ - searched, searched);
}

/// The effort that the engine is to have had, in all, before the sweep's next move.
template <class Exec>
double Contest<Exec>::engine_is_owed(double searched) const {
  const Move move = next_move();
  if (move == Move::none) return forever;
  if (terms_.is_sweep_forced) return 0;
  const bool is_hopeful = move != Move::step && orders_->drought() <= threshold::long_drought;
  const double spent =
      order_effort() + meter_.effort + (sweep_ ? sweep_->forecast_of_next_step() : 0);
  const double as_outsider =
      spent / (is_hopeful ? threshold::hopeful_share : threshold::outsider_share);
  if (!favours_sweep(searched)) return as_outsider;
  const double trial =
      std::min(as_outsider, threshold::trial_share * (meter_.effort + sweep_left()));
  return trial < threshold::least_trial ? 0 : trial;
}

/// As Rival::take_turn.
template <class Exec>
double Contest<Exec>::take_turn(double searched) try {
  while (meter_.goes_on() && !(sweep_ && sweep_->is_done())) {
    if (const double owed = engine_is_owed(searched); searched < owed) {
      // It may lose the lead before it has had all that.
      const double latest = 2 * searched + threshold::least_trial;
      return is_open() ? std::clamp(owed, threshold::least_turn_growth * searched, latest)
                       : forever;
    }
    switch (next_move()) {
      case Move::probe:
        is_probed_ = true;
        look_for_overflow(exec_, block, *orders_, goal_, memory_, meter_.hook,
                          std::min(threshold::share_for_probe * sweep_effort_ / sweeps_,
                                   threshold::longest_probe));
        break;
      case Move::order:
        improve_order();
        break;
      default:
        step();
    }
  }
  return 0;
} catch (const std::bad_alloc&) {
  sweep_.reset();
  orders_.reset();
  return forever;
}

template <class Exec>
void Contest<Exec>::improve_order() {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::order");
  if (!orders_->improve([&] { return meter_.goes_on(); }) || !orders_->has_whole_order()) return;
  plan_.emplace(block, orders_->best().links, goal_);
  const double counting = effort_of_count(exec_, *plan_);
  sweep_effort_ = terms_.needs_shares ? effort_of_shares(exec_, *plan_) : counting;
  sweeps_ = sweep_effort_ / counting;
}

/// The last step brings the pass back with it.
template <class Exec>
void Contest<Exec>::step() {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::sweep");
  const Kokkos::Timer timer;
  if (!sweep_) sweep_.emplace(exec_, *plan_, memory_, meter_, terms_.needs_shares);
  const double expected = meter_.effort + sweep_left();
  const auto note_progress = [&] {
    meter_.solved = meter_.queued = std::min(meter_.effort / expected, 1.0);
  };
  note_progress();
  if (sweep_->advance() && sweep_->is_done() && terms_.needs_shares)
    shares_ = sweep_->share_out(note_progress);
  report_.seconds += timer.seconds();
  report_.work = sweep_->states();
}

template <class Exec>
void Contest<Exec>::settle(const Query& query, const Search& search, Accounts& accounts) {
  const std::size_t memory = query.memory_limit;
  const std::size_t for_outsider =
      terms_.is_sweep_forced ? 0 : memory / threshold::memory_per_outsider;
  memory_ = terms_.is_sweep_forced || favours_sweep(0) ? memory - for_outsider : for_outsider;
  // The progress is the favourite's.
  double searched = 0;
  meter_.hook = [&](double done) { return query.progress(favours_sweep(searched) ? done : 0); };

  CreditTable found;
  found.histogram.complete = false;
  if (const double first_turn = take_turn(0); first_turn > 0) {
    const Kokkos::Timer running;
    double paused = 0;
    Query part = query;
    part.memory_limit = std::max<std::size_t>(orders_ ? memory - memory_ : memory, 1);
    part.progress = [&](double done) { return query.progress(favours_sweep(searched) ? 0 : done); };
    // A solver's clock runs on during the sweep's turns.
    part.explain = [&](SolverReport report) {
      report.seconds = std::min(report.seconds, running.seconds() - paused);
      query.explain(report);
    };
    const auto turn = [&](double effort) {
      const Kokkos::Timer timer;
      const double next = take_turn(searched = effort);
      paused += timer.seconds();
      return next;
    };
    found = search(part, Rival{first_turn, turn});
  }

  if (report_.work > 0) query.explain(report_);
  if (!found.histogram.complete && sweep_ && (sweep_->is_done() || favours_sweep(searched))) {
    accounts.add_cycles(block, sweep_->cycles());
    if (shares_) accounts.add_shares(block, *shares_);
  } else {
    accounts.add(found);
  }
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Contest<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
