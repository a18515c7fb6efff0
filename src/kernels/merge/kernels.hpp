// One level of merged states becomes the next, for many problems at once.
//
// A scan gives every way to go on a slot. Then each slot's state is computed and looked up in a
// hash table; if an equal one is there, it adds its count to that one and leaves its slot empty.
// States stay in the order of their problems, and each problem has its own stretch of the table.
#pragma once

#include <cycle_enum/kernels/merge/credits.hpp>
#include <cycle_enum/kernels/merge/states.hpp>
#include <cycle_enum/kernels/sinks/bins.hpp>
#include <cycle_enum/parallel/team.hpp>

namespace cycle_enum::detail {

template <int Words>
struct MergedState {
  BitSet<Words> set;
  StatePlace place;
  Tally paths;
};

/// Some states, each in a slot.
template <int Words>
struct StateArrays {
  Carved<StateSlot> slots;
  Carved<MergedState<Words>> states;
  Trace trace;

  KOKKOS_FUNCTION StateArrays(Carver& carver, Index count, bool is_traced, Span columns)
      : slots(carver.take<StateSlot>(count)),
        states(carver.take<MergedState<Words>>(count)),
        trace(carver, is_traced ? count : 0, columns) {}
};

struct alignas(8) Branch {
  Index parent;
  Index choice;
};

/// The parents of one step, and where their children go.
struct Expansion {
  struct Size {
    Index parents;
    Index children;
    /// The children of all the parents that were offered.
    std::int64_t wanted;
  };

  Carved<Size> size;
  /// By problem, its children's slots.
  Carved<Span> slots_of;
  Carved<Branch> branches;
  /// Two entries for each child: a slot plus `base`. Each step raises the base past its slots,
  /// which empties the table.
  Carved<Index> table;
  Index base = 1;

  Expansion() = default;
  KOKKOS_FUNCTION Expansion(Carver& carver, Index problems, Index children)
      : size(carver.take<Size>(1)),
        slots_of(carver.take<Span>(problems)),
        branches(carver.take<Branch>(children)),
        table(carver.take<Index>(2 * std::size_t(children))) {}
};

/// Counts the states from `slots` on that leave no problem split, at least `least` of `count`.
struct FindProblemEnd {
  Carved<StateSlot> slots;
  Index least;
  Index count;
  Carved<Expansion::Size> size;

  KOKKOS_FUNCTION void operator()(std::int64_t /*once*/) const {
    const Index problem = slots[least - 1].problem;
    size->parents = gallop({least, count}, [&](Index i) { return slots[i].problem == problem; });
  }
};

/// Takes as many of the parents as have `room` for their children.
struct AssignSlots {
  using value_type = std::int64_t;
  Carved<StateSlot> parents;
  Index count;
  Index room;
  Expansion expansion;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& sum, bool final) const {
    const std::int64_t before = sum;
    sum += parents[i].fanout;
    if (!final) return;
    const bool last = i + 1 == count;
    if (last) expansion.size->wanted = sum;
    if (before > room) return;
    const Index problem = parents[i].problem;
    const bool fits = sum <= room;
    const auto begin = static_cast<Index>(before);
    const auto end = static_cast<Index>(fits ? sum : before);
    if (i == 0 || parents[i - 1].problem != problem) expansion.slots_of[problem].begin = begin;
    if (last || !fits || parents[i + 1].problem != problem) expansion.slots_of[problem].end = end;
    if (last || !fits) {
      expansion.size->parents = static_cast<Index>(fits ? i + 1 : i);
      expansion.size->children = end;
    }
    for (Index child = begin; child < end; ++child) {
      expansion.branches[child] = {static_cast<Index>(i), child - begin};
    }
  }
};

template <class Exec, class States>
struct SeedStates {
  Task task;
  Problems problems;
  Index per_team;
  StateArrays<States::words> seeds;
  Bins<Exec> bins;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index first = team.id() * per_team;
    Tally cycles;
    team.for_each(Kokkos::min(per_team, problems.count - first), [&](Index offset) {
      const Index i = first + offset;
      Problem& problem = *problems.items[i];
      seeds.slots[i] = {i, 0};
      if (problem.solver != Solver::merge || problem.variant != States::words) return;
      const auto state = States(problem, task).first();
      cycles.low += state.closings;
      seeds.slots[i].fanout = state.fanout;
      seeds.states[i] = {state.set, state.place, {1}};
    });
    bins.add(team.id(), 1, cycles);
  }
};

