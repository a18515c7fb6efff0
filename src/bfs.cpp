#include <cycle_enum/bfs.hpp>
#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/kernels/bfs/batch.hpp>
#include <cycle_enum/kernels/bfs/single.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <algorithm>
#include <string>

namespace cycle_enum {
namespace {

void check_extent(const char* name, std::size_t extent, std::size_t wanted, const char* unit) {
  if (extent != wanted) {
    detail::reject(std::string(name) + " has room for " + std::to_string(extent) + " " + unit +
                   ", not " + std::to_string(wanted));
  }
}

template <class Rows>
void check_rows(const char* name, const Rows& rows, std::size_t sources, Vertex vertices) {
  check_extent(name, rows.extent(0), sources, "sources");
  check_extent(name, rows.extent(1), vertices, "vertices");
  if (!rows.span_is_contiguous()) detail::reject(std::string(name) + " must be contiguous");
}

template <class Rows, class ExecutionSpace>
Rows uninitialized_rows(const ExecutionSpace& exec, const std::string& label, std::size_t sources,
                        Vertex vertices) {
  Rows rows(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), sources, vertices);
  if constexpr (detail::runs_on_host<ExecutionSpace>)
    detail::prefer_huge_pages(rows.data(), rows.size() * sizeof(Distance));
  return rows;
}

}  // namespace

template <class ExecutionSpace>
BfsWorkspace<ExecutionSpace>::BfsWorkspace(const ExecutionSpace& exec,
                                           const GraphOn<ExecutionSpace>& graph,
                                           const BfsOptions& options) {
  const detail::WholePool pool(exec);
  search_ = std::make_shared<detail::SingleSearch<ExecutionSpace>>(exec, graph, options);
}

template <class ExecutionSpace>
void BfsWorkspace<ExecutionSpace>::search(std::span<const Vertex> sources,
                                          const BfsTree<memory_space>& tree) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::bfs");
  const detail::WholePool pool(search_->exec());
  const Vertex vertices = search_->vertex_count();
  const bool parents = tree.parents.size() != 0;
  validate_sources(sources, vertices);
  check_extent("distances", tree.distances.size(), vertices, "vertices");
  if (parents) check_extent("parents", tree.parents.size(), vertices, "vertices");
  search_->run(sources, {tree.distances.data(), parents ? tree.parents.data() : nullptr});
}

template <class ExecutionSpace>
BfsBatchWorkspace<ExecutionSpace>::BfsBatchWorkspace(const ExecutionSpace& exec,
                                                     const GraphOn<ExecutionSpace>& graph,
                                                     const BfsOptions& options) {
  const detail::WholePool pool(exec);
  search_ = std::make_shared<detail::BatchSearch<ExecutionSpace>>(exec, graph, options);
}

template <class ExecutionSpace>
void BfsBatchWorkspace<ExecutionSpace>::search(std::span<const Vertex> sources,
                                               const BfsTrees<memory_space>& trees) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::bfs_batch");
  const detail::WholePool pool(search_->exec());
  const Vertex vertices = search_->vertex_count();
  const bool parents = trees.parents.size() != 0;
  validate_sources(sources, vertices);
  check_rows("distances", trees.distances, sources.size(), vertices);
  if (parents) check_rows("parents", trees.parents, sources.size(), vertices);
  for (std::size_t first = 0; first < sources.size(); first += detail::word_bits) {
    const std::size_t offset = first * vertices;
    search_->run(
        sources.subspan(first, std::min<std::size_t>(detail::word_bits, sources.size() - first)),
        trees.distances.data() + offset, parents ? trees.parents.data() + offset : nullptr);
  }
}

template <class ExecutionSpace>
BfsTree<typename ExecutionSpace::memory_space> bfs(const ExecutionSpace& exec,
                                                   const GraphOn<ExecutionSpace>& graph,
                                                   std::span<const Vertex> sources,
                                                   const BfsOptions& options) {
  // Guessing parents costs more than it saves in one search.
  BfsOptions once = options;
  once.tuning.parent_candidates = options.tuning.parent_candidates.value_or(0);
  const Vertex vertices = graph.vertex_count();
  BfsTree<typename ExecutionSpace::memory_space> tree{
      detail::uninitialized_array<Distance>(exec, "cycle_enum::bfs::distances", vertices),
      detail::uninitialized_array<Vertex>(exec, "cycle_enum::bfs::parents",
                                          options.parents ? vertices : 0)};
  BfsWorkspace(exec, graph, once).search(sources, tree);
  return tree;
}

template <class ExecutionSpace>
BfsTrees<typename ExecutionSpace::memory_space> bfs_batch(const ExecutionSpace& exec,
                                                          const GraphOn<ExecutionSpace>& graph,
                                                          std::span<const Vertex> sources,
                                                          const BfsOptions& options) {
  BfsTrees<typename ExecutionSpace::memory_space> trees;
  using Rows = decltype(trees.distances);
  trees.distances = uninitialized_rows<Rows>(exec, "cycle_enum::bfs::distances", sources.size(),
                                             graph.vertex_count());
  if (options.parents)
    trees.parents = uninitialized_rows<Rows>(exec, "cycle_enum::bfs::parents", sources.size(),
                                             graph.vertex_count());
  BfsBatchWorkspace(exec, graph, options).search(sources, trees);
  return trees;
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                             \
  template class BfsWorkspace<Exec>;                                                             \
  template class BfsBatchWorkspace<Exec>;                                                        \
  template BfsTree<Exec::memory_space> bfs(const Exec&, const Graph<Exec::memory_space>&,        \
                                           std::span<const Vertex>, const BfsOptions&);          \
  template BfsTrees<Exec::memory_space> bfs_batch(const Exec&, const Graph<Exec::memory_space>&, \
                                                  std::span<const Vertex>, const BfsOptions&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
