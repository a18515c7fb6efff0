#include <cycle_enum/update/edge_store.hpp>

#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>
#include <cycle_enum/parallel/touch_pages.hpp>
#include <cycle_enum/update/fill.hpp>
#include <cycle_enum/update/in_place.hpp>

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace cycle_enum::detail {
namespace {

struct EditLayout {
  Carved<EditStatus> status;
  Carved<Event> events;
  Carved<Edit> edits;
  Carved<Edit> spare;
  Carved<Piece> pieces;

  KOKKOS_FUNCTION EditLayout(Carver& carver, std::size_t changes)
      : status(carver.take<EditStatus>(1)),
        events(carver.take<Event>(changes)),
        edits(carver.take<Edit>(2 * changes)),
        spare(carver.take<Edit>(2 * changes)),
        pieces(carver.take<Piece>(2 * changes)) {}
};

struct SumListSizes {
  using value_type = Index;
  const Span* lists;
  int stride;
  Index* offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t row, Index& sum, bool final) const {
    if (final && row == 0) offsets[0] = 0;
    sum += lists[stride * row].size();
    if (final) offsets[row + 1] = sum;
  }
};

/// The arcs of every list, or with a stride of 2 of the out-lists, as one sequence.
template <class Exec>
struct FlatArcs {
  StoreView store;
  int stride;
  ArrayOn<Exec, Index> offsets;
  ArrayOn<Exec, Vertex> rows;

  FlatArcs(const Exec& exec, const StoreView& view, std::size_t lists, int every)
      : store(view),
        stride(every),
        offsets(
            uninitialized_array<Index>(exec, "cycle_enum::update::offsets", lists / every + 1)) {
    Index arcs = 0;
    Kokkos::parallel_scan("cycle_enum::update::sum_lists", indices_below(exec, lists / every),
                          SumListSizes{store.lists, stride, offsets.data()}, arcs);
    rows = entry_rows(exec, offsets, arcs);
  }

  [[nodiscard]] KOKKOS_FUNCTION StoredArc operator[](std::int64_t i) const {
    const std::int64_t row = rows(i);
    return store.pool[store.lists[stride * row].begin + i - offsets(row)];
  }
};

/// Copies the arcs that still have copies. The first and the last arc of a list tell where it is.
template <class Exec>
struct CompactArcs {
  using value_type = Index;
  FlatArcs<Exec> arcs;
  Span* lists;
  StoredArc* pool;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& kept, bool final) const {
    const StoredArc arc = arcs[i];
    const Vertex list = arcs.rows(i);
    if (final && i == arcs.offsets(list)) lists[list].begin = kept;
    if (final && arc.copies > 0) pool[kept] = arc;
    kept += arc.copies > 0 ? 1 : 0;
    if (final && i + 1 == arcs.offsets(list + 1)) lists[list].end = kept;
  }
};

/// Writes each copy of each out-arc.
template <class Exec>
struct ListEvents {
  using value_type = std::int64_t;
  FlatArcs<Exec> arcs;
  Version version;
  const Vertex* names;
  EventArrays<Exec> events;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& listed, bool final) const {
    const StoredArc arc = arcs[i];
    const std::int64_t end = listed + arcs.store.copies(arc, version);
    for (; final && listed < end; ++listed) {
      events.sources(listed) = names != nullptr ? names[arcs.rows(i)] : arcs.rows(i);
      events.targets(listed) = names != nullptr ? names[arc.neighbor] : arc.neighbor;
      if (events.times.size() > 0) events.times(listed) = arc.time;
    }
    listed = end;
  }
};

[[noreturn]] void throw_too_large() {
  throw std::length_error("cycle_enum: the graph or the batch is too large to be updated");
}

}  // namespace

/// Of the vertices and times that a batch names.
template <class Exec>
struct EdgeStore<Exec>::Ranges {
  Vertex vertex_count = 0;
  Time earliest = std::numeric_limits<Time>::max();
  Time latest = std::numeric_limits<Time>::min();

  void include(const std::vector<Event>& events) {
    for (const Event& event : events) {
      check_ends(event);
      vertex_count = std::max({vertex_count, event.source + 1, event.target + 1});
      earliest = std::min(earliest, event.time);
      latest = std::max(latest, event.time);
    }
  }
};

template <class Exec>
EdgeStore<Exec>::EdgeStore(const Exec& exec, const GraphOn<Exec>& graph, bool timed)
    : exec_(exec),
      timed_(timed),
      vertex_count_(graph.vertex_count()),
      settled_vertex_count_(vertex_count_),
      event_count_(timed ? graph.event_count() : graph.edge_count()),
      size_(event_count_),
      lists_(uninitialized_array<Span>(exec, "cycle_enum::update::lists", 0)) {
  if (2 * size_ > max_events) throw_too_large();
  provide_lists(vertex_count_);
  pool_end_ = static_cast<Index>(2 * size_);
  pool_.reserve(exec, pool_size_for(pool_end_));
  touch_pages(exec, pool_.data(), pool_end_);
  fill_store(exec, graph, timed, view());
  exec_.fence("cycle_enum::update::fill");
}

