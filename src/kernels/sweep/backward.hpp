// The kernels of a step back, which tells how many cycles take each link.
//
// A level of *endings* is like one of states, but counts the ways to finish from each pattern. The
// cycles that make some choice in a step are, summed over the arrivals with that choice, the ways
// to the parent times the ways to finish from the child. Both are polynomials in the length. So the
// parents are expanded once more, and then:
//
//   IndexEndings   puts the children's endings into a hash table
//   Turn           makes each arrival lead from its child's ending back to its parent's pattern
//   Multiply       sums the products by choice and length, for each slice of the arrivals
//   SumSlices      adds the slices up
//
// Meet, Number and Gather then make the parents' endings, as if it were a step forward.
#pragma once

#include <cycle_enum/kernels/sweep/kernels.hpp>
#include <cycle_enum/parallel/bisect.hpp>

namespace cycle_enum::detail::sweeping {

struct IndexEndings {
  const State* endings;
  Index* table;
  Word mask;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Word at = endings[i].pattern.hash() & mask;
    while (Kokkos::atomic_compare_exchange(&table[at], +no_arrival, Index(i)) != no_arrival)
      at = (at + 1) & mask;
  }
};

/// Drops the arrivals from which no cycle can be finished.
struct Turn {
  Shelves shelves;
  const State* parents;
  Index run_length;
  Index max_length;
  const State* endings;
  const Index* table;
  Word mask;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    Index kept = shelves.begin(worker);
    for (Index i = kept, end = shelves.end(worker); i < end; ++i) {
      const Arrival arrival = shelves.arrivals[i];
      const Index ending = find(arrival.state.pattern);
      if (ending == no_arrival) continue;
      const State& parent = parents[worker * run_length + arrival.parent];
      const State back = endings[ending].extended(
          parent.pattern, arrival.state.shortest - parent.shortest, max_length - parent.shortest);
      if (back.shortest > back.longest) continue;
      shelves.arrivals[kept++].set(back, arrival.parent, arrival.choice);
    }
    shelves.sizes[worker] = kept - shelves.begin(worker);
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Index find(const Pattern& pattern) const {
    Word at = pattern.hash() & mask;
    while (table[at] != no_arrival && !(endings[table[at]].pattern == pattern))
      at = (at + 1) & mask;
    return table[at];
  }
};

/// For each slice and choice, a row with a column for each multiple of the period. Every product is
/// a number of cycles, and the sweep has shown that all of them together fit, so it does no harm
/// that terms which lead nowhere wrap round.
struct Products {
  Count* counts;
  Index slices;
  Index choices;
  Index columns;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t per_slice() const {
    return std::int64_t{choices} * columns;
  }
};

/// The low 128 bits of the terms of a level, whatever their type.
struct Terms {
  const Word* words;
  Index words_per_term;

  KOKKOS_FUNCTION Count operator[](std::int64_t i) const {
    const Word* const term = words + i * words_per_term;
    return words_per_term == 1 ? term[0] : Count{term[1]} << word_bits | term[0];
  }
};

/// `Term` is the type of the endings' terms.
template <Index RunLength, class Term>
struct Multiply {
  Shelves shelves;
  /// The workers of this launch.
  Span workers;
  const State* parents;
  Terms behind;
  const Term* ahead;
  Index period;
  Products products;
  /// On a GPU 2^lane_bits threads share a slice, and each keeps to its own columns.
  int lane_bits;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const int bits = RunLength > 1 ? 0 : lane_bits;
    const Index lanes = 1 << bits;
    const auto lane = static_cast<Index>(thread & (lanes - 1));
    const std::int64_t slice = thread >> bits;
    Count* const rows = products.counts + slice * products.per_slice();
    for (std::int64_t worker = workers.begin + slice; worker < workers.end;
         worker += products.slices) {
      for (Index i = shelves.begin(worker); i < shelves.end(worker); ++i) {
        const Arrival& arrival = shelves.arrivals[i];
        // The first choice takes no link.
        if (arrival.choice == 0) continue;
        add_product(parents[worker * RunLength + arrival.parent], arrival.state,
                    rows + std::int64_t{arrival.choice} * products.columns, lane, lanes);
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_product(const State parent, const State ending, Count* row,
                                               Index lane, Index lanes) const {
    const Index first = (parent.shortest + ending.shortest) / period;
    const Index room = products.columns - first;
    const Index factors = Kokkos::min(parent.size(period), room);
    const Index size = ending.size(period);
    const Term* const terms = ahead + ending.first;
    for (Index i = 0; i < factors; ++i) {
      const Count factor = behind[parent.first + i];
      Count* const sums = row + first + i;
      const Index begin = (lane - first - i) & (lanes - 1);
      const Index end = Kokkos::min(size, room - i);
      if (factor >> word_bits != 0) {
        for (Index j = begin; j < end; j += lanes) sums[j] += factor * bits_of(terms[j]);
      } else if (const auto word = Word(factor); word != 0) {
        for (Index j = begin; j < end; j += lanes) sums[j] += word * bits_of(terms[j]);
      }
    }
  }

  static KOKKOS_FORCEINLINE_FUNCTION Count bits_of(const Term& term) {
    if constexpr (std::is_same_v<Term, Tally>) {
      return term.bits();
    } else {
      return term;
    }
  }
};

/// Into the first.
struct SumSlices {
  Products products;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Count sum = 0;
    for (Index slice = 0; slice < products.slices; ++slice)
      sum += products.counts[slice * products.per_slice() + i];
    products.counts[i] = sum;
  }
};

}  // namespace cycle_enum::detail::sweeping
