#include <cycle_enum/estimate/exact_part.hpp>

namespace cycle_enum::detail {
namespace {

/// Of the time: for a first try at the whole count, which most queries need no more than; for the
/// short lengths; and for the second try.
constexpr double glance_share = 0.01;
constexpr double ladder_share = 0.07;
constexpr double whole_share = 0.4;
/// The second try is judged after this share of its time, by its pace since a third of that. The
/// light starts, which come first, say little.
constexpr double trial_share = 0.25;
/// The ladder's forecast is believed over so many hops, and either to within this factor.
constexpr int foreseen_hops = 8;
constexpr double forecast_error = 3;

}  // namespace

Histogram count_what_is_in_reach(const Query& query, const Counter& count, double seconds,
                                 const Clock& now) {
  // Samples can go where a count would overflow.
  bool overflows = false;
  const Counter guarded = [&](const Query& part) {
    try {
      return count(part);
    } catch (const CountOverflow&) {
      overflows = true;
      return Histogram{{}, false};
    }
  };
  Histogram known = count_within(glance_share * seconds, query, guarded, now);
  if (known.complete) return known;
  Ladder ladder(query, guarded, now);
  ladder.climb(ladder_share * seconds);
  known = best_of(known, ladder.known());
  const double allowed = whole_share * seconds;
  if (overflows || (query.max_length - known.exact_up_to <= foreseen_hops &&
                    ladder.forecast_for(query.max_length) > forecast_error * allowed))
    return known;
  Query whole = query;
  whole.progress = [&, start = now(), early = 0.0](double done) mutable {
    const double used = (now() - start) / allowed;
    if (used < trial_share / 3) early = done;
    const double pace = (done - early) / (used - trial_share / 3);
    return (!query.progress || query.progress(done)) &&
           (used < trial_share || forecast_error * pace * (1 - used) > 1 - done);
  };
  return best_of(known, count_within(allowed, whole, guarded, now));
}

}  // namespace cycle_enum::detail
