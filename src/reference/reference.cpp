#include <cycle_enum/reference/reference.hpp>

#include <cycle_enum/reference/run.hpp>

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

}  // namespace

Histogram count(const Graph& graph, const Query& query) {
  Run run(graph, query);
  Histogram histogram;
  histogram.complete = for_each_ring(run, [&](Ring ring, const Choices& choices) {
    histogram.add(static_cast<int>(ring.size()), choices.count());
  });
  static_cast<void>(histogram.total());  // Throws if only the total overflows.
  return histogram;
}

CreditTable count_per(const Graph& graph, Credit credit, const Query& query) {
  validate(query, credit);
  Run run(graph, query);
  std::vector<Index> first_edge = {0};
  for (Vertex v = 0; v < graph.vertex_count(); ++v)
    first_edge.push_back(first_edge.back() + static_cast<Index>(graph.out(v).size()));
  const auto number_of = [&](const Edge& edge) {
    const Edge* original = graph.find(edge.source, edge.target);
    return first_edge[edge.source] + static_cast<Index>(original - graph.out(edge.source).data());
  };

  CreditTable table;
  // No cell exceeds the histogram's count for its length, and that one is checked.
  std::map<std::pair<Index, int>, Count> cells;
  table.histogram.complete = for_each_ring(run, [&](Ring ring, const Choices& choices) {
    const auto length = static_cast<int>(ring.size());
    const Count cycles = choices.count();
    table.histogram.add(length, cycles);
    if (credit == Credit::vertex || credit == Credit::edge) {
      for (const Edge* edge : ring)
        cells[{credit == Credit::vertex ? edge->source : number_of(*edge), length}] += cycles;
      return;
    }
    choices.for_each_event([&](std::size_t hop, Index row, Count share) {
      if (credit == Credit::row || hop + 1 == ring.size()) cells[{row, length}] += share;
    });
  });
  static_cast<void>(table.histogram.total());
  for (const auto& [at, cycles] : cells) table.cells.push_back({at.first, at.second, cycles});
  return table;
}

bool for_each_cycle(const Graph& graph, const Query& query, const CycleVisitor& visit) {
  Run run(graph, query);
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

}  // namespace cycle_enum::reference
