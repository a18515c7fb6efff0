// A graph that can change: for each vertex a sorted list of out-events and one of in-events, each
// with room to spare, in one pool. Edits cost the lengths of the lists that they touch.
#pragma once

#include <cycle_enum/types.hpp>

#include <array>
#include <span>
#include <vector>

namespace cycle_enum::detail {

/// An event as one of its ends sees it. Lists are sorted by time, then neighbour.
struct alignas(16) StoredArc {
  Time time;
  Vertex neighbor;
  /// For the store's user.
  Index tag;
};

struct alignas(8) StoredList {
  Index begin = 0;
  Index size = 0;
};

struct TaggedEvent : Event {
  Index tag = 0;
};

class EdgeStore {
 public:
  explicit EdgeStore(Vertex vertex_count) { resize(vertex_count); }

  /// Vertices that go must have no events.
  void resize(Vertex vertex_count);
  void insert(std::span<const TaggedEvent> events);
  /// Each of these must be there, with its tag.
  void erase(std::span<const TaggedEvent> events);
  /// Gives the first event that equals `event` another tag.
  void retag(const Event& event, Index tag);

  /// The out-events of a vertex from one time to another, both included.
  [[nodiscard]] std::span<const StoredArc> leaving(Vertex source, Time first, Time last) const;
  [[nodiscard]] std::span<const StoredArc> equal_to(const Event& event) const;
  [[nodiscard]] std::vector<TaggedEvent> events() const;

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(lists_.size() / 2); }
  [[nodiscard]] Index event_count() const { return event_count_; }
  /// Out-events at [2v], in-events at [2v + 1].
  [[nodiscard]] std::span<const StoredList> lists() const { return lists_; }
  [[nodiscard]] std::span<const StoredArc> pool() const { return pool_; }
  /// The lists that were edited since the last call.
  std::vector<std::size_t> take_edited();

 private:
  struct Edit {
    std::size_t list;
    StoredArc arc;
  };

  template <class Apply>
  void for_each_list(std::span<const TaggedEvent> events, const Apply& apply);
  [[nodiscard]] std::span<const StoredArc> arcs_of(std::size_t list) const;
  void note_edit(std::size_t list);
  void assign(std::size_t list, std::span<const StoredArc> arcs);

  std::vector<StoredList> lists_;
  /// A list's block holds 2^(order - 1) arcs, or none at order 0.
  std::vector<std::uint8_t> orders_;
  std::vector<StoredArc> pool_;
  /// By order, where unused blocks begin.
  std::array<std::vector<Index>, 33> free_blocks_;
  std::vector<std::size_t> edited_;
  std::vector<bool> is_edited_;
  Index event_count_ = 0;
};

}  // namespace cycle_enum::detail
