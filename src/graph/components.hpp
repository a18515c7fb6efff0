// Strongly connected components, outside which no cycle lies.
#pragma once

#include <cycle_enum/types.hpp>

#include <functional>
#include <span>
#include <vector>

namespace cycle_enum::detail {

/// Labels the vertices of compressed rows so that two have the same label if and only if each
/// reaches the other.
/// Empty if `goes_on` returns false.
std::vector<Index> strong_components(std::span<const Index> offsets,
                                     std::span<const Vertex> neighbors,
                                     const std::function<bool()>& goes_on);

}  // namespace cycle_enum::detail
