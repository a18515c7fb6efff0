// A count in simple mode, block by block, where that is quicker than a search of the whole graph.
// Any other query goes straight to the engine. It knows nothing of self-loops.
#pragma once

#include <cycle_enum/reductions/direct.hpp>

namespace cycle_enum::detail {

/// Reads a ring's one cycle off, sweeps narrow blocks, and leaves the rest to the engine.
template <class Exec>
CountsOn<Exec> count_by_blocks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                               std::optional<Credit> credit);

}  // namespace cycle_enum::detail
