// The follow rule: which events may come after which on one cycle. Events are numbered by time, so
// most answers are a range of numbers. No other kernel of the engine compares times or amounts.
#pragma once

#include <cycle_enum/graph/lists.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

struct FollowRule {
  const Time* times = nullptr;
  /// Null without a ratio.
  const double* amounts = nullptr;
  Index event_count = 0;
  /// Events with one time follow each other by number.
  bool follows_ties = false;
  Duration window = unbounded_window;
  Duration max_gap = unbounded_window;
  /// With its slack.
  Ratio ratio = {};

  FollowRule() = default;
  template <class Space>
  FollowRule(const Graph<Space>& graph, const Query& query)
      : times(graph.timeline().times.data()),
        event_count(graph.event_count()),
        follows_ties(query.ties == Ties::row_order),
        window(query.window) {
    constexpr double slack = 1e-12;
    if (query.amount_ratio) {
      amounts = graph.timeline().amounts.data();
      ratio = {query.amount_ratio->low * (1 - slack), query.amount_ratio->high * (1 + slack)};
    }
    // Each of the two bounds on time may make the other needless.
    const Duration gaps = std::min(query.max_length, std::max(graph.vertex_count(), 2)) - 1;
    if (query.max_gap <= window / gaps) window = query.max_gap * gaps;
    if (query.max_gap < window) max_gap = query.max_gap;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_gap() const { return max_gap != unbounded_window; }
  [[nodiscard]] KOKKOS_FUNCTION bool has_ratio() const { return amounts != nullptr; }
  /// Without these, an earlier arrival at a vertex can go on in every way that a later one can.
  [[nodiscard]] KOKKOS_FUNCTION bool has_rules() const { return has_gap() || has_ratio(); }

  [[nodiscard]] KOKKOS_FUNCTION Duration between(Index earlier, Index later) const {
    return Duration(times[later]) - Duration(times[earlier]);
  }
  /// Whether a cycle that starts with one event may hold the other, which is not earlier.
  [[nodiscard]] KOKKOS_FUNCTION bool in_window(Index start, Index event) const {
    return between(start, event) <= window;
  }
  /// The first event past a start's window, which is known not to be before `least`.
  [[nodiscard]] KOKKOS_FUNCTION Index window_end(Index start, Index least = 0) const {
    return gallop({Kokkos::max(least, start + 1), event_count},
                  [&](Index event) { return in_window(start, event); });
  }

  // Where order counts.

  /// The first event that is late enough to be the hop after `event`.
  [[nodiscard]] KOKKOS_FUNCTION Index first_successor(Index event) const {
    return gallop({event + 1, event_count}, [&](Index later) { return !precedes(event, later); });
  }
  /// The events before this one are early enough to be the hop before `event`.
  [[nodiscard]] KOKKOS_FUNCTION Index end_of_predecessors(Index event) const {
    return event -
           gallop({0, event}, [&](Index back) { return !precedes(event - 1 - back, event); });
  }
  /// Those of some events around `event` whose time lets them be the hop after it (`forward`) or
  /// before it.
  template <int Side>
  [[nodiscard]] KOKKOS_FUNCTION Span neighbors(Index event, Span some) const {
    if (Side == forward) {
      some.begin = Kokkos::min(first_successor(event), some.end);
      return {some.begin,
              has_gap() ? bisect(some, [&](Index e) { return !is_too_late(event, e); }) : some.end};
    }
    some.end = Kokkos::max(end_of_predecessors(event), some.begin);
    return {has_gap() ? bisect(some, [&](Index e) { return is_too_late(e, event); }) : some.begin,
            some.end};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool precedes(Index a, Index b) const {
    return follows_ties ? a < b : times[a] < times[b];
  }
  /// Whether `b` comes more than the gap after `a`.
  [[nodiscard]] KOKKOS_FUNCTION bool is_too_late(Index a, Index b) const {
    return has_gap() && (b > a) & (between(a, b) > max_gap);
  }

  /// The two ways in which a hop's amount can miss the ratio to the one before.
  [[nodiscard]] KOKKOS_FUNCTION bool falls(double before, double after) const {
    return after < ratio.low * before;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool rises(double before, double after) const {
    return after > ratio.high * before;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool keeps_ratio(Index a, Index b) const {
    return !has_ratio() || keeps_ratio_of(amounts[a], amounts[b]);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool may_follow(Index a, Index b) const {
    const bool is_in_order = precedes(a, b);
    const bool is_in_time = !is_too_late(a, b);
    const bool is_in_ratio = keeps_ratio(a, b);
    return is_in_order & is_in_time & is_in_ratio;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool keeps_ratio_of(double before, double after) const {
    const bool is_too_small = falls(before, after);
    const bool is_too_large = rises(before, after);
    return !(is_too_small | is_too_large);
  }
};

}  // namespace cycle_enum::detail
