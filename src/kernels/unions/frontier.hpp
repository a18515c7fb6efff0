// The arcs of one level of a union's search, and how a team reads them.
#pragma once

#include <cycle_enum/kernels/starts/rule.hpp>
#include <cycle_enum/parallel/carver.hpp>

namespace cycle_enum::detail {

/// The arcs of one frontier vertex.
struct FrontierSlice {
  Index slot;
  ArcList list;
  /// The sum of the sizes of the slices before it.
  Index offset;
  /// With time order: what OrderedNode::scanned becomes once the slice is read.
  Index scanned;
};

/// Calls `take(slot, arc)` for the arcs of some slices that pass a test, and ends with a barrier.
template <class Team, class ArcAt, class Passes, class Take>
KOKKOS_FORCEINLINE_FUNCTION void for_each_passing(const Team& team, Carved<FrontierSlice> slices,
                                                  Index count, Index volume, const ArcAt& arc_at,
                                                  const Passes& passes, const Take& take) {
  if constexpr (Team::alone) {
    // The test is a toss-up, so those that pass are gathered without a branch.
    constexpr Index room = 128;
    Kokkos::Array<Index, room> slots;
    Kokkos::Array<Incidence, room> arcs;
    Index gathered = 0;
    const auto flush = [&] {
      for (Index i = 0; i < gathered; ++i) take(slots[i], arcs[i]);
      gathered = 0;
    };
    for (Index i = 0; i < count; ++i) {
      const FrontierSlice slice = slices[i];
      for (Index at = slice.list.positions.begin; at < slice.list.positions.end; ++at) {
        const auto arc = arc_at(slice.list, at);
        slots[gathered] = slice.slot;
        arcs[gathered] = arc;
        gathered += passes(arc) ? 1 : 0;
        if (gathered == room) flush();
      }
    }
    flush();
  } else {
    // An arc for each thread, however the arcs are spread over the slices.
    team.for_each(volume, [&](Index i) {
      const FrontierSlice& slice =
          slices[bisect({1, count}, [&](Index s) { return slices[s].offset <= i; }) - 1];
      const auto arc = arc_at(slice.list, slice.list.positions.begin + i - slice.offset);
      if (passes(arc)) take(slice.slot, arc);
    });
  }
}

}  // namespace cycle_enum::detail
