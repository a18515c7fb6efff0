// The three modes written straight from their definitions, by exhaustion, to test the reference.
#pragma once

#include <support/graphs.hpp>

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

namespace cycle_enum::test {

/// Vertices and rows.
using Listed = std::pair<std::vector<Vertex>, std::vector<Index>>;

class Definition {
 public:
  Definition(const Rows& rows, Query query) : events_(rows.events), query_(std::move(query)) {
    for (Index row = 0; row < std::ssize(events_); ++row) {
      if (events_[row].source != events_[row].target) {
        edges_[events_[row].source][events_[row].target].push_back(row);
      }
    }
    for (Vertex root = 0; root < rows.vertex_count; ++root) extend({root});
    std::ranges::sort(cycles);
  }

  std::vector<Listed> cycles;

 private:
  [[nodiscard]] auto order(Index row) const {
    return std::tuple(events_[row].time, -events_[row].source, row);
  }

  void extend(const std::vector<Vertex>& path) {
    for (const auto& [next, rows] : edges_[path.back()]) {
      if (next == path[0]) select(path);
      if (next <= path[0] || std::ranges::count(path, next) != 0) continue;
      std::vector<Vertex> longer = path;
      longer.push_back(next);
      extend(longer);
    }
  }

  void select(std::vector<Vertex> cycle) {
    if (std::ssize(cycle) < query_.min_length || std::ssize(cycle) > query_.max_length) return;
    const bool through = std::ranges::find_first_of(cycle, query_.through) != cycle.end();
    if (!query_.through.empty() && !through) return;
    if (query_.mode == Mode::simple) {
      cycles.push_back({cycle, {}});
      return;
    }
    std::vector<Listed> found;
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      std::rotate(cycle.begin(), cycle.begin() + 1, cycle.end());
      for (const Index start : edges_[cycle[0]][cycle[1]]) choose({cycle, {start}}, found);
    }
    std::ranges::sort(found, [&](const Listed& a, const Listed& b) {
      return std::ranges::lexicographical_compare(
          a.second, b.second, [&](Index x, Index y) { return order(x) < order(y); });
    });
    if (query_.distinct && !found.empty()) found.resize(1);
    cycles.insert(cycles.end(), found.begin(), found.end());
  }

  void choose(const Listed& partial, std::vector<Listed>& found) {
    const auto& [cycle, chosen] = partial;
    if (chosen.size() == cycle.size()) return found.push_back(partial);
    std::vector<Index> rows =
        edges_[cycle[chosen.size()]][cycle[(chosen.size() + 1) % cycle.size()]];
    std::ranges::sort(rows, {}, [&](Index row) { return order(row); });
    for (const Index row : rows) {
      const bool later = query_.mode == Mode::temporal
                             ? events_[row].time > events_[chosen.back()].time
                             : order(row) > order(chosen[0]);
      if (!later || Duration(events_[row].time - events_[chosen[0]].time) > query_.window) continue;
      Listed longer = partial;
      longer.second.push_back(row);
      choose(longer, found);
      if (query_.mode == Mode::time_window) return;
    }
  }

  std::vector<Event> events_;
  Query query_;
  std::map<Vertex, std::map<Vertex, std::vector<Index>>> edges_;
};

}  // namespace cycle_enum::test
