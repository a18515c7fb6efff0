// What the links that a sweep has taken mean for those ahead (Knuth's Simpath, TAOCP 7.1.4).
//
// The taken links form pieces of path. All that matters of them is, for each junction on the
// frontier, whether it is unused, passed through, or the end of a piece, and then which junction is
// the other end, its mate. A pattern has six bits for each slot of the frontier, and two flags.
//
// Whether a link can be taken is as good as random, so `take` and `pass` do without branches.
#pragma once

#include <cycle_enum/kernels/sweep/plan.hpp>
#include <cycle_enum/parallel/words.hpp>

namespace cycle_enum::detail {

/// Value-initialised, it has no link taken.
class Pattern {
 public:
  KOKKOS_FUNCTION bool operator==(const Pattern& other) const {
    return ((even_ ^ other.even_) | (odd_ ^ other.odd_)) == 0;
  }
  [[nodiscard]] KOKKOS_FUNCTION Word hash() const {
    return scramble(even_ + odd_ * 0xff51afd7ed558ccd);
  }

  /// The links are one whole cycle, so no more can be taken.
  [[nodiscard]] KOKKOS_FUNCTION bool is_closed() const { return (even_ & closed) != 0; }

  /// Takes the link from its end `from` to the other. False, and garbage, if that cannot be.
  KOKKOS_FORCEINLINE_FUNCTION bool take(const Crossing& crossing, int from, bool is_directed) {
    const unsigned tail = first_slot + crossing.ends[from].slot;
    const unsigned head = first_slot + crossing.ends[1 - from].slot;
    const unsigned at_tail = code(tail);
    const unsigned at_head = code(head);
    const unsigned back_flag = is_directed ? at_back : 0;
    const bool fits = !is_closed() & (at_tail != passed) & (at_tail < at_back) &
                      (at_head != passed) & ((at_head == unused) | (at_head >= back_flag));
    if (crossing.is_marked) even_ |= marked;
    // An unused junction is a piece without a link, and so its own mate.
    const unsigned tail_ends = -unsigned(at_tail != unused);
    const unsigned head_ends = -unsigned(at_head != unused);
    const unsigned back = at_tail % at_back | (tail & ~tail_ends);
    const unsigned front = at_head % at_back | (head & ~head_ends);
    flip(tail, (at_tail ^ passed) & tail_ends);
    flip(head, (at_head ^ passed) & head_ends);
    if ((back == head) & fits) return close();
    flip(back, ((tail + back_flag) & tail_ends) ^ (front + back_flag));
    flip(front, (head & head_ends) ^ back);
    return fits;
  }

  /// Moves past the link, taken or not. False if a piece is left with an end that cannot go on.
  KOKKOS_FORCEINLINE_FUNCTION bool pass(const Crossing& crossing) {
    bool goes_on = true;
    for (const Crossing::End& end : crossing.ends) {
      if (end.can_pass) continue;
      const unsigned at_end = code(first_slot + end.slot);
      goes_on &= (at_end < first_slot) | ((at_end < at_back) & end.can_leave) |
                 ((at_end >= at_back) & end.can_enter);
      // Nothing can pass through it from now on, so it may as well be unused, and more states
      // merge.
      flip(first_slot + end.slot, unsigned(at_end == passed));
    }
    return goes_on;
  }

  /// Lets a cycle close that has taken no marked link.
  KOKKOS_FUNCTION void mark() { even_ |= marked; }

  /// No fewer hops can close the pieces into a cycle: each end must be joined to another, and to
  /// its mate only if theirs is the only piece. Each such way is counted from both of its ends.
  [[nodiscard]] KOKKOS_FUNCTION Index hops_to_close(const SlotDistances& distances) const {
    std::uint32_t slots = 0;
    for_each_set_bit(ends(), [&](int bit) { slots |= 1U << (bit / slot_bits * 2 + bit % 2); });
    const bool may_join_mates = count_bits(slots) == 2;
    Index twice = 0;
    for_each_set_bit(slots, [&](int slot) {
      const unsigned mate = code(first_slot + slot) % at_back - first_slot;
      const std::uint32_t others = slots & ~(1U << slot | unsigned(!may_join_mates) << mate);
      const std::uint8_t* other = distances.by_nearness[slot];
      while ((others >> *other & 1) == 0) ++other;
      twice += distances.hops[slot][*other];
    });
    return (twice + 1) / 2;
  }

 private:
  static constexpr int slot_bits = 6;
  static constexpr int code_bits = slot_bits * frontier_slots / 2;
  static constexpr Word marked = Word{1} << code_bits;
  static constexpr Word closed = marked << 1;

  // Here slots are numbered from first_slot, and the code of an end is its mate's number. With
  // directions, a piece runs from its back to its front, and the code of a back has at_back added.
  static constexpr unsigned unused = 0;
  static constexpr unsigned passed = 1;
  static constexpr unsigned first_slot = 2;
  static constexpr unsigned at_back = 32;

  static KOKKOS_FUNCTION unsigned shift(unsigned slot) {
    return (slot - first_slot) / 2 * slot_bits % word_bits;
  }
  [[nodiscard]] KOKKOS_FUNCTION unsigned code(unsigned slot) const {
    return unsigned((slot % 2 == 0 ? even_ : odd_) >> shift(slot)) % (1 << slot_bits);
  }
  KOKKOS_FUNCTION void flip(unsigned slot, unsigned bits) {
    const Word change = Word{bits} << shift(slot);
    const Word is_odd = -Word{slot % 2};
    even_ ^= change & ~is_odd;
    odd_ ^= change & is_odd;
  }

  /// For each end, the lowest bit of its code if its slot is even, and the next if it is odd.
  [[nodiscard]] KOKKOS_FUNCTION Word ends() const {
    const auto in = [](Word codes) {
      constexpr Word lowest_bits = (marked - 1) / ((1 << slot_bits) - 1);
      return (codes >> 1 | codes >> 2 | codes >> 3 | codes >> 4) & lowest_bits;
    };
    return in(even_) | in(odd_) << 1;
  }

  /// The last two ends of a piece have been joined. Any other piece would be left over.
  KOKKOS_FUNCTION bool close() {
    const bool is_wanted = ends() == 0 && (even_ & marked) != 0;
    even_ = closed;
    odd_ = 0;
    return is_wanted;
  }

  /// The codes of the even slots and the flags, and the codes of the odd slots.
  Word even_;
  Word odd_;
};

}  // namespace cycle_enum::detail
