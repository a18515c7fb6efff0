// Sorted compressed rows in host memory.
#pragma once

#include <cycle_enum/types.hpp>

#include <algorithm>
#include <span>

namespace cycle_enum::detail {

struct HostRows {
  std::span<const Index> offsets;
  std::span<const Vertex> neighbors;

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(offsets.size() - 1); }
  [[nodiscard]] std::span<const Vertex> of(Vertex v) const {
    return neighbors.subspan(offsets[v], offsets[v + 1] - offsets[v]);
  }
  /// The edge must exist.
  [[nodiscard]] Index between(Vertex tail, Vertex head) const {
    return offsets[tail] + Index(std::ranges::lower_bound(of(tail), head) - of(tail).begin());
  }
  [[nodiscard]] Vertex tail_of(Index edge) const {
    return Vertex(std::ranges::upper_bound(offsets, edge) - offsets.begin() - 1);
  }
};

}  // namespace cycle_enum::detail
