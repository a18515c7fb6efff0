// Shortest paths among the junctions of a block, in hops.
#pragma once

#include <cycle_enum/graph/blocks.hpp>

#include <cstdint>

namespace cycle_enum::detail {

/// Longer than any cycle, and so is a sum of a few.
inline constexpr std::int64_t out_of_reach = std::int64_t{1} << 40;

/// From each junction to one, or the other way if `is_outward`. No path takes the `avoided` link.
std::vector<std::int64_t> distances_of(const Skeleton& block, const Arms& arms, Vertex junction,
                                       bool is_outward, Index avoided = -1);

/// For each link, a lower bound on the length of the cycles that take both it and a marked link.
/// The least of these bounds is exact. It takes four searches for each marked link.
std::vector<std::int64_t> shortest_cycles_with(const Skeleton& block,
                                               const std::vector<bool>& marked);

/// Drops the links that are on no cycle of `max_length` hops, as far as a search of at most
/// `most_visits` junctions around each can tell, and none if that would drop only a few. What is
/// left need not be a block.
void drop_remote_links(Skeleton& block, Index max_length, int most_visits);

}  // namespace cycle_enum::detail
