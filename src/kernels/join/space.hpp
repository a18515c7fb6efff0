// The memory in which a team joins a start's paths (paths.hpp).
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/starts/rule.hpp>
#include <cycle_enum/parallel/carver.hpp>

namespace cycle_enum::detail {

struct alignas(16) PartialPath {
  /// Its last arc. An end has the start's event, or none.
  Index event;
  Vertex vertex;
  Index parent;
  /// The next of its level whose vertex has the same hash, plus one.
  Index next_in_bucket;
};

/// The arcs that may extend a path.
struct PathSlice {
  /// Of the path.
  Index slot;
  ArcList list;
  Index offset;
  /// No smaller and no larger amount keeps the ratio.
  double least;
  double most;
};

/// A team's memory.
struct PathSpace {
  Carved<PartialPath> paths;
  Carved<PathSlice> slices;

  KOKKOS_FUNCTION PathSpace(Carver& carver, Index capacity)
      : paths(carver.take<PartialPath>(capacity)), slices(carver.take<PathSlice>(capacity)) {}
};

/// In a team's scratch memory. All zero between two starts, but for the counters.
template <int Buckets>
struct PathTable {
  /// A side's longest paths, by the hash of their vertex.
  struct Bucket {
    Index first_plus_one;
    /// A bit for each class of the amounts that may go with one of them.
    std::uint32_t amounts;
  };

  Kokkos::Array<Kokkos::Array<Bucket, Buckets>, 2> buckets;
  Index paths;
  /// The buckets that have been used, over all levels: about the vertices.
  Index vertices;
  Index gives_up;
  /// By hops from head to root.
  Kokkos::Array<Index, threshold::most_joined_hops + 1> cycles;
  /// For each side, the first event of the newest level in the order in which that side reads.
  Kokkos::Array<Index, 2> nearest;
};

}  // namespace cycle_enum::detail
