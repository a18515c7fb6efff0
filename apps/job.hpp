// What every task starts from: the options, the input, and its graph on a backend.
#pragma once

#include "backend.hpp"
#include "cluster.hpp"
#include "console.hpp"
#include "options.hpp"
#include "stop.hpp"

#include <cycle_enum/io/write/report.hpp>

#include <memory>
#include <string>
#include <vector>

namespace cycle_enum::app {

struct Job {
  /// Reads the input, builds the graph and says what was read.
  Job(const Options& chosen, Backend& started, Cluster& ranks);

  /// The vertices that `flag` names. Throws for one that the input does not have.
  [[nodiscard]] std::vector<Vertex> vertices(std::string_view flag,
                                             const std::vector<std::string>& names) const;
  /// The query for one of the windows, and a report that still lacks its histogram.
  [[nodiscard]] Query query(std::size_t window = 0) const;
  [[nodiscard]] io::Report report(std::size_t window = 0) const;

  /// Calls `search(query)` with a progress bar, and with Ctrl-C and the time limit as its cancel.
  template <class Search>
  auto watch(std::string label, Query query, const Search& search) const {
    ProgressBar bar(std::move(label), query.max_length != unbounded_length || !cluster.is_first(),
                    may_draw_bar());
    query.progress = [&](double done) {
      bar.update(done);
      return stop_requested() == success && !cluster.another_failed();
    };
    return search(query);
  }

  /// With --report-timing. Call it when the search has ended.
  void print_timing() const;
  /// Says why a result is not `complete`.
  [[nodiscard]] ExitStatus conclude(bool complete) const;

  const Options& options;
  const Backend& backend;
  Cluster& cluster;
  io::EdgeList list;
  std::unique_ptr<LoadedGraph> graph;

 private:
  [[nodiscard]] bool may_draw_bar() const;
  void check_windows() const;

  Index edge_count_ = 0;
  double read_seconds_ = 0;
  double upload_seconds_ = 0;
  Stopwatch since_read_;
};

ExitStatus run_count(Job& job);
ExitStatus run_list(Job& job);
ExitStatus run_update(Job& job);
ExitStatus run_bfs(Job& job);

}  // namespace cycle_enum::app
