#include <cycle_enum/estimate/rounds.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::detail {
namespace {

/// Of a sampler's steps, from one round to the next.
constexpr double most_growth = 3;
constexpr double least_growth = 0.2;
/// Of the time that is left. A round that is cut short is lost.
constexpr double largest_round = 0.7;
/// Of a sampler's steps so far: a round that is not worth it.
constexpr double smallest_round = 0.02;
/// Of all steps: what a sampler gets to show what it can do.
constexpr double trial_share = 0.03;
/// Likewise, for one that only serves the lesser aim.
constexpr double second_share = 0.08;
/// So that the steps to reach it are finite, and can be compared.
constexpr double least_tolerance = 1e-9;
/// Lengths up to this one are listed even if no cycle of theirs was seen.
constexpr int always_listed = 20;

/// Samples miss cycles far more easily than they invent them. So of two intervals that disagree the
/// higher one is believed, and otherwise the narrower.
Estimate better_of(const Estimate& a, const Estimate& b) {
  if (a.high && b.high && (a.low > *b.high || b.low > *a.high)) return a.low > b.low ? a : b;
  return b.error() < a.error() ? b : a;
}

/// Given that so many cycles exist.
Estimate at_least(double found, const Estimate& estimate) {
  if (!estimate.value || !estimate.high || *estimate.high < found) return {.low = found};
  return {std::max(*estimate.value, found), std::max(estimate.low, found), estimate.high};
}

Estimate operator+(const Estimate& a, const Estimate& b) {
  if (!a.value || !a.high || !b.value || !b.high) return {.low = a.low + b.low};
  return {*a.value + *b.value, a.low + b.low, *a.high + *b.high};
}

}  // namespace

Estimates exact_estimates(const Histogram& known) {
  Estimates result;
  Count total = 0;
  for (const auto& [length, cycles] : known.by_length) {
    if (length > known.longest_exact()) break;
    result.by_length[length] = Estimate::of(cycles);
    total = checked_sum(total, cycles);
  }
  result.total = Estimate::of(total);
  return result;
}

Rounds::Rounds(std::vector<Sampler*> samplers, int shortest, int longest, double share,
               Histogram known)
    : samplers_(std::move(samplers)),
      shortest_(shortest),
      longest_(longest),
      share_(share),
      known_(std::move(known)) {}

int Rounds::last_listed() const {
  int last = std::max(always_listed, shortest_);
  if (!known_.by_length.empty()) last = std::max(last, known_.by_length.rbegin()->first);
  for (const Sampler* sampler : samplers_) {
    if (!sampler->pools.empty()) last = std::max(last, sampler->pools.rbegin()->first);
  }
  return std::min(last, longest_);
}

Estimate Rounds::estimate(int length) const {
  Estimate best;
  for (const Sampler* sampler : samplers_) best = better_of(best, sampler->estimate(length));
  if (best.value && best.high)
    best = {share_ * *best.value, share_ * best.low, share_ * *best.high};
  return length == all_lengths ? best : at_least(double(known_[length]), best);
}

std::vector<int> Rounds::open_lengths(double tolerance) const {
  const int last = last_listed();
  std::vector<int> open;
  // Any of the lengths that no sample has shown may have cycles.
  if (last < longest_) open.push_back(all_lengths);
  for (int length = shortest_; length <= last; ++length) {
    if (!(estimate(length).error() <= tolerance)) open.push_back(length);
  }
  return open;
}

/// Those of the open lengths that no other sampler would finish sooner.
std::vector<int> Rounds::best_for(const Sampler& sampler, std::span<const int> open,
                                  double tolerance) const {
  std::vector<int> lengths;
  for (const int length : open) {
    const auto steps = [&](const Sampler* one) {
      return one->can_draw(length) ? one->steps_to(tolerance, {&length, 1}) : forever;
    };
    if (sampler.can_draw(length) && std::ranges::none_of(samplers_, [&](const Sampler* other) {
          return steps(other) < steps(&sampler);
        }))
      lengths.push_back(length);
  }
  return lengths;
}

/// The first sampler keeps the turn while it looks set to finish. Otherwise those that are the best
/// for some length share the steps, and one that is not gets a few, in case it only needs more.
auto Rounds::next_turn(double tolerance, double all_steps) const -> Turn {
  const std::vector<int> open = open_lengths(tolerance);
  if (open.empty()) return {};
  Sampler& first = *samplers_[0];
  if (std::ranges::all_of(open, [&](int length) { return first.can_draw(length); }) &&
      (first.steps_taken < trial_share * all_steps || first.steps_to(tolerance, open) < all_steps))
    return {&first, open};
  Turn chosen;
  double least = forever;
  for (Sampler* sampler : samplers_) {
    Turn turn{sampler, best_for(*sampler, open, tolerance)};
    // Where the lengths have no end, the total comes first.
    const bool serves_total = open[0] != all_lengths || sampler->can_draw(all_lengths) ||
                              estimate(all_lengths).error() <= tolerance;
    const double share = turn.lengths.empty() ? trial_share : serves_total ? 1 : second_share;
    if (turn.lengths.empty())
      std::ranges::copy_if(open, std::back_inserter(turn.lengths),
                           [&](int length) { return sampler->can_draw(length); });
    if (turn.lengths.empty() || sampler->steps_taken / share >= least) continue;
    least = sampler->steps_taken / share;
    chosen = std::move(turn);
  }
  return chosen;
}

void Rounds::run(const Sampling& sampling, Machine machine, const Clock& now, Meter& meter) {
  const double tolerance = std::max(sampling.tolerance, least_tolerance);
  const double all_steps =
      std::min(machine.steps_per_second * sampling.time_limit, sampling.step_limit);
  const double first_steps = std::min(machine.first_steps, smallest_round * sampling.step_limit);
  double steps_left = sampling.step_limit;
  // Of each sampler's last round.
  std::map<const Sampler*, double> steps_per_second;
  for (std::uint64_t round = 0; !samplers_.empty() && steps_left > first_steps && meter.goes_on();
       ++round) {
    const auto [sampler, lengths] = next_turn(tolerance, all_steps);
    if (sampler == nullptr) return;
    const double before = sampler->steps_taken;
    const double wanted = std::clamp(sampler->steps_to(tolerance, lengths), least_growth * before,
                                     most_growth * before);
    double steps = std::clamp(wanted, first_steps, steps_left);
    const double start = now();
    // The first rounds are mostly setting up, and say little about the pace.
    if (before > 8 * first_steps) {
      steps = std::min(steps,
                       largest_round * (sampling.time_limit - start) * steps_per_second[sampler]);
      if (steps < smallest_round * before) return;
    }
    sampler->draw(steps, tolerance, lengths, seed_of(sampling.seed, round));
    steps_left -= sampler->steps_taken - before;
    if (sampler->steps_taken > before)
      steps_per_second[sampler] = (sampler->steps_taken - before) / (now() - start);
  }
}

Estimates Rounds::result() const {
  Estimates result = exact_estimates(known_);
  const int last = last_listed();
  result.has_all_lengths = last == longest_;
  // The lengths' errors may all go the same way, so their arms add up.
  Estimate sum = Estimate::of(0);
  double found = 0;
  for (int length = shortest_; length <= last; ++length) {
    sum = sum + (result.by_length[length] = estimate(length));
    found += double(known_[length]);
  }
  const Estimate together = at_least(std::max(found, sum.low), estimate(all_lengths));
  result.total = result.total + (result.has_all_lengths ? better_of(together, sum) : together);
  return result;
}

}  // namespace cycle_enum::detail
