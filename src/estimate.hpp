// About how many cycles are there, where a count would take too long?
#pragma once

#include <cycle_enum/estimates.hpp>
#include <cycle_enum/graph.hpp>

namespace cycle_enum {

/// The progress hook hears the share of the time limit that has passed. If it cancels the run, the
/// result has what is known by then.
template <class ExecutionSpace>
Estimates estimate(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                   const Query& query = {}, const Sampling& sampling = {});

}  // namespace cycle_enum
