#include <cycle_enum/update/batch.hpp>

#include <algorithm>
#include <stdexcept>

namespace cycle_enum::detail {
namespace {

/// Sorted, without self-loops, and tagged with their positions.
std::vector<TaggedEvent> normalized(const std::vector<Event>& events, bool timed) {
  std::vector<TaggedEvent> sorted;
  sorted.reserve(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto [source, target, time] = events[i];
    if (std::min(source, target) < 0 || std::max(source, target) >= max_vertices) {
      throw std::invalid_argument("cycle_enum: a change names a vertex number out of range");
    }
    if (source != target)
      sorted.push_back({{source, target, timed ? time : 0}, static_cast<Index>(i)});
  }
  std::stable_sort(sorted.begin(), sorted.end(), by_event);
  return sorted;
}

}  // namespace

TagSet::TagSet(std::span<const TaggedEvent> events) {
  for (const TaggedEvent& event : events) tags_.push_back(event.tag);
  std::sort(tags_.begin(), tags_.end());
}

bool TagSet::has(const TaggedEvent& event) const {
  return !tags_.empty() && event.tag <= tags_.back() &&
         std::binary_search(tags_.begin(), tags_.end(), event.tag);
}

std::vector<TaggedEvent> without(std::vector<TaggedEvent> events,
                                 std::span<const TaggedEvent> unwanted) {
  const TagSet tags(unwanted);
  std::erase_if(events, [&](const TaggedEvent& event) { return tags.has(event); });
  return events;
}

Batch resolve(const Changes& changes, const EdgeStore& store, bool timed) {
  Batch batch{normalized(changes.deletions, timed), normalized(changes.insertions, timed),
              store.vertex_count()};
  std::size_t first_absent = changes.deletions.size();
  std::size_t repeats = 0;
  for (std::size_t i = 0; i < batch.deleted.size(); ++i) {
    TaggedEvent& event = batch.deleted[i];
    repeats = i > 0 && event == batch.deleted[i - 1] ? repeats + 1 : 0;
    if (const auto stored = store.equal_to(event); repeats < stored.size()) {
      event.tag = stored[repeats].tag;
    } else {
      first_absent = std::min<std::size_t>(first_absent, event.tag);
    }
  }
  if (first_absent < changes.deletions.size()) throw AbsentDeletion(first_absent);

  for (const Event& event : changes.insertions) {
    batch.vertex_count = std::max({batch.vertex_count, event.source + 1, event.target + 1});
  }
  if (timed) return batch;
  batch.inserted.erase(std::unique(batch.inserted.begin(), batch.inserted.end()),
                       batch.inserted.end());
  std::erase_if(batch.inserted, [&](const Event& event) {
    return !store.equal_to(event).empty() &&
           !std::binary_search(batch.deleted.begin(), batch.deleted.end(), event, by_event);
  });
  return batch;
}

}  // namespace cycle_enum::detail
