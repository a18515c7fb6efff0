// One query on one graph: turns starts into the cycles that the query selects.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/reference/search.hpp>

#include <functional>
#include <vector>

namespace cycle_enum::reference {

/// Every member throws Stopped once the progress hook cancels.
class Run {
 public:
  Run(const Graph& graph, const Query& query);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  /// Visits the starts of the query's shard. Each cycle belongs to exactly one start.
  void for_each_start(const std::function<void(const Start&)>& visit);
  /// Visits those vertex cycles of `start` that the query selects.
  void for_each_path(const Start& start, const PathVisitor& visit);
  /// Adds the cycles of `start` to `histogram`.
  void count(const Start& start, Histogram& histogram);

  Meter& meter() { return meter_; }

 private:
  [[nodiscard]] bool passes_through(const Start& start, Path path) const;

  const Graph* graph_;
  const Query* query_;
  Meter meter_;
  UnionFinder finder_;
  std::vector<bool> is_through_;
};

}  // namespace cycle_enum::reference
