// Which event may be the hop after which, in temporal mode.
#pragma once

#include <cycle_enum/query.hpp>
#include <cycle_enum/reference/graph.hpp>

#include <algorithm>

namespace cycle_enum::reference {

/// The order of hops. Moments that it gives are equal where neither event may follow the other.
struct HopOrder {
  Ties ties = Ties::strict;

  [[nodiscard]] Moment operator()(const Stamp& stamp) const {
    return {stamp.time, ties == Ties::row_order ? stamp.row : 0};
  }
  [[nodiscard]] Stamps after(Stamps stamps, Moment moment) const {
    return {std::ranges::upper_bound(stamps, moment, {}, *this), stamps.end()};
  }
  [[nodiscard]] Stamps before(Stamps stamps, Moment moment) const {
    return {stamps.begin(), std::ranges::lower_bound(stamps, moment, {}, *this)};
  }
};

/// An unsigned difference cannot overflow, as first + span could.
inline Duration time_between(Time first, Time last) {
  return static_cast<Duration>(last) - static_cast<Duration>(first);
}

inline bool has_hop_rules(const Query& query) {
  return query.max_gap != unbounded_window || query.amount_ratio;
}

/// Whether the gap and the amounts of two events, which are in order, let them be neighbours.
inline bool keeps_hop_rules(const Query& query, const Stamp& last, const Stamp& next) {
  if (time_between(last.time, next.time) > query.max_gap) return false;
  if (!query.amount_ratio) return true;
  constexpr double slack = 1e-12;
  // An infinite bound times an amount of zero is no number, and bounds nothing.
  return next.amount >= query.amount_ratio->low * last.amount * (1 - slack) &&
         !(next.amount > query.amount_ratio->high * last.amount * (1 + slack));
}

}  // namespace cycle_enum::reference
