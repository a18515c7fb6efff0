// The kernels that apply a batch to a store's lists.
//
// A change is two edits, one for each of its ends. Sorted by list and arc, the edits cut every list
// that they touch into pieces. A scan gives the pieces new places at the end of the pool, and they
// are copied there with the new arcs in between. Nothing is written before the batch is known to
// be good, and the threads share a hub's list evenly.
#pragma once

#include <cycle_enum/parallel/team.hpp>
#include <cycle_enum/update/store_view.hpp>

namespace cycle_enum::detail {

struct Edit {
  Time time;
  Vertex neighbor;
  std::uint32_t list;
  /// Of its change.
  Index number;

  [[nodiscard]] KOKKOS_FUNCTION StoredArc arc() const { return {time, neighbor, ~number}; }
  [[nodiscard]] KOKKOS_FUNCTION bool repeats(const Edit& other) const {
    return list == other.list && time == other.time && neighbor == other.neighbor;
  }
};

/// The old arcs from one edit's place to the next one's, and a list's first piece those before.
struct Piece {
  Index first;
  /// Of the edit's arc, among the old ones.
  Index place;
  /// Where the piece goes, from the end of the pool.
  Index offset;
  /// The edit stands for all that equal it.
  bool acts;
  bool adds_arc;
};

struct EditStatus {
  /// The sum of the pieces' sizes.
  std::int64_t arcs;
  /// How many more events there are after the batch.
  std::int64_t events;
  /// The first deletion that finds nothing to delete.
  Index absent;
};

struct Edits {
  Carved<Edit> sorted;
  Carved<Piece> pieces;
  Carved<EditStatus> status;
  Index count;

  [[nodiscard]] KOKKOS_FUNCTION bool begins_list(Index i) const {
    return i == 0 || sorted[i - 1].list != sorted[i].list;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool ends_list(Index i) const {
    return i + 1 == count || sorted[i + 1].list != sorted[i].list;
  }
};

struct ListEdits {
  Carved<Event> events;
  bool timed;
  Edits edits;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto [source, target, time, amount, kind] = events[i];
    const auto number = static_cast<Index>(i);
    edits.sorted[2 * i] = {timed ? time : 0, target, list_at(source, 0), number};
    edits.sorted[2 * i + 1] = {timed ? time : 0, source, list_at(target, 1), number};
    if (i == 0) *edits.status = {0, 0, infinite};
  }
};

/// One team sorts a small batch sooner than the launches of a radix sort are over.
template <class Exec>
struct SortFewEdits {
  static constexpr Index most = 4096;
  Edits edits;

  struct Less {
    KOKKOS_FUNCTION bool operator()(const Edit& a, const Edit& b) const {
      if (a.list != b.list) return a.list < b.list;
      return a.repeats(b) ? a.number < b.number : a.arc().precedes(b.arc());
    }
  };

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    Team<Exec>(member).sort(edits.sorted, Less{});
  }
};

struct ByEditList {
  KOKKOS_FUNCTION std::uint32_t operator()(const Edit& edit) const { return edit.list; }
};

struct ByEditNeighbor {
  KOKKOS_FUNCTION std::uint32_t operator()(const Edit& edit) const { return edit.neighbor; }
};

struct ByEditTime {
  Time earliest;
  KOKKOS_FUNCTION Duration operator()(const Edit& edit) const {
    return Duration(edit.time) - Duration(earliest);
  }
};

/// The lists as the edits find them. A batch may name vertices that have none yet.
struct OldLists {
  StoreView store;
  std::size_t count;

  [[nodiscard]] KOKKOS_FUNCTION Span operator[](std::uint32_t list) const {
    return list < count ? store.lists[list] : Span{};
  }
};

