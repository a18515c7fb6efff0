#include <cycle_enum/graph/distances.hpp>

#include <algorithm>

namespace cycle_enum::detail {

namespace {

/// Dijkstra's search. It clears up after itself, so a short one takes little time.
class Search {
 public:
  Search(const Skeleton& block, const Arms& arms)
      : distances(block.junctions.size(), out_of_reach), block_(block), arms_(arms) {}

  /// Calls `goes_on(junction)` for one after another, from the nearest, while it returns true.
  template <class GoesOn>
  void run(Vertex first, bool is_outward, Index avoided, const GoesOn& goes_on) {
    for (const Vertex junction : reached_) distances[junction] = out_of_reach;
    reached_.clear();
    queue_.clear();
    for (reach(first, 0); !queue_.empty();) {
      std::ranges::pop_heap(queue_, std::greater<>());
      const auto [distance, nearest] = queue_.back();
      queue_.pop_back();
      if (distance > distances[nearest]) continue;
      if (!goes_on(nearest)) return;
      for (const Arm& arm : arms_.of(nearest)) {
        const Link& link = block_.links[arm.link];
        if (arm.link != avoided && link.leaves[is_outward ? arm.end : 1 - arm.end])
          reach(arm.neighbor, distance + link.length);
      }
    }
  }

  std::vector<std::int64_t> distances;

 private:
  void reach(Vertex junction, std::int64_t distance) {
    if (distance >= distances[junction]) return;
    reached_.push_back(junction);
    queue_.emplace_back(distances[junction] = distance, junction);
    std::ranges::push_heap(queue_, std::greater<>());
  }

  const Skeleton& block_;
  const Arms& arms_;
  std::vector<Vertex> reached_;
  std::vector<std::pair<std::int64_t, Vertex>> queue_;
};

}  // namespace

std::vector<std::int64_t> distances_of(const Skeleton& block, const Arms& arms, Vertex junction,
                                       bool is_outward, Index avoided) {
  Search search(block, arms);
  search.run(junction, is_outward, avoided, [](Vertex /*nearest*/) { return true; });
  return std::move(search.distances);
}

void drop_remote_links(Skeleton& block, Index max_length, int most_visits) {
  const Arms arms(block);
  Search search(block, arms);
  const auto may_lead_round = [&](Index index, int from) {
    const Link& link = block.links[index];
    if (!link.leaves[from]) return false;
    bool is_possible = false;
    int visits = 0;
    search.run(link.ends[1 - from], true, index, [&](Vertex nearest) {
      if (search.distances[nearest] + link.length > max_length) return false;
      is_possible = nearest == link.ends[from] || ++visits == most_visits;
      return !is_possible;
    });
    return is_possible;
  };
  const bool is_two_way = block.is_two_way();
  const auto may_be_taken = [&](Index index) {
    return may_lead_round(index, 0) || (!is_two_way && may_lead_round(index, 1));
  };
  // A sample shows whether that is worth so many searches.
  constexpr Index sample = 256;
  if (const Index stride = block.link_count() / sample; stride > 4) {
    Index dropped = 0;
    for (Index i = 0; i < sample; ++i) dropped += Index{!may_be_taken(i * stride)};
    if (dropped < sample / 8) return;
  }
  std::vector<Link> kept;
  for (Index index = 0; index < block.link_count(); ++index) {
    if (may_be_taken(index)) kept.push_back(block.links[index]);
  }
  block.links = std::move(kept);
}

std::vector<std::int64_t> shortest_cycles_with(const Skeleton& block,
                                               const std::vector<bool>& marked) {
  const Arms arms(block);
  std::vector<std::int64_t> bounds(block.links.size(), out_of_reach);
  const auto take_first = [&](Index index, int from) {
    const Link& first = block.links[index];
    const auto onward = distances_of(block, arms, first.ends[1 - from], true, index);
    const auto home = distances_of(block, arms, first.ends[from], false, index);
    for (Index other = 0; other < block.link_count(); ++other) {
      const Link& link = block.links[other];
      for (const int end : {0, 1}) {
        const std::int64_t rest =
            other == index ? home[first.ends[1 - from]]
                           : onward[link.ends[end]] + link.length + home[link.ends[1 - end]];
        if (link.leaves[end]) bounds[other] = std::min(bounds[other], first.length + rest);
      }
    }
  };
  for (Index index = 0; index < block.link_count(); ++index) {
    for (const int from : {0, 1}) {
      if (marked[index] && block.links[index].leaves[from]) take_first(index, from);
    }
  }
  return bounds;
}

}  // namespace cycle_enum::detail
