// Screens a slab of starts, and keeps those that may have a cycle and are this shard's. A set of
// starts has:
//   rule, count          their rule, and how many they are
//   screen(i, cursor)    start number i, or an empty one if a glance shows that it has no cycle.
//                        The cursor, at first 0, is kept from one to the next.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/starts/rule.hpp>

namespace cycle_enum::detail {

/// Heavy starts come in runs, which a hash spreads over the shards.
template <class Rule, class Start>
KOKKOS_INLINE_FUNCTION bool is_in(Shard shard, const Rule& rule, const Start& start) {
  return shard.count == 1 || int(scramble(rule.shard_key(start)) % shard.count) == shard.index;
}

template <class Exec, class Starts, class Start>
struct ScreenStarts {
  using value_type = Index;
  static constexpr Index block = by_machine<Exec>(256, 1);

  Starts starts;
  Span slab;
  Shard shard;
  /// Each block's starts, at its beginning. An empty one ends them.
  Carved<Start> by_block;
  Carved<Start> kept;

  /// Returns how many are `kept`.
  Index run(const Exec& exec) const {
    const auto blocks = indices_below(exec, (slab.size() + block - 1) / block);
    Index count = 0;
    Kokkos::parallel_for("cycle_enum::screen_starts", blocks, *this);
    Kokkos::parallel_scan("cycle_enum::keep_starts", blocks, *this, count);
    return count;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    Span room = places_of(b);
    for (Index i = room.begin, cursor = 0; i < room.end; ++i) {
      const Start start = starts.screen(slab.begin + i, cursor);
      if (start.id >= 0 && is_in(shard, starts.rule, start)) by_block[room.begin++] = start;
    }
    if (room.size() > 0) by_block[room.begin].id = -1;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t b, Index& count, bool final) const {
    for (auto [i, end] = places_of(b); i < end && by_block[i].id >= 0; ++i, ++count) {
      if (final) kept[count] = by_block[i];
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Span places_of(std::int64_t b) const {
    return {Index(b * block), Index(Kokkos::min<std::int64_t>((b + 1) * block, slab.size()))};
  }
};

}  // namespace cycle_enum::detail
