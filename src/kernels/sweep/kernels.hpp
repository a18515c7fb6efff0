// The kernels of one step, which turns one level of states into the next:
//
//   Expand    each state decides the step's links in every way, and each outcome is an arrival
//   Meet      arrivals with one pattern find each other in a hash table, and the first is the host
//   Number    each host becomes a state, with room for the lengths of all its guests
//   Gather    each state sums the counts of its arrivals' parents
//
// The counts are most of the memory. They are read and written in runs, and without atomics.
#pragma once

#include <cycle_enum/kernels/sweep/pattern.hpp>
#include <cycle_enum/parallel/tally.hpp>
#include <cycle_enum/parallel/views.hpp>

#include <type_traits>

namespace cycle_enum::detail::sweeping {

/// Term `first + i` of its level counts the ways to `pattern` with `shortest + i * period` hops, up
/// to `longest`.
struct State {
  Pattern pattern;
  std::int64_t first;
  Index shortest;
  Index longest;

  [[nodiscard]] KOKKOS_FUNCTION Index size(Index period) const {
    return (longest - shortest) / period + 1;
  }

  /// The same terms for another pattern, with more hops. It has none if `shortest > longest`.
  [[nodiscard]] KOKKOS_FUNCTION State extended(Pattern next, Index hops, Index max_length) const {
    return {next, first, shortest + hops, Kokkos::min(longest + hops, max_length)};
  }
};

inline constexpr Index no_arrival = -1;

struct Arrival {
  /// With the terms of its parent.
  State state;
  /// In the list of a host and its guests.
  Index next;
  /// For a host, the range of lengths in that list. A guest has none.
  Index shortest;
  Index longest;
  /// Its parent's place in the worker's run, and the choice that led from there.
  std::uint16_t parent;
  std::uint16_t choice;

  /// One field at a time: a CPU stalls if it copies a whole struct that it has just put together.
  KOKKOS_FORCEINLINE_FUNCTION void set(const State& its_state, std::uint16_t its_parent,
                                       std::uint16_t its_choice) {
    state.pattern = its_state.pattern;
    state.first = its_state.first;
    state.shortest = shortest = its_state.shortest;
    state.longest = longest = its_state.longest;
    next = no_arrival;
    parent = its_parent;
    choice = its_choice;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_host() const { return shortest <= longest; }
};

/// A worker expands a run of parents into a shelf of its own, so it needs no atomics, and states
/// that lie close together have children that do.
struct Shelves {
  Arrival* arrivals;
  /// By worker.
  Index* sizes;
  Index room;

  [[nodiscard]] KOKKOS_FUNCTION Index begin(std::int64_t worker) const {
    return static_cast<Index>(worker) * room;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index end(std::int64_t worker) const {
    return begin(worker) + sizes[worker];
  }
};

/// What does not change from step to step.
struct Limits {
  bool is_directed;
  Index max_length;
};

struct Outcome {
  std::int64_t arrivals;
  /// If this is more than a shelf's room, the launch must be repeated.
  Index fullest;
};

/// A worker has up to RunLength parents.
template <Index RunLength>
struct Expand {
  using value_type = Outcome;

  SweepStep step;
  Limits limits;
  /// Before the step, or null if the length bound cannot cut a cycle off.
  const SlotDistances* distances;
  const State* parents;
  Index parent_count;
  Shelves shelves;

  static KOKKOS_FUNCTION void init(Outcome& outcome) { outcome = {}; }
  static KOKKOS_FUNCTION void join(Outcome& sum, const Outcome& part) {
    sum = {sum.arrivals + part.arrivals, Kokkos::max(sum.fullest, part.fullest)};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t worker, Outcome& outcome) const {
    const State* const run = parents + worker * RunLength;
    const Index run_size = Kokkos::min(+RunLength, parent_count - Index(worker) * RunLength);
    Branches both[2];
    both[0].size = 0;
    for (Index parent = 0; parent < run_size; ++parent) {
      both[0].patterns[both[0].size] = run[parent].pattern;
      both[0].origins[both[0].size] = parent * choices_per_parent;
      both[0].size += Index{may_close(run[parent])};
    }
    for (int i = 0; i < step.size; ++i) decide(step.crossings[i], both[i % 2], both[1 - i % 2]);

    const Branches& last = both[step.size % 2];
    Arrival* const shelf = shelves.arrivals + shelves.begin(worker);
    Index size = 0;
    for (Index i = 0; i < last.size && last.size <= shelves.room; ++i) {
      const auto parent = std::uint16_t(last.origins[i] / choices_per_parent);
      const auto choice = std::uint16_t(last.origins[i] % choices_per_parent);
      const State state =
          run[parent].extended(last.patterns[i], step.hops[choice], limits.max_length);
      shelf[size].set(state, parent, choice);
      size += Index{state.shortest <= state.longest};
    }
    shelves.sizes[worker] = size;
    join(outcome, Outcome{size, last.size});
  }

