// A LoadedGraph on a Kokkos execution space: calls the library and brings its results to the host.
#pragma once

#include "backend.hpp"
#include "console.hpp"

#include <cycle_enum/bfs.hpp>
#include <cycle_enum/count.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/kernels/buffer.hpp>
#include <cycle_enum/list.hpp>
#ifdef CYCLE_ENUM_HAS_KERNELS
#include <cycle_enum/spgemm.hpp>
#endif
#include <cycle_enum/update.hpp>

#include <Kokkos_Core.hpp>

#include <numeric>
#include <span>
#include <vector>

namespace cycle_enum::app {

template <class ExecutionSpace>
class KokkosGraph final : public LoadedGraph {
 public:
  using MemorySpace = typename ExecutionSpace::memory_space;

  explicit KokkosGraph(const io::EdgeList& list) {
    const Stopwatch clock;
    const auto sources = upload<Vertex>(list.sources);
    const auto targets = upload<Vertex>(list.targets);
    const auto times = upload<Time>(list.times);
    exec_.fence("cycle_enum::app::upload");
    upload_seconds_ = clock.seconds();
    graph_ = list.timed ? graph_from_events(exec_, list.names.size(), sources, targets, times)
                        : graph_from_edges(exec_, list.names.size(), sources, targets);
    exec_.fence("cycle_enum::app::build");
  }

  [[nodiscard]] Index edge_count() const override { return graph_.edge_count(); }
  [[nodiscard]] double upload_seconds() const override { return upload_seconds_; }

  Histogram count(const Query& query) override { return cycle_enum::count(exec_, graph_, query); }

#ifdef CYCLE_ENUM_HAS_KERNELS
  Histogram count_by_spgemm(const Query& query) override {
    return cycle_enum::count_by_spgemm(exec_, graph_, query);
  }
#endif

  io::LocalTable count_per_vertex(const Query& query) override {
    io::LocalTable table = to_table(cycle_enum::count_per_vertex(exec_, graph_, query));
    table.sources.resize(graph_.vertex_count());
    std::iota(table.sources.begin(), table.sources.end(), 0);
    return table;
  }

  io::LocalTable count_per_edge(const Query& query) override {
    io::LocalTable table = to_table(cycle_enum::count_per_edge(exec_, graph_, query));
    table.targets = download(graph_.out().neighbors);
    const std::vector<Index> offsets = download(graph_.out().offsets);
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) table.sources.resize(offsets[v + 1], v);
    return table;
  }

  bool list(const Query& query, const BlockConsumer& consume) override {
    std::vector<Index> rows;
    std::vector<Index> positions;
    std::vector<Index> words;
    const std::span<const Index> event_rows = on_host(graph_.timeline().rows, rows);
    return for_each_batch(exec_, graph_, query, [&](const CycleBatch<MemorySpace>& batch) {
      return consume(
          {on_host(batch.positions, positions), on_host(batch.words, words), event_rows});
    });
  }

  std::unique_ptr<Updater> updater(const Query& query, const std::optional<Histogram>& known,
                                   const VertexOrder& sorts_before) override {
    return std::make_unique<UpdaterOf<cycle_enum::Updater<ExecutionSpace>>>(exec_, graph_, query,
                                                                            known, sorts_before);
  }

  Distances bfs(const std::vector<Vertex>& sources, const BfsOptions& options) override {
    const auto tree = cycle_enum::bfs(exec_, graph_, std::span(sources), options);
    return {download(tree.distances), download(tree.parents)};
  }

 private:
  template <class T>
  auto upload(std::span<const T> values) const {
    return detail::readable_on(exec_, "cycle_enum::app::rows", values);
  }

  /// `view` is contiguous, of any rank.
  template <class View>
  auto download(const View& view) const {
    return detail::to_host(exec_, view);
  }

  /// In place if the host can read `view`, otherwise in `copy`.
  template <class View>
  std::span<const Index> on_host(const View& view, std::vector<Index>& copy) const {
    if (detail::runs_on_host<ExecutionSpace>) return {view.data(), view.size()};
    copy.resize(view.size());
    detail::download(exec_, view.data(), copy.data(), copy.size());
    return copy;
  }

  io::LocalTable to_table(const LocalCounts<MemorySpace>& local) const {
    return {local.histogram, {}, {}, local.lengths, download(local.counts)};
  }

  ExecutionSpace exec_;
  Graph<MemorySpace> graph_;
  double upload_seconds_ = 0;
};

}  // namespace cycle_enum::app
