// --backend sequential: the serial reference. It runs without Kokkos.
#include "backend.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/reference/bfs.hpp>
#include <cycle_enum/reference/reference.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace cycle_enum::app {
namespace {

class ReferenceGraph final : public LoadedGraph {
 public:
  explicit ReferenceGraph(const io::EdgeList& list)
      : rows_(list.events()), graph_(list.names.size(), rows_) {
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      first_edge_.push_back(first_edge_.back() + graph_.out(v).size());
    }
  }

  [[nodiscard]] Index edge_count() const override { return static_cast<Index>(first_edge_.back()); }

  Histogram count(const Query& query) override { return reference::count(graph_, query); }

  io::LocalTable count_per_vertex(const Query& query) override {
    io::LocalTable table;
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) table.sources.push_back(v);
    tally(query, table,
          [](Vertex source, Vertex /*target*/) { return static_cast<std::size_t>(source); });
    return table;
  }

  io::LocalTable count_per_edge(const Query& query) override {
    io::LocalTable table;
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      for (const reference::Edge& edge : graph_.out(v)) {
        table.sources.push_back(v);
        table.targets.push_back(edge.target);
      }
    }
    tally(query, table, [&](Vertex source, Vertex target) {
      return first_edge_[source] +
             static_cast<std::size_t>(graph_.find(source, target) - graph_.out(source).data());
    });
    return table;
  }

  bool list(const Query& query, const BlockConsumer& consume) override {
    std::vector<Index> positions;
    std::vector<Index> words;
    bool wanted = true;
    const auto hand_over = [&] {
      wanted = wanted && (positions.empty() || consume({positions, words}));
      positions.clear();
      words.clear();
      return wanted;
    };
    // Cycles that come slowly are handed over in between, so that --limit sees them.
    Query prompt = query;
    prompt.progress = [&](double done) {
      return hand_over() && (!query.progress || query.progress(done));
    };
    const bool complete = reference::for_each_cycle(graph_, prompt, [&](auto vertices, auto rows) {
      positions.push_back(static_cast<Index>(words.size()));
      words.push_back(static_cast<Index>(vertices.size()));
      words.insert(words.end(), vertices.begin(), vertices.end());
      words.insert(words.end(), rows.begin(), rows.end());
      return words.size() < words_per_block || hand_over();
    });
    return hand_over() && complete;
  }

  std::unique_ptr<Updater> updater(const Query& query, const std::optional<Histogram>& known,
                                   const VertexOrder& sorts_before) override {
    return std::make_unique<UpdaterOf<reference::Updater>>(graph_.vertex_count(), rows_, query,
                                                           known, sorts_before);
  }

  Distances bfs(const std::vector<Vertex>& sources, const BfsOptions& options) override {
    auto [distances, parents] = reference::bfs(graph_.vertex_count(), rows_, sources, options);
    return {std::move(distances), std::move(parents)};
  }

 private:
  static constexpr std::size_t words_per_block = 1 << 16;

  /// Visits every cycle, and adds it to the row that `row_of` gives for each of its hops.
  template <class RowOf>
  void tally(const Query& query, io::LocalTable& table, const RowOf& row_of) const {
    std::map<int, std::vector<Count>> columns;
    table.histogram.complete =
        reference::for_each_cycle(graph_, query, [&](auto vertices, auto /*rows*/) {
          const auto length = static_cast<int>(vertices.size());
          table.histogram.add(length, 1);
          std::vector<Count>& column =
              columns.try_emplace(length, table.sources.size()).first->second;
          Vertex source = vertices.back();
          for (const Vertex target : vertices)
            ++column[row_of(std::exchange(source, target), target)];
          return true;
        });
    for (const auto& [length, column] : columns) table.lengths.push_back(length);
    for (std::size_t row = 0; row < table.sources.size(); ++row) {
      for (const auto& [length, column] : columns) table.counts.push_back(column[row]);
    }
  }

  std::vector<Event> rows_;
  reference::Graph graph_;
  std::vector<std::size_t> first_edge_ = {0};
};

class ReferenceBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "sequential"; }
  [[nodiscard]] std::unique_ptr<LoadedGraph> load(const io::EdgeList& list) const override {
    return std::make_unique<ReferenceGraph>(list);
  }
};

}  // namespace

std::unique_ptr<Backend> start_reference_backend(const Options& options) {
  const auto refuse = [](const std::string& what) {
    throw io::UsageError(
        what +
        " does not apply to the sequential backend: leave it out, or use --backend openmp or cuda");
  };
  for (const char* flag : {"--cuda-device", "--cuda-scheduler", "--memory-limit"}) {
    if (options.given.contains(flag)) refuse(flag);
  }
  if (!options.kokkos_arguments.empty()) refuse(options.kokkos_arguments[0]);
  if (options.algorithm == "spgemm" || options.bfs.algorithm == BfsAlgorithm::bottom_up ||
      options.bfs.algorithm == BfsAlgorithm::dawn) {
    refuse("--algorithm " + options.algorithm);
  }
  return std::make_unique<ReferenceBackend>();
}

}  // namespace cycle_enum::app
