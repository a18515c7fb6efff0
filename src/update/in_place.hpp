// Applies a few edits to long lists, where writing these anew (edits.hpp) would cost too much.
//
// A list becomes a packed-memory array (Itai, Konheim and Rodeh, ICALP 1981). Its gaps are arcs
// without copies, which every reader passes over already. A gap repeats the arc before it, so the
// list stays sorted. To insert an arc, the smallest stretch around its place that has room is
// spread out evenly, and the longer a stretch is, the more room it must have. An insertion into a
// list of n arcs then moves O(log^2 n) of them on average, in whatever order the insertions come.
#pragma once

#include <cycle_enum/update/edits.hpp>

namespace cycle_enum::detail {

/// One team takes the edits in turn. It leaves in EditStatus::arcs how much of the pool it took.
template <class Exec>
struct EditInPlace {
  /// So many arcs are copied sooner than one edit is made here.
  static constexpr std::int64_t arcs_per_edit = runs_on_host<Exec> ? 512 : 1 << 16;

  StoreView store;
  Edits edits;
  Index pool_end;
  /// With room for any list that the edits touch, after it has grown.
  StoredArc* scratch;

  /// A list that is too full moves to the end of the pool, and grows to this size.
  static KOKKOS_FUNCTION std::int64_t room_for(std::int64_t arcs) { return arcs + arcs / 2; }

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    Index end = pool_end;
    for (Index i = 0; i < edits.count; ++i) {
      if (edits.pieces[i].acts) end = apply(team, i, end);
    }
    team.once([&] { edits.status->arcs = end - pool_end; });
  }

 private:
  /// The shortest stretch may be full. A whole list may be this full, and the others in between.
  static constexpr std::int64_t shortest_stretch = 16;
  static constexpr float fullest_list = 0.8F;

  /// Returns the new end of the pool.
  [[nodiscard]] KOKKOS_FUNCTION Index apply(const Team<Exec>& team, Index i, Index end) const {
    const Edit edit = edits.sorted[i];
    const StoredArc arc = edit.arc();
    const Span list = store.lists[edit.list];
    const Index place = store.place_of(arc, list);
    if (store.has_at(arc, list, place)) {
      team.once([&] { store.pool[place] = arc; });
      return end;
    }
    int levels = 0;
    while (shortest_stretch << levels < list.size()) ++levels;
    Index count = 0;
    for (int level = 0; level <= levels; ++level) {
      const Span stretch = stretch_at(list, place, shortest_stretch << level);
      count = gather(team, stretch, arc, place);
      const float room = (1 - fullest_list) * float(level) / float(Kokkos::max(levels, 1));
      if (count + Index(room * float(stretch.size())) > stretch.size()) continue;
      spread(team, count, stretch);
      return end;
    }
    // With room for its later edits too, a list moves only once in a batch.
    const Index next_list =
        gallop({i, edits.count}, [&](Index j) { return edits.sorted[j].list == edit.list; });
    const Span moved{end, end + static_cast<Index>(room_for(count + next_list - i - 1))};
    spread(team, count, moved);
    team.once([&] { store.lists[edit.list] = moved; });
    return moved.end;
  }

  /// Stretches of one length tile the list, but for the last, which overlaps the one before.
  static KOKKOS_FUNCTION Span stretch_at(Span list, Index place, std::int64_t length) {
    if (length >= list.size()) return list;
    const auto size = static_cast<Index>(length);
    const Index first = Kokkos::min((place - list.begin) / size * size, list.size() - size);
    return Span{list.begin + first, list.begin + first + size};
  }

  /// Copies the stretch to `scratch` without its gaps and with the new arc, and returns how many.
  [[nodiscard]] KOKKOS_FUNCTION Index gather(const Team<Exec>& team, Span stretch,
                                             const StoredArc& arc, Index place) const {
    const auto item = [&](Index i) {
      const Index at = stretch.begin + i;
      return at == place ? arc : store.pool[at > place ? at - 1 : at];
    };
    return team.scan(
        stretch.size() + 1, [&](Index i) { return Index{item(i).copies != 0}; },
        [&](Index i, Index rank) {
          if (item(i).copies != 0) scratch[rank] = item(i);
        });
  }

  KOKKOS_FUNCTION void spread(const Team<Exec>& team, Index count, Span stretch) const {
    const auto place_of = [&](std::int64_t rank) {
      return stretch.begin + static_cast<Index>(rank * stretch.size() / count);
    };
    team.for_each(count, [&](Index rank) {
      StoredArc arc = scratch[rank];
      for (Index at = place_of(rank), next = place_of(rank + 1); at < next; ++at) {
        store.pool[at] = arc;
        arc.copies = 0;
      }
    });
  }
};

}  // namespace cycle_enum::detail
