// Puts the rows around a change in the order of time, on the host.
#pragma once

#include <cycle_enum/update/ledger.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace cycle_enum::detail {

/// Tied rows keep their order. The times of a window are spread evenly enough that a bucket for
/// each row leaves little to compare.
inline std::vector<StoredRow> by_time(std::span<const StoredRow> rows) {
  if (rows.empty()) return {};
  const auto [first, last] = std::ranges::minmax(rows, {}, &Event::time);
  const Duration earliest = first.time;
  const auto shift = std::bit_width((Duration(last.time) - earliest) / rows.size() / 2);
  const auto bucket_of = [&](Time time) { return (Duration(time) - earliest) >> shift; };

  std::vector<Index> ends(bucket_of(last.time) + 1);
  for (const StoredRow& row : rows) ++ends[bucket_of(row.time)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0);
  std::vector<std::pair<Time, Index>> order(rows.size());
  for (Index i = 0; i < std::ssize(rows); ++i)
    order[ends[bucket_of(rows[i].time)]++] = {rows[i].time, i};
  for (Index begin = 0; const Index end : ends) {
    if (end - begin > 1) std::sort(order.begin() + begin, order.begin() + end);
    begin = end;
  }

  std::vector<StoredRow> sorted;
  sorted.reserve(rows.size());
  for (const auto& [time, i] : order) sorted.push_back(rows[i]);
  return sorted;
}

}  // namespace cycle_enum::detail
