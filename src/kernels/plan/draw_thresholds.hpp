// The thresholds of estimates, each with the case that set it. None of them can bias a result.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>

namespace cycle_enum::detail {

/// The effort of one arc that a thread reads for a random path.
template <class Exec>
inline constexpr double drawn_arc_pace = by_machine<Exec>(3e-9, 1e-6);

namespace threshold {

// Guides.

/// The sweeps, and how far each moves a penalty. Twice as many only halve the variance on
/// college-msg (temporal, 96 hours).
inline constexpr int ordered_sweeps = 5;
inline constexpr double ordered_step = 0.5;
/// Without time order, one for each hop of the longest path, within these. With 30, the guide of
/// the IEEE 300-bus network knew nothing of its far parts.
inline constexpr int fewest_sweeps = 16;
inline constexpr int most_sweeps = 300;
inline constexpr double unordered_step = 0.15;
/// For one arc, and for all arcs of a union. They keep a sweep linear at a hub, and short.
inline constexpr Index most_successors = 64;
inline constexpr Index successors_per_sweep = 1 << 22;
/// Arcs, from which on a sweep takes long enough to wait for.
inline constexpr Index large_guide = 1 << 14;

// Paths.

/// Looking ahead cuts the variance to a tenth for five times the steps on mathoverflow's unions
/// (time-window, 36 hours), and gains nothing at college-msg's busy vertices (temporal).
inline constexpr Index most_arcs_to_look_ahead = 8;
/// Of the styles. With the first alone, the short cycles of a power network were missed by far.
inline constexpr double guided_share = 0.6;
inline constexpr double half_guided_share = 0.25;
inline constexpr Index fewest_draws = 64;
/// What other work is worth, in arcs that a draw reads.
inline constexpr int steps_per_hop = 8;
inline constexpr int steps_per_union_arc = 40;
inline constexpr int steps_per_start = 100;

/// A length is judged with those within this fraction of it. Alone, half of the intervals on the
/// IEEE 300-bus network were too low.
inline constexpr int lengths_per_neighbor = 8;

// The starts of a round of paths.

/// The first round tries so many, and no round more than so many times as many as all before it.
inline constexpr double first_starts = 16;
inline constexpr double most_growth_of_starts = 7;
/// The shares of a round's steps for untried starts, and for all starts alike, which
/// serves the short lengths.
inline constexpr double exploring_share = 0.3;
inline constexpr double flat_share = 0.1;
/// Of its run's need, since one visit of a heavy start may find few of its cycles.
inline constexpr double borrowed_need = 0.3;
/// An untried start counts as this many times as needy as its run (college-msg, temporal, 96
/// hours).
inline constexpr double untried_need = 10;
inline constexpr Index runs_of_starts = 512;
inline constexpr double starts_to_judge_a_run = 16;

// Walks.

/// The longest cycle that they close. Each length takes a row of counts, and fewer walks are
/// simple.
inline constexpr int longest_walk = 20;
/// More periods drop fewer walks, and each takes a layer. With 3 and events at an even rate, about
/// a third of the walks of 8 hops fit their window.
inline constexpr int periods_per_window = 3;
/// Last hops that a walk tries, for each of its hops. On epinions about one in sixteen closes.
inline constexpr int endings_per_hop = 2;
inline constexpr int steps_per_walk_hop = 80;

}  // namespace threshold
}  // namespace cycle_enum::detail
