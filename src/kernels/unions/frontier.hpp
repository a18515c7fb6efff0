// The arcs of one level of a union's search, and how a team reads them.
#pragma once

#include <cycle_enum/kernels/starts/rule.hpp>
#include <cycle_enum/parallel/carver.hpp>

namespace cycle_enum::detail {

/// One end's progress through the graph.
struct Side {
  static constexpr Index unmeasured = -1;

  Index depth = 0;
  Index frontier = 1;
  Index volume = unmeasured;
  /// The arcs read at earlier depths.
  Index spent = 0;

  /// An unmeasured frontier is taken to have an arc for each vertex.
  [[nodiscard]] KOKKOS_FUNCTION Index next_cost() const {
    return volume == unmeasured ? frontier : volume;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index cost() const {
    return next_cost() == 0 ? 0 : spent + next_cost();
  }
};

/// The arcs of one frontier vertex.
struct FrontierSlice {
  Index slot;
  ArcList list;
  /// The sum of the sizes of the slices before it.
  Index offset;
  /// With time order: what OrderedNode::scanned becomes once the slice is read.
  Index scanned;
};

/// Calls `take(slot, arc)` for the arcs of some slices for which `passes(slice, arc)`, and ends
/// with a barrier. It may leave out the rest once it `is_lost()`.
template <class Team, class Slice, class ArcAt, class Passes, class Take, class IsLost>
KOKKOS_FORCEINLINE_FUNCTION void for_each_passing(const Team& team, Carved<Slice> slices,
                                                  Index count, Index volume, const ArcAt& arc_at,
                                                  const Passes& passes, const Take& take,
                                                  const IsLost& is_lost) {
  if constexpr (Team::alone) {
    // The test is a toss-up, so a CPU gathers those that pass without a branch.
    constexpr Index room = Team::on_host ? 128 : 1;
    Kokkos::Array<Index, room> slots;
    Kokkos::Array<Incidence, room> arcs;
    Index gathered = 0;
    const auto flush = [&] {
      for (Index i = 0; i < gathered; ++i) take(slots[i], arcs[i]);
      gathered = 0;
    };
    for (Index i = 0; i < count; ++i) {
      const Slice slice = slices[i];
      for (Index at = slice.list.positions.begin; at < slice.list.positions.end; ++at) {
        const auto arc = arc_at(slice.list, at);
        slots[gathered] = slice.slot;
        arcs[gathered] = arc;
        gathered += passes(slice, arc) ? 1 : 0;
        if (gathered != room) continue;
        flush();
        if (is_lost()) return;
      }
    }
    flush();
  } else {
    // An arc for each thread, however the arcs are spread over the slices.
    team.for_each(volume, [&](Index i) {
      if (is_lost()) return;
      const Slice& slice =
          slices[bisect({1, count}, [&](Index s) { return slices[s].offset <= i; }) - 1];
      const auto arc = arc_at(slice.list, slice.list.positions.begin + i - slice.offset);
      if (passes(slice, arc)) take(slice.slot, arc);
    });
  }
}

}  // namespace cycle_enum::detail
