#include <cycle_enum/reference/reference.hpp>

#include <cycle_enum/reference/choices.hpp>
#include <cycle_enum/reference/run.hpp>

#include <vector>

namespace cycle_enum::reference {

Histogram count(const Graph& graph, const Query& query) {
  Run run(graph, query);
  Histogram histogram;
  try {
    run.for_each_start([&](const Start& start) { run.count(start, histogram); });
  } catch (const Stopped&) {
    histogram.complete = false;
  }
  static_cast<void>(histogram.total());  // Throws if only the total overflows.
  return histogram;
}

bool for_each_cycle(const Graph& graph, const Query& query, const CycleVisitor& visit) {
  Run run(graph, query);
  std::vector<Vertex> vertices;
  const auto report = [&](std::span<const Index> rows) {
    run.meter().tick(vertices.size());
    if (!visit(vertices, rows)) throw Stopped();
  };
  try {
    run.for_each_start([&](const Start& start) {
      run.for_each_path(start, [&](Path path) {
        vertices = {start.edge->source};
        for (const Arc* arc : path) vertices.push_back(arc->edge->source);
        if (query.mode == Mode::simple) {
          report({});
        } else {
          for_each_choice(query, start, path, run.meter(), report);
        }
      });
    });
  } catch (const Stopped&) {
    return false;
  }
  return true;
}

}  // namespace cycle_enum::reference
