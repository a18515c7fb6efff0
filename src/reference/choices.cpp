#include <cycle_enum/reference/choices.hpp>

#include <cycle_enum/histogram.hpp>

#include <algorithm>
#include <vector>

namespace cycle_enum::reference {
namespace {

bool precedes(const Graph& graph, const Edge& edge, Stamp stamp, const Start& start) {
  if (stamp.time != start.stamp.time || &edge == start.edge) return stamp < start.stamp;
  return graph.sorts_before(start.edge->source, edge.source);
}

/// Whether the event `stamp` of edges[first] starts the cycle that the edges form.
bool works(const Graph& graph, const Query& query, std::span<const Edge* const> edges,
           std::size_t first, Stamp stamp, Meter& meter) {
  const Start start = timed_start(graph, query, *edges[first], stamp);
  Time time = stamp.time;
  for (std::size_t hop = 1; hop < edges.size(); ++hop) {
    meter.tick();
    Stamps stamps = start.usable(*edges[(first + hop) % edges.size()]);
    if (query.mode == Mode::temporal) stamps = later_than(stamps, time);
    if (stamps.empty()) return false;
    time = stamps.front().time;
  }
  return true;
}

/// The events of each arc that are part of at least one temporal choice.
std::vector<Stamps> viable_events(const Start& start, Path path) {
  std::vector<Stamps> hops;
  for (const Arc* arc : path) {
    hops.push_back(later_than(arc->stamps, hops.empty() ? start.stamp.time : hops.back()[0].time));
  }
  for (std::size_t i = hops.size() - 1; i-- > 0;) {
    const Time last = hops[i + 1].back().time;
    hops[i] = {hops[i].begin(), std::ranges::lower_bound(hops[i], last, {}, &Stamp::time)};
  }
  return hops;
}

}  // namespace

Start timed_start(const Graph& graph, const Query& query, const Edge& edge, Stamp stamp) {
  const auto usable = [&graph, &query, &edge, t0 = stamp.time](const Edge& other) {
    const bool ties_serve =
        query.mode == Mode::time_window && graph.sorts_before(other.source, edge.source);
    const Stamps all = other.stamps;
    const auto first = std::partition_point(all.begin(), all.end(), [&](const Stamp& event) {
      return event.time < t0 || (event.time == t0 && !ties_serve);
    });
    // An unsigned difference cannot overflow, as t0 + window could.
    return Stamps(first, std::partition_point(first, all.end(), [&](const Stamp& event) {
                    return static_cast<Duration>(event.time) - static_cast<Duration>(t0) <=
                           query.window;
                  }));
  };
  return {&edge, stamp, usable};
}

bool is_earliest_start(const Graph& graph, const Query& query, const Start& start, Path path,
                       Meter& meter) {
  std::vector<const Edge*> edges = {start.edge};
  for (const Arc* arc : path) edges.push_back(arc->edge);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (const Stamp& stamp : edges[i]->stamps) {
      if (!precedes(graph, *edges[i], stamp, start)) break;
      if (works(graph, query, edges, i, stamp, meter)) return false;
    }
  }
  return true;
}

Count count_choices(const Start& start, Path path, Meter& meter) {
  // Every partial choice of viable events can be finished, so a sum overflows only if the result
  // does.
  const std::vector<Stamps> hops = viable_events(start, path);
  if (hops.size() == 1) return hops[0].size();
  std::vector<Count> ways(hops[0].size(), 1);
  for (std::size_t hop = 1; hop < hops.size(); ++hop) {
    meter.tick(ways.size());
    std::vector<Count> next_ways;
    Count sum = 0;
    std::size_t earlier = 0;
    for (const Stamp& stamp : hops[hop]) {
      for (; earlier < ways.size() && hops[hop - 1][earlier].time < stamp.time; ++earlier) {
        sum = checked_sum(sum, ways[earlier]);
      }
      next_ways.push_back(sum);
    }
    ways = std::move(next_ways);
  }
  meter.tick(ways.size());
  Count total = 0;
  for (const Count count : ways) total = checked_sum(total, count);
  return total;
}

void for_each_choice(const Query& query, const Start& start, Path path, Meter& meter,
                     const std::function<void(std::span<const Index>)>& visit) {
  std::vector<Index> rows(1 + path.size(), static_cast<Index>(start.stamp.row));
  if (query.mode == Mode::time_window) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      rows[1 + i] = static_cast<Index>(path[i]->stamps.front().row);
    }
    visit(rows);
    return;
  }
  // An odometer: left[i] is what hop i has not yet tried, given the choices before it.
  const std::vector<Stamps> hops = viable_events(start, path);
  for (std::vector<Stamps> left = {hops[0]}; !left.empty();) {
    meter.tick();
    if (left.back().empty()) {
      left.pop_back();
      continue;
    }
    const Stamp chosen = left.back().front();
    left.back() = left.back().subspan(1);
    rows[left.size()] = static_cast<Index>(chosen.row);
    if (left.size() < hops.size()) {
      left.push_back(later_than(hops[left.size()], chosen.time));
    } else {
      visit(rows);
      if (query.distinct) return;
    }
  }
}

}  // namespace cycle_enum::reference
