// What one run of the engine asks of all its problems.
#pragma once

#include <cycle_enum/graph/lists.hpp>
#include <cycle_enum/kernels/follow.hpp>
#include <cycle_enum/kernels/sinks/credits.hpp>
#include <cycle_enum/kernels/sinks/samples.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

/// How much a sink must be told. The less it is, the more work the engine can skip.
enum class Detail {
  totals,         ///< How many cycles there are of each length.
  samples,        ///< Or only random draws that estimate this.
  credits,        ///< How many of them take each hop.
  vertex_cycles,  ///< A record for each vertex cycle of a start.
  every_cycle     ///< A record for each choice of events.
};

struct Task {
  Mode mode;
  Algorithm algorithm;
  Solver solver;
  /// The hops of a cycle that its start stands for: 1 for an edge or an event, 0 for a vertex.
  int start_hops;
  /// Bounds on the hops from head to root.
  Index min_hops;
  Index max_hops;
  Detail detail = Detail::every_cycle;
  /// If not empty, a union without one of these vertices is dropped.
  VertexSet required = {};
  FollowRule follow = {};
  /// With Detail::credits.
  Credits credits = {};
  /// With Detail::samples.
  Samples samples = {};

  Task() = default;
  Task(const Query& query, int hops_of_start)
      : mode(query.mode),
        algorithm(query.algorithm),
        solver(query.solver),
        start_hops(hops_of_start),
        min_hops(query.min_length - start_hops),
        max_hops(query.max_length - start_hops) {}

  /// Arcs are events.
  [[nodiscard]] KOKKOS_FUNCTION bool is_timed() const { return mode != Mode::simple; }
  /// A path takes its events as the follow rule says.
  [[nodiscard]] KOKKOS_FUNCTION bool is_ordered() const { return mode == Mode::temporal; }
  [[nodiscard]] KOKKOS_FUNCTION bool wants_records() const { return detail > Detail::credits; }
  /// Whether a solver may count cycles without visiting them.
  [[nodiscard]] KOKKOS_FUNCTION bool may_skip_cycles() const {
    return !wants_records() && algorithm == Algorithm::automatic;
  }
};

}  // namespace cycle_enum::detail