template <class Exec>
void EdgeStore<Exec>::stage(const Changes& changes) {
  Ranges ranges{vertex_count_};
  ranges.include(changes.insertions);
  const Vertex vertex_count = ranges.vertex_count;
  ranges.include(changes.deletions);
  list_edits(changes, ranges);

  const auto deletions = static_cast<Index>(changes.deletions.size());
  EditStatus status = resolve_edits(deletions);
  if (status.absent != infinite) throw AbsentDeletion(status.absent);
  const bool in_place = status.arcs > EditInPlace<Exec>::arcs_per_edit * edits_.count;
  const auto room = [&] {
    return in_place ? EditInPlace<Exec>::room_for(status.arcs + edits_.count) : status.arcs;
  };
  if (room() > pool_size() - pool_end_ || edit_count_ > pool_.size() / 4) {
    compact(edits_.count + (in_place ? status.arcs : 0));
    status = resolve_edits(deletions);
    if (room() > pool_size() - pool_end_) throw_too_large();
  }
  provide_lists(vertex_count);
  pool_end_ += in_place ? edit_in_place(room()) : rewrite_lists(static_cast<Index>(status.arcs));
  edit_count_ += edits_.count;
  vertex_count_ = vertex_count;
  size_ += changes.insertions.size();
  staged_events_ = status.events;
}

template <class Exec>
void EdgeStore<Exec>::settle(Version version) {
  Kokkos::parallel_for("cycle_enum::update::settle", indices_below(exec_, edits_.count),
                       SettleEdits{view(), edits_, version});
  if (version == after_batch) event_count_ += staged_events_;
  staged_events_ = 0;
  vertex_count_ = settled_vertex_count_ =
      version == after_batch ? vertex_count_ : settled_vertex_count_;
}

template <class Exec>
void EdgeStore<Exec>::list_edits(const Changes& changes, const Ranges& ranges) {
  const auto& [deletions, insertions, itemize] = changes;
  const std::size_t size = deletions.size() + insertions.size();
  if (2 * size > max_events) throw_too_large();
  changes_.reserve(exec_, size);
  const auto memory = edit_memory_.template carve<EditLayout>(exec_, size);
  touch_pages(exec_, changes_.data(), size);
  touch_pages(exec_, edit_memory_.data(), bytes_of<EditLayout>(size));
  upload(exec_, deletions.data(), memory.events.data(), deletions.size());
  upload(exec_, insertions.data(), memory.events.data() + deletions.size(), insertions.size());
  edits_ = {memory.edits, memory.pieces, memory.status, static_cast<Index>(2 * size)};
  Kokkos::parallel_for("cycle_enum::update::list_edits", indices_below(exec_, size),
                       ListEdits{memory.events, timed_, edits_});
  if (edits_.count <= SortFewEdits<Exec>::most) {
    const int threads = std::clamp(edits_.count / 2, warp_size, largest_team);
    return launch_teams("cycle_enum::update::sort_edits", exec_, 1,
                        team_size_for(exec_, 0, threads), SortFewEdits<Exec>{edits_});
  }
  ArrayOn<Exec, Edit> sorted(memory.edits.data(), edits_.count);
  ArrayOn<Exec, Edit> spare(memory.spare.data(), edits_.count);
  const int vertex_bits = bits_for(ranges.vertex_count);
  const Duration time_span = timed_ ? Duration(ranges.latest) - Duration(ranges.earliest) : 0;
  radix_sort(exec_, sorted, spare, vertex_bits, ByEditNeighbor{});
  radix_sort(exec_, sorted, spare, static_cast<int>(std::bit_width(time_span)),
             ByEditTime{ranges.earliest});
  radix_sort(exec_, sorted, spare, vertex_bits + 1, ByEditList{});
  edits_.sorted = {sorted.data(), sorted.size()};
}

template <class Exec>
EditStatus EdgeStore<Exec>::resolve_edits(Index deletions) {
  if (edits_.count == 0) return {0, 0, infinite};
  Kokkos::parallel_for("cycle_enum::update::resolve_edits", indices_below(exec_, edits_.count),
                       ResolveEdits{old_lists(), edits_, deletions, timed_});
  check_for_interruption();
  Kokkos::parallel_scan("cycle_enum::update::place_pieces", indices_below(exec_, edits_.count),
                        PlacePieces{old_lists(), edits_});
  return download(exec_, edits_.status.data());
}

