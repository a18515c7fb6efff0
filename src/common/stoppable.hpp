// Makes a count useful if it is stopped.
//
// The quickest way to all cycles may find none for most of its time. So whenever the count calls
// its progress hook, two others may take a turn: a ladder (ladder.hpp) for the short lengths, and a
// plain enumeration for lower bounds on the others. They go by the clock, as a stop does, and have
// no part in a count that ends.
#pragma once

#include <cycle_enum/common/ladder.hpp>

namespace cycle_enum::detail {

/// Of the time that has passed, for each of the two.
inline constexpr double side_share = 0.055;

/// Returns `whole(query)`, or more if that is incomplete. `side` is a plain count of the same
/// graph. No cycle is longer than `vertex_count`.
Histogram count_stoppably(const Query& query, Vertex vertex_count, const Counter& whole,
                          const Counter& side, const Clock& now = wall_clock());

}  // namespace cycle_enum::detail
