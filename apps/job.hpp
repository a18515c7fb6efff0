// What every task starts from: the options, the input, and its graph on a backend.
#pragma once

#include "cluster.hpp"
#include "console.hpp"
#include "input.hpp"
#include "options.hpp"
#include "stop.hpp"

#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/io/write/report.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace cycle_enum::app {

struct Job {
  /// Builds the graph and says what was read.
  Job(const Options& chosen, Input input, Cluster& ranks);

  /// At least one: simple mode has one that bounds nothing.
  [[nodiscard]] std::size_t window_count() const {
    return std::max<std::size_t>(options.windows.size(), 1);
  }
  /// The question for one of the windows, its query, and a report that still lacks its histogram.
  /// A stop, or a failure on another rank, cancels the query.
  [[nodiscard]] host::Question question(std::size_t window = 0) const;
  [[nodiscard]] Query query(std::size_t window = 0) const;
  [[nodiscard]] io::Report report(std::size_t window = 0) const;
  /// The same for the graph after changes.
  [[nodiscard]] io::Report report(const io::Legend& legend, std::size_t window = 0) const;
  /// Of the input, for this run's question. Empty if only a slice was kept.
  [[nodiscard]] std::string fingerprint() const {
    return slice_ ? "" : graph->fingerprint(options.query.mode, options.query.ties);
  }

  /// The graph's own, for this shard or rank.
  [[nodiscard]] Histogram count(const Query& query) const {
    return slice_ ? slice_->count(*graph, query) : graph->count(query);
  }
  [[nodiscard]] bool list_cycles(const Query& query, const host::BlockConsumer& consume) const {
    return slice_ ? slice_->list(*graph, query, consume) : graph->list(query, consume);
  }

  /// To --output and --plot, from the first rank.
  void write_reports(std::vector<io::Report>& reports) const;
  /// With --report-timing. Call it when the search has ended.
  void print_timing() const;
  /// Says why a result is not `complete`.
  [[nodiscard]] ExitStatus conclude(bool complete) const;

  const Options& options;
  Cluster& cluster;
  /// An update lets go of the graph, and keeps the list.
  std::unique_ptr<host::Graph> graph;
  std::shared_ptr<const io::EdgeList> list;
  host::Backend backend;
  /// Every query reports to it.
  mutable ProgressBar bar;

 private:
  void check_vertices(std::string_view flag, const std::vector<std::string>& names) const;
  void print_summary() const;
  void note_unknown(std::string_view flag, const std::vector<std::string>& names) const;
  void check_windows() const;
  void check_ranks_agree();
  void explain(const SolverReport& report) const;

  std::vector<std::string> watchlist_;
  std::vector<std::string> excluded_;
  std::optional<Slice> slice_;
  std::size_t memory_limit_ = 0;
  Index edge_count_ = 0;
  double read_seconds_ = 0;
  double upload_seconds_ = 0;
  Stopwatch since_read_;
};

ExitStatus run_count(Job& job);
ExitStatus run_estimate(Job& job);
ExitStatus run_list(Job& job);
ExitStatus run_update(Job& job);
ExitStatus run_bfs(Job& job);
/// A stream has no whole input to start from.
ExitStatus run_watch(const Options& options);

}  // namespace cycle_enum::app
