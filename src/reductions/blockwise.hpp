// Simple mode, block by block, where that is quicker than a search of the whole graph. Any other
// query goes straight to the engine. Neither function knows of self-loops.
#pragma once

#include <cycle_enum/reductions/direct.hpp>

namespace cycle_enum::detail {

/// Reads a ring's one cycle off, sweeps narrow blocks, and leaves the rest to the engine.
template <class Exec>
CountsOn<Exec> count_by_blocks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                               std::optional<Credit> credit);

/// Has the engine search a graph whose long chains are short, and puts the chains back into the
/// cycles that it finds. Each is listed in both directions, even for an undirected query.
template <class Exec>
bool list_by_blocks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                    const ConsumerOn<Exec>& consume);

}  // namespace cycle_enum::detail
