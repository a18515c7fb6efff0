// Listed cycles, as a callback sees them.
#pragma once

#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// One cycle, valid during the call that receives it. Hop i leads from vertex(i) to the next
/// vertex. A simple cycle begins at its lowest vertex, a timed one with its start event.
class Cycle {
 public:
  /// `record` holds the length, the vertices and, in timed modes, the events.
  KOKKOS_FUNCTION explicit Cycle(const Index* record) : record_(record) {}

  [[nodiscard]] KOKKOS_FUNCTION int length() const { return record_[0]; }
  [[nodiscard]] KOKKOS_FUNCTION Vertex vertex(int i) const { return record_[1 + i]; }
  /// Timed modes only: hop i's event, as an index into the Views of graph.timeline().
  [[nodiscard]] KOKKOS_FUNCTION Index event(int i) const { return record_[1 + length() + i]; }

 private:
  const Index* record_;
};

/// The cycles of one launch. Cycle i's record begins at words[positions[i]].
template <class MemorySpace>
struct CycleBatch {
  Kokkos::View<const Index*, MemorySpace> positions;
  Kokkos::View<const Index*, MemorySpace> words;

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return static_cast<Index>(positions.size()); }
  KOKKOS_FUNCTION Cycle operator[](Index i) const { return Cycle(&words(positions(i))); }
};

}  // namespace cycle_enum
