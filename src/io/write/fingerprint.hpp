// Tells whether a stored result belongs to a graph.
#pragma once

#include <cycle_enum/io/edge_list.hpp>

#include <string>

namespace cycle_enum::io {

/// Sixteen hex digits that depend on the events' names and times, and not on their order.
std::string fingerprint(const EdgeList& list);

}  // namespace cycle_enum::io
