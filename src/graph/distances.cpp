#include <cycle_enum/graph/distances.hpp>

#include <algorithm>
#include <queue>

namespace cycle_enum::detail {

std::vector<std::int64_t> distances_of(const Skeleton& block, const Arms& arms, Vertex junction,
                                       bool is_outward, Index avoided) {
  using Entry = std::pair<std::int64_t, Vertex>;
  std::vector<std::int64_t> distances(block.junctions.size(), out_of_reach);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(distances[junction] = 0, junction);
  while (!queue.empty()) {
    const auto [distance, nearest] = queue.top();
    queue.pop();
    if (distance > distances[nearest]) continue;
    for (const Arm& arm : arms.of(nearest)) {
      const Link& link = block.links[arm.link];
      if (arm.link != avoided && link.leaves[is_outward ? arm.end : 1 - arm.end] &&
          distance + link.length < distances[arm.neighbor])
        queue.emplace(distances[arm.neighbor] = distance + link.length, arm.neighbor);
    }
  }
  return distances;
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
