#include <cycle_enum/query.hpp>

#include <cycle_enum/estimates.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace cycle_enum {
namespace {

void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(std::string("cycle_enum: ") + message);
}

}  // namespace

std::string_view name_of(Solver solver) {
  switch (solver) {
    case Solver::merge:
      return "merge";
    case Solver::closing:
      return "closing";
    case Solver::enumerate:
      return "enumerate";
    case Solver::running_sums:
      return "running-sums";
    case Solver::sweep:
      return "sweep";
    case Solver::draw_walks:
      return "draw-walks";
    case Solver::draw_paths:
      return "draw-paths";
    case Solver::automatic:
      break;
  }
  return "auto";
}

void validate(const Query& query, Vertex vertex_count, bool graph_has_times) {
  const auto& [shard, shards] = query.shard;
  const Tuning& tuning = query.tuning;
  require(query.mode == Mode::simple || graph_has_times, "a timed mode needs a graph with times");
  require(query.mode != Mode::simple || query.window == unbounded_window,
          "window needs a timed mode");
  require(query.mode == Mode::simple || !query.undirected,
          "undirected needs Mode::simple; in a timed mode, give each event in both directions");
  require(query.min_length >= 1, "min_length must be at least 1");
  require(query.max_length >= query.min_length, "max_length must be at least min_length");
  require(shard >= 0 && shard < shards, "shard.index must be from 0 to shard.count - 1");
  const auto is_vertex = [&](Vertex v) { return v >= 0 && v < vertex_count; };
  require(std::ranges::all_of(query.through, is_vertex),
          "through names a vertex that the graph does not have");
  require(std::ranges::all_of(query.exclude, is_vertex),
          "exclude names a vertex that the graph does not have");
  require(query.mode == Mode::temporal || (query.max_gap == unbounded_window &&
                                           !query.amount_ratio && query.ties == Ties::strict),
          "max_gap, amount_ratio and ties need Mode::temporal, where hops have an order");
  const Ratio ratio = query.amount_ratio.value_or(Ratio{});
  require(ratio.low >= 0 && ratio.low <= ratio.high && std::isfinite(ratio.low),
          "amount_ratio needs 0 <= low <= high");
  require(query.min_amount >= 0, "min_amount must not be negative");
  require(std::min({tuning.team_size, tuning.teams, tuning.queue_size, tuning.table_size,
                    tuning.round_steps}) >= 0,
          "tuning sizes must not be negative");
}

void validate_columns(const Query& query, bool graph_has_amounts, bool graph_has_kinds) {
  require(graph_has_amounts || (!query.amount_ratio && query.min_amount == 0),
          "amount_ratio and min_amount need a graph that was built with amounts");
  require(graph_has_kinds || !query.same_kind, "same_kind needs a graph that was built with kinds");
}

void validate(const Query& query, const Sampling& sampling) {
  require(sampling.time_limit > 0 && sampling.step_limit > 0,
          "time_limit and step_limit must be more than 0");
  require(sampling.tolerance >= 0, "tolerance must not be negative");
  require(!query.distinct, "distinct cycles cannot be estimated: count them, or leave it out");
  require(query.shard.count == 1, "an estimate has no shards: leave shard out");
}

void validate(const Query& query, Credit credit) {
  require(query.mode == Mode::temporal || credit == Credit::vertex || credit == Credit::edge,
          "counts by row need Mode::temporal");
}

}  // namespace cycle_enum
