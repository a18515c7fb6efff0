// One query on one graph: turns starts into the cycles that the query selects.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/reference/choices.hpp>
#include <cycle_enum/reference/search.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace cycle_enum::reference {

/// A vertex cycle's edges, its start's first.
using Ring = std::span<const Edge* const>;
using RingVisitor = std::function<void(Ring, const Choices&)>;
using StartVisitor = std::function<void(const Start&)>;

/// Every member throws Stopped once the progress hook cancels.
class Run {
 public:
  Run(const Graph& graph, const Query& query);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  /// Visits the starts of the query's shard. Each cycle belongs to exactly one start.
  void for_each_start(const StartVisitor& visit);
  /// Simple mode: visits the starts of the cycles on one edge of graph() that use only edges that
  /// are `allowed`. There is one for each kind that counts.
  void for_each_start_on(const Edge& edge, const std::function<bool(const Edge&)>& allowed,
                         const StartVisitor& visit) const;
  /// Visits those vertex cycles of `start` that the query selects.
  void for_each_ring(const Start& start, const RingVisitor& visit);
  /// Adds the cycles of `start` to `histogram`.
  void count(const Start& start, Histogram& histogram);

  /// Without the rows that the query leaves out.
  [[nodiscard]] const Graph& graph() const { return *graph_; }
  Meter& meter() { return meter_; }

 private:
  [[nodiscard]] bool passes_through(const Start& start, Path path) const;
  [[nodiscard]] bool has_lowest_kind(const Start& start, Ring ring) const;
  [[nodiscard]] bool precedes(const Edge& edge, const Stamp& stamp, const Start& start) const;
  bool is_earliest_start(const Start& start, Ring ring);

  const Query* query_;
  std::optional<Graph> chosen_;
  const Graph* graph_;
  Meter meter_;
  UnionFinder finder_;
  Choices choices_;
  std::vector<bool> is_through_;
};

}  // namespace cycle_enum::reference
