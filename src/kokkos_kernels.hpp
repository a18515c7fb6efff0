// Kokkos Kernels' CrsMatrix and its graph type in place of a Graph, and per-edge counts as a
// CrsMatrix. Needs Kokkos Kernels (CYCLE_ENUM_HAS_KERNELS).
//
// Each stored entry (i, j) is an edge from i to j, whatever its value. Each call builds a Graph, so
// for several queries call graph_from_sparse() once.
#pragma once

#include <cycle_enum/bfs.hpp>
#include <cycle_enum/count.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/system/thread_pool.hpp>
#include <cycle_enum/update.hpp>

#include <KokkosSparse_CrsMatrix.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

namespace cycle_enum {

/// Named by its members, because the graph type's namespace depends on the version of Kernels.
template <class T>
concept SparseGraph = requires(const T& graph) {
  graph.row_map;
  graph.entries;
};

template <class T>
concept Sparse = SparseGraph<T> || KokkosSparse::is_crs_matrix<T>::value;

/// Throws std::invalid_argument for a matrix that is not square.
template <class ExecutionSpace, Sparse Input>
Graph<typename ExecutionSpace::memory_space> graph_from_sparse(const ExecutionSpace& exec,
                                                               const Input& input) {
  if constexpr (SparseGraph<Input>) {
    return {exec, input.row_map, input.entries};
  } else {
    if (input.numRows() != input.numCols()) {
      throw std::invalid_argument("cycle_enum: the matrix is not square");
    }
    return graph_from_sparse(exec, input.graph);
  }
}

template <class ExecutionSpace, Sparse Input>
Histogram count(const ExecutionSpace& exec, const Input& input, const Query& query = {}) {
  return count(exec, graph_from_sparse(exec, input), query);
}

template <class ExecutionSpace, Sparse Input>
auto count_per_vertex(const ExecutionSpace& exec, const Input& input, const Query& query = {}) {
  return count_per_vertex(exec, graph_from_sparse(exec, input), query);
}

template <class ExecutionSpace, Sparse Input, class Callback>
bool for_each_cycle(const ExecutionSpace& exec, const Input& input, const Query& query,
                    const Callback& callback) {
  return for_each_cycle(exec, graph_from_sparse(exec, input), query, callback);
}

/// `sources` is a vertex, or a span of them.
template <class ExecutionSpace, Sparse Input, class Sources>
auto bfs(const ExecutionSpace& exec, const Input& input, const Sources& sources,
         const BfsOptions& options = {}) {
  return bfs(exec, graph_from_sparse(exec, input), sources, options);
}

template <class ExecutionSpace, Sparse Input>
Updater<ExecutionSpace> make_updater(const ExecutionSpace& exec, const Input& input,
                                     const Query& query = {},
                                     std::optional<Histogram> known = std::nullopt) {
  return Updater<ExecutionSpace>(exec, graph_from_sparse(exec, input), query, std::move(known));
}

template <class Scalar, class ExecutionSpace>
using CountMatrix = KokkosSparse::CrsMatrix<Scalar, Vertex, typename ExecutionSpace::device_type>;

namespace detail {

/// Copies a graph's pattern into a matrix, and sums each edge's counts over the lengths.
template <class Matrix, class MemorySpace>
struct FillCountMatrix {
  using Scalar = typename Matrix::value_type;
  /// Scalar holds every whole number below 2^digits.
  static constexpr int digits = std::min(std::numeric_limits<Scalar>::digits, 64);

  Adjacency<MemorySpace> edges;
  decltype(LocalCounts<MemorySpace>::counts) counts;
  typename Matrix::row_map_type::non_const_type row_map;
  typename Matrix::index_type entries;
  typename Matrix::values_type values;

  KOKKOS_FUNCTION void operator()(std::int64_t v, Index& inexact) const {
    row_map(v + 1) = edges.offsets(v + 1);
    for (Index e = edges.offsets(v); e < edges.offsets(v + 1); ++e) {
      Count sum = 0;
      for (std::size_t column = 0; column < counts.extent(1); ++column) sum += counts(e, column);
      if (sum >> digits != 0) ++inexact;
      entries(e) = edges.neighbors(e);
      values(e) = static_cast<Scalar>(static_cast<std::uint64_t>(sum));
    }
  }
};

}  // namespace detail

/// Entry (u, v) is the number of cycles through that edge. Rows are sorted and hold every edge
/// once, so the input's repeats and diagonal are gone. Throws std::overflow_error if Scalar cannot
/// hold a count exactly, and std::runtime_error if the progress hook cancels.
template <class Scalar = double, class ExecutionSpace>
CountMatrix<Scalar, ExecutionSpace> edge_count_matrix(
    const ExecutionSpace& exec, const Graph<typename ExecutionSpace::memory_space>& graph,
    const Query& query = {}) {
  using Matrix = CountMatrix<Scalar, ExecutionSpace>;
  using Fill = detail::FillCountMatrix<Matrix, typename ExecutionSpace::memory_space>;
  const auto per_edge = count_per_edge(exec, graph, query);
  if (!per_edge.histogram.complete) throw std::runtime_error("cycle_enum: the count was cancelled");

  const std::string label = "cycle_enum::edge_count_matrix";
  const Vertex n = graph.vertex_count();
  const Fill fill{graph.out(), per_edge.counts,
                  decltype(Fill::row_map)(Kokkos::view_alloc(exec, label), n + 1),
                  decltype(Fill::entries)(Kokkos::view_alloc(exec, label), graph.edge_count()),
                  decltype(Fill::values)(Kokkos::view_alloc(exec, label), graph.edge_count())};
  const detail::WholePool pool(exec);
  Index inexact = 0;
  Kokkos::parallel_reduce(label, detail::indices_below(exec, n), fill, inexact);
  if (inexact != 0) {
    throw std::overflow_error("cycle_enum: the matrix's scalar type cannot hold an edge's count");
  }
  return Matrix(label, n, n, graph.edge_count(), fill.values, fill.row_map, fill.entries);
}

template <class Scalar = double, class ExecutionSpace, Sparse Input>
CountMatrix<Scalar, ExecutionSpace> edge_count_matrix(const ExecutionSpace& exec,
                                                      const Input& input, const Query& query = {}) {
  return edge_count_matrix<Scalar>(exec, graph_from_sparse(exec, input), query);
}

}  // namespace cycle_enum
