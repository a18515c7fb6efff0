// Deals the blocks of a graph out to shards. Each shard does so for itself, so all of this depends
// on the graph and on which cycles are asked for, and not on the machine, the solver or the sink.
#pragma once

#include <cycle_enum/reductions/split.hpp>

namespace cycle_enum::detail {

/// Leaves this shard its part of the pairs, the rings and the blocks that only a sweep gets
/// through. All other blocks become shared.
void deal_out(Split& split, const Query& query, const std::function<bool()>& goes_on);

}  // namespace cycle_enum::detail
