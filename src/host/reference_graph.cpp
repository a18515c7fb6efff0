// A Graph on the serial reference. It runs without Kokkos.
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/reference/bfs.hpp>
#include <cycle_enum/reference/reference.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace cycle_enum::host {
namespace {

class ReferenceUpdater final : public Updater {
 public:
  ReferenceUpdater(reference::Updater updater, Mode mode)
      : updater_(std::move(updater)), mode_(mode) {}

  HistogramChange apply(const Changes& changes) override { return updater_.apply(changes); }
  [[nodiscard]] const Histogram& histogram() const override { return updater_.histogram(); }

  [[nodiscard]] std::vector<Event> events() const override {
    std::vector<Event> events = updater_.events();
    if (mode_ != Mode::simple) return events;
    // The reference keeps every row of an edge.
    for (Event& event : events) event.time = 0;
    std::ranges::sort(events, {}, [](const Event& e) { return std::pair(e.source, e.target); });
    events.erase(std::unique(events.begin(), events.end()), events.end());
    return events;
  }

 private:
  reference::Updater updater_;
  Mode mode_;
};

class ReferenceGraph final : public Graph {
 public:
  explicit ReferenceGraph(const std::shared_ptr<const io::EdgeList>& list)
      : Graph(list, Backend::sequential), rows_(list->events()), graph_(list->names.size(), rows_) {
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      first_edge_.push_back(first_edge_.back() + graph_.out(v).size());
    }
  }

  [[nodiscard]] Index edge_count() const override { return static_cast<Index>(first_edge_.back()); }

  [[nodiscard]] Edges edges() const override {
    Edges edges;
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      for (const reference::Edge& edge : graph_.out(v)) {
        edges.sources.push_back(v);
        edges.targets.push_back(edge.target);
      }
    }
    return edges;
  }

  [[nodiscard]] Histogram count(const Query& query) const override {
    return reference::count(graph_for(query), query);
  }

  [[nodiscard]] io::LocalTable count_per_vertex(const Query& query) const override {
    io::LocalTable table;
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) table.sources.push_back(v);
    tally(query, table,
          [](Vertex source, Vertex /*target*/) { return static_cast<std::size_t>(source); });
    return table;
  }

  [[nodiscard]] io::LocalTable count_per_edge(const Query& query) const override {
    auto [sources, targets] = edges();
    io::LocalTable table{{}, std::move(sources), std::move(targets), {}, {}};
    tally(query, table, [&](Vertex source, Vertex target) {
      return first_edge_[source] +
             static_cast<std::size_t>(graph_.find(source, target) - graph_.out(source).data());
    });
    return table;
  }

  [[nodiscard]] bool list(const Query& query, const BlockConsumer& consume) const override {
    std::vector<Index> positions;
    std::vector<Index> words;
    bool wanted = true;
    const auto hand_over = [&] {
      wanted = wanted && (positions.empty() || consume({positions, words}));
      positions.clear();
      words.clear();
      return wanted;
    };
    // Cycles that come slowly are handed over in between, so that a consumer with a limit sees
    // them.
    Query prompt = query;
    prompt.progress = [&](double done) {
      return hand_over() && (!query.progress || query.progress(done));
    };
    const bool complete =
        reference::for_each_cycle(graph_for(query), prompt, [&](auto vertices, auto rows) {
          positions.push_back(static_cast<Index>(words.size()));
          const auto length = static_cast<int>(vertices.size());
          words.resize(words.size() + Cycle::size_for(length, !rows.empty()));
          const auto record = CycleRecord<Index>::begin(&words[positions.back()], length);
          for (int hop = 0; hop < length; ++hop) {
            record.set_vertex(hop, vertices[hop]);
            if (!rows.empty()) record.set_event(hop, rows[hop]);
          }
          return words.size() < words_per_block || hand_over();
        });
    return hand_over() && complete;
  }

  [[nodiscard]] std::unique_ptr<Updater> updater(const Query& query,
                                                 const std::optional<Histogram>& known,
                                                 const VertexOrder& sorts_before) const override {
    return std::make_unique<ReferenceUpdater>(
        reference::Updater(graph_for(query).vertex_count(), rows_, query, known, sorts_before),
        query.mode);
  }

  [[nodiscard]] Distances bfs(std::span<const Vertex> sources,
                              const BfsOptions& options) const override {
    auto [distances, parents] = reference::bfs(graph_.vertex_count(), rows_, sources, options);
    return {std::move(distances), std::move(parents)};
  }

 private:
  static constexpr std::size_t words_per_block = 1 << 16;

  /// The reference itself would take rows without times as all at time 0.
  [[nodiscard]] const reference::Graph& graph_for(const Query& query) const {
    validate(query, graph_.vertex_count(), input().timed);
    return graph_;
  }

  /// Visits every cycle, and adds it to the row that `row_of` gives for each of its hops.
  template <class RowOf>
  void tally(const Query& query, io::LocalTable& table, const RowOf& row_of) const {
    std::map<int, std::vector<Count>> columns;
    table.histogram.complete =
        reference::for_each_cycle(graph_for(query), query, [&](auto vertices, auto /*rows*/) {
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

}  // namespace

std::unique_ptr<Graph> load_on_reference(const std::shared_ptr<const io::EdgeList>& input) {
  return std::make_unique<ReferenceGraph>(input);
}

}  // namespace cycle_enum::host
