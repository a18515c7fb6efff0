// Which arcs can extend a path depends on its last event alone, and neighbouring starts ask about
// the same events. So the answers, each a few binary searches, are kept in a cache that all teams
// share.
#pragma once

#include <cycle_enum/kernels/starts/timed.hpp>

namespace cycle_enum::detail {

class OnwardArcs {
 public:
  /// An empty cache in `memory`, for a graph of so many events.
  template <class Exec>
  OnwardArcs(const Exec& exec, Buffer<std::uint64_t, Exec>& memory, Index events)
      : slots_(Index(Kokkos::bit_ceil(unsigned(std::min(events, Index{1} << slot_bits))))),
        words_(memory.reserve(exec, 2 * slots_)) {
    zero_fill(exec, words_, 2 * slots_);
  }

  /// The positions, in the list of the vertex that `event` leads to on side S, of the events whose
  /// time lets them be the next hop in that direction.
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Span of(const TimedRule& rule, Index event,
                                                    Vertex vertex) const {
    std::uint64_t& slot = slot_of(S, event);
    const std::uint64_t tag = (event >> slot_bits) + 1;
    const std::uint64_t word = peek(slot);
    if (word >> tag_shift == tag) {
      const auto begin = Index(word & infinite);
      return {begin, begin + Index(word >> size_shift & largest_size)};
    }
    const Span span = search<S>(rule, event, vertex);
    if (span.size() <= largest_size)
      poke(slot, tag << tag_shift | std::uint64_t(span.size()) << size_shift | span.begin);
    return span;
  }

  template <int S>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(Index event) const {
    detail::prefetch(&slot_of(S, event));
  }

 private:
  static constexpr int slot_bits = 20;
  static constexpr int size_shift = 31;
  static constexpr int tag_shift = 53;
  static constexpr Index largest_size = (1 << (tag_shift - size_shift)) - 1;
  static_assert((max_events >> slot_bits) + 1 < 1 << (64 - tag_shift));

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t& slot_of(int side, Index event) const {
    return words_[side * slots_ + (event & (slots_ - 1))];
  }

  template <int S>
  [[nodiscard]] static KOKKOS_FUNCTION Span search(const TimedRule& rule, Index event,
                                                   Vertex vertex) {
    const FollowRule& follow = rule.follow;
    const Span all = rule.events.of(S, vertex);
    const Incidence* list = rule.events.entries[S];
    const Index split = bisect_wide(all, [&](Index at) { return list[at].event < event; });
    // By distance from the split: first those that are tied, then those within the gap.
    const Span steps{0, S == forward ? all.end - split : split - all.begin};
    const auto holds = [&](Index step, const auto& test) {
      return S == forward ? test(event, list[split + step].event)
                          : test(list[split - 1 - step].event, event);
    };
    const Index near = gallop(steps, [&](Index step) {
      return holds(step, [&](Index a, Index b) { return !follow.precedes(a, b); });
    });
    const Index far = !follow.has_gap() ? steps.end : gallop({near, steps.end}, [&](Index step) {
      return holds(step, [&](Index a, Index b) { return !follow.is_too_late(a, b); });
    });
    return S == forward ? Span{split + near, split + far} : Span{split - far, split - near};
  }

  Index slots_;
  std::uint64_t* words_;
};

}  // namespace cycle_enum::detail