 private:
  static constexpr unsigned choices_per_parent = 32;
  static_assert(choices_per_parent >= SweepStep::most_choices);

  /// The ways in which the states of a run have decided some of the links.
  struct Branches {
    Pattern patterns[RunLength * SweepStep::most_choices];
    /// The parent and the choice, as the two digits of a number.
    unsigned origins[RunLength * SweepStep::most_choices];
    Index size;
  };

  [[nodiscard]] KOKKOS_FUNCTION bool may_close(const State& state) const {
    return distances == nullptr ||
           state.pattern.hops_to_close(*distances) <= limits.max_length - state.shortest;
  }

  KOKKOS_FUNCTION void decide(const Crossing crossing, const Branches& before,
                              Branches& after) const {
    const bool is_directed = limits.is_directed;
    const Index count = before.size;
    after.size = 0;
    for (Index i = 0; i < count; ++i) {
      Pattern pattern = before.patterns[i];
      pattern.pass(crossing);
      after.patterns[i] = pattern;
    }
    drop_dead(before, 0, after);
    for (int way = 0; way < crossing.ways; ++way) {
      Pattern* const patterns = after.patterns + after.size;
      for (Index i = 0; i < count; ++i) {
        Pattern pattern = before.patterns[i];
        pattern.take(crossing, way, is_directed);
        pattern.pass(crossing);
        patterns[i] = pattern;
      }
      drop_dead(before, (way + 1) * crossing.place_value, after);
    }
  }

  /// Keeps the living ones of the patterns that lie behind `after`, one for each of `before`.
  static KOKKOS_FUNCTION void drop_dead(const Branches& before, Index digit, Branches& after) {
    const Pattern* const patterns = after.patterns + after.size;
    Index size = after.size;
    for (Index i = 0, count = before.size; i < count; ++i) {
      const Pattern pattern = patterns[i];
      after.patterns[size] = pattern;
      after.origins[size] = before.origins[i] + digit;
      size += Index{!pattern.is_dead()};
    }
    after.size = size;
  }
};

struct ClearTable {
  Index* table;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { table[i] = no_arrival; }
};

struct Meet {
  Shelves shelves;
  /// Holds hosts. Its size is mask + 1.
  Index* table;
  Word mask;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    constexpr Index lookahead = 8;
    const Index end = shelves.end(worker);
    for (Index i = shelves.begin(worker); i < end; ++i) {
      if (i + lookahead < end) prefetch(&table[home(i + lookahead)]);
      const Index found = find_host(i);
      if (found == i) continue;
      Arrival& guest = shelves.arrivals[i];
      Arrival& host = shelves.arrivals[found];
      guest.next = Kokkos::atomic_exchange(&host.next, i);
      if (guest.shortest < peek(host.shortest)) Kokkos::atomic_min(&host.shortest, guest.shortest);
      if (guest.longest > peek(host.longest)) Kokkos::atomic_max(&host.longest, guest.longest);
      guest.longest = -1;
    }
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Word home(Index arrival) const {
    return shelves.arrivals[arrival].state.pattern.hash() & mask;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index find_host(Index arrival) const {
    const Pattern pattern = shelves.arrivals[arrival].state.pattern;
    for (Word at = home(arrival);; at = (at + 1) & mask) {
      Index host = peek(table[at]);
      if (host == no_arrival)
        host = Kokkos::atomic_compare_exchange(&table[at], +no_arrival, arrival);
      if (host == no_arrival) return arrival;
      if (shelves.arrivals[host].state.pattern == pattern) return host;
    }
  }
};

/// What the host reads of a level.
struct Summary {
  std::int64_t states;
  std::int64_t terms;
  /// The state of the cycles so far. Its `longest` is 0 if there are none.
  State closed;
  /// Some sum came near to the limit of its type.
  int is_too_narrow;
};

struct Number {
  struct Place {
    std::int64_t state;
    std::int64_t term;
  };
  using value_type = Place;

  Shelves shelves;
  std::int64_t workers;
  Index period;
  State* states;
  Index* hosts;
  Summary* summary;

