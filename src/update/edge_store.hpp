// Owns a changing graph (store_view.hpp) on the execution space. A batch writes the lists that it
// touches anew at the end of the pool or, if they are long and it is small, edits them in place. A
// pool that is full, or has taken many edits, is compacted.
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/update/edits.hpp>

namespace cycle_enum::detail {

template <class Exec>
struct EventArrays {
  ArrayOn<Exec, Vertex> sources;
  ArrayOn<Exec, Vertex> targets;
  /// Empty in simple mode.
  ArrayOn<Exec, Time> times;
};

template <class Exec>
class EdgeStore {
 public:
  /// Unless it is `timed`, the store has the graph's edges, and equal events are one.
  EdgeStore(const Exec& exec, const GraphOn<Exec>& graph, bool timed);

  /// Holds every Version until `settle`. Throws AbsentDeletion, and std::invalid_argument for a
  /// vertex number out of range, and is then as it was.
  void stage(const Changes& changes);
  void settle(Version version);

  /// By source, then time and target. `names`, if given, renumbers the vertices.
  [[nodiscard]] EventArrays<Exec> events(Version version = after_batch,
                                         const Vertex* names = nullptr) const;

  [[nodiscard]] StoreView view() const { return {lists_.data(), pool_.data(), changes_.data()}; }
  [[nodiscard]] Vertex vertex_count() const { return vertex_count_; }
  /// The distinct events at the last compaction, and the insertions since.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// No position is as high as this.
  [[nodiscard]] Index pool_size() const { return static_cast<Index>(pool_.size()); }

 private:
  struct Ranges;

  void list_edits(const Changes& changes, const Ranges& ranges);
  EditStatus resolve_edits(Index deletions);
  /// These two return how much of the pool they have taken.
  Index rewrite_lists(Index arcs);
  Index edit_in_place(std::size_t room);
  void provide_lists(Vertex vertex_count);
  [[nodiscard]] std::size_t pool_size_for(std::size_t arcs) const;
  void compact(std::size_t new_arcs);
  [[nodiscard]] OldLists old_lists() const { return {view(), lists_.size()}; }

  Exec exec_;
  bool timed_;
  Vertex vertex_count_;
  Vertex settled_vertex_count_;
  /// With their copies: those of the settled graph, and how many more the staged batch leaves.
  std::int64_t event_count_;
  std::int64_t staged_events_ = 0;
  std::size_t size_;
  ArrayOn<Exec, Span> lists_;
  Buffer<StoredArc, Exec> pool_{"cycle_enum::update::pool"};
  Buffer<StoredArc, Exec> spare_pool_{"cycle_enum::update::pool"};
  Index pool_end_ = 0;
  /// Since the last compaction. Each may have left an arc without copies.
  std::size_t edit_count_ = 0;
  Buffer<StoredArc, Exec> scratch_{"cycle_enum::update::scratch"};
  Buffer<Change, Exec> changes_{"cycle_enum::update::changes"};
  Buffer<std::byte, Exec> edit_memory_{"cycle_enum::update::edits"};
  Edits edits_ = {};
};

}  // namespace cycle_enum::detail
