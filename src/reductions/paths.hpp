// How large a depth-first search of a block would be.
#pragma once

#include <cycle_enum/graph/blocks.hpp>

namespace cycle_enum::detail {

/// The hops that a search takes if it visits each cycle from one of its vertices, and prunes by the
/// distance home. It is a guess, but the same for each call.
double estimate_search_hops(const Skeleton& block, Index max_length);

/// It takes no more than these, which are known at once.
double most_search_hops(const Skeleton& block, Index max_length);

/// As many hops as are worth what the engine's solvers have to do in place of such a search.
double with_shortcuts(const Skeleton& block, Index max_length, double hops);

/// The states that a length bound leaves to a level of a sweep, if it leaves a search these hops.
double likely_states(const Skeleton& block, double hops);

/// The vertices that the engine sees of a block.
Vertex searched_vertices(const Skeleton& block, Index max_length);

}  // namespace cycle_enum::detail
