// The events of a cycle: which a start may use, and which choices of them there are.
#pragma once

#include <cycle_enum/reference/search.hpp>

#include <functional>

namespace cycle_enum::reference {

/// The start that an event is in a timed mode: it may use what lies in its window.
Start timed_start(const Graph& graph, const Query& query, const Edge& edge, Stamp stamp);

/// Whether the cycle has no earlier start that works. Events are ordered by time, then by
/// descending source, then by row.
bool is_earliest_start(const Graph& graph, const Query& query, const Start& start, Path path,
                       Meter& meter);

/// Temporal mode: the ways to choose an event for each arc, each later than the one before.
Count count_choices(const Start& start, Path path, Meter& meter);

/// Timed modes: calls `visit` with the rows of each choice that `query` lists, the start's first.
void for_each_choice(const Query& query, const Start& start, Path path, Meter& meter,
                     const std::function<void(std::span<const Index>)>& visit);

}  // namespace cycle_enum::reference
