// With A the adjacency matrix, the trace of A^k counts the closed walks of k hops. A has no
// diagonal, so for k = 2 and 3 each is a cycle. A closed walk i j k l is one unless i = k or j = l:
// with d the diagonal of A^2, that happens in 2 sum(d^2) - sum(d) ways.
//
// A^2 may be far larger than the graph, so it and its transpose are formed a block of rows at a
// time.
#include <cycle_enum/spgemm.hpp>

#include <cycle_enum/common/loops.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/reductions/undirected.hpp>
#include <cycle_enum/system/thread_pool.hpp>

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <algorithm>
#include <cstdint>
#include <stdexcept>

namespace cycle_enum {
namespace detail {

/// The types that installations of Kernels are compiled for. No entry of A^2 passes 2^31.
template <class ExecutionSpace>
using Matrix = KokkosSparse::CrsMatrix<double, Vertex, typename ExecutionSpace::device_type, void,
                                       std::size_t>;

/// Each is at most the square of the number of edges, which fits.
struct WalkSums {
  std::uint64_t two = 0;
  std::uint64_t three = 0;
  std::uint64_t four = 0;
  std::uint64_t diagonal_squares = 0;
};

/// Sums over a block of rows of A, of A^2 and of the transpose of A^2. All rows are sorted.
template <class Matrix>
struct SumClosedWalks {
  Vertex first_row;
  Matrix one_hop;
  Matrix two_hops;
  Matrix two_hops_back;

