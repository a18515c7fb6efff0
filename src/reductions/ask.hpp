// What each public question about cycles does first.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/parallel/device.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/system/thread_pool.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace cycle_enum::detail {

/// Returns `answer()`.
template <class Exec, class Answer>
auto ask(const char* label, const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
         const Answer& answer) {
  validate(query, graph.vertex_count(), graph.has_times());
  validate_columns(query, graph.has_amounts(), graph.has_kinds());
  const Kokkos::Profiling::ScopedRegion region(label);
  const WholePool pool(exec);
  const Workspace::Use memory(query.workspace, query.memory_limit,
                              [&] { return usual_memory_limit(exec); });
  return answer();
}

}  // namespace cycle_enum::detail
