// A batch of changes, checked against a store and reduced to the edits that it really makes.
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/update/edge_store.hpp>

#include <span>
#include <tuple>
#include <vector>

namespace cycle_enum::detail {

inline constexpr auto by_event = [](const Event& a, const Event& b) {
  return std::tie(a.source, a.target, a.time) < std::tie(b.source, b.target, b.time);
};

struct Batch {
  /// With the tags that they have in the store.
  std::vector<TaggedEvent> deleted;
  /// Without tags.
  std::vector<TaggedEvent> inserted;
  /// After the batch.
  Vertex vertex_count = 0;

  [[nodiscard]] std::size_t size() const { return deleted.size() + inserted.size(); }
};

class TagSet {
 public:
  explicit TagSet(std::span<const TaggedEvent> events);
  [[nodiscard]] bool has(const TaggedEvent& event) const;

 private:
  std::vector<Index> tags_;
};

/// The events whose tags are not among those of `unwanted`.
std::vector<TaggedEvent> without(std::vector<TaggedEvent> events,
                                 std::span<const TaggedEvent> unwanted);

/// Leaves out self-loops and, without times, the insertions of edges that are there by then.
/// Throws AbsentDeletion, and std::invalid_argument for a vertex number out of range.
Batch resolve(const Changes& changes, const EdgeStore& store, bool timed);

}  // namespace cycle_enum::detail