  /// The sum of a(row, j) * two_hops_back(row, j) over j.
  KOKKOS_FUNCTION std::uint64_t close(const Matrix& a, Vertex row) const {
    const auto there = a.rowConst(row);
    const auto back = two_hops_back.rowConst(row);
    std::uint64_t walks = 0;
    for (Vertex i = 0, j = 0; i < there.length && j < back.length;) {
      const Vertex left = there.colidx(i);
      const Vertex right = back.colidx(j);
      if (left == right) {
        walks +=
            static_cast<std::uint64_t>(there.value(i)) * static_cast<std::uint64_t>(back.value(j));
      }
      if (left <= right) ++i;
      if (right <= left) ++j;
    }
    return walks;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::uint64_t& two, std::uint64_t& three,
                                  std::uint64_t& four, std::uint64_t& diagonal_squares) const {
    const auto row = static_cast<Vertex>(index);
    three += close(one_hop, row);
    four += close(two_hops, row);
    const auto entries = two_hops.rowConst(row);
    for (Vertex i = 0; i < entries.length; ++i) {
      if (entries.colidx(i) != first_row + row) continue;
      const auto diagonal = static_cast<std::uint64_t>(entries.value(i));
      two += diagonal;
      diagonal_squares += diagonal * diagonal;
    }
  }
};

/// The rows from `first` up to `last` of a matrix with the pattern of `edges`.
template <class ExecutionSpace, class MemorySpace>
Matrix<ExecutionSpace> rows_of(const ExecutionSpace& exec, const Adjacency<MemorySpace>& edges,
                               const ArrayOn<ExecutionSpace, double>& ones, Vertex first,
                               Vertex last) {
  const auto row_map =
      uninitialized_array<std::size_t>(exec, "cycle_enum::spgemm::row_map", last - first + 1);
  Kokkos::parallel_for(
      "cycle_enum::spgemm::slice", indices_below(exec, row_map.size()),
      KOKKOS_LAMBDA(std::int64_t i) {
        row_map(i) = edges.offsets(first + i) - edges.offsets(first);
      });
  Kokkos::pair<Index, Index> range;
  Kokkos::deep_copy(exec, range.first, Kokkos::subview(edges.offsets, first));
  Kokkos::deep_copy(exec, range.second, Kokkos::subview(edges.offsets, last));
  exec.fence("cycle_enum::spgemm::slice");
  // Kernels only reads the entries, but its matrix cannot say so.
  const ArrayOn<ExecutionSpace, Vertex> entries(const_cast<Vertex*>(edges.neighbors.data()),
                                                edges.neighbors.size());
  return Matrix<ExecutionSpace>("cycle_enum::spgemm::rows", last - first,
                                static_cast<Vertex>(edges.offsets.size() - 1),
                                range.second - range.first, Kokkos::subview(ones, range), row_map,
                                Kokkos::subview(entries, range));
}

/// For each row, a bound on the entries of A^2 and of its transpose up to and including that row.
template <class ExecutionSpace, class MemorySpace>
Kokkos::View<std::uint64_t*, Kokkos::HostSpace> running_product_sizes(
    const ExecutionSpace& exec, const Graph<MemorySpace>& graph) {
  const auto sizes =
      uninitialized_array<std::uint64_t>(exec, "cycle_enum::spgemm::sizes", graph.vertex_count());
  const Kokkos::Array<Adjacency<MemorySpace>, 2> sides = {{graph.out(), graph.in()}};
  Kokkos::parallel_scan(
      "cycle_enum::spgemm::sizes", indices_below(exec, sizes.size()),
      KOKKOS_LAMBDA(std::int64_t v, std::uint64_t & sum, bool final) {
        for (int side = 0; side < 2; ++side) {
          const auto& edges = sides[side];
          for (Index e = edges.offsets(v); e < edges.offsets(v + 1); ++e) {
            sum += edges.offsets(edges.neighbors(e) + 1) - edges.offsets(edges.neighbors(e));
          }
        }
        if (final) sizes(v) = sum;
      });
  auto on_host = uninitialized_array<std::uint64_t>(Kokkos::DefaultHostExecutionSpace(),
                                                    "cycle_enum::spgemm::sizes", sizes.size());
  Kokkos::deep_copy(exec, on_host, sizes);
  exec.fence("cycle_enum::spgemm::sizes");
  return on_host;
}

}  // namespace detail

template <class ExecutionSpace>
Histogram count_by_spgemm(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                          const Query& query) {
  using Matrix = detail::Matrix<ExecutionSpace>;
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::spgemm");
  const detail::WholePool pool(exec);
  const Vertex n = graph.vertex_count();
  validate(query, n, graph.has_times());
  if (query.mode != Mode::simple || query.max_length > max_spgemm_length ||
      !query.through.empty() || query.shard.count != 1) {
    throw std::invalid_argument(
        "cycle_enum: spgemm needs simple mode and max_length of at most 4, without through or "
        "shard");
  }
  detail::check_direction(exec, graph, query);
  CreditTable loops;
  detail::add_loops(detail::to_host(exec, graph.loops()), query, std::nullopt, 0, loops);
  if (graph.edge_count() == 0) return loops.histogram;

  const auto ones =
      detail::uninitialized_array<double>(exec, "cycle_enum::spgemm::ones", graph.edge_count());
  Kokkos::deep_copy(exec, ones, 1.0);
  const Matrix forward = detail::rows_of(exec, graph.out(), ones, 0, n);
  const Matrix backward = detail::rows_of(exec, graph.in(), ones, 0, n);
  const auto sizes = detail::running_product_sizes(exec, graph);
  // An entry is a value and a column, and sorting a product takes a second copy.
  constexpr std::size_t entry_bytes = 2 * (sizeof(double) + sizeof(Vertex));
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;
  const std::uint64_t block_entries =
      (query.memory_limit == 0 ? most_bytes : std::min(query.memory_limit, most_bytes)) /
      entry_bytes;

  detail::WalkSums walks;
  for (Vertex first = 0, last = 0; first < n; first = last) {
    if (query.progress && !query.progress(static_cast<double>(first) / n)) {
      return {.by_length = {}, .complete = false};
    }
    const std::uint64_t limit = (first == 0 ? 0 : sizes(first - 1)) + block_entries;
    last = static_cast<Vertex>(std::upper_bound(&sizes(first) + 1, sizes.data() + n, limit) -
                               sizes.data());
    const Matrix out_rows = detail::rows_of(exec, graph.out(), ones, first, last);
    const Matrix in_rows = detail::rows_of(exec, graph.in(), ones, first, last);
    const detail::SumClosedWalks<Matrix> sum{
        first, out_rows, KokkosSparse::spgemm<Matrix>(out_rows, false, forward, false),
        KokkosSparse::spgemm<Matrix>(in_rows, false, backward, false)};
    ExecutionSpace().fence("cycle_enum::spgemm::products");
    detail::WalkSums block;
    Kokkos::parallel_reduce("cycle_enum::spgemm::traces", detail::indices_below(exec, last - first),
                            sum, block.two, block.three, block.four, block.diagonal_squares);
    walks = {walks.two + block.two, walks.three + block.three, walks.four + block.four,
             walks.diagonal_squares + block.diagonal_squares};
  }

  Histogram histogram;
  const auto record = [&](int length, std::uint64_t rotations) {
    if (length >= query.min_length && length <= query.max_length) {
      histogram.add(length, rotations / length);
    }
  };
  if (!query.undirected) record(2, walks.two);
  record(3, walks.three);
  record(4, walks.four + walks.two - 2 * walks.diagonal_squares);
  return loops.histogram += query.undirected ? halved(histogram) : histogram;
}

#define CYCLE_ENUM_INSTANTIATE(Space) \
  template Histogram count_by_spgemm(const Space&, const Graph<Space::memory_space>&, const Query&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
