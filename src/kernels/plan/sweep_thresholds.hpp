// The thresholds of blocks, and of the choice between the sweep and the engine. Each names the case
// that set it.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>

namespace cycle_enum::detail {

/// As Pace, for a sweep and for the guess at a search.
template <class Exec>
struct SweepPace {
  /// Of a sweep: the launches of a step, and each state and count that it makes.
  static constexpr double sweep_step = by_machine<Exec>(2, 4) * Pace<Exec>::launch;
  static constexpr double swept_state = by_machine<Exec>(220e-9, 200e-6);
  static constexpr double swept_term = by_machine<Exec>(4e-9, 4e-6);
  /// Of a pass back, for each pair of a parent's term and an ending's.
  static constexpr double product = by_machine<Exec>(3e-9, 3e-6);
  /// Of the search for its order, on the host.
  static constexpr double ordered_arm = 18e-9;
  /// Of the engine as a whole, for each hop of estimate_search_hops, and for each of the longest
  /// path, which one thread has to follow.
  static constexpr double guessed_hop = by_machine<Exec>(4e-9, 4e-6);
  static constexpr double deep_hop = by_machine<Exec>(0.3e-6, 5e-6);
};

}  // namespace cycle_enum::detail

namespace cycle_enum::detail::threshold {

// Blocks.

/// They are found at once under a bound as long as this, on a graph with at least so many edges and
/// fewer than so many for each vertex. Cases: power-300 and lattice-12-k30.
inline constexpr Index long_bound = 24;
inline constexpr Index fewest_edges_for_blocks = 128;
inline constexpr Index sparse_degree = 8;
/// Otherwise they are found once the engine has taken this many times the effort of the strongly
/// connected components, or just that effort on a graph with few edges. Cases: gnutella31-k12,
/// where they are of no use, and power-300 to length 20.
inline constexpr double patience_for_blocks = 32;
inline constexpr Index few_edges = 20'000;
/// A search is slow on chains of so many vertices, and is spared them if that shrinks the graph so
/// many times. Case: the shape `ring`.
inline constexpr Index long_chain = 4096;
inline constexpr Index shrinkage_by_chains = 16;
/// A listing looks for blocks only where at most one vertex in so many is a junction. Cases:
/// luxembourg, and ten cycles of a random graph of 200,000 vertices and 540,000 edges.
inline constexpr Index vertices_per_junction = 4;
/// Up to so many links of a block visit the vertices of `through`, it pays to find the shortest
/// cycle on each. Case: the shortest cycle through one vertex of luxembourg.
inline constexpr int few_marked_links = 32;

// The sweep against the engine, by effort.

/// No sweep is ready sooner. Case: 10,000 blocks of 4 x 4 vertices.
inline constexpr double least_sweep = 0.0001;
/// The search for an order takes this share of the effort that is expected. Cases: power-300, whose
/// order is good at once, and a triangulation of 400 random points, whose order is not.
inline constexpr double share_for_order = 0.08;
/// It takes less once its work has grown so many times without a gain. Case: lattice-13.
inline constexpr double long_drought = 4;
inline constexpr double share_for_order_in_drought = 0.02;
/// After so many attempts, which take linear time, it has to take turns with the engine. Case:
/// complete-16, where all orders are bad.
inline constexpr int first_attempts = 13;
/// The engine's trial takes this share of what is left of the sweep if it is the favourite, and
/// this share if it is not. Cases: lattice-12 to length 16, and complete-16.
inline constexpr double long_trial = 2;
inline constexpr double short_trial = 1.0 / 32;
inline constexpr double growth_between_trials = 4;
inline constexpr double least_trial = 0.002;
/// The sweep goes on until it has taken this share of the guess for the engine. Case: lattice-12 to
/// length 24, where the bound leaves it few of the states that were planned.
inline constexpr double head_start = 0.1;
/// Before a sweep as long as this, narrow parts of the block are swept for an overflow, for no
/// longer than this. Case: grids of 15 x 15 and more.
inline constexpr double long_sweep = 0.2;
inline constexpr double longest_probe = 4;
/// But only if a search is guessed to be as long as this, and only until a part of this width shows
/// that the whole will fit. Cases: gnutella31-k16, and lattice-13.
inline constexpr double hopeless_search = 1e6;
inline constexpr int telling_width = 8;
/// The engine's table costs as much as so many of its counts. Case: power-1354-k15.
inline constexpr double searches_for_table = 4;

/// The sweep's costs as much as so many of its own, and the products. Case: lattice-12.
inline constexpr double sweeps_for_table = 3;
/// With more slices, a GPU takes longer to clear and sum them than to multiply. Case: lattice-12.
inline constexpr int most_product_slices = 2048;

}  // namespace cycle_enum::detail::threshold
