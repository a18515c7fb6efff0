// Short simple cycles from sparse matrix products. Needs Kokkos Kernels (CYCLE_ENUM_HAS_KERNELS).
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum {

inline constexpr int max_spgemm_length = 4;

/// The same histogram as count(), by a method that shares nothing with it. Throws
/// std::invalid_argument unless the query is in simple mode, has max_length <= 4, and has neither
/// `through` nor shards. Kokkos Kernels multiplies on the default instance and fences globally.
template <class ExecutionSpace>
Histogram count_by_spgemm(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                          const Query& query);

}  // namespace cycle_enum
