// The rule (kernels/rules.hpp) whose starts are the changes of a staged batch.
//
// In simple mode the starts are the edges that one Version has and the deletions do not leave. A
// start owns the cycles of that Version that have no such edge with a lower number. In the timed
// modes a start's union holds every event of any Version that may share a cycle with it.
#pragma once

#include <cycle_enum/kernels/rules.hpp>
#include <cycle_enum/update/store_view.hpp>

namespace cycle_enum::detail {

struct StoreRule {
  static constexpr bool ordered = false;
  static constexpr bool has_repeats = false;
  static constexpr bool has_edge_arcs = false;
  static constexpr bool has_parts = true;

  StoreView store;
  int version;
  bool timed;
  Duration window;
  /// A change between busy vertices is up to this many starts for each of its ends, a power of two.
  int ways = 1;
  Components components = {};

  [[nodiscard]] KOKKOS_FUNCTION Index starts_per_change() const { return ways * ways; }

  [[nodiscard]] KOKKOS_FUNCTION Ticket screen(Index i, Index& /*cursor*/) const {
    const auto& copies = store.changes[i / starts_per_change()].copies;
    const Part part = open({i}).part;
    const bool exists =
        part.index[forward] < part.count[forward] && part.index[backward] < part.count[backward];
    const bool is_gone_or_new = timed ? copies[after_deletions] != copies[version] ||
                                            copies[after_deletions] != copies[after_batch]
                                      : copies[after_deletions] < copies[version];
    return exists && is_gone_or_new ? Ticket{i} : Ticket{};
  }

  /// The window names the change, whose time `slice` looks up.
  [[nodiscard]] KOKKOS_FUNCTION Start open(Ticket ticket) const {
    const Index number = ticket.id / starts_per_change();
    const Event& event = store.changes[number].event;
    Start start{number, event.target, event.source, {number, number}};
    if (ways > 1 && event.source != event.target) {
      start.part = {{parts_at(event.target, forward), parts_at(event.source, backward)},
                    {ticket.id % ways, ticket.id / ways % ways}};
    }
    return start;
  }

  [[nodiscard]] KOKKOS_FUNCTION Span slice(int side, Vertex vertex, Span change,
                                           Index /*guess*/) const {
    const Span all = store.lists[list_at(vertex, side)];
    return timed ? store.around(all, store.changes[change.begin].event.time, window) : all;
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int side, Vertex vertex, int stage) const {
    const Span* list = store.lists + list_at(vertex, side);
    stage == 0 ? detail::prefetch(list) : detail::prefetch(store.pool + list->begin);
  }

  /// In the timed modes the event is the position plus one. Otherwise it is StoredArc::copies.
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int /*side*/, Index position) const {
    const StoredArc& arc = store.pool[position];
    return {timed && arc.copies != 0 ? position + 1 : arc.copies, arc.neighbor};
  }

  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    if (arc.event >= 0) return arc.event > 0;
    const auto& copies = store.changes[~arc.event].copies;
    return copies[~arc.event > start.id ? version : after_deletions] > 0;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION int parts_at(Vertex end, int side) const {
    constexpr Index least_arcs_each = 4;
    const Index parts = store.lists[list_at(end, side)].size() / least_arcs_each;
    return static_cast<int>(Kokkos::bit_floor(unsigned(Kokkos::clamp(parts, 1, ways))));
  }
};

}  // namespace cycle_enum::detail
