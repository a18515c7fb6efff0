// Query::limit and Query::sorted, on top of any listing that has neither.
#pragma once

#include <cycle_enum/common/host_cycles.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

/// Returns false if it was ended early.
using HostListing = std::function<bool(const Query&, const HostConsumer&)>;

/// The next length, from this one on, that may have a cycle.
using NextLength = std::function<int(int)>;

/// Returns false if `consume` or the progress hook ended the listing.
bool list_shortest_first(const Query& query, Vertex vertex_count, const HostListing& list,
                         const HostConsumer& consume,
                         const NextLength& next_length = std::identity());

}  // namespace cycle_enum::detail
