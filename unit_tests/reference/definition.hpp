// The three modes written straight from their definitions, by exhaustion, to test the reference.
#pragma once

#include <support/graphs.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <vector>

namespace cycle_enum::test {

/// Vertices and rows.
using Listed = std::pair<std::vector<Vertex>, std::vector<Index>>;

class Definition {
 public:
  Definition(const Rows& rows, Query query) : events_(rows.events), query_(std::move(query)) {
    for (Index row = 0; row < std::ssize(events_); ++row) {
      const Event& event = events_[row];
      if (event.source != event.target) edges_[event.source][event.target].push_back(row);
    }
    for (Vertex root = 0; root < rows.vertex_count; ++root) extend({root});
    std::ranges::sort(cycles);
  }

  std::vector<Listed> cycles;

  [[nodiscard]] std::vector<Cell> cells(Credit credit) const {
    std::map<std::pair<Vertex, Vertex>, Index> numbers;
    for (const auto& [source, targets] : edges_) {
      for (const auto& [target, rows] : targets)
        numbers.emplace(std::pair(source, target), numbers.size());
    }
    std::map<std::pair<Index, int>, Count> sums;
    for (const auto& [vertices, rows] : cycles) {
      const auto length = static_cast<int>(vertices.size());
      for (int hop = credit == Credit::closing_row ? length - 1 : 0; hop < length; ++hop) {
        const Index edge = numbers.at({vertices[hop], vertices[(hop + 1) % length]});
        ++sums[{credit == Credit::vertex ? vertices[hop]
                : credit == Credit::edge ? edge
                                         : rows[hop],
                length}];
      }
    }
    std::vector<Cell> all;
    all.reserve(sums.size());
    for (const auto& [at, sum] : sums) all.push_back({at.first, at.second, sum});
    return all;
  }

 private:
  [[nodiscard]] auto order(Index row) const {
    return std::tuple(events_[row].time, query_.ties == Ties::strict ? -events_[row].source : 0,
                      row);
  }

  [[nodiscard]] bool may_follow(const std::vector<Index>& chosen, Index row) const {
    const Event& event = events_[row];
    if (event.amount < query_.min_amount) return false;
    if (chosen.empty()) return true;
    const Event& first = events_[chosen[0]];
    const Event& last = events_[chosen.back()];
    if (query_.same_kind && event.kind != first.kind) return false;
    if (query_.mode == Mode::simple) return true;
    if (Duration(event.time - first.time) > query_.window) return false;
    if (query_.mode == Mode::time_window) return order(row) > order(chosen[0]);
    // The tests' amounts and ratios are whole hundredths, so this is exact.
    const auto cents = [](double value) { return std::llround(100 * value); };
    const auto& ratio = query_.amount_ratio;
    return (query_.ties == Ties::strict ? event.time > last.time
                                        : order(row) > order(chosen.back())) &&
           Duration(event.time - last.time) <= query_.max_gap &&
           (!ratio || (cents(ratio->low) * cents(last.amount) <= 100 * cents(event.amount) &&
                       100 * cents(event.amount) <= cents(ratio->high) * cents(last.amount)));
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
    if (std::ranges::find_first_of(cycle, query_.exclude) != cycle.end()) return;
    std::vector<Listed> found;
    if (query_.mode == Mode::simple) {
      choose({cycle, {}}, found);
      std::set<Index> kinds;
      for (const Listed& one : found)
        kinds.insert(query_.same_kind && !query_.distinct ? events_[one.second[0]].kind : 0);
      cycles.insert(cycles.end(), kinds.size(), {cycle, {}});
      return;
    }
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      std::rotate(cycle.begin(), cycle.begin() + 1, cycle.end());
      choose({cycle, {}}, found);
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
      if (!may_follow(chosen, row)) continue;
      Listed longer = partial;
      longer.second.push_back(row);
      choose(longer, found);
      if (query_.mode != Mode::temporal && !chosen.empty()) return;
    }
  }

  std::vector<Event> events_;
  Query query_;
  std::map<Vertex, std::map<Vertex, std::vector<Index>>> edges_;
};

}  // namespace cycle_enum::test
