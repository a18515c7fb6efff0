// The numbers by which temporal starts share their search (join/together.hpp), and running sums
// take a ratio. Unless others are named, the cases are generated payments: a day to length 10 for
// reach, and a week to length 6 for roots.
#pragma once

#include <cycle_enum/types.hpp>

#include <array>

namespace cycle_enum::detail::threshold {

// The trial. Efforts are in seconds, as in sizes.hpp.

/// With fewer events, a whole run is over before a trial has touched its memory.
inline constexpr Index fewest_events_to_share = 1 << 14;
/// A trial takes one start in so many, within these bounds, and joins every so many of them.
inline constexpr Index events_per_tried_start = 128;
inline constexpr Index fewest_tried_starts = 256;
inline constexpr Index most_tried_starts = 4096;
inline constexpr Index tried_per_joined_start = 8;
/// They lie at so many places at least. Case: amlsim-ratio-row-order.
inline constexpr Index fewest_samples = 4;
/// It ends once it has lost this effort for each event of a thread. Cases: amlsim-ratio-row-order
/// below, college-gap above.
inline constexpr double trial_loss_per_event = 6e-9;
/// What a start that passes the screening costs a join besides its steps, and each of its paths.
inline constexpr double joined_start = 200e-9;
inline constexpr double joined_path = 40e-9;
/// A sample is rough, so sharing must be this many times cheaper on it. Case: college-gap.
inline constexpr double least_gain_of_reach = 1.5;
inline constexpr double least_gain_of_roots = 2;

// Both ways.

inline constexpr double shared_step = 1.2e-9;
/// The hops that one start may have to credit.
inline constexpr Index most_noted_hops = 1 << 17;
/// A thread may be so far behind what the trial has promised.
inline constexpr Index steps_on_credit = 1 << 19;
/// After so many steps, the rest of a claim is left to the join, which can pause.
inline constexpr Index most_steps_of_claim = 1 << 27;

// Reach.

/// A pass over more events costs each of its starts more than a join would.
inline constexpr Index longest_reached_window = 1 << 17;
/// Numbering the vertices costs so many steps for each event, so it serves many passes.
inline constexpr Index steps_per_numbered_event = 3;
inline constexpr Index largest_reach_claim = 1 << 15;
/// But all threads should end together.
inline constexpr Index reach_claims_per_thread = 6;
/// A start with more ways back than this is better merged. Case: email-temporal-48h.
inline constexpr Index most_steps_back = 1 << 12;
inline constexpr Index steps_per_arc_back = 6;

// Roots.

/// These cost as much as reading so many arcs. Cases: mathoverflow-7d-k4, amlsim-ratio-row-order.
inline constexpr Index steps_per_rooted_start = 80;
inline constexpr Index steps_per_rooted_list = 20;
inline constexpr Index steps_per_rooted_cycle = 12;
inline constexpr Index steps_per_compared_amount = 3;
/// A root's paths serve its starts of so many windows. More would miss the cache.
inline constexpr Index windows_per_root = 2;
inline constexpr Index most_paths_to_root = 1 << 18;
inline constexpr Index most_paths_of_level = 1 << 15;
inline constexpr Index most_rooted_steps = 1 << 21;

// Running sums.

/// Keeping them by amount takes so many times as long, by the most hops from head to root. Cases:
/// flights-2h-k5 with a ratio, centra-ratio-wide.
inline constexpr std::array<double, 6> ranked_event_by_hops = {0, 0, 0, 2, 1.6, 8};
/// And this many times more with a gap too, which takes each event out again, while it makes a
/// join's lists short. Case: flights-ratio-gap.
inline constexpr double ranked_event_under_gap = 5;
/// A ratio prunes a join and not a union, which costs this many times more for each of its steps.
/// Case: busy-ring-narrow.
inline constexpr float union_under_ratio = 16;
/// A path that a join keeps costs so many more steps. Case: a day of flights, to length 3.
inline constexpr Index steps_per_kept_path = 3;
/// A join reads so many arcs to guess how much a ratio will prune.
inline constexpr Index arcs_to_judge_ratio = 16;

}  // namespace cycle_enum::detail::threshold
