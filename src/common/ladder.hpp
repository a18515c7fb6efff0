// Counts under ever longer bounds, so that the short lengths are known if the whole count is not.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>

#include <functional>

namespace cycle_enum::detail {

using Counter = std::function<Histogram(const Query&)>;
/// Seconds since some beginning.
using Clock = std::function<double()>;

/// Begins now.
Clock wall_clock();

/// Of two results for one query, the better for each length.
Histogram best_of(Histogram a, const Histogram& b);

/// The count of `query`, cut short after so many seconds.
Histogram count_within(double seconds, Query query, const Counter& count, const Clock& now);

class Ladder {
 public:
  /// The first rung waits until it may take `first_seconds`.
  Ladder(Query query, Counter count, Clock now, double first_seconds = 0);

  /// Takes the rungs that are expected to fit, if all of them together may take so many seconds.
  /// The whole query is no rung.
  void climb(double seconds);

  /// Never complete.
  [[nodiscard]] const Histogram& known() const { return known_; }
  [[nodiscard]] double seconds_spent() const { return spent_; }
  /// The seconds under this bound, if each hop multiplies the time as the last ones did.
  [[nodiscard]] double forecast_for(int bound) const;

 private:
  [[nodiscard]] int next_bound() const;

  Query query_;
  Counter count_;
  Clock now_;
  Histogram known_{{}, false};
  double spent_ = 0;
  double next_seconds_;
  /// Of the last rung that was finished: its time, and the factor for each of its new hops.
  double last_seconds_ = 0;
  double growth_ = 1;
};

}  // namespace cycle_enum::detail
