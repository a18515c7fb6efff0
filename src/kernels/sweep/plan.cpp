#include <cycle_enum/kernels/sweep/plan.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace cycle_enum::detail {
namespace {

/// The largest p for which the junctions have heights such that each link climbs by its length,
/// modulo p, in each of its directions. The length of a path then follows from its ends, modulo p:
/// so on a grid, where p is 2, every other count would be zero, and is not stored.
Index period_of(const Skeleton& block) {
  const Arms arms(block);
  std::vector<std::int64_t> heights(block.junctions.size());
  std::vector<bool> is_reached(block.junctions.size());
  std::vector<Vertex> queue{0};
  is_reached[0] = true;
  std::int64_t period = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const Arm& arm : arms.of(queue[next])) {
      const Link& link = block.links[arm.link];
      if (!link.leaves[arm.end]) continue;
      const std::int64_t height = heights[queue[next]] + link.length;
      if (!is_reached[arm.neighbor]) {
        is_reached[arm.neighbor] = true;
        heights[arm.neighbor] = height;
        queue.push_back(arm.neighbor);
      }
      period = std::gcd(period, height - heights[arm.neighbor]);
    }
  }
  return static_cast<Index>(period);
}

/// The weight of the frontier after each link.
std::vector<int> weigh(const Skeleton& block, std::span<const Index> order) {
  std::vector<Index> behind(block.junctions.size());
  std::vector<Index> ahead(block.junctions.size());
  for (const Index link : order) {
    for (const Vertex end : block.links[link].ends) ++ahead[end];
  }
  std::vector<int> weights;
  for (int weight = 0; const Index link : order) {
    for (const Vertex end : block.links[link].ends) {
      weight -= frontier_weight(behind[end], ahead[end]);
      weight += frontier_weight(++behind[end], --ahead[end]);
    }
    weights.push_back(weight);
  }
  return weights;
}

/// An order and its reverse have the same frontiers. States have more lengths the later they come,
/// so the wide part is best met early.
bool is_better_reversed(std::span<const int> weights) {
  double moment = 0;
  for (double place = -0.5 * double(weights.size()); const int weight : weights)
    moment += ++place * states_of(weight);
  return moment > 0;
}

std::vector<Crossing> crossings_of(const Skeleton& block, std::span<const Index> order,
                                   const SweepGoal& goal) {
  struct Junction {
    Index links = 0, entries = 0, exits = 0;
    int slot = -1;

    void count(const Link& link, int end, Index change) {
      links += change;
      exits += link.leaves[end] ? change : 0;
      entries += link.leaves[1 - end] ? change : 0;
    }
  };
  std::vector<Junction> ahead(block.junctions.size());
  for (const Index index : order) {
    const Link& link = block.links[index];
    for (const int end : {0, 1}) ahead[link.ends[end]].count(link, end, 1);
  }
  std::vector<Crossing> crossings;
  std::uint32_t taken_slots = 0;
  for (const Index index : order) {
    const Link& link = block.links[index];
    Crossing& crossing = crossings.emplace_back(
        Crossing{{}, !goal.marked.empty() && goal.marked[index], true, link.length, index});
    for (const int end : {0, 1}) {
      Junction& junction = ahead[link.ends[end]];
      if (junction.slot < 0) junction.slot = std::countr_one(taken_slots);
      taken_slots |= 1U << junction.slot;
      junction.count(link, end, -1);
      const bool can_enter = junction.entries > 0;
      const bool can_leave = junction.exits > 0;
      crossing.ends[end] = {std::uint8_t(junction.slot), link.leaves[end], can_enter, can_leave,
                            can_enter && can_leave && junction.links > 1};
    }
    for (const Vertex end : link.ends) {
      if (ahead[end].links == 0) taken_slots &= ~(1U << ahead[end].slot);
    }
  }
  return crossings;
}

/// Going backward, each link joins those ahead, and can shorten the way between any two slots.
std::vector<SlotDistances> distances_before(std::span<const Step> steps) {
  std::vector<SlotDistances> result(steps.size());
  SlotDistances distances{};
  auto& hops = distances.hops;
  const auto isolate = [&](int slot) {
    for (int other = 0; other < frontier_slots; ++other)
      hops[slot][other] = hops[other][slot] = other == slot ? 0 : SlotDistances::far;
  };
  for (int slot = 0; slot < frontier_slots; ++slot) {
    isolate(slot);
    std::iota(distances.by_nearness[slot], distances.by_nearness[slot] + frontier_slots, 0);
  }
  for (std::size_t step = steps.size(); step-- > 0;) {
    for (int i = steps[step].size; i-- > 0;) {
      const Crossing& crossing = steps[step].crossings[i];
      for (const Crossing::End& end : crossing.ends) {
        if (!end.can_enter && !end.can_leave) isolate(end.slot);
      }
      const SlotDistances before = distances;
      const auto& first = before.hops[crossing.ends[0].slot];
      const auto& second = before.hops[crossing.ends[1].slot];
      for (int a = 0; a < frontier_slots; ++a) {
        for (int b = 0; b < frontier_slots; ++b) {
          const int over = crossing.length + std::min(first[a] + second[b], second[a] + first[b]);
          hops[a][b] = static_cast<std::uint8_t>(std::min<int>(hops[a][b], over));
        }
      }
    }
    for (int slot = 0; slot < frontier_slots; ++slot) {
      std::ranges::sort(distances.by_nearness[slot], {},
                        [&](int other) { return hops[slot][other]; });
    }
    result[step] = distances;
  }
  return result;
}

}  // namespace

SweepPlan::SweepPlan(const Skeleton& block, std::span<const Index> order, const SweepGoal& goal)
    : is_directed(!block.is_two_way()),
      period(period_of(block)),
      max_length(std::min(goal.max_length, block.vertex_count())),
      needs_mark(!goal.marked.empty()) {
  std::vector<Index> links(order.begin(), order.end());
  if (is_better_reversed(weigh(block, links))) std::ranges::reverse(links);
  const std::vector<int> weights = weigh(block, links);
  const std::vector<Crossing> crossings = crossings_of(block, links, goal);

  double hops = 0;
  for (std::size_t next = 0; next < crossings.size();) {
    Step step{};
    for (int choices = 1; step.size < Step::most_crossings && next < crossings.size(); ++next) {
      choices *= is_directed && block.links[links[next]].is_two_way() ? 3 : 2;
      if (choices > Step::most_choices) break;
      step.crossings[step.size++] = crossings[next];
    }
    // A step that would end halfway through a junction ends before it.
    if (step.size == Step::most_crossings && weights[next - 2] < weights[next - 1])
      --step.size, --next;
    for (int i = 0; i < step.size; ++i) hops += step.crossings[i].length;
    steps.push_back(step);
    // The lengths of a state span about half of the hops behind it, or of the bound.
    const double states = states_of(weights[next - 1]);
    sizes.push_back({states, states * (1 + std::min<double>(hops, max_length) / 2 / period)});
  }
  if (max_length < block.vertex_count()) distances = distances_before(steps);
}

}  // namespace cycle_enum::detail
