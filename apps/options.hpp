// The command line, parsed and checked as far as that is possible without the input.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/estimates.hpp>
#include <cycle_enum/host/backend.hpp>
#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/time/span_of_time.hpp>
#include <cycle_enum/io/write/quote.hpp>
#include <cycle_enum/query.hpp>

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cycle_enum::app {

enum class Task { count, list, update, watch, bfs };

/// Sizes of a random batch of changes.
struct BatchRecipe {
  Index deletions = 0;
  Index insertions = 0;
  std::uint64_t seed = 0;
  /// Both ends of each change are among so many consecutive vertices.
  Vertex locality = max_vertices;
};

/// An empty path means no such file.
struct Options {
  Task task = Task::count;
  std::string input;
  io::ReadOptions read;
  std::optional<std::chrono::nanoseconds> time_unit;

  /// Without what depends on the input: the spans of time and the vertices.
  Query query;
  std::vector<io::SpanOfTime> windows;
  std::optional<io::SpanOfTime> max_gap;
  std::vector<std::string> through;
  std::vector<std::string> exclude;
  std::string through_file;
  std::string exclude_file;
  bool estimate = false;
  Sampling sampling;
  /// Counts by sparse products, whatever the query's algorithm.
  bool spgemm = false;
  /// The main spellings of what was chosen, for messages and reports.
  std::string mode_name = "simple";
  std::string algorithm_name = "auto";

  host::SessionOptions session;
  bool explain = false;
  std::optional<std::chrono::microseconds> time_limit;
  bool report_timing = false;

  io::Format format = io::Format::text;
  std::string output;
  /// The files that were asked for.
  std::map<Credit, std::string> tables;
  std::string plot;

  std::string changes;
  std::string histogram;
  std::string output_graph;
  bool compare_recompute = false;
  BatchRecipe batch;

  std::optional<io::SpanOfTime> lateness;
  std::string since;

  std::vector<std::string> sources;
  BfsOptions bfs;

  /// The flags on the command line, by their main names.
  std::set<std::string> given;

  [[nodiscard]] std::vector<std::string> outputs() const;
  /// With one of the windows, if there are any, and without the names in files.
  [[nodiscard]] host::Question question(std::size_t window = 0) const;
  /// The names in --through-file, and all that are excluded. Sorted, and each once.
  [[nodiscard]] std::vector<std::string> read_watchlist() const;
  [[nodiscard]] std::vector<std::string> read_excluded() const;
};

/// Returns nothing after it has printed the help or the version. Throws io::UsageError.
std::optional<Options> parse_options(int argc, char** argv);

/// Throws io::UsageError for a flag that cannot apply, or one that is missing.
void check_options(const Options& options);

}  // namespace cycle_enum::app
