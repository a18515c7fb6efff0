// The steps of a sweep through one block, as the host works them out from an order of its links.
#pragma once

#include <cycle_enum/kernels/sweep/order.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace cycle_enum::detail {

/// A link as the sweep comes to it.
struct Crossing {
  struct End {
    /// The junction's place in a state.
    std::uint8_t slot;
    /// What the junction's later links allow.
    bool can_enter, can_leave, can_pass;
  };

  /// The link can be taken from ends[0] and, if it has two ways, from ends[1].
  End ends[2];
  std::uint8_t ways;
  /// Whether ends[0] is the link's ends[1].
  bool is_reversed;
  /// It visits one of the vertices that a cycle must visit.
  bool is_marked;
  /// What way w of taking it adds, w + 1 times, to the number of a step's choice.
  Index place_value;
  Index link;
};

/// A few links are decided together, since each step reads and writes all counts.
struct SweepStep {
  static constexpr int most_crossings = 4;
  /// The ways to decide them.
  static constexpr int most_choices = 27;

  Crossing crossings[most_crossings];
  int size;
  int choices;
  /// By choice.
  Index hops[most_choices];

  /// The way in which a choice takes a crossing, or -1.
  [[nodiscard]] static int way_of(int choice, const Crossing& crossing) {
    return choice / crossing.place_value % (crossing.ways + 1) - 1;
  }
};

/// The fewest hops from slot to slot over the links ahead, whatever their direction.
struct SlotDistances {
  /// Stands for all larger numbers too.
  static constexpr int far = 255;
  std::uint8_t hops[frontier_slots][frontier_slots];
  /// For each slot, all slots from the nearest to the farthest.
  std::uint8_t by_nearness[frontier_slots][frontier_slots];
};

/// What is asked of a block.
struct SweepGoal {
  Index min_length = 3;
  Index max_length = unbounded_length;
  /// By link. If it is not empty, a cycle must take one of these.
  std::vector<bool> marked = {};
  /// A guess at the states that the length bound leaves to a level, however wide it is.
  double likely_states = std::numeric_limits<double>::infinity();
};

struct SweepPlan {
  /// For a block that is no ring. `order` may hold just some of its links.
  SweepPlan(const Skeleton& block, std::span<const Index> order, const SweepGoal& goal);

  Index block_links;
  /// If not, a cycle is counted once for both of its directions.
  bool is_directed;
  /// The lengths of the paths in one state differ by multiples of this.
  Index period;
  Index min_length;
  Index max_length;
  bool needs_mark;
  std::vector<SweepStep> steps;
  /// Before each step. Empty unless the length bound can cut a cycle off.
  std::vector<SlotDistances> distances;

  /// A guess at what a step makes.
  struct Size {
    double states;
    double terms;
  };
  std::vector<Size> sizes;
  /// Likewise at the terms that a pass back multiplies, in all steps.
  double products = 0;
};

}  // namespace cycle_enum::detail
