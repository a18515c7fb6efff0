// How far is each vertex from a source, and by which path?
//
// A source has distance 0 and is its own parent. The parent of any other reached vertex is one of
// its neighbours that is one edge nearer; which one may differ from run to run. The rest hold
// `unreached`. Results are complete when a call returns. Bad arguments throw std::invalid_argument.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/bfs_tree.hpp>
#include <cycle_enum/graph.hpp>

#include <Kokkos_Core.hpp>

#include <memory>
#include <span>

namespace cycle_enum {

/// One search from a set of sources: each distance is to the nearest of them.
template <class ExecutionSpace>
BfsTree<typename ExecutionSpace::memory_space> bfs(const ExecutionSpace& exec,
                                                   const GraphOn<ExecutionSpace>& graph,
                                                   std::span<const Vertex> sources,
                                                   const BfsOptions& options = {});

template <class ExecutionSpace>
BfsTree<typename ExecutionSpace::memory_space> bfs(const ExecutionSpace& exec,
                                                   const GraphOn<ExecutionSpace>& graph,
                                                   Vertex source, const BfsOptions& options = {}) {
  return bfs(exec, graph, std::span<const Vertex>(&source, 1), options);
}

/// An independent search from each source. Up to 64 advance together, as the bits of a word.
template <class ExecutionSpace>
BfsTrees<typename ExecutionSpace::memory_space> bfs_batch(const ExecutionSpace& exec,
                                                          const GraphOn<ExecutionSpace>& graph,
                                                          std::span<const Vertex> sources,
                                                          const BfsOptions& options = {});

namespace detail {
template <class ExecutionSpace>
class SingleSearch;
template <class ExecutionSpace>
class BatchSearch;
}  // namespace detail

/// bfs() for many searches of one graph: it prepares once, and no search allocates. Copies share
/// their arrays, and serve one search at a time.
template <class ExecutionSpace>
class BfsWorkspace {
 public:
  using memory_space = typename ExecutionSpace::memory_space;

  BfsWorkspace(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
               const BfsOptions& options = {});

  /// Overwrites the Views of `tree`, which have an element for each vertex.
  void search(std::span<const Vertex> sources, const BfsTree<memory_space>& tree);
  void search(Vertex source, const BfsTree<memory_space>& tree) { search({&source, 1}, tree); }

 private:
  std::shared_ptr<detail::SingleSearch<ExecutionSpace>> search_;
};

/// The same for bfs_batch().
template <class ExecutionSpace>
class BfsBatchWorkspace {
 public:
  using memory_space = typename ExecutionSpace::memory_space;

  BfsBatchWorkspace(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                    const BfsOptions& options = {});

  /// Overwrites the Views of `trees`, which have a row for each source and a column for each
  /// vertex.
  void search(std::span<const Vertex> sources, const BfsTrees<memory_space>& trees);

 private:
  std::shared_ptr<detail::BatchSearch<ExecutionSpace>> search_;
};

}  // namespace cycle_enum
