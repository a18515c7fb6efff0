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

/// The factor by which each link may raise the states, however wide the frontier is. A cycle takes
/// at most two links of a junction, so each further one adds fewer choices.
std::vector<double> growths_of(const Skeleton& block, std::span<const Index> order,
                               bool is_directed) {
  const auto choices = [&](double links) {
    return 1 + (is_directed ? 2 : 1) * links * (links + 1) / 2;
  };
  std::vector<Index> behind(block.junctions.size());
  std::vector<double> growths;
  for (const Index link : order) {
    const auto [one, other] = block.links[link].ends;
    const Index most = std::max(++behind[one], ++behind[other]);
    growths.push_back(choices(most) / choices(most - 1));
  }
  return growths;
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
                                   const SweepGoal& goal, bool is_directed) {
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
    Crossing& crossing = crossings.emplace_back();
    crossing.ways = is_directed && link.is_two_way() ? 2 : 1;
    crossing.is_reversed = !link.leaves[0];
    crossing.is_marked = !goal.marked.empty() && goal.marked[index];
    crossing.link = index;
    for (const int end : {0, 1}) {
      Junction& junction = ahead[link.ends[end]];
      if (junction.slot < 0) junction.slot = std::countr_one(taken_slots);
      taken_slots |= 1U << junction.slot;
      junction.count(link, end, -1);
      const bool can_enter = junction.entries > 0;
      const bool can_leave = junction.exits > 0;
      crossing.ends[crossing.is_reversed ? 1 - end : end] = {
          std::uint8_t(junction.slot), can_enter, can_leave,
          can_enter && can_leave && junction.links > 1};
    }
    for (const Vertex end : link.ends) {
      if (ahead[end].links == 0) taken_slots &= ~(1U << ahead[end].slot);
    }
  }
  return crossings;
}

/// Going backward, each link joins those ahead, and can shorten the way between any two slots.
std::vector<SlotDistances> distances_before(const Skeleton& block,
                                            std::span<const SweepStep> steps) {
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
      const Index length = std::min(block.links[crossing.link].length, SlotDistances::far);
      const SlotDistances before = distances;
      const auto& first = before.hops[crossing.ends[0].slot];
      const auto& second = before.hops[crossing.ends[1].slot];
      for (int a = 0; a < frontier_slots; ++a) {
        for (int b = 0; b < frontier_slots; ++b) {
          const int over = length + std::min(first[a] + second[b], second[a] + first[b]);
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

/// The step that decides the first of these crossings, whose frontiers have these weights.
SweepStep first_step(const Skeleton& block, std::span<const Crossing> crossings,
                     std::span<const int> weights) {
  // A step that would end halfway through a junction ends before it.
  constexpr int most = SweepStep::most_crossings;
  const bool is_halfway = crossings.size() > most && weights[most - 2] < weights[most - 1];
  SweepStep step{};
  step.choices = 1;
  for (Crossing crossing : crossings) {
    const int choices = step.choices * (crossing.ways + 1);
    if (step.size == most - int{is_halfway} || choices > SweepStep::most_choices) break;
    crossing.place_value = step.choices;
    for (int choice = step.choices; choice < choices; ++choice)
      step.hops[choice] = step.hops[choice % step.choices] + block.links[crossing.link].length;
    step.choices = choices;
    step.crossings[step.size++] = crossing;
  }
  return step;
}

}  // namespace

SweepPlan::SweepPlan(const Skeleton& block, std::span<const Index> order, const SweepGoal& goal)
    : block_links(block.link_count()),
      is_directed(!block.is_two_way()),
      period(period_of(block)),
      min_length(goal.min_length),
      max_length(std::min(goal.max_length, block.vertex_count())),
      needs_mark(!goal.marked.empty()) {
  std::vector<Index> links(order.begin(), order.end());
  if (is_better_reversed(weigh(block, links))) std::ranges::reverse(links);
  const std::vector<int> weights = weigh(block, links);
  const std::vector<Crossing> crossings = crossings_of(block, links, goal, is_directed);

  // The lengths of a state span about half of the hops on one side of it, or of the bound.
  const auto terms_for = [&](double hops) {
    return 1 + std::min<double>(hops, max_length) / 2 / period;
  };
  const bool is_bounded = max_length < block.vertex_count();
  const std::vector<double> growths = growths_of(block, links, is_directed);
  double most_states = 1;
  double behind = 0;
  double ahead = 0;
  for (const Index link : links) ahead += block.links[link].length;
  for (std::size_t next = 0; next < crossings.size();) {
    const SweepStep& step = steps.emplace_back(
        first_step(block, std::span(crossings).subspan(next), std::span(weights).subspan(next)));
    for (int i = 0; i < step.size; ++i, ++next)
      most_states = std::min(most_states * growths[next], states_of(weights[next]));
    behind += step.hops[step.choices - 1];
    ahead -= step.hops[step.choices - 1];
    const double states = 1 / (1 / most_states + (is_bounded ? 1 / goal.likely_states : 0));
    sizes.push_back({states, states * terms_for(behind)});
    products += sizes.back().terms * terms_for(ahead);
  }
  if (is_bounded) distances = distances_before(block, steps);
}

}  // namespace cycle_enum::detail
