// Listings and tables in host memory, and what follows from a listing.
#pragma once

#include "fixture.hpp"

#include <cycle_enum/list.hpp>
#include <cycle_enum/parallel/buffer.hpp>

#include <map>
#include <set>
#include <utility>

namespace cycle_enum::test {

/// The vertices, and the input rows of the events.
using Listed = std::pair<std::vector<Vertex>, std::vector<Index>>;

inline std::vector<Listed> in_order(std::vector<Listed> cycles) {
  std::ranges::sort(cycles);
  return cycles;
}

/// In the order in which they come.
inline std::vector<Listed> listed_by_reference(const Rows& rows, const Query& query) {
  std::vector<Listed> cycles;
  reference::for_each_cycle({rows.vertex_count, rows.events}, query, [&](auto vertices, auto used) {
    cycles.emplace_back(std::vector(vertices.begin(), vertices.end()),
                        std::vector(used.begin(), used.end()));
    return true;
  });
  return cycles;
}

inline std::vector<Listed> reference_list(const Rows& rows, Query query,
                                          Algorithm algorithm = Algorithm::brute_force) {
  query.algorithm = algorithm;
  return in_order(listed_by_reference(rows, query));
}

/// In the order in which they come.
template <class Exec>
std::vector<Listed> listed_on(const Rows& rows, const Query& query) {
  const Exec exec;
  const auto graph = graph_on(exec, rows);
  std::vector<Index> input_rows = detail::to_host(exec, graph.timeline().rows);
  for (const Loop& loop : detail::to_host(exec, graph.loops())) input_rows.push_back(loop.row);
  std::vector<Listed> cycles;
  const bool complete = for_each_batch(exec, graph, query, [&](const auto& batch) {
    const std::vector<Index> words = detail::to_host(exec, batch.words);
    for (const Index position : detail::to_host(exec, batch.positions)) {
      const Cycle cycle(&words[position]);
      auto& [vertices, used] = cycles.emplace_back();
      for (int hop = 0; hop < cycle.length(); ++hop) {
        vertices.push_back(cycle.vertex(hop));
        if (query.mode != Mode::simple) used.push_back(input_rows[cycle.event(hop)]);
      }
    }
    return true;
  });
  EXPECT_TRUE(complete);
  return cycles;
}

template <class Exec>
CreditTable table_on(const Rows& rows, Credit credit, const Query& query) {
  const auto counts = count_per(Exec{}, graph_on(Exec{}, rows), credit, query);
  return {counts.histogram, detail::to_host(Exec{}, counts.cells)};
}

inline Histogram histogram_of(const std::vector<Listed>& cycles) {
  Histogram histogram;
  for (const auto& [vertices, used] : cycles) histogram.add(int(vertices.size()), 1);
  return histogram;
}

inline std::vector<Cell> cells_of(const std::vector<Listed>& cycles, const Rows& rows,
                                  Credit credit, bool is_undirected) {
  std::map<std::pair<Vertex, Vertex>, Index> edges;
  for (const Event& event : rows.events) {
    if (event.source != event.target) edges[{event.source, event.target}];
  }
  for (Index number = 0; auto& edge : edges) edge.second = number++;
  std::map<std::pair<Index, int>, Count> counts;
  for (const auto& [vertices, used] : cycles) {
    const auto length = static_cast<int>(vertices.size());
    for (int hop = 0; hop < length; ++hop) {
      const Vertex tail = vertices[hop];
      const Vertex head = vertices[(hop + 1) % length];
      if (credit == Credit::vertex) {
        ++counts[{tail, length}];
      } else if (credit != Credit::edge) {
        if (credit == Credit::row || hop + 1 == length) ++counts[{used[hop], length}];
      } else if (length == 1) {
        ++counts[{Index(edges.size()) + tail, 1}];
      } else {
        ++counts[{edges.at({tail, head}), length}];
        if (is_undirected) ++counts[{edges.at({head, tail}), length}];
      }
    }
  }
  std::vector<Cell> cells;
  cells.reserve(counts.size());
  for (const auto& [at, count] : counts) cells.push_back({at.first, at.second, count});
  return cells;
}

}  // namespace cycle_enum::test
