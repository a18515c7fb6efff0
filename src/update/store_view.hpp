// A graph that can change, as kernels read it: for each vertex a list of out-arcs and one of
// in-arcs, in one pool. While a batch is staged it holds the graph before, between and after the
// deletions and the insertions.
#pragma once

#include <cycle_enum/parallel/bisect.hpp>

#include <cstdint>

namespace cycle_enum::detail {

enum Version : int { before_batch, after_deletions, after_batch };

/// The equal events of one edge and time, as one of their ends sees them.
struct alignas(16) StoredArc {
  /// Zero in simple mode.
  Time time;
  Vertex neighbor;
  /// How many they are, or, if the staged batch names them, the complement of a change's number.
  Index copies;

  /// The order of a list.
  [[nodiscard]] KOKKOS_FUNCTION bool precedes(const StoredArc& other) const {
    return time != other.time ? time < other.time : neighbor < other.neighbor;
  }
};

/// How many copies of an event each Version of the graph has.
struct Change {
  Event event;
  Kokkos::Array<Index, 3> copies;
};

/// Out-arcs are list 2v, and in-arcs list 2v + 1.
KOKKOS_INLINE_FUNCTION std::uint32_t list_at(Vertex vertex, int side) {
  return 2 * static_cast<std::uint32_t>(vertex) + side;
}

struct StoreView {
  Span* lists;
  StoredArc* pool;
  /// By place in the batch, deletions first. Of equal ones, only the last has any copies.
  Change* changes;

  [[nodiscard]] KOKKOS_FUNCTION Index copies(const StoredArc& arc, int version) const {
    return arc.copies >= 0 ? arc.copies : changes[~arc.copies].copies[version];
  }

  /// Where the arc is in a list, or would go.
  [[nodiscard]] KOKKOS_FUNCTION Index place_of(const StoredArc& arc, Span list) const {
    return bisect(list, [&](Index at) { return pool[at].precedes(arc); });
  }

  /// Given its place. Of equal arcs, only the first can have copies.
  [[nodiscard]] KOKKOS_FUNCTION bool has_at(const StoredArc& arc, Span list, Index place) const {
    return place < list.end && !arc.precedes(pool[place]);
  }

  /// The part of a list that is at most `window` away from `time`.
  [[nodiscard]] KOKKOS_FUNCTION Span around(Span list, Time time, Duration window) const {
    const Index first = bisect(list, [&](Index at) {
      return pool[at].time < time && Duration(time) - Duration(pool[at].time) > window;
    });
    return {first, gallop({first, list.end}, [&](Index at) {
              return pool[at].time <= time || Duration(pool[at].time) - Duration(time) <= window;
            })};
  }
};

}  // namespace cycle_enum::detail
