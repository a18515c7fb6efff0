// Copies a graph's sorted lists into a store.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/update/store_view.hpp>

namespace cycle_enum::detail {

/// Writes the out-arcs and then the in-arcs to the pool: one for each edge or, if `timed`, event.
template <class Exec>
void fill_store(const Exec& exec, const GraphOn<Exec>& graph, bool timed, StoreView store);

}  // namespace cycle_enum::detail
