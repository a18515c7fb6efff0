#include <cycle_enum/update/edge_store.hpp>

#include <algorithm>
#include <bit>
#include <iterator>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace cycle_enum::detail {
namespace {

constexpr auto by_place = [](const StoredArc& a, const StoredArc& b) {
  return std::tie(a.time, a.neighbor) < std::tie(b.time, b.neighbor);
};

constexpr auto by_place_and_tag = [](const StoredArc& a, const StoredArc& b) {
  return std::tie(a.time, a.neighbor, a.tag) < std::tie(b.time, b.neighbor, b.tag);
};

std::size_t out_list(Vertex v) { return 2 * static_cast<std::size_t>(v); }
std::size_t in_list(Vertex v) { return out_list(v) + 1; }
std::size_t room_at(int order) { return std::size_t{1} << order >> 1; }

}  // namespace

void EdgeStore::resize(Vertex vertex_count) {
  if (out_list(vertex_count) < lists_.size()) {
    std::erase_if(edited_, [&](std::size_t list) { return list >= out_list(vertex_count); });
  }
  const std::size_t first_new = lists_.size();
  lists_.resize(out_list(vertex_count));
  orders_.resize(lists_.size());
  is_edited_.resize(lists_.size());
  for (std::size_t list = first_new; list < lists_.size(); ++list) note_edit(list);
}

void EdgeStore::note_edit(std::size_t list) {
  if (!is_edited_[list]) edited_.push_back(list);
  is_edited_[list] = true;
}

/// Calls `apply(old arcs, changed arcs, output)` once for each list that the events touch.
template <class Apply>
void EdgeStore::for_each_list(std::span<const TaggedEvent> events, const Apply& apply) {
  std::vector<Edit> edits;
  edits.reserve(2 * events.size());
  for (const TaggedEvent& event : events) {
    edits.push_back({out_list(event.source), {event.time, event.target, event.tag}});
    edits.push_back({in_list(event.target), {event.time, event.source, event.tag}});
  }
  std::sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) {
    return a.list != b.list ? a.list < b.list : by_place_and_tag(a.arc, b.arc);
  });
  std::vector<StoredArc> changed;
  std::vector<StoredArc> result;
  for (auto edit = edits.begin(); edit != edits.end();) {
    const std::size_t list = edit->list;
    changed.clear();
    result.clear();
    for (; edit != edits.end() && edit->list == list; ++edit) changed.push_back(edit->arc);
    apply(arcs_of(list), changed, std::back_inserter(result));
    assign(list, result);
  }
}

void EdgeStore::insert(std::span<const TaggedEvent> events) {
  for_each_list(events, [](const auto& old, const auto& added, auto output) {
    std::merge(old.begin(), old.end(), added.begin(), added.end(), output, by_place_and_tag);
  });
  event_count_ += static_cast<Index>(events.size());
}

void EdgeStore::erase(std::span<const TaggedEvent> events) {
  for_each_list(events, [](const auto& old, const auto& gone, auto output) {
    std::set_difference(old.begin(), old.end(), gone.begin(), gone.end(), output, by_place_and_tag);
  });
  event_count_ -= static_cast<Index>(events.size());
}

void EdgeStore::retag(const Event& event, Index tag) {
  const auto in = [&](std::size_t list, Vertex neighbor) {
    const auto begin = pool_.begin() + lists_[list].begin;
    const StoredArc arc{event.time, neighbor, tag};
    *std::lower_bound(begin, begin + lists_[list].size, arc, by_place) = arc;
    note_edit(list);
  };
  in(out_list(event.source), event.target);
  in(in_list(event.target), event.source);
}

std::span<const StoredArc> EdgeStore::arcs_of(std::size_t list) const {
  return list < lists_.size() ? pool().subspan(lists_[list].begin, lists_[list].size)
                              : std::span<const StoredArc>();
}

/// Moves the list to another block when it outgrows its own, or fills no more than a quarter of it.
void EdgeStore::assign(std::size_t list, std::span<const StoredArc> arcs) {
  auto& [begin, size] = lists_[list];
  std::uint8_t& order = orders_[list];
  if (arcs.size() > room_at(order) || 4 * arcs.size() <= room_at(order)) {
    if (order > 0) free_blocks_[order].push_back(begin);
    order = arcs.empty() ? 0 : std::bit_width(std::bit_ceil(arcs.size()));
    if (auto& blocks = free_blocks_[order]; !blocks.empty()) {
      begin = blocks.back();
      blocks.pop_back();
    } else {
      if (pool_.size() + room_at(order) > max_events) {
        throw std::length_error("cycle_enum: the graph has too many events to be updated");
      }
      begin = static_cast<Index>(pool_.size());
      pool_.resize(pool_.size() + room_at(order));
    }
  }
  size = static_cast<Index>(arcs.size());
  std::copy(arcs.begin(), arcs.end(), pool_.begin() + begin);
  note_edit(list);
}

std::span<const StoredArc> EdgeStore::leaving(Vertex source, Time first, Time last) const {
  const auto arcs = arcs_of(out_list(source));
  return {
      std::partition_point(arcs.begin(), arcs.end(), [&](const auto& a) { return a.time < first; }),
      std::partition_point(arcs.begin(), arcs.end(),
                           [&](const auto& a) { return a.time <= last; })};
}

std::span<const StoredArc> EdgeStore::equal_to(const Event& event) const {
  const auto arcs = arcs_of(out_list(event.source));
  const auto [first, last] =
      std::equal_range(arcs.begin(), arcs.end(), StoredArc{event.time, event.target, 0}, by_place);
  return {first, last};
}

std::vector<TaggedEvent> EdgeStore::events() const {
  std::vector<TaggedEvent> all;
  all.reserve(event_count_);
  for (Vertex source = 0; source < vertex_count(); ++source) {
    for (const auto& [time, target, tag] : arcs_of(out_list(source))) {
      all.push_back({{source, target, time}, tag});
    }
  }
  return all;
}

std::vector<std::size_t> EdgeStore::take_edited() {
  for (const std::size_t list : edited_) is_edited_[list] = false;
  return std::exchange(edited_, {});
}

}  // namespace cycle_enum::detail
