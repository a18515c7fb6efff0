// What load() chooses from. Not for users.
#pragma once

#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/watch/searcher.hpp>

namespace cycle_enum::host {

std::unique_ptr<Graph> load_on_reference(const std::shared_ptr<const io::EdgeList>& input);
std::unique_ptr<Graph> load_on_kokkos(const std::shared_ptr<const io::EdgeList>& input,
                                      Backend backend);

/// Likewise for a Watch.
std::unique_ptr<detail::Searcher> searcher_on_reference();
std::unique_ptr<detail::Searcher> searcher_on_kokkos(const Query& query, Backend backend);

}  // namespace cycle_enum::host