template <class Exec>
Index EdgeStore<Exec>::rewrite_lists(Index arcs) {
  constexpr Index block = runs_on_host<Exec> ? 256 : 1;
  touch_pages(exec_, pool_.data() + pool_end_, arcs);
  Kokkos::parallel_for("cycle_enum::update::copy_pieces",
                       indices_below(exec_, (arcs + block - 1) / block),
                       CopyPieces{pool_.data(), edits_, pool_end_, arcs, block});
  // Up to here the lists are as they were.
  check_for_interruption();
  Kokkos::parallel_for("cycle_enum::update::move_lists", indices_below(exec_, edits_.count),
                       MoveLists{old_lists(), edits_, pool_end_});
  return arcs;
}

template <class Exec>
Index EdgeStore<Exec>::edit_in_place(std::size_t room) {
  const EditInPlace<Exec> kernel{view(), edits_, pool_end_,
                                 scratch_.reserve(exec_, std::bit_ceil(room))};
  launch_teams("cycle_enum::update::edit_in_place", exec_, 1,
               team_size_for(exec_, 0, 8 * warp_size), kernel);
  return static_cast<Index>(download(exec_, edits_.status.data()).arcs);
}

template <class Exec>
void EdgeStore<Exec>::provide_lists(Vertex vertex_count) {
  const std::size_t wanted = list_at(vertex_count, 0);
  if (wanted <= lists_.size()) return;
  // The lists of a compaction are numbered like vertices.
  if (wanted > max_vertices) throw_too_large();
  const std::size_t roomy = std::min<std::size_t>(lists_.size() / 4 * 6, max_vertices);
  Kokkos::resize(Kokkos::view_alloc(exec_), lists_, std::max(wanted, roomy));
}

/// Leaves room to write every list once more, so that copying pays for itself.
template <class Exec>
std::size_t EdgeStore<Exec>::pool_size_for(std::size_t arcs) const {
  const std::size_t least = 2 * arcs + lists_.size();
  return least <= pool_.size() ? pool_.size()
                               : std::min<std::size_t>(least + least / 4, max_events);
}

template <class Exec>
void EdgeStore<Exec>::compact(std::size_t new_arcs) {
  const FlatArcs<Exec> arcs(exec_, view(), lists_.size(), 1);
  const std::size_t size = pool_size_for(arcs.rows.size() + new_arcs);
  const ArrayOn<Exec, Span> lists(Kokkos::view_alloc(exec_, lists_.label()), lists_.size());
  touch_pages(exec_, spare_pool_.reserve(exec_, size), arcs.rows.size());
  Kokkos::parallel_scan("cycle_enum::update::compact", indices_below(exec_, arcs.rows.size()),
                        CompactArcs<Exec>{arcs, lists.data(), spare_pool_.data()}, pool_end_);
  lists_ = lists;
  std::swap(pool_, spare_pool_);
  size_ = pool_end_ / 2;
  edit_count_ = 0;
  // New memory costs a small graph more than its compaction.
  if (spare_pool_.bytes() > std::size_t{128} << 20) spare_pool_.release();
}

template <class Exec>
EventArrays<Exec> EdgeStore<Exec>::events(Version version, const Vertex* names) const {
  // After the deletions, there are at most so many.
  const std::int64_t count = event_count_ + (version == after_batch ? staged_events_ : 0);
  if (count > max_events) throw_too_large();
  const ListEvents<Exec> kernel{
      {exec_, view(), list_at(vertex_count_, 0), 2},
      version,
      names,
      {uninitialized_array<Vertex>(exec_, "cycle_enum::update::sources", count),
       uninitialized_array<Vertex>(exec_, "cycle_enum::update::targets", count),
       uninitialized_array<Time>(exec_, "cycle_enum::update::times", timed_ ? count : 0)}};
  touch_pages(exec_, kernel.events.sources.data(), kernel.events.sources.size());
  touch_pages(exec_, kernel.events.targets.data(), kernel.events.targets.size());
  touch_pages(exec_, kernel.events.times.data(), kernel.events.times.size());
  std::int64_t listed = 0;
  Kokkos::parallel_scan("cycle_enum::update::list_events",
                        indices_below(exec_, kernel.arcs.rows.size()), kernel, listed);
  KOKKOS_ASSERT(listed <= count)
  const auto first = [](const auto& array, std::int64_t size) {
    return Kokkos::subview(array, Kokkos::make_pair(std::int64_t{0}, size));
  };
  return {first(kernel.events.sources, listed), first(kernel.events.targets, listed),
          first(kernel.events.times, timed_ ? listed : 0)};
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class EdgeStore<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
