// One level of merged states becomes the next, for many problems at once.
//
// A scan gives every way to go on a slot. Then each slot's state is computed and looked up in a
// hash table; if an equal one is there, it adds its count to that one and leaves its slot empty.
// States stay in the order of their problems, and each problem has its own stretch of the table.
#pragma once

#include <cycle_enum/kernels/bins.hpp>
#include <cycle_enum/kernels/merge_rules.hpp>

namespace cycle_enum::detail {

/// What the scan reads of a state. An empty slot has no fanout.
struct alignas(8) StateSlot {
  Index problem;
  Index fanout;
};

template <int Words>
struct MergedState {
  BitSet<Words> set;
  Index place;
  Tally paths;
};

struct alignas(8) Branch {
  Index parent;
  Index choice;
};

/// The parents of one step, and where their children go.
struct Brood {
  struct Size {
    Index parents;
    Index children;
    /// The children of all the parents that were offered.
    std::int64_t wanted;
  };

  Size* size;
  /// By problem, its children's slots.
  Span* slots_of;
  Branch* branches;
  /// Two entries for each child: a slot, or -1.
  Index* table;
};

/// Counts the states from `slots` on that leave no problem split, at least `least` of `count`.
struct FindProblemEnd {
  const StateSlot* slots;
  Index least;
  Index count;
  Brood::Size* size;

  KOKKOS_FUNCTION void operator()(std::int64_t /*once*/) const {
    const Index problem = slots[least - 1].problem;
    size->parents = gallop({least, count}, [&](Index i) { return slots[i].problem == problem; });
  }
};

/// Takes as many of the parents as have `room` for their children.
struct AssignSlots {
  using value_type = std::int64_t;
  const StateSlot* parents;
  Index count;
  Index room;
  Brood brood;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& sum, bool final) const {
    const std::int64_t before = sum;
    sum += parents[i].fanout;
    if (!final) return;
    const bool last = i + 1 == count;
    if (last) brood.size->wanted = sum;
    if (before > room) return;
    const Index problem = parents[i].problem;
    const bool fits = sum <= room;
    const auto begin = static_cast<Index>(before);
    const auto end = static_cast<Index>(fits ? sum : before);
    if (i == 0 || parents[i - 1].problem != problem) brood.slots_of[problem].begin = begin;
    if (last || !fits || parents[i + 1].problem != problem) brood.slots_of[problem].end = end;
    if (last || !fits) {
      brood.size->parents = static_cast<Index>(fits ? i + 1 : i);
      brood.size->children = end;
    }
    for (Index child = begin; child < end; ++child) {
      brood.branches[child] = {static_cast<Index>(i), child - begin};
      brood.table[2 * child] = brood.table[2 * child + 1] = -1;
    }
  }
};

template <class Exec, class States>
struct SeedStates {
  Task task;
  Problem** problems;
  Index count;
  Index per_team;
  StateSlot* slots;
  MergedState<States::words>* states;
  Bins bins;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index first = team.id() * per_team;
    Tally cycles;
    team.for_each(Kokkos::min(per_team, count - first), [&](Index offset) {
      const Index i = first + offset;
      slots[i] = {i, 0};
      if (problems[i]->words != States::words) return;
      const auto state = States(*problems[i], task).first();
      cycles.low += state.closings;
      slots[i].fanout = state.fanout;
      states[i] = {state.set, state.place, {1}};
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
  const StateSlot* parent_slots;
  const State* parents;
  StateSlot* slots;
  State* states;
  Brood brood;
  Index children;
  /// Team t has the block of slots first_block + t.
  Index first_block;
  Index block;
  /// A problem with at most this many children goes whole to one team.
  Index unsplit;
  Bins bins;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index begin = (first_block + team.id()) * block;
    const Index end = boundary(begin + block);
    Tally cycles;
    for (Index child = boundary(begin) + team.rank(); child < end;) {
      const Index problem = problem_of(child);
      const Span siblings = brood.slots_of[problem];
      const States rule(*problems[problem], task);
      const bool shared = !Team<Exec>::alone || siblings.size() > unsplit;
      // Only a team of one stays with a problem: threads that did would wait for each other.
      const Index last = Team<Exec>::alone ? Kokkos::min(end, siblings.end) : child + 1;
      for (; child < last; child += team.size()) {
        const auto [parent_index, choice] = brood.branches[child];
        const State& parent = parents[parent_index];
        const auto next = rule.next(parent.place, parent.set, choice, hop);
        if (next.closings > 0) cycles += parent.paths.times(next.closings);
        const bool is_new = next.fanout > 0 &&
                            insert(child, {next.set, next.place, parent.paths}, siblings, shared);
        slots[child] = {problem, is_new ? next.fanout : 0};
      }
    }
    bins.add(team.id(), hop + 1, cycles);
  }

  [[nodiscard]] KOKKOS_FUNCTION Index problem_of(Index child) const {
    return parent_slots[brood.branches[child].parent].problem;
  }

  /// Moves the edge of a block past a problem that must not be split.
  [[nodiscard]] KOKKOS_FUNCTION Index boundary(Index child) const {
    if (child >= children) return children;
    if (unsplit == 0) return child;
    const Span siblings = brood.slots_of[problem_of(child)];
    return child == siblings.begin || siblings.size() > unsplit ? child : siblings.end;
  }

  /// False if the state joined an equal one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool insert(Index child, const State& state,
                                                        Span siblings, bool shared) const {
    std::uint64_t hash = state.place * 0x2545f4914f6cdd1dU;
    for (int i = 0; i < States::words; ++i) hash = scramble(hash ^ state.set.words[i]);
    Index* table = brood.table + 2 * siblings.begin;
    const Index size = 2 * siblings.size();
    for (auto at = static_cast<Index>((hash >> 32) * size >> 32);;
         at = at + 1 == size ? 0 : at + 1) {
      Index held = peek(table[at]);
      if (held < 0) {
        states[child] = state;
        if (!shared) {
          table[at] = child;
          return true;
        }
        Kokkos::store_fence();
        held = Kokkos::atomic_compare_exchange(&table[at], -1, child);
        if (held < 0) return true;
      }
      State& other = states[held];
      const auto set =
          decltype(state.set)::of_words([&](int i) { return peek(other.set.words[i]); });
      if (peek(other.place) != state.place || !(set == state.set)) continue;
      shared ? atomic_add(other.paths, state.paths) : void(other.paths += state.paths);
      return false;
    }
  }
};

}  // namespace cycle_enum::detail
