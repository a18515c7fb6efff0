#include <cycle_enum/watch/recent_rows.hpp>

#include <cycle_enum/changes.hpp>
#include <cycle_enum/watch/sieve.hpp>

#include <utility>

namespace cycle_enum::detail {

RecentRows::RecentRows(const Query& query)
    : reach_(reach_of(query)),
      min_amount_(query.min_amount),
      excluded_(query.exclude.begin(), query.exclude.end()),
      same_kind_(query.same_kind),
      takes_loops_(query.min_length == 1),
      paired_(query.paired_rows) {}

void RecentRows::check(std::span<const WatchedRow> batch) const {
  Time latest = latest_;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    check_ends(batch[i]);
    check_amount_and_kind(batch[i]);
    if (batch[i].time < std::exchange(latest, batch[i].time)) {
      throw std::invalid_argument("cycle_enum: row " + std::to_string(i) +
                                  " of the batch is earlier than the row before it");
    }
  }
  if (paired_ && batch.size() % 2 != 0)
    throw std::invalid_argument("cycle_enum: with paired_rows, a batch must hold whole pairs");
  if (events_.size() + batch.size() > std::size_t{max_events} / 2)
    throw std::invalid_argument("cycle_enum: too many rows for one window and one batch");
}

std::vector<Index> RecentRows::append(std::span<const WatchedRow> batch) {
  if (batch.empty()) return {};
  check(batch);
  latest_ = batch.back().time;
  // Waiting until as many go as stay makes forgetting cost a constant for each row.
  if (const Index first = first_in_reach_of(batch[0].time); first > size() / 2)
    forget_before(first);
  std::vector<Index> places;
  for (Index i = 0; i < std::ssize(batch); ++i) {
    const WatchedRow& row = batch[i];
    const bool is_idle_loop = row.source == row.target && (!takes_loops_ || (paired_ && i % 2 > 0));
    if (is_idle_loop || row.amount < min_amount_ || excluded_.contains(row.source) ||
        excluded_.contains(row.target))
      continue;
    events_.push_back({number(row.source, row.kind), number(row.target, row.kind), row.time,
                       row.amount, row.kind});
    labels_.push_back(row.label);
    places.push_back(i);
  }
  return places;
}

Vertex RecentRows::number(Vertex original, Index kind) {
  const std::uint64_t key = std::uint64_t(same_kind_ ? kind : 0) << 32U | std::uint64_t(original);
  const auto [found, is_new] = numbers_.try_emplace(key, vertex_count());
  if (is_new) originals_.push_back(original);
  return found->second;
}

void RecentRows::forget_before(Index first) {
  events_.erase(events_.begin(), events_.begin() + first);
  labels_.erase(labels_.begin(), labels_.begin() + first);
  std::vector<Vertex> renumbered(originals_.size(), -1);
  const std::vector<Vertex> originals = std::exchange(originals_, {});
  for (Event& event : events_) {
    for (Vertex* end : {&event.source, &event.target}) {
      if (renumbered[*end] < 0) {
        renumbered[*end] = vertex_count();
        originals_.push_back(originals[*end]);
      }
      *end = renumbered[*end];
    }
  }
  for (auto entry = numbers_.begin(); entry != numbers_.end();) {
    entry->second = renumbered[entry->second];
    entry = entry->second < 0 ? numbers_.erase(entry) : std::next(entry);
  }
  ++generation_;
}

WatchedRow RecentRows::original(Index row) const {
  WatchedRow whole{events_[row], labels_[row]};
  whole.source = originals_[whole.source];
  whole.target = originals_[whole.target];
  return whole;
}

Index RecentRows::first_in_reach_of(Time time) const {
  const auto is_too_old = [&](const Event& event) {
    return event.time < time && time_between(event.time, time) > reach_;
  };
  return Index(std::partition_point(events_.begin(), events_.end(), is_too_old) - events_.begin());
}

}  // namespace cycle_enum::detail
