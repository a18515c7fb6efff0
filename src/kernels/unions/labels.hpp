// What a team knows of the vertices around one start: a table of nodes, with the hops and, where
// order counts, the time that each side needs to reach them.
#pragma once

#include <cycle_enum/kernels/unions/space.hpp>

namespace cycle_enum::detail {

template <class Team, class Rule>
struct UnionLabels {
  using Start = typename Rule::Start;
  using Space = UnionSpace<Rule::ordered>;
  using Node = typename Space::Node;

  const Team& team;
  const Capacity& capacity;
  Space space;
  UnionCounters& counters;
  Start start = {};
  /// Counts the levels of both searches, to tell their frontiers apart.
  Index round = 0;

  /// Labels the two ends, and makes each its side's frontier.
  KOKKOS_FUNCTION void open(const Start& next) {
    start = next;
    round = 0;
    team.once([&] {
      KOKKOS_ASSERT(node(forward).vertex_plus_one == 0 && node(backward).vertex_plus_one == 0)
      counters = UnionCounters{};
      counters.touched = Space::end_slots;
      for (int side = forward; side <= backward; ++side) {
        space.touched[side] = space.frontier[side][0] = side;
        node(side).vertex_plus_one = 1 + start.end(side);
        node(side).level[side] = 1;
        mark_reached(start.end(side), side);
        if constexpr (Rule::ordered) node(side).slack[side] = start.window.size() + 1;
      }
    });
  }

  /// Carries on from the bookmark, and clears it.
  KOKKOS_FUNCTION void reopen(const Start& paused) {
    start = paused;
    round = space.bookmark->round;
    team.once([&] {
      counters = space.bookmark->counters;
      space.bookmark->is_set = false;
    });
  }

  /// Undoes everything since `open`.
  KOKKOS_FUNCTION void close() const {
    team.sync();
    team.for_each(counters.touched, [&](Index i) {
      Node& touched = node(space.touched[i]);
      if (Team::alone) sieve(touched.vertex_plus_one - 1) = {};
      touched = Node{};
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION Node& node(Index slot) const { return space.nodes[slot]; }
  /// How many of the window's events lie beyond `event` as `side` goes, itself included.
  [[nodiscard]] KOKKOS_FUNCTION Index slack(int side, Index event) const {
    return side == forward ? start.window.end - event : event - start.window.begin + 1;
  }

  /// Whether `side`, in at most `hops`, has a way to this node that goes with `event`.
  [[nodiscard]] KOKKOS_FUNCTION bool joins(const Node& at, int side, Index event,
                                           Index hops) const {
    if constexpr (Rule::ordered) {
      if (at.slack[side] <= slack(side, event)) return false;
    }
    return at.level[side] != 0 && at.level[side] - 1 <= hops;
  }

  /// Raises a node's slack. True for the one thread that must put it into the next frontier.
  KOKKOS_FUNCTION bool improves(Node& to, Index& best, Index offered) const {
    if constexpr (Team::alone) {
      const bool was_queued = to.queued == round;
      const bool is_better = team.raise(best, offered) < offered;
      to.queued = is_better ? round : to.queued;
      return is_better & !was_queued;
    } else {
      return offered > best && team.raise(best, offered) < offered &&
             team.exchange(to.queued, round) != round;
    }
  }

  /// A thread alone keeps a sieve that fits its cache, to spare most look-ups that would fail.
  KOKKOS_FUNCTION void mark_reached(Vertex vertex, int side) const {
    if (Team::alone) sieve(vertex).reached[side] = true;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool may_have_reached(Vertex vertex, int side) const {
    return !Team::alone || sieve(vertex).reached[side];
  }

  /// The vertex's slot, or the empty one where it would go.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index look_up(Vertex vertex) const {
    if (capacity.direct) return Space::end_slots + vertex;
    const std::uint64_t hash = static_cast<std::uint32_t>(vertex * 0x9e3779b1U);
    for (auto slot = static_cast<Index>(hash * capacity.slots >> 32);;
         slot = slot + 1 == capacity.slots ? 0 : slot + 1) {
      const Vertex held = team.latest(node(Space::end_slots + slot).vertex_plus_one);
      // One branch for both cases, which is then easy to predict.
      if (Kokkos::min<std::uint32_t>(held, held ^ (vertex + 1)) == 0) {
        return Space::end_slots + slot;
      }
    }
  }

  /// The vertex's slot, or -1 if the table is full.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index insert(Vertex vertex) const {
    while (team.latest(counters.touched) < capacity.vertices + Space::end_slots) {
      const Index slot = look_up(vertex);
      const Vertex held = team.claim(node(slot).vertex_plus_one, vertex + 1);
      team.append_if(held == 0, space.touched, counters.touched, slot);
      if (Team::alone || held == 0 || held == vertex + 1) return slot;
    }
    return -1;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION SieveCell& sieve(Vertex vertex) const {
    return space.sieve[vertex & (Capacity::sieve_cells - 1)];
  }
};

}  // namespace cycle_enum::detail
