// The thresholds of blocks, and of the choice between the sweep and the engine. Each names the case
// that set it.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>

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
  /// Of the engine as a whole, for each hop of estimate_search_hops, each start, and each hop of
  /// the longest path, which one thread has to follow.
  static constexpr double guessed_hop = by_machine<Exec>(6e-9, 4e-6);
  static constexpr double guessed_start = by_machine<Exec>(3e-6, 1e-3);
  static constexpr double deep_hop = by_machine<Exec>(0.3e-6, 5e-6);
  /// Likewise where the bound is too long for closing, for each width of set that merging launches
  /// a level for. Case: zoo-kdl to length 36.
  static constexpr double merged_level = by_machine<Exec>(0.0, 200e-6);
};

}  // namespace cycle_enum::detail

namespace cycle_enum::detail::threshold {

// Blocks.

/// They are found at once on a small sparse graph: one with so many edges, and fewer than so many
/// for each vertex. Case: power-300, to any length that is not short.
inline constexpr Index fewest_edges_for_blocks = 128;
inline constexpr Index few_edges = 20'000;
inline constexpr Index sparse_degree = 8;
/// On other small graphs, and on sparse ones under a bound that is too long for closing, they are
/// found once the engine has taken as much effort as that will. Case: luxembourg to length 30.
inline constexpr Index long_bound = most_closing_hops + 1;
/// Elsewhere the engine has this many times as much. Case: gnutella31-k12, where they are of no
/// use.
inline constexpr double patience_for_blocks = 32;
/// They are also found at once if a chain may have so many vertices. Case: the shape `ring`.
inline constexpr Index long_chain = 4096;
/// Under such a bound, the engine takes a chain in one step if that shrinks its block so many
/// times, or if one chain is as long as such a bound. Cases: zoo-kdl above, power-300 below.
inline constexpr Index shrinkage_by_chains = 2;
/// Under a shorter one that forgoes closing, which takes so many inner vertices on the mean link.
/// Cases: email-eu with each edge made a chain of 2 hops below, and of 4 above.
inline constexpr Index inner_vertices_against_closing = 2;
/// Where at most one vertex in so many is a junction, a listing looks for blocks, and links are
/// tested against the length bound. Cases: luxembourg, and ten cycles of a random graph of 200,000
/// vertices and 540,000 edges.
inline constexpr Index vertices_per_junction = 4;
/// That test gives up after so many junctions. Case: luxembourg to length 60.
inline constexpr int visits_around_link = 64;
/// Up to so many links of a block visit the vertices of `through`, it pays to find the shortest
/// cycle on each. Case: the shortest cycle through one vertex of luxembourg.
inline constexpr int few_marked_links = 32;

// Shards.

/// One shard takes a whole block if a search would take so many hops, and so many for each state of
/// a sweep, in the order that so many attempts find. Cases: complete-16 is shared, and lattice-12
/// is not.
inline constexpr double hops_for_shards = 1e9;
inline constexpr double shared_hops_per_state = 1000;
inline constexpr int attempts_for_shards = 25;

// The sweep against the engine, by effort.

/// No sweep is ready sooner. Case: 5,000 blocks of 4 x 4 vertices.
inline constexpr double least_sweep = 0.0001;
/// The search for an order takes this share of the effort that is expected. Cases: power-300, whose
/// order is good at once, and power-1354, whose order is not.
inline constexpr double share_for_order = 0.08;
/// It takes less once its work has grown so many times without a gain. Case: lattice-13.
inline constexpr double long_drought = 4;
inline constexpr double share_for_order_in_drought = 0.02;
/// After so many attempts, which take linear time, it has to take turns with the engine. Case:
/// complete-16, where all orders are bad.
inline constexpr int first_attempts = 13;
/// The ways on from a junction for which `guessed_hop` is measured. Case: lattice-12 to length 16.
inline constexpr double usual_branching = 2.6;
/// Under a length bound, a level has about this many times the square root of the hops that a
/// search takes from one junction. Cases: from power-1354-k15, with 2, to a torus of 6 x 6,
/// with 11.
inline constexpr double states_per_root_of_hops = 5;
/// While the engine is the favourite, the sweep has this share of its effort, or the larger one
/// while its order is getting better. Cases: complete-16, and power-1354 without a bound.
inline constexpr double outsider_share = 1.0 / 8;
inline constexpr double hopeful_share = 1.0 / 3;
/// While the sweep is, the engine has this share of the whole sweep, unless that is too short to be
/// worth setting up. Cases: complete-16, whose paths merge, and lattice-13, whose paths do not.
inline constexpr double trial_share = 1.0 / 48;
inline constexpr double least_trial = 0.002;
/// A turn makes the engine's effort at least so many times as large. Case: hypercube-5.
inline constexpr double least_turn_growth = 1.1;
/// The outsider has one in so many bytes. Case: lattice-13 under a memory limit.
inline constexpr std::size_t memory_per_outsider = 4;
/// Before a sweep as long as this, narrow parts of the block are swept for an overflow, for no
/// longer than this, and than this share of the sweep. Case: grids of 15 x 15 and more.
inline constexpr double long_sweep = 0.2;
inline constexpr double longest_probe = 4;
inline constexpr double share_for_probe = 0.25;
inline constexpr int first_probed_width = 4;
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
