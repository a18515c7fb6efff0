// Small pieces that several kernels use: hashing, sets of vertices, and grouping.
#pragma once

#include <cycle_enum/graph/bisect.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <limits>

namespace cycle_enum::detail {

inline constexpr Index infinite = std::numeric_limits<Index>::max();

KOKKOS_INLINE_FUNCTION std::uint64_t scramble(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93;
  return value ^ (value >> 32);
}

/// A few vertices in ascending order.
struct VertexSet {
  const Vertex* vertices = nullptr;
  Index size = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool has(Vertex vertex) const {
    const Index at = bisect({0, size}, [&](Index i) { return vertices[i] < vertex; });
    return at < size && vertices[at] == vertex;
  }
};

/// A team's counting sort: calls `place(item, position)` so that the items of key k take the
/// positions offsets[k] .. offsets[k + 1).
template <class Team, class KeyOf, class Place>
KOKKOS_FUNCTION void group_by(const Team& team, Index items, Index keys, Index* offsets,
                              const KeyOf& key_of, const Place& place) {
  Index* ends = offsets + 1;
  team.for_each(keys + 1, [&](Index key) { offsets[key] = 0; });
  team.for_each(items, [&](Index item) { team.add(ends[key_of(item)], 1); });
  team.scan(
      keys, [&](Index key) { return ends[key]; }, [&](Index key, Index sum) { ends[key] = sum; });
  team.for_each(items, [&](Index item) { place(item, team.add(ends[key_of(item)], 1)); });
}

}  // namespace cycle_enum::detail
