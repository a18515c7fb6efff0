// Which cycles to count or list, and how.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/types.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace cycle_enum {

class Workspace;

enum class Mode { simple, time_window, temporal };

/// Whether two events with one time may follow each other on a temporal cycle.
enum class Ties {
  strict,    ///< No.
  row_order  ///< Yes, in the order of their rows.
};

/// Both bounds are included, and give way by one part in 10^12 for the rounding of decimals.
struct Ratio {
  double low = 0;
  double high = 0;

  friend bool operator==(const Ratio&, const Ratio&) = default;
};

enum class Algorithm {
  automatic,  ///< The counting engine. In the serial reference, Johnson.
  johnson,
  read_tarjan,
  brute_force  ///< Depth-first search that prunes by distance at most.
};

/// How the engine deals with a cycle union. The serial reference has no solvers.
enum class Solver {
  automatic,     ///< For each union, the one with the lowest estimated cost.
  merge,         ///< Counts paths that have the same ways to finish as one.
  closing,       ///< Searches the first hops, and reads the last ones from tables.
  enumerate,     ///< Visits every vertex cycle.
  running_sums,  ///< Temporal mode: counts short cycles over busy edges in one pass over a window.
  sweep,         ///< Simple mode: counts a narrow block of the graph as a whole, without a search.
  draw_walks,    ///< Estimates: closes random walks of the whole graph.
  draw_paths     ///< Estimates: draws guided paths from cycle unions.
};

/// "auto", or the enumerator's name.
std::string_view name_of(Solver solver);

/// What one solver did during one call.
struct SolverReport {
  Solver solver = Solver::automatic;
  std::uint64_t problems = 0;
  /// The work, in the solver's own `unit`: "states" or "steps".
  std::uint64_t work = 0;
  std::string_view unit = {};
  double seconds = 0;
};

enum class Scheduler {
  work_queue,  ///< Idle teams take over parts of long searches.
  naive        ///< One start for each team, never split.
};

/// How an Updater deals with a batch.
enum class UpdateStrategy { automatic, incremental, recount };

/// Share `index` of `count`. The shares' results sum to the whole.
struct Shard {
  int index = 0;
  int count = 1;
};

/// Choices that change the speed and never the result. Zero picks the measured default.
struct Tuning {
  int team_size = 0;    ///< Threads that work on one start together.
  int teams = 0;        ///< Teams, and so stacks, in one launch.
  int queue_size = 0;   ///< Words of cycle unions that wait for a search at one time.
  int table_size = 0;   ///< States that are merged in one launch.
  int round_steps = 0;  ///< Steps that a search takes before its launch ends.
  UpdateStrategy update_strategy = UpdateStrategy::automatic;
};

/// Called on the host between launches with the share of the work that is done, from 0 to 1.
/// Returning false cancels the run.
using ProgressHook = std::function<bool(double)>;

/// Called on the host at the end of a call, once for each solver that ran.
using ExplainHook = std::function<void(const SolverReport&)>;

struct Query {
  Mode mode = Mode::simple;
  /// Timed modes only, in the unit of the graph's times.
  Duration window = unbounded_window;
  /// With 1, self-loops are cycles: one for each vertex in simple mode, otherwise for each row.
  int min_length = 2;
  int max_length = unbounded_length;
  /// If not empty, only the cycles that visit at least one of these vertices.
  std::vector<Vertex> through = {};
  /// Timed modes: each vertex cycle once, with its earliest start and the earliest events after it.
  bool distinct = false;
  /// Simple mode, on a graph that has every edge in both directions: a cycle has three or more
  /// edges, and counts once for both ways round.
  bool undirected = false;
  /// Timed modes: rows 2i and 2i + 1 are the two directions of one, so a self-loop counts once.
  bool paired_rows = false;

  // For a listing.
  /// Only so many of the shortest cycles, by ascending length.
  std::uint64_t limit = no_limit;
  /// By length, then by vertices, then by events. All cycles of one length are held in memory.
  bool sorted = false;

  // Rules between hops, in temporal mode. The first hop is not compared with the last.
  /// Each hop is at most this long after the one before.
  Duration max_gap = unbounded_window;
  /// Each hop's amount is from `low` to `high` times the one before.
  std::optional<Ratio> amount_ratio = {};
  Ties ties = Ties::strict;

  // Which rows take part, in every mode.
  /// Leaves out the events with a smaller amount.
  double min_amount = 0;
  /// Leaves out these vertices' edges.
  std::vector<Vertex> exclude = {};
  /// All hops of a cycle have one kind. A vertex cycle counts for each kind that it exists in,
  /// unless `distinct` is set.
  bool same_kind = false;

  Algorithm algorithm = Algorithm::automatic;
  /// Takes every union that it is able to. The others are planned as usual.
  Solver solver = Solver::automatic;
  Scheduler scheduler = Scheduler::work_queue;
  Shard shard = {};
  /// Bytes for the engine's tables and queues. Zero allows half of what is free.
  std::size_t memory_limit = 0;
  Tuning tuning = {};
  ProgressHook progress = {};
  /// With that hook, a long count gives a tenth of its time to being useful if it is cancelled.
  bool prepares_for_stop = true;
  ExplainHook explain = {};
  /// If given, the call works in its memory, and leaves that there (workspace.hpp).
  Workspace* workspace = nullptr;
};

/// Thrown for an undirected query on a graph that lacks the reverse of some edge.
struct OneWayEdge : std::invalid_argument {
  OneWayEdge()
      : std::invalid_argument("cycle_enum: undirected needs every edge in both directions") {}
};

/// Throws std::invalid_argument, naming the field, unless `query` suits such a graph.
void validate(const Query& query, Vertex vertex_count, bool graph_has_times);
/// Likewise, for the columns that a graph may lack.
void validate_columns(const Query& query, bool graph_has_amounts, bool graph_has_kinds);
/// Likewise, unless its cycles can be credited in this way.
void validate(const Query& query, Credit credit);

}  // namespace cycle_enum
