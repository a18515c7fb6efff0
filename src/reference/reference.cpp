#include <cycle_enum/reference/reference.hpp>

#include <cycle_enum/common/loops.hpp>
#include <cycle_enum/common/shortest_first.hpp>
#include <cycle_enum/common/stoppable.hpp>
#include <cycle_enum/reference/run.hpp>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace cycle_enum::reference {
namespace {

/// Returns false if the run was ended early.
bool for_each_ring(Run& run, const RingVisitor& visit) try {
  run.for_each_start([&](const Start& start) { run.for_each_ring(start, visit); });
  return true;
} catch (const Stopped&) {
  return false;
}

bool list_in_any_order(const Graph& graph, const Query& query, const CycleVisitor& visit) {
  Run run(graph, query);
  const std::size_t rows_of_a_loop = query.mode == Mode::simple ? 0 : 1;
  for (const Index i : detail::select_loops(graph.loops(), query)) {
    const Loop& loop = graph.loops()[i];
    if (!visit({&loop.vertex, 1}, {&loop.row, rows_of_a_loop})) return false;
  }
  std::vector<Vertex> vertices;
  const auto report = [&](std::span<const Index> rows) {
    run.meter().tick(vertices.size());
    if (!visit(vertices, rows)) throw Stopped();
  };
  return for_each_ring(run, [&](Ring ring, const Choices& choices) {
    vertices.clear();
    for (const Edge* edge : ring) vertices.push_back(edge->source);
    if (query.mode == Mode::simple)
      report({});
    else
      choices.for_each(report);
  });
}

/// The events by time, and then the self-loops.
std::vector<Index> rows_in_order(const Graph& graph) {
  std::vector<Moment> moments;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    for (const Edge& edge : graph.out(v))
      moments.insert(moments.end(), edge.stamps.begin(), edge.stamps.end());
  }
  std::ranges::sort(moments);
  std::vector<Index> rows;
  rows.reserve(moments.size() + graph.loops().size());
  for (const Moment& moment : moments) rows.push_back(static_cast<Index>(moment.row));
  for (const Loop& loop : graph.loops()) rows.push_back(loop.row);
  return rows;
}

Histogram count_plainly(const Graph& graph, const Query& query) {
  Run run(graph, query);
  Histogram histogram;
  histogram.add(1, detail::select_loops(graph.loops(), query).size());
  histogram.complete = for_each_ring(run, [&](Ring ring, const Choices& choices) {
    histogram.add(static_cast<int>(ring.size()), choices.count());
  });
  static_cast<void>(histogram.total());  // Throws if only the total overflows.
  return histogram;
}

}  // namespace

Histogram count(const Graph& graph, const Query& query) {
  const auto plainly = [&](const Query& part) { return count_plainly(graph, part); };
  return detail::count_stoppably(query, graph.vertex_count(), plainly, plainly);
}

CreditTable count_per(const Graph& graph, Credit credit, const Query& query) {
  validate(query, credit);
  Run run(graph, query);
  std::vector<Index> first_edge = {0};
  for (Vertex v = 0; v < graph.vertex_count(); ++v)
    first_edge.push_back(first_edge.back() + static_cast<Index>(graph.out(v).size()));
  const auto edge_between = [&](Vertex tail, Vertex head) {
    return first_edge[tail] + static_cast<Index>(graph.find(tail, head) - graph.out(tail).data());
  };

  CreditTable table;
  // No cell exceeds the histogram's count for its length, and that one is checked.
  std::map<std::pair<Index, int>, Count> cells;
  table.histogram.complete = for_each_ring(run, [&](Ring ring, const Choices& choices) {
    const auto length = static_cast<int>(ring.size());
    const Count cycles = choices.count();
    table.histogram.add(length, cycles);
    if (credit == Credit::vertex || credit == Credit::edge) {
      for (const Edge* edge : ring) {
        const auto& [tail, head, stamps] = *edge;
        cells[{credit == Credit::vertex ? tail : edge_between(tail, head), length}] += cycles;
        if (credit == Credit::edge && query.undirected)
          cells[{edge_between(head, tail), length}] += cycles;
      }
      return;
    }
    choices.for_each_event([&](std::size_t hop, Index row, Count share) {
      if (credit == Credit::row || hop + 1 == ring.size()) cells[{row, length}] += share;
    });
  });
  for (const auto& [at, cycles] : cells) table.cells.push_back({at.first, at.second, cycles});
  detail::add_loops(graph.loops(), query, credit, first_edge.back(), table);
  put_in_order(table.cells);
  return table;
}

bool for_each_cycle(const Graph& graph, const Query& query, const CycleVisitor& visit) {
  if (query.limit == no_limit && !query.sorted) return list_in_any_order(graph, query, visit);
  validate(query, graph.vertex_count(), /*graph_has_times=*/true);
  // In a record, a row is given by its place in the order in which cycles are sorted.
  const std::vector<Index> rows =
      query.mode == Mode::simple ? std::vector<Index>() : rows_in_order(graph);
  std::map<Index, Index> places;
  for (Index place = 0; const Index row : rows) places[row] = place++;

  const auto list = [&](const Query& band, const detail::HostConsumer& take) {
    std::vector<Index> record;
    return list_in_any_order(graph, band, [&](auto vertices, auto its_rows) {
      const Index position = 0;
      record.assign(1, static_cast<Index>(vertices.size()));
      record.insert(record.end(), vertices.begin(), vertices.end());
      for (const Index row : its_rows) record.push_back(places.at(row));
      return take({{&position, 1}, record});
    });
  };
  std::vector<Index> its_rows;
  return detail::list_shortest_first(
      query, graph.vertex_count(), list, [&](detail::HostCycles cycles) {
        return std::ranges::all_of(cycles.positions, [&](Index position) {
          const Cycle cycle(&cycles.words[position]);
          its_rows.resize(rows.empty() ? 0 : cycle.length());
          for (int hop = 0; Index & row : its_rows) row = rows[cycle.event(hop++)];
          return visit(cycles.words.subspan(position + 1, cycle.length()), its_rows);
        });
      });
}

}  // namespace cycle_enum::reference