  static KOKKOS_FUNCTION void init(Place& place) { place = {}; }
  static KOKKOS_FUNCTION void join(Place& sum, const Place& part) {
    sum = {sum.state + part.state, sum.term + part.term};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t worker, Place& place, bool final) const {
    const Index end = shelves.end(worker);
    for (Index i = shelves.begin(worker); i < end; ++i) {
      const Arrival& host = shelves.arrivals[i];
      if (!host.is_host()) continue;
      const State state{host.state.pattern, place.term, host.shortest, host.longest};
      if (final) {
        states[place.state] = state;
        hosts[place.state] = i;
        if (state.pattern.is_closed()) summary->closed = state;
      }
      join(place, {1, state.size(period)});
    }
    if (!final || worker + 1 < workers) return;
    summary->states = place.state;
    summary->terms = place.term;
  }
};

/// Terms are Words while they fit, then Counts, and at last Tallies, which remember an overflow.
/// Two numbers whose top bits are clear have a sum that cannot wrap, so it is enough to watch that
/// bit in every sum.
template <Index RunLength, class From, class To>
struct Gather {
  const Arrival* arrivals;
  const State* states;
  Index state_count;
  const Index* hosts;
  const From* from;
  To* to;
  Index period;
  /// On a GPU 2^lane_bits threads share a state, and each keeps to its own terms.
  int lane_bits;
  Summary* summary;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const int bits = RunLength > 1 ? 0 : lane_bits;
    const Index lanes = 1 << bits;
    const auto lane = static_cast<Index>(thread & (lanes - 1));
    const auto first = static_cast<Index>(thread >> bits) * RunLength;

    // The lists of a run are walked side by side, so that their cache misses overlap. They take
    // turns in a ring.
    Cursor cursors[RunLength];
    const Index count = Kokkos::min(+RunLength, state_count - first);
    for (Index i = 0; i < count; ++i) {
      cursors[i] = {first + i, hosts[first + i]};
      prefetch(arrivals + cursors[i].arrival);
    }
    const State& last = states[first + count - 1];
    const std::int64_t end = last.first + last.size(period);
    for (std::int64_t i = states[first].first + lane; i < end; i += lanes) to[i] = {};
    Word top_words = 0;
    for (unsigned front = 0, fetched = 0, back = count; front < back; ++front) {
      for (; RunLength > 1 && fetched < Kokkos::min(front + lookahead, back); ++fetched)
        prefetch_terms(arrivals[cursors[fetched % RunLength].arrival].state);
      const Cursor cursor = cursors[front % RunLength];
      const Arrival& arrival = arrivals[cursor.arrival];
      cursors[back % RunLength] = {cursor.state, arrival.next};
      back += unsigned{arrival.next != no_arrival};
      prefetch(arrivals + Kokkos::max(arrival.next, 0));
      prefetch(&arrivals[Kokkos::max(arrival.next, 0)].next);
      top_words |= add_part(states[cursor.state], arrival.state, lane, lanes);
    }
    if (top_words >> (word_bits - 1) != 0) poke(summary->is_too_narrow, 1);
  }

 private:
  static constexpr unsigned lookahead = 8;

  struct Cursor {
    Index state;
    Index arrival;
  };

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_terms(const State& part) const {
    constexpr int line = 64 / sizeof(From);
    for (Index i = 0, size = part.size(period); i < size + line - 1; i += line)
      prefetch(from + part.first + i);
  }

  KOKKOS_FORCEINLINE_FUNCTION Word add_part(const State& state, const State& part, Index lane,
                                            Index lanes) const {
    const Index shift = (part.shortest - state.shortest) / period;
    To* const sums = to + state.first + shift;
    const From* const terms = from + part.first;
    const Index size = part.size(period);
    Word top_words = 0;
    for (Index i = (lane - shift) & (lanes - 1); i < size; i += lanes)
      top_words |= add(sums[i], terms[i]);
    return top_words;
  }

  /// Returns the top word of the sum, if that is to be watched.
  static KOKKOS_FORCEINLINE_FUNCTION Word add(To& sum, const From& term) {
    if constexpr (!std::is_same_v<To, Tally>) {
      sum += term;
      return Word(sum >> (8 * sizeof(To) - word_bits));
    } else if constexpr (std::is_same_v<From, Tally>) {
      sum += term;
    } else {
      sum += Tally{Word(term), Word(term >> word_bits)};
    }
    return 0;
  }
};

}  // namespace cycle_enum::detail::sweeping