/// Finds each edit's place, and what the batch makes of its event.
struct ResolveEdits {
  OldLists old;
  Edits edits;
  Index deletions;
  bool timed;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto i = static_cast<Index>(index);
    const Edit edit = edits.sorted[i];
    const Span list = old[edit.list];
    const Index place = old.store.place_of(edit.arc(), list);
    const bool is_stored = old.store.has_at(edit.arc(), list, place);
    const auto vertex = static_cast<Vertex>(edit.list / 2);
    const bool acts =
        vertex != edit.neighbor && (i + 1 == edits.count || !edits.sorted[i + 1].repeats(edit));
    edits.pieces[i] = {edits.begins_list(i) ? list.begin : place, place, 0, acts,
                       acts && !is_stored};
    if (edit.list % 2 == 1) return;
    Change& change = old.store.changes[edit.number];
    change = {{vertex, edit.neighbor, edit.time}, {}};
    if (acts) change.copies = versions(i, is_stored ? old.store.pool[place].copies : 0);
  }

  /// The copies in each Version, given the last of some equal edits.
  [[nodiscard]] KOKKOS_FUNCTION Kokkos::Array<Index, 3> versions(Index last, Index before) const {
    const Carved<Edit> sorted = edits.sorted;
    const Index first = last + 1 - gallop({1, last + 1}, [&](Index back) {
                          return sorted[last - back].repeats(sorted[last]);
                        });
    const Index first_insertion =
        bisect({first, last + 1}, [&](Index i) { return sorted[i].number < deletions; });
    const Index kept = before - (first_insertion - first);
    if (kept < 0) Kokkos::atomic_min(&edits.status->absent, sorted[first + before].number);
    const Index after = kept + (last + 1 - first_insertion);
    return {before, kept, timed || after == 0 ? after : 1};
  }
};

struct PlacePieces {
  /// As in EditStatus.
  struct value_type {
    std::int64_t arcs = 0;
    std::int64_t events = 0;

    KOKKOS_FUNCTION void operator+=(const value_type& other) {
      arcs += other.arcs;
      events += other.events;
    }
  };

  OldLists old;
  Edits edits;

  KOKKOS_FUNCTION void operator()(std::int64_t index, value_type& sum, bool final) const {
    const auto i = static_cast<Index>(index);
    Piece& piece = edits.pieces[i];
    if (final) piece.offset = static_cast<Index>(sum.arcs);
    const Index end =
        edits.ends_list(i) ? old[edits.sorted[i].list].end : edits.pieces[i + 1].place;
    sum.arcs += end - piece.first + (piece.adds_arc ? 1 : 0);
    if (edits.sorted[i].list % 2 == 0) {
      const auto& copies = old.store.changes[edits.sorted[i].number].copies;
      sum.events += copies[after_batch] - copies[before_batch];
    }
    if (final && i + 1 == edits.count) *edits.status = {sum.arcs, sum.events, edits.status->absent};
  }
};

/// Writes the new lists from `pool_end` on, a block of arcs at a time.
struct CopyPieces {
  StoredArc* pool;
  Edits edits;
  Index pool_end;
  Index arcs;
  Index block;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    auto at = static_cast<Index>(b * block);
    const Index end = at + Kokkos::min(block, arcs - at);
    const auto is_past = [&](Index i) { return edits.pieces[i + 1].offset <= at; };
    for (Index i = bisect({0, edits.count - 1}, is_past); at < end; ++at) {
      i = gallop({i, edits.count - 1}, is_past);
      const Piece& piece = edits.pieces[i];
      const Index from = piece.first + at - piece.offset;
      pool[pool_end + at] = piece.acts && from == piece.place
                                ? edits.sorted[i].arc()
                                : pool[from - (piece.adds_arc && from > piece.place ? 1 : 0)];
    }
  }
};

struct MoveLists {
  OldLists old;
  Edits edits;
  Index pool_end;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto i = static_cast<Index>(index);
    const std::uint32_t list = edits.sorted[i].list;
    // Only the deletion of a self-loop names a vertex that still has no list.
    if (list >= old.count) return;
    if (edits.begins_list(i)) old.store.lists[list].begin = pool_end + edits.pieces[i].offset;
    if (!edits.ends_list(i)) return;
    const std::int64_t end = i + 1 < edits.count ? edits.pieces[i + 1].offset : edits.status->arcs;
    old.store.lists[list].end = pool_end + static_cast<Index>(end);
  }
};

/// Makes one Version the only one. An arc without copies stays until the pool is compacted.
struct SettleEdits {
  StoreView store;
  Edits edits;
  int version;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (!edits.pieces[i].acts) return;
    const Edit& edit = edits.sorted[i];
    StoredArc& arc = store.pool[store.place_of(edit.arc(), store.lists[edit.list])];
    arc.copies = store.copies(arc, version);
  }
};

}  // namespace cycle_enum::detail
