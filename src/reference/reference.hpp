// The serial reference: brute force, Johnson and Read-Tarjan in every mode, in plain C++.
//
// It shares no search code with the kernels, and is what they are tested against. It honours every
// field of Query that bears on the result. Its shards sum to the whole, but are not the kernels'.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/reference/graph.hpp>
#include <cycle_enum/reference/updater.hpp>

#include <functional>
#include <span>

namespace cycle_enum::reference {

Histogram count(const Graph& graph, const Query& query = {});

/// As the library's count_per. Edges are numbered by source and then by target.
CreditTable count_per(const Graph& graph, Credit credit, const Query& query = {});

/// Hop i leads from vertices[i] to the next vertex, by the event in rows[i] of the graph's input.
/// `rows` is empty in simple mode. Returning false ends the listing.
using CycleVisitor =
    std::function<bool(std::span<const Vertex> vertices, std::span<const Index> rows)>;

/// A simple cycle begins at its lowest vertex, a timed one with its start event. In time-window
/// mode each other edge shows its earliest event that serves.
/// Returns false if `visit` or the progress hook ended the listing.
bool for_each_cycle(const Graph& graph, const Query& query, const CycleVisitor& visit);

}  // namespace cycle_enum::reference