template <class Exec, class States>
struct ExpandStates {
  using State = MergedState<States::words>;

  Task task;
  Problem** problems;
  Index hop;
  Carved<StateSlot> parent_slots;
  Carved<State> parents;
  Carved<Trace::Parent> traced_parents;
  StateArrays<States::words> level;
  Expansion expansion;
  Index children;
  /// Team t has the block of slots first_block + t.
  Index first_block;
  Index block;
  /// A problem with at most this many children goes whole to one team.
  Index unsplit;
  Bins<Exec> bins;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index begin = (first_block + team.id()) * block;
    const Index end = boundary(begin + block);
    Tally cycles;
    for (Index child = boundary(begin) + team.rank(); child < end;) {
      const Index problem = problem_of(child);
      const Span siblings = expansion.slots_of[problem];
      const States rule(*problems[problem], task);
      const bool shared = !Team<Exec>::alone || siblings.size() > unsplit;
      // Only a team of one stays with a problem: threads that did would wait for each other.
      const Index last = Team<Exec>::alone ? Kokkos::min(end, siblings.end) : child + 1;
      for (; child < last; child += team.size()) {
        const auto [parent_index, choice] = expansion.branches[child];
        const State& parent = parents[parent_index];
        const auto next = rule.next(parent.place, parent.set, choice, hop);
        const Index closed_hops = States::has_lengths ? next.closed_hops : hop + 1;
        if (next.closings > 0) {
          States::has_lengths ? bins.add(team.id(), closed_hops, parent.paths)
                              : void(cycles += parent.paths.times(next.closings));
        }
        const Index slot = next.fanout > 0
                               ? insert(child, next.set, next.place, parent.paths, siblings, shared)
                               : -1;
        level.slots[child] = {problem, slot == child ? next.fanout : 0};
        if (task.detail != Detail::credits) continue;
        const Index column = task.credits.columns.of(task.start_hops + closed_hops);
        level.trace.steps[child] = {rule.arc(parent.place, parent.set, choice), slot,
                                    column < 0 ? 0 : next.closings, column};
        if (choice == 0) traced_parents[parent_index] = {parent.paths.bits(), child, {}};
      }
    }
    bins.add(team.id(), hop + 1, cycles);
  }

  [[nodiscard]] KOKKOS_FUNCTION Index problem_of(Index child) const {
    return parent_slots[expansion.branches[child].parent].problem;
  }

  /// Moves the edge of a block past a problem that must not be split.
  [[nodiscard]] KOKKOS_FUNCTION Index boundary(Index child) const {
    if (child >= children) return children;
    if (unsplit == 0) return child;
    const Span siblings = expansion.slots_of[problem_of(child)];
    return child == siblings.begin || siblings.size() > unsplit ? child : siblings.end;
  }

  /// Returns the slot of the state, or of the equal one that it has joined.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index insert(Index child,
                                                         const BitSet<States::words>& set,
                                                         StatePlace place, const Tally& paths,
                                                         Span siblings, bool shared) const {
    std::uint64_t hash = place.bits * 0x2545f4914f6cdd1dU;
    for (int i = 0; i < States::words; ++i)
      hash += (set.words[i] ^ set.words[i] >> 29) * (scramble(i + 1) | 1);
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    const Carved<Index> table = expansion.table.from(2 * siblings.begin);
    const Index size = 2 * siblings.size();
    for (auto at = static_cast<Index>((hash >> 32) * size >> 32);;
         at = at + 1 == size ? 0 : at + 1) {
      Index held = peek(table[at]) - expansion.base;
      if (held < 0) {
        State& own = level.states[child];
        for (int i = 0; i < States::words; ++i) own.set.words[i] = set.words[i];
        own.place = place;
        own.paths = paths;
        if (!shared) {
          table[at] = expansion.base + child;
          return child;
        }
        Kokkos::store_fence();
        held = Kokkos::atomic_compare_exchange(&table[at], expansion.base + held,
                                               expansion.base + child) -
               expansion.base;
        if (held < 0) return child;
      }
      State& other = level.states[held];
      std::uint64_t differences = peek(other.place.bits) ^ place.bits;
      for (int i = 0; i < States::words; ++i)
        differences |= peek(other.set.words[i]) ^ set.words[i];
      if (differences != 0) continue;
      shared ? atomic_add(other.paths, paths) : void(other.paths += paths);
      return held;
    }
  }
};

}  // namespace cycle_enum::detail
