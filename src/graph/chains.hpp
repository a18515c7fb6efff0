// A graph as links between its junctions: the vertices that have other than two neighbours.
#pragma once

#include <cycle_enum/graph/blocks.hpp>
#include <cycle_enum/graph/host_rows.hpp>

namespace cycle_enum::detail {

/// `in` has the edges of `out`, reversed. A ring gets one junction. Chains that can be travelled in
/// neither direction are left out.
Skeleton contract_chains(HostRows out, HostRows in);

/// The ends of the edges that exist in both directions, the lower first.
std::vector<std::array<Vertex, 2>> two_way_edges(HostRows out, HostRows in);

}  // namespace cycle_enum::detail
