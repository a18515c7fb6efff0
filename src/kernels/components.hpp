// Strongly connected components, outside which no cycle lies.
#pragma once

#include <cycle_enum/types.hpp>

#include <span>
#include <vector>

namespace cycle_enum::detail {

/// Labels the vertices of compressed rows so that two have the same label if and only if each
/// reaches the other.
std::vector<Index> strong_components(std::span<const Index> offsets,
                                     std::span<const Vertex> neighbors);

}  // namespace cycle_enum::detail
