// What an estimate counts before it samples.
#pragma once

#include <cycle_enum/common/ladder.hpp>

namespace cycle_enum::detail {

/// As much of the count as a part of `seconds` allows. No cycle is longer than query.max_length.
Histogram count_what_is_in_reach(const Query& query, const Counter& count, double seconds,
                                 const Clock& now);

}  // namespace cycle_enum::detail
