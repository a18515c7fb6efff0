// Every number by which the engine chooses between two ways to the same result, each with the case
// that needs it. Cases are those of docs/performance.md and docs/benchmarks.md.
#pragma once

#include <cycle_enum/types.hpp>

#include <array>

namespace cycle_enum::detail::threshold {

// What the solvers can take.

/// Closing prunes by distance alone, and keeps a bit for each vertex of the path in one word.
inline constexpr Index most_closing_hops = 24;
/// Merging takes two launches for each hop. Case: the shape `ring`, temporal.
inline constexpr Index most_merged_hops = 4096;

// Costs without time order, for each path of a union. Closing costs 1.

/// Enumeration visits the last hops too. Case: a random graph of 300 vertices and 1,500 edges,
/// to length 11.
inline constexpr float enumerated_path = 3;
/// A state is hashed, and searched for dead ends. Case: random graphs under a bound of 8 to 20,
/// whose paths never merge, and which close up to 50 times faster, and complete-16, which closes
/// faster to length 8 and merges faster to 9.
inline constexpr float merged_path = 200;
/// The paths that share a state where merging is sure to pay. Cases: grids, complete graphs and
/// layers.
inline constexpr float paths_sure_to_merge = 1e4F;

/// A GPU's thread is so many times quicker with a state while the others are idle. Case: zoo-kdl to
/// length 36.
inline constexpr int states_per_lone_state = 8;

// When it is worth looking whether they merge.

/// So few hops leave nothing to merge. Cases: email-k7, college-window-7d-k6.
inline constexpr Index short_hops = 7;
/// A union with more vertices than this for each hop of the bound is wide, and a search through so
/// few paths is over before it has been surveyed. Case: gnutella31-k12.
inline constexpr Index wide_vertices_per_hop = 12;
inline constexpr float few_paths = 0x1p20F;
/// Where closing is able, a union of so few vertices or paths is not worth a second solver. Case:
/// a torus of 6 x 6 to length 10.
inline constexpr Index tiny_vertices = 8;
inline constexpr float tiny_paths = 0x1p12F;
/// Only merging can get through so many. Case: 19 layers of 4 vertices.
inline constexpr float hopeless_paths = 0x1p44F;
/// A union is nearly acyclic if at most this share of its vertices can be entered again. Case: 9
/// layers of 20 vertices.
inline constexpr float most_revisited = 0.25F;
/// Peeling goes on while more vertices than this are left, and a round drops more than one in as
/// many. Case: a long two-way chain loses two vertices a round.
inline constexpr Index fewest_peeled = 16;
/// Filling a pair table costs as much as three levels of a search, and is repaid only while it has
/// few entries for each arc. Cases: email-k7 with it, email-k5 and gnutella31-k12 without.
inline constexpr Index fewest_hops_for_pairs = 6;
inline constexpr Index most_pairs_per_arc = 256;

// With time order.

/// With fewer events than this at a vertex or on an edge, a pass over a bundle saves too little to
/// beat merging. Cases: college-temporal-48h below, the shape `busy-edges` above.
inline constexpr Index busy_vertex_events = 8;
inline constexpr float busy_edge_events = 6;
/// A second solver costs a GPU a millisecond, which only a union with so many pairs of events
/// repays. Case: email-temporal-48h.
inline constexpr Index fewest_pairs_on_gpu = 1 << 15;
/// States forget nothing if this share of the vertices can be entered again for half of the window.
/// A path then takes about this share of them. Case: 1,500 events at random times on 24 vertices
/// with three edges each, which enumerate many times faster.
inline constexpr float most_vertices = 0.66F;
/// Time makes a state forget most of its set, so more bits than these add few states. Case: 15
/// layers with three events on each edge.
inline constexpr Index most_remembered_bits = 10;
/// Under a ratio, a bundle with fewer arcs than this is quicker to read than to keep in a tree by
/// amount. Case: centra-ratio-wide below, busy-ring-wide above.
inline constexpr Index fewest_arcs_for_tree = 32;
/// A listing under rules looks so many hops ahead, with a pass over the arcs for each. Case: the
/// shape `ring` with a gap.
inline constexpr Index most_measured_hops = 32;

// Joining a temporal start's paths, without a union.

/// What a team has room for.
inline constexpr Index most_joined_hops = 15;
inline constexpr Index most_joined_paths = 2048;
/// A start that takes longer is better shared among teams. Case: centra-ratio-wide.
inline constexpr Index most_joined_steps = 1 << 16;
/// A union pays for itself once the paths outnumber their vertices. Case: college-temporal-48h.
inline constexpr Index free_paths = 32;
inline constexpr Index paths_per_vertex = 2;
/// Rules prune a join and not a union. Case: flights-ratio-gap.
inline constexpr Index paths_per_vertex_under_rules = 8;

/// Finding the arcs that extend a path costs as much as reading so many. Case: flights-ratio-gap.
inline constexpr Index steps_per_measure = 8;
/// Under a longer bound and no rules, a join whose paths meet each other, or that is not over soon,
/// will rarely finish. Cases: email-temporal-48h below, a day of generated payments above.
inline constexpr Index short_joined_hops = 7;
inline constexpr Index free_paths_of_long_join = 6;
inline constexpr Index steps_of_long_join = 256;
/// The threads of a warp that each take a start part ways at every step, so more cost more than
/// they save. Cases: generated payments above, a two-way chain timed out and back below.
inline constexpr Index paths_of_one_thread = 3;
inline constexpr Index steps_of_one_thread = 2;
/// So few steps cost less than handing a start to running sums. Case: mathoverflow-1d-k5.
inline constexpr Index free_steps = 24;

// Running sums.

/// Their effort for each event of a window, by the most hops from head to root.
inline constexpr std::array<double, 6> summed_event_by_hops = {0, 0, 0, 0.7, 1, 3};
/// A start that a join gives up costs its union this many times the steps that the join foresaw.
/// Case: higgs-1d-k5 below, email-7d-k5 above.
inline constexpr float union_per_joined_step = 12;
/// The vertices that paths reach have this many times the mean degree. Cases: flights-1h-k4 and
/// email-7d-k5 need it, higgs-1d-k5 no more.
inline constexpr Index reached_per_mean_degree = 16;
/// A GPU pays in full for each solver that it launches, so it sums all busy starts or none: all, if
/// the join foresaw so many steps for each event of their windows. Cases: email-7d-k5 below,
/// flights-1h-k4 above.
inline constexpr double steps_per_summed_event_on_gpu = 0.22;
/// The sums of more vertices than this miss the cache, and take up to so many times as long. Case:
/// higgs-1d-k5.
inline constexpr float cached_summed_vertices = 4096;
inline constexpr float most_cache_misses = 16;
/// Numbering a stretch costs about as much as so many passes over it, so it serves several.
inline constexpr Index passes_per_numbering = 2;
inline constexpr Index passes_per_stretch = 16;
/// A pass cannot pause, and its numbers have at most 128 bits.
inline constexpr Index longest_summed_window = 1 << 22;

// Reading a busy list.

/// Asking an edge for one event costs as much as reading this many, and a list that is shorter
/// than `fewest_repeats` is read as it is. Case: the shape `busy-edges`, time-window.
inline constexpr Index events_per_edge_lookup = 6;
inline constexpr Index fewest_repeats = 24;
/// Skipping replies costs each other arc of a list as much as reading this many. Case: the shape
/// `one-pair` under a short window, among other edges.
inline constexpr Index replies_per_other_arc = 8;

// Whole runs.

/// The components are not worth finding once this share of the starts is done.
inline constexpr double late_for_components = 0.5;
/// The components are found once the unions have taken this much more effort than that will. Most
/// runs end sooner. Case: the shape `acyclic`.
inline constexpr double least_component_effort = 0.0002;
/// Around a very busy vertex the unions overlap so much that trying every start is cheaper than
/// choosing some. Case: the shape `hub`, with `through`.
inline constexpr double arcs_per_event_for_choosing = 64;
/// For progress: the count that comes before a table is about this share of the work.
inline constexpr double count_share_of_table = 0.25;

// Updates.

/// A start that is a change costs this many times an edge's share of a recount. Case: gnutella31 at
/// length 8, whose crossover is at 6,000 changes.
inline constexpr Index edges_per_change = 24;
/// So few changes, or events around them, are always tried on their own, the more so while the
/// effort of a recount is unknown. Case: an 80-edge grid.
inline constexpr Index few_changes = 4;
inline constexpr Index few_changes_at_first = 64;
inline constexpr Index few_near_events = 64;
/// About one change in this many is between busy vertices, and is split into parts with at least so
/// many arcs at each end. Case: single edges of epinions, at length 5.
inline constexpr Index changes_per_busy_change = 8;
inline constexpr Index fewest_arcs_of_part = 4;
/// The events around a timed batch are counted twice, and numbered on the host, so they must be
/// this much fewer than all. Case: college-msg, temporal, one day.
inline constexpr Index events_per_near_event = 8;
/// Giving up after this share of a recount keeps the worst batch under one and a half.
inline constexpr double patience = 0.25;
/// But no batch gives up before the effort of its own launches, or of a second if the effort of a
/// recount is unknown. Case: one edge of an 80-edge grid.
inline constexpr double least_patience_on_cpu = 0.0003;
inline constexpr double least_patience_on_gpu = 0.002;
inline constexpr double first_patience = 1;

}  // namespace cycle_enum::detail::threshold
