// Where a search stands, and whether its next level should be top-down or bottom-up.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/kernels/bfs/frontier.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

struct SearchPosition {
  /// The frontier: its distance, the lengths of its queues, and its edges.
  Distance depth = 0;
  ClassSizes queued = {};
  Index edges = 0;
  Index previous_edges = 0;
  /// The edges that a bottom-up level might have to read, and the vertices that they lead to.
  Index unexplored = 0;
  Vertex open = 0;

  /// If `final`, no vertex of the new frontier can be in a later one.
  KOKKOS_FUNCTION void advance(const ClassSizes& next_queued, Index next_edges, bool final) {
    ++depth;
    queued = next_queued;
    previous_edges = edges;
    edges = next_edges;
    if (!final) return;
    unexplored = Kokkos::max(unexplored - next_edges, 0);
    open = Kokkos::max(open - (queued[0] + queued[1] + queued[2] + queued[3]), 0);
  }
};

/// The rule of Beamer, Asanovic and Patterson (SC 2012), with one addition. Bottom-up gains only on
/// the vertices that it reaches, so the whole ratio is granted only to a frontier that grows fast.
/// The slowly growing frontiers of web and road graphs stay top-down.
struct DirectionRule {
  /// What it costs to visit an unreached vertex, in edges.
  static constexpr std::int64_t vertex_cost = 8;

  BfsAlgorithm algorithm;
  /// The ratio that any frontier is granted. Its growth in one level counts instead, if higher.
  int base_ratio;
  int switch_ratio;
  /// What a bottom-up level costs even with nothing left to explore, in edges.
  Index sweep_cost;

  [[nodiscard]] KOKKOS_FUNCTION bool bottom_up(const SearchPosition& at) const {
    if (algorithm != BfsAlgorithm::automatic) return algorithm == BfsAlgorithm::bottom_up;
    const std::int64_t edges = at.edges;
    const std::int64_t cost = vertex_cost * at.open + at.unexplored + sweep_cost;
    if (edges * switch_ratio <= cost) return false;
    return edges * Kokkos::max(base_ratio, at.edges / (at.previous_edges + 1)) > cost;
  }
};

}  // namespace cycle_enum::detail
