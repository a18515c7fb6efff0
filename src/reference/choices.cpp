#include <cycle_enum/reference/choices.hpp>

#include <cycle_enum/histogram.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace cycle_enum::reference {

Start timed_start(const Graph& graph, const Query& query, const Edge& edge, Stamp stamp) {
  const auto usable = [&graph, &query, &edge, stamp](const Edge& other) {
    const HopOrder order{query.ties};
    const bool ties_serve =
        query.mode == Mode::time_window && graph.sorts_before(other.source, edge.source);
    const Stamps all = compatible(query, other, stamp);
    const Stamps later = ties_serve ? all.subspan(order.before(all, order(stamp)).size())
                                    : order.after(all, order(stamp));
    return Stamps(later.begin(), std::ranges::partition_point(later, [&](const Stamp& event) {
                    return time_between(stamp.time, event.time) <= query.window;
                  }));
  };
  return {&edge, stamp, usable};
}

bool Choices::find(std::span<const Stamps> events) {
  meter_->tick(events.size());
  hops_.assign(events.begin(), events.end());
  if (std::ranges::any_of(hops_, &Stamps::empty)) return false;
  if (query_->mode == Mode::temporal)
    return keep_those_in_order() && (!has_hop_rules(*query_) || keep_those_within_rules());
  for (Stamps& hop : hops_) hop = hop.first(1);
  return true;
}

bool Choices::keep_those_in_order() {
  for (std::size_t hop = 1; hop < hops_.size(); ++hop) {
    hops_[hop] = order_.after(hops_[hop], order_(hops_[hop - 1].front()));
    if (hops_[hop].empty()) return false;
  }
  for (std::size_t hop = hops_.size() - 2; hop > 0; --hop)
    hops_[hop] = order_.before(hops_[hop], order_(hops_[hop + 1].back()));
  return true;
}

template <class Predicate>
bool Choices::narrow(std::size_t hop, const Predicate& stays) {
  meter_->tick(hops_[hop].size());
  std::vector<Stamp> kept;
  std::ranges::copy_if(hops_[hop], std::back_inserter(kept), stays);
  hops_[hop] = copies_[hop] = std::move(kept);
  return !hops_[hop].empty();
}

bool Choices::keep_those_within_rules() {
  copies_.resize(hops_.size());
  for (std::size_t hop = 1; hop < hops_.size(); ++hop) {
    const auto is_reached = [&](const Stamp& next) {
      return std::ranges::any_of(
          order_.before(hops_[hop - 1], order_(next)),
          [&](const Stamp& last) { return keeps_hop_rules(*query_, last, next); });
    };
    if (!narrow(hop, is_reached)) return false;
  }
  for (std::size_t hop = hops_.size() - 2; hop > 0; --hop) {
    narrow(hop, [&](const Stamp& last) {
      return std::ranges::any_of(
          order_.after(hops_[hop + 1], order_(last)),
          [&](const Stamp& next) { return keeps_hop_rules(*query_, last, next); });
    });
  }
  return true;
}

Choices::Ways Choices::spread(const Ways& ways, std::size_t from, std::size_t hop) const {
  const bool forward = from < hop;
  // Both hops are read away from the side of `from`, so that each event has a prefix before it.
  const auto place = [&](std::size_t of, std::size_t i) {
    return forward ? i : hops_[of].size() - 1 - i;
  };
  Ways spread(hops_[hop].size());
  Count sum = 0;
  for (std::size_t i = 0, summed = 0; i < spread.size(); ++i) {
    // Where only the order counts, each sum goes on from the one before.
    if (has_hop_rules(*query_)) sum = summed = 0;
    const Stamp& event = hops_[hop][place(hop, i)];
    for (; summed < ways.size(); ++summed) {
      meter_->tick();
      const Stamp& other = hops_[from][place(from, summed)];
      const Stamp& last = forward ? other : event;
      const Stamp& next = forward ? event : other;
      if (order_(next) <= order_(last)) break;
      if (keeps_hop_rules(*query_, last, next)) sum = checked_sum(sum, ways[place(from, summed)]);
    }
    spread[place(hop, i)] = sum;
  }
  return spread;
}

Count Choices::count() const {
  if (query_->distinct || query_->mode != Mode::temporal) return 1;
  if (hops_.size() == 2) return hops_[1].size();
  Ways ways(hops_[1].size(), 1);
  for (std::size_t hop = 2; hop < hops_.size(); ++hop) ways = spread(ways, hop - 1, hop);
  return std::accumulate(ways.begin(), ways.end(), Count{0}, checked_sum);
}

void Choices::for_each(const std::function<void(std::span<const Index>)>& visit) const {
  const bool in_order = query_->mode == Mode::temporal;
  std::vector<Index> rows(hops_.size());
  // An odometer: left[i] begins with hop i's event, and goes on with those that it has not tried.
  std::vector<Stamps> left = {hops_[0]};
  const auto advance = [&] { left.back() = left.back().subspan(1); };
  while (!left.front().empty()) {
    meter_->tick();
    const std::size_t hop = left.size() - 1;
    if (left[hop].empty()) {
      left.pop_back();
      advance();
      continue;
    }
    const Stamp& chosen = left[hop].front();
    rows[hop] = static_cast<Index>(chosen.row);
    if (hop > 0 && !keeps_hop_rules(*query_, left[hop - 1].front(), chosen)) {
      advance();
    } else if (hop + 1 < hops_.size()) {
      left.push_back(in_order ? order_.after(hops_[hop + 1], order_(chosen)) : hops_[hop + 1]);
    } else {
      visit(rows);
      if (query_->distinct) return;
      advance();
    }
  }
}

void Choices::for_each_event(const std::function<void(std::size_t, Index, Count)>& visit) const {
  if (query_->distinct) {
    return for_each([&](std::span<const Index> rows) {
      for (std::size_t hop = 0; hop < rows.size(); ++hop) visit(hop, rows[hop], 1);
    });
  }
  std::vector<Ways> to = {{1}};
  for (std::size_t hop = 1; hop < hops_.size(); ++hop)
    to.push_back(spread(to.back(), hop - 1, hop));
  Ways onward(hops_.back().size(), 1);
  for (std::size_t hop = hops_.size(); hop-- > 0;) {
    for (std::size_t i = 0; i < onward.size(); ++i)
      visit(hop, static_cast<Index>(hops_[hop][i].row), to[hop][i] * onward[i]);
    if (hop > 0) onward = spread(onward, hop, hop - 1);
  }
}

}  // namespace cycle_enum::reference
