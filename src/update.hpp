// What do the counts become when edges change?
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace cycle_enum {

/// A changing graph and its histogram, which always equals a recount.
template <class ExecutionSpace>
class Updater {
 public:
  /// Copies the graph and counts it, unless its histogram is `known`. Throws ForeignHistogram if
  /// that visibly is not the graph's. The query may not have `through`, `distinct` or shards.
  /// If it is `undirected`, the graph and each batch have every row both ways, or else OneWayEdge
  /// is thrown. `sorts_before` orders vertices for the time-window tie rule; by default, their
  /// numbers do.
  Updater(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph, Query query,
          std::optional<Histogram> known = std::nullopt, VertexOrder sorts_before = {});
  Updater(Updater&&) noexcept;
  Updater& operator=(Updater&&) noexcept;
  ~Updater();

  /// A batch that throws changes nothing. Nor does one that the progress hook cancels: its `lost`
  /// and `gained` are empty and marked incomplete. `on_created` gets each cycle that the graph has
  /// after the insertions and did not have after the deletions.
  HistogramChange apply(const Changes& changes, const CreatedCycle& on_created = {});

  [[nodiscard]] const Histogram& histogram() const;
  /// With those that the query leaves out. They are in the order of their arrival if any has had an
  /// amount or a kind, or rows order the ties. In simple mode they have no times and no repeats.
  /// Self-loops come last, if they are cycles.
  [[nodiscard]] std::vector<Event> events() const;
  [[nodiscard]] Vertex vertex_count() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cycle_enum
