// What the links that a sweep has taken mean for those ahead (Knuth's Simpath, TAOCP 7.1.4).
//
// The taken links form pieces of path. All that matters of them is, for each junction on the
// frontier, whether it is unused, passed through, or the end of a piece, and then which junction is
// the other end, its mate. A pattern has six bits for each slot of the frontier, and three flags.
//
// Whether a link can be taken is as good as random, so `take` and `pass` use masks in place of
// branches. That also lets a CPU work on several patterns in one vector.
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

  /// No cycle has these links. Nothing else of such a pattern has a meaning.
  [[nodiscard]] KOKKOS_FUNCTION bool is_dead() const { return (even_ & dead) != 0; }

  /// Takes the link from its end `from` to the other.
  KOKKOS_FORCEINLINE_FUNCTION void take(const Crossing& crossing, int from, bool is_directed) {
    const Word tail = first_slot + crossing.ends[from].slot;
    const Word head = first_slot + crossing.ends[1 - from].slot;
    const Word at_tail = code(tail);
    const Word at_head = code(head);
    const Word tail_ends = ~all_if(at_tail == unused);
    const Word head_ends = ~all_if(at_head == unused);
    const Word back_flag = at_back & all_if(is_directed);
    const Word clash = (even_ & closed) | all_if(at_tail == passed) | all_if(at_head == passed) |
                       (at_tail & at_back) | (head_ends & ~at_head & back_flag);
    // An unused junction is a piece without a link, and so its own mate.
    const Word back = at_tail % at_back | (tail & ~tail_ends);
    const Word front = at_head % at_back | (head & ~head_ends);
    even_ |= marked & all_if(crossing.is_marked);
    flip(tail, (at_tail ^ passed) & tail_ends);
    flip(head, (at_head ^ passed) & head_ends);

    // A piece that is joined to itself is a cycle, and any other piece would be left over.
    const Word closes = all_if(back == head);
    const Word objection = clash | (closes & (ends() | (~even_ & marked)));
    flip(back, ((tail + back_flag) & tail_ends) ^ (front + back_flag));
    flip(front, (head & head_ends) ^ back);
    even_ = (even_ & ~closes) | (closed & closes) | (dead & ~all_if(objection == 0));
    odd_ &= ~closes;
  }

  /// Moves past the link, taken or not. No piece may be left with an end that cannot go on.
  KOKKOS_FORCEINLINE_FUNCTION void pass(const Crossing& crossing) {
    pass(crossing.ends[0]);
    pass(crossing.ends[1]);
  }

  /// That of every whole cycle.
  static KOKKOS_FUNCTION Pattern of_cycle() {
    Pattern pattern{};
    pattern.even_ = closed;
    return pattern;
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
      const Word mate = code(first_slot + slot) % at_back - first_slot;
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
  static constexpr Word dead = marked << 2;

  // Here slots are numbered from first_slot, and the code of an end is its mate's number. With
  // directions, a piece runs from its back to its front, and the code of a back has at_back added.
  static constexpr Word unused = 0;
  static constexpr Word passed = 1;
  static constexpr Word first_slot = 2;
  static constexpr Word at_back = 32;

  static KOKKOS_FUNCTION Word all_if(bool holds) { return holds ? ~Word{0} : 0; }
  static KOKKOS_FUNCTION Word shift(Word slot) {
    return (slot - first_slot) / 2 * slot_bits % word_bits;
  }
  [[nodiscard]] KOKKOS_FUNCTION Word code(Word slot) const {
    const Word is_odd = -(slot % 2);
    return (((even_ & ~is_odd) | (odd_ & is_odd)) >> shift(slot)) % (1 << slot_bits);
  }
  KOKKOS_FUNCTION void flip(Word slot, Word bits) {
    const Word change = bits << shift(slot);
    const Word is_odd = -(slot % 2);
    even_ ^= change & ~is_odd;
    odd_ ^= change & is_odd;
  }

  KOKKOS_FORCEINLINE_FUNCTION void pass(const Crossing::End& end) {
    const Word at_end = code(first_slot + end.slot);
    const Word stuck =
        (at_end & at_back & all_if(!end.can_enter)) |
        (at_end / first_slot & all_if((at_end & at_back) == 0) & all_if(!end.can_leave));
    even_ |= dead & ~all_if(stuck == 0);
    // If nothing can pass through it from now on, it may as well be unused, and more states merge.
    flip(first_slot + end.slot, passed & all_if(at_end == passed) & all_if(!end.can_pass));
  }

  /// For each end, the lowest bit of its code if its slot is even, and the next if it is odd.
  [[nodiscard]] KOKKOS_FUNCTION Word ends() const {
    const auto in = [](Word codes) {
      constexpr Word lowest_bits = (marked - 1) / ((1 << slot_bits) - 1);
      return (codes >> 1 | codes >> 2 | codes >> 3 | codes >> 4) & lowest_bits;
    };
    return in(even_) | in(odd_) << 1;
  }

  /// The codes of the even slots and the flags, and the codes of the odd slots.
  Word even_;
  Word odd_;
};

}  // namespace cycle_enum::detail
