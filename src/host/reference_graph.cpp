// A Graph on the serial reference. It runs without Kokkos.
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/reference/bfs.hpp>
#include <cycle_enum/reference/reference.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::host {
namespace {

void append_record(std::vector<Index>& words, std::span<const Vertex> vertices,
                   std::span<const Index> rows) {
  const auto length = static_cast<int>(vertices.size());
  const std::size_t position = words.size();
  words.resize(position + Cycle::size_for(length, !rows.empty()));
  const auto record = CycleRecord<Index>::begin(&words[position], length);
  for (int hop = 0; hop < length; ++hop) {
    record.set_vertex(hop, vertices[hop]);
    if (!rows.empty()) record.set_event(hop, rows[hop]);
  }
}

class ReferenceSearcher final : public detail::Searcher {
 public:
  void load(const detail::Excerpt& excerpt) override {
    graph_.emplace(excerpt.vertex_count, excerpt.events);
  }
  CreditTable count_per_closing_row(const Query& query) override {
    return reference::count_per(graph_.value(), Credit::closing_row, query);
  }
  bool list(const Query& query, const std::function<bool(Cycle)>& visit) override {
    std::vector<Index> words;
    return reference::for_each_cycle(graph_.value(), query, [&](auto vertices, auto rows) {
      words.clear();
      append_record(words, vertices, rows);
      return visit(Cycle(words.data()));
    });
  }

 private:
  std::optional<reference::Graph> graph_;
};

class ReferenceUpdater final : public Updater {
 public:
  ReferenceUpdater(reference::Updater updater, Mode mode)
      : updater_(std::move(updater)), mode_(mode) {}

  HistogramChange apply(const Changes& changes) override {
    if (!changes.itemize || changes.deletions.empty() || changes.insertions.empty())
      return updater_.apply(changes);
    // A copy takes the two halves, so that a cancel between them changes nothing.
    reference::Updater next = updater_;
    HistogramChange change = next.apply({.deletions = changes.deletions});
    if (!change.lost.complete) return change;
    change.gained = next.apply({.insertions = changes.insertions}).gained;
    if (!change.gained.complete) return {change.gained, change.gained};
    updater_ = std::move(next);
    return change;
  }
  [[nodiscard]] const Histogram& histogram() const override { return updater_.histogram(); }

  [[nodiscard]] std::vector<Event> events() const override {
    // The reference keeps every row of an edge.
    return mode_ == Mode::simple ? detail::without_times_and_repeats(updater_.events())
                                 : updater_.events();
  }

 private:
  reference::Updater updater_;
  Mode mode_;
};

class ReferenceGraph final : public Graph {
 public:
  explicit ReferenceGraph(const std::shared_ptr<const io::EdgeList>& list)
      : Graph(list, Backend::sequential), rows_(list->events()), graph_(list->names.size(), rows_) {
    for (Vertex v = 0; v < graph_.vertex_count(); ++v)
      edge_count_ += static_cast<Index>(graph_.out(v).size());
  }

  [[nodiscard]] Index edge_count() const override { return edge_count_; }

  [[nodiscard]] std::int64_t tied_rows() const override {
    std::vector<Time> times;
    for (const Event& row : rows_) {
      if (input().timed && row.source != row.target) times.push_back(row.time);
    }
    std::ranges::sort(times);
    return io::count_tied_rows(input(), times);
  }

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
    return reference::count(graph_, checked(query));
  }

  [[nodiscard]] CreditTable count_cells(Credit credit, const Query& query) const override {
    return reference::count_per(graph_, credit, checked(query));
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
    Query prompt = checked(query);
    prompt.progress = [&](double done) {
      return hand_over() && (!query.progress || query.progress(done));
    };
    const bool complete = reference::for_each_cycle(graph_, prompt, [&](auto vertices, auto rows) {
      positions.push_back(static_cast<Index>(words.size()));
      append_record(words, vertices, rows);
      return words.size() < words_per_block || hand_over();
    });
    return hand_over() && complete;
  }

  [[nodiscard]] std::unique_ptr<Updater> updater(const Query& query,
                                                 const std::optional<Histogram>& known,
                                                 const VertexOrder& sorts_before) const override {
    return std::make_unique<ReferenceUpdater>(
        reference::Updater(graph_.vertex_count(), rows_, checked(query), known, sorts_before),
        query.mode);
  }

  [[nodiscard]] Distances bfs(std::span<const Vertex> sources,
                              const BfsOptions& options) const override {
    auto [distances, parents] = reference::bfs(graph_.vertex_count(), rows_, sources, options);
    return {std::move(distances), std::move(parents)};
  }

 private:
  static constexpr std::size_t words_per_block = 1 << 16;

  std::vector<Event> rows_;
  reference::Graph graph_;
  Index edge_count_ = 0;
};

}  // namespace

std::unique_ptr<detail::Searcher> searcher_on_reference() {
  return std::make_unique<ReferenceSearcher>();
}

std::unique_ptr<Graph> load_on_reference(const std::shared_ptr<const io::EdgeList>& input) {
  return std::make_unique<ReferenceGraph>(input);
}

}  // namespace cycle_enum::host
