#include <cycle_enum/query.hpp>

#include <algorithm>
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
  require(query.min_length >= 2, "min_length must be at least 2");
  require(query.max_length >= query.min_length, "max_length must be at least min_length");
  require(shard >= 0 && shard < shards, "shard.index must be from 0 to shard.count - 1");
  require(std::ranges::all_of(query.through, [&](Vertex v) { return v >= 0 && v < vertex_count; }),
          "through names a vertex that the graph does not have");
  require(std::min({tuning.team_size, tuning.teams, tuning.queue_size, tuning.table_size,
                    tuning.round_steps}) >= 0,
          "tuning sizes must not be negative");
}

}  // namespace cycle_enum
