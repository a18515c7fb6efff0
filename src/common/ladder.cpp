#include <cycle_enum/common/ladder.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace cycle_enum::detail {

Clock wall_clock() {
  return [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

Histogram best_of(Histogram a, const Histogram& b) {
  if (a.complete || b.complete) return a.complete ? a : b;
  for (const auto& [length, cycles] : b.by_length)
    a.by_length[length] = std::max(a[length], cycles);
  a.exact_up_to = std::max(a.exact_up_to, b.exact_up_to);
  return a;
}

Histogram count_within(double seconds, Query query, const Counter& count, const Clock& now) {
  query.progress = [&now, end = now() + seconds, hook = query.progress](double done) {
    return (!hook || hook(done)) && now() < end;
  };
  return count(query);
}

Ladder::Ladder(Query query, Counter count, Clock now, double first_seconds)
    : query_(std::move(query)),
      count_(std::move(count)),
      now_(std::move(now)),
      next_seconds_(first_seconds) {
  query_.explain = {};
}

/// Longer strides keep the rungs few where a hop adds little.
int Ladder::next_bound() const {
  constexpr double largest_factor = 3;
  const int last = known_.exact_up_to;
  const double hops = std::min(std::log(largest_factor) / std::log(growth_), 1 + last / 8.0);
  return int(std::clamp<double>(last + std::max(hops, 1.0), query_.min_length, query_.max_length));
}

void Ladder::climb(double seconds) {
  while (next_bound() < query_.max_length && seconds - spent_ > next_seconds_) {
    Query rung = query_;
    rung.max_length = next_bound();
    const double start = now_();
    const Histogram found = count_within(seconds - spent_, rung, count_, now_);
    const double taken = now_() - start;
    spent_ += taken;
    if (!found.complete) {
      known_ = best_of(known_, found);
      next_seconds_ = 2 * std::max(taken, next_seconds_);
      return;
    }
    const double factor = last_seconds_ > 0 ? std::max(taken / last_seconds_, 1.0) : 1;
    growth_ = std::pow(factor, 1.0 / (rung.max_length - known_.exact_up_to));
    last_seconds_ = taken;
    known_ = best_of(known_, {found.by_length, false, rung.max_length});
    // A rung that just fails to fit is lost.
    constexpr double margin = 1.4;
    next_seconds_ = margin * forecast_for(next_bound());
  }
}

double Ladder::forecast_for(int bound) const {
  return last_seconds_ * std::pow(growth_, bound - known_.exact_up_to);
}

}  // namespace cycle_enum::detail
