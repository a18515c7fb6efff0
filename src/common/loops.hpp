// Self-loops as cycles of length 1. No search finds them: they are read off the input's rows.
#pragma once

#include <cycle_enum/common/host_cycles.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

/// What is left of the query for a search, if anything is.
std::optional<Query> without_loops(Query query);

/// The positions of those that are cycles of the query.
std::vector<Index> select_loops(std::span<const Loop> loops, const Query& query);

/// Adds them, which leaves the cells out of order. Throws if the total overflows.
void add_loops(std::span<const Loop> loops, const Query& query, std::optional<Credit> credit,
               Index edge_count, CreditTable& table);

/// Returns false if `consume` does.
bool list_loops(std::span<const Loop> loops, const Query& query, Index event_count,
                const HostConsumer& consume);

}  // namespace cycle_enum::detail
