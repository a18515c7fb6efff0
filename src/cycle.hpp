// Listed cycles, as a callback sees them.
#pragma once

#include <cycle_enum/cycle_record.hpp>

#include <Kokkos_Core.hpp>

#include <functional>

namespace cycle_enum {

/// The cycles of one launch. Cycle i's record begins at words[positions[i]].
template <class MemorySpace>
struct CycleBatch {
  Kokkos::View<const Index*, MemorySpace> positions;
  Kokkos::View<const Index*, MemorySpace> words;

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return static_cast<Index>(positions.size()); }
  KOKKOS_FUNCTION Cycle operator[](Index i) const { return Cycle(&words(positions(i))); }
};

/// Runs on the host. Returning false ends the listing.
template <class MemorySpace>
using BatchConsumer = std::function<bool(const CycleBatch<MemorySpace>&)>;

}  // namespace cycle_enum
