// An undirected cycle is two directed ones of three or more hops, one for each way round.
#pragma once

#include <cycle_enum/common/host_cycles.hpp>
#include <cycle_enum/reductions/direct.hpp>

namespace cycle_enum::detail {

/// Throws OneWayEdge if the query is undirected, and the rows that it chooses are not.
template <class Exec>
void check_direction(const Exec& exec, const GraphOn<Exec>& whole, const Query& query);

/// count_directly, for an undirected query too.
template <class Exec>
CountsOn<Exec> count_either_way(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                                std::optional<Credit> credit, const Rival& rival = {},
                                ChainLengths lengths = {});

/// Hands on one direction of each cycle. `consume` must outlive the result.
template <class Exec>
ConsumerOn<Exec> one_way_round(const Exec& exec, const ConsumerOn<Exec>& consume);

/// Likewise, for a listing that may end early. A search can spend ages on cycles that all go the
/// wrong way round, so here a hash says which of the two is handed on, and it is turned if need be.
HostConsumer evenly_one_way_round(const HostConsumer& consume);

}  // namespace cycle_enum::detail
