// The changes of a staged batch as starts (kernels/starts/), with their rules. A start's id is its
// change's number, and an event is known by its arc's position in the pool.
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/starts/screen.hpp>
#include <cycle_enum/update/store_view.hpp>

namespace cycle_enum::detail {

struct StoreRule : RuleBase {
  StoreView store;

  [[nodiscard]] KOKKOS_FUNCTION Start start_at(Index change) const {
    return {change, store.changes[change].event.target, store.changes[change].event.source};
  }
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int /*side*/, const Start& /*start*/,
                                              const ArcList& /*list*/, Index position) const {
    return {position, store.pool[position].neighbor};
  }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int side, Vertex vertex, int stage) const {
    const Span* list = store.lists + list_at(vertex, side);
    stage == 0 ? detail::prefetch(list) : detail::prefetch(store.pool + list->begin);
  }
};

/// Simple mode. The starts are the edges that one Version has and the deletions do not leave. Each
/// owns the cycles of that Version that have no such edge with a lower number.
struct ChangedEdgeRule : StoreRule {
  /// A share of a change's paths, by the vertex next to each end, for a team of its own.
  struct Start : detail::Start {
    /// By side. The counts are powers of two.
    Kokkos::Array<int, 2> parts = {};
    Kokkos::Array<int, 2> part = {};

    [[nodiscard]] KOKKOS_FUNCTION bool has(int side, Vertex next_to_end) const {
      return static_cast<int>(scramble(next_to_end) & (parts[side] - 1)) == part[side];
    }
  };

  Version version;

  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& /*start*/, int side, Vertex vertex,
                                             Index /*guess*/) const {
    return {store.lists[list_at(vertex, side)]};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    const StoredArc& stored = store.pool[arc.event];
    return store.copies(stored, ~stored.copies > start.id ? version : after_deletions) > 0;
  }
  static KOKKOS_FUNCTION bool confirms(const Start& start, int side, Vertex from, Incidence& arc) {
    return (from != start.end(side) || start.has(side, arc.neighbor)) &&
           (arc.neighbor != start.end(1 - side) || start.has(1 - side, from));
  }
};

struct ChangedEdges {
  ChangedEdgeRule rule;
  /// A change between busy vertices has up to this many parts at each of its ends, a power of two.
  int ways;
  Index count;

  [[nodiscard]] KOKKOS_FUNCTION ChangedEdgeRule::Start screen(Index i, Index& /*cursor*/) const {
    const Start ends = rule.start_at(i / (ways * ways));
    const auto& copies = rule.store.changes[ends.id].copies;
    if (copies[after_deletions] >= copies[rule.version]) return {};
    const Kokkos::Array parts{parts_at(ends.head, forward), parts_at(ends.root, backward)};
    const Kokkos::Array part{i % ways, i / ways % ways};
    if (part[forward] >= parts[forward] || part[backward] >= parts[backward]) return {};
    return {ends, parts, part};
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION int parts_at(Vertex end, int side) const {
    const Index parts =
        rule.store.lists[list_at(end, side)].size() / threshold::fewest_arcs_of_part;
    return static_cast<int>(Kokkos::bit_floor(unsigned(Kokkos::clamp(parts, 1, ways))));
  }
};

/// The timed modes. A change's union holds every event of any Version that may share a cycle with
/// it.
struct ChangedEventRule : StoreRule {
  using Start = detail::Start;

  Duration window;

  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& start, int side, Vertex vertex,
                                             Index /*guess*/) const {
    return {store.around(store.lists[list_at(vertex, side)], store.changes[start.id].event.time,
                         window)};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& /*start*/, Incidence arc) const {
    return store.pool[arc.event].copies != 0;
  }
};

struct ChangedEvents {
  ChangedEventRule rule;
  Index count;

  [[nodiscard]] KOKKOS_FUNCTION Start screen(Index i, Index& /*cursor*/) const {
    const auto& copies = rule.store.changes[i].copies;
    const Index kept = copies[after_deletions];
    return kept != copies[before_batch] || kept != copies[after_batch] ? rule.start_at(i) : Start{};
  }
};

}  // namespace cycle_enum::detail
