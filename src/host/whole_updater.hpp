// The library's updaters count directed cycles of two or more hops. Undirected cycles are half of
// those, and self-loops need no search. Not for users.
#pragma once

#include <cycle_enum/host/graph.hpp>

namespace cycle_enum::host {

using MakeUpdater =
    std::function<std::unique_ptr<Updater>(const Query&, const std::optional<Histogram>& known)>;

/// An updater of `list` for any query, around the one that `make_directed` gives.
std::unique_ptr<Updater> whole_updater(const io::EdgeList& list, const Query& query,
                                       const std::optional<Histogram>& known,
                                       const MakeUpdater& make_directed);

}  // namespace cycle_enum::host
