// Screens a slab of starts: those that may have a cycle, and are this shard's, get a ticket and are
// opened. A set of starts has:
//   rule, count           their rule, and how many there are to screen
//   screen(i, cursor)     a Ticket for number i, or none if a glance shows that it has no cycle.
//                         The cursor, at first 0, is kept from one to the next.
//   open(ticket)          its Start
//   shard_key(ticket)     a number that settles its shard, whatever the sink. By default, its id.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/starts/rule.hpp>
#include <cycle_enum/parallel/compact.hpp>

namespace cycle_enum::detail {

/// What screening has learnt of a start. It is small, because most are refused.
struct Ticket {
  Index id = -1;
  Index window_end = 0;
  Index first_hop_end = infinite;
};

template <class Starts>
struct ScreenStarts {
  Starts starts;
  Span slab;
  Index block;
  Shard shard;
  Ticket* tickets;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    const auto first = static_cast<Index>(b * block);
    Index cursor = 0;
    for (Index i = first; i < Kokkos::min(first + block, slab.size()); ++i) {
      const Ticket ticket = starts.screen(slab.begin + i, cursor);
      tickets[i] = shard.count == 1 || (ticket.id >= 0 && is_ours(ticket)) ? ticket : Ticket{};
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_ours(const Ticket& ticket) const {
    Index key = ticket.id;
    if constexpr (requires { starts.shard_key(ticket); }) key = starts.shard_key(ticket);
    // Heavy starts come in runs, which a hash spreads over the shards.
    return int(scramble(key) % shard.count) == shard.index;
  }
};

/// Both callbacks of `compact`.
template <class Starts, class Opened>
struct OpenStarts {
  Starts starts;
  const Ticket* tickets;
  Opened* opened;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return tickets[i].id >= 0; }
  KOKKOS_FUNCTION void operator()(Index place, Index i) const {
    opened[place] = starts.open(tickets[i]);
  }
};

/// Returns how many it has `opened`. There must be room for a ticket and a start for each.
template <class Exec, class Starts, class Opened>
Index screen_starts(const Exec& exec, const Starts& starts, Span slab, Shard shard, Ticket* tickets,
                    Opened* opened) {
  constexpr Index block = by_machine<Exec>(256, 1);
  Kokkos::parallel_for("cycle_enum::screen_starts",
                       indices_below(exec, (slab.size() + block - 1) / block),
                       ScreenStarts<Starts>{starts, slab, block, shard, tickets});
  const OpenStarts<Starts, Opened> both{starts, tickets, opened};
  return compact(exec, slab.size(), both, both);
}

}  // namespace cycle_enum::detail
