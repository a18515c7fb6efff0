// What one search records of the vertices that it has reached: its results, and a bitmap.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/kernels/bfs/worker.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace cycle_enum::detail {

struct Marks {
  Distance* distances;
  /// May be null.
  Vertex* parents;

  KOKKOS_FORCEINLINE_FUNCTION void set(Vertex v, Vertex parent, Distance depth) const {
    distances[v] = depth;
    if (parents != nullptr) parents[v] = parent;
  }

  /// For a vertex that other threads may be setting to the same depth. Any of their parents will
  /// do.
  KOKKOS_FORCEINLINE_FUNCTION void set_shared(Vertex v, Vertex parent, Distance depth) const {
    poke(distances[v], depth);
    if (parents != nullptr) poke(parents[v], parent);
  }
};

KOKKOS_FORCEINLINE_FUNCTION bool has_bit(const Word* bitmap, Vertex v) {
  return ((bitmap[v >> 6] >> (v & 63)) & 1) != 0;
}

/// The part of a bitmap that one worker owns, so that it needs no atomic operation. A GPU gets
/// more, and narrower, parts to fill its threads.
template <class Worker>
using BitmapPart = std::conditional_t<Worker::on_host, Word, std::uint8_t>;

}  // namespace cycle_enum::detail
