// Screens a slab of starts: those that may have a cycle, and belong to this shard, get a ticket.
#pragma once

#include <cycle_enum/graph/compact.hpp>
#include <cycle_enum/kernels/rules.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

template <class Rule>
struct ScreenStarts {
  Rule rule;
  Span starts;
  Index block;
  Shard shard;
  Ticket* tickets;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    const auto first = static_cast<Index>(b * block);
    Index cursor = 0;
    for (Index i = first; i < Kokkos::min(first + block, starts.size()); ++i) {
      const Ticket ticket = rule.screen(starts.begin + i, cursor);
      // Heavy starts come in runs, which a hash spreads over the shards.
      const bool ours = shard.count == 1 || int(scramble(ticket.id) % shard.count) == shard.index;
      tickets[i] = ours ? ticket : Ticket{};
    }
  }
};

struct IsTicket {
  KOKKOS_FUNCTION bool operator()(const Ticket& ticket) const { return ticket.id >= 0; }
};

/// Returns how many `tickets` it wrote. `scratch` needs as much room as they do.
template <class Exec, class Rule>
Index screen_starts(const Exec& exec, const Rule& rule, Span starts, Shard shard, Ticket* scratch,
                    Ticket* tickets) {
  constexpr Index block = runs_on_host<Exec> ? 256 : 1;
  Kokkos::parallel_for("cycle_enum::screen_starts",
                       indices_below(exec, (starts.size() + block - 1) / block),
                       ScreenStarts<Rule>{rule, starts, block, shard, scratch});
  return pack<IsTicket>(exec, scratch, starts.size(), tickets);
}

}  // namespace cycle_enum::detail
