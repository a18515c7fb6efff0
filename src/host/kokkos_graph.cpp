// A Graph on an execution space: calls the library, and brings its results to the host.
#include <cycle_enum/bfs.hpp>
#include <cycle_enum/count.hpp>
#include <cycle_enum/estimate.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/host/gpu.hpp>
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/update.hpp>
#include <cycle_enum/watch.hpp>
#ifdef CYCLE_ENUM_HAS_KERNELS
#include <cycle_enum/spgemm.hpp>
#endif

#include <Kokkos_Core.hpp>

#include <new>
#include <stdexcept>
#include <string_view>

namespace cycle_enum::host {
namespace {

/// Kokkos reports a failed allocation as a std::runtime_error, which only its words tell apart.
template <class Call>
auto with_bad_alloc(const Call& call) {
  try {
    return call();
  } catch (const std::runtime_error& error) {
    const std::string_view words = error.what();
    if (words.find("memory space failed to allocate") == std::string_view::npos) throw;
    throw std::bad_alloc();
  }
}

template <class ExecutionSpace>
class KokkosUpdater final : public Updater {
 public:
  template <class... Arguments>
  explicit KokkosUpdater(const Arguments&... arguments) : updater_(arguments...) {}

  HistogramChange apply(const Changes& changes) override {
    return with_bad_alloc([&] { return updater_.apply(changes); });
  }
  [[nodiscard]] const Histogram& histogram() const override { return updater_.histogram(); }
  [[nodiscard]] std::vector<Event> events() const override {
    return with_bad_alloc([&] { return updater_.events(); });
  }

 private:
  cycle_enum::Updater<ExecutionSpace> updater_;
};

template <class ExecutionSpace>
class KokkosGraph final : public Graph {
  using MemorySpace = typename ExecutionSpace::memory_space;

 public:
  KokkosGraph(const std::shared_ptr<const io::EdgeList>& list, Backend backend)
      : Graph(list, backend) {
    const Kokkos::Timer clock;
    const auto sources = upload<Vertex>(list->sources);
    const auto targets = upload<Vertex>(list->targets);
    const auto amounts = upload<double>(list->amounts);
    const auto kinds = upload<Index>(list->kinds);
    // Amounts and kinds belong to events, so rows that have them need times.
    const bool has_events = list->timed || list->has_amounts || list->has_kinds;
    const std::vector<Time> zeros(has_events && !list->timed ? sources.size() : 0);
    const auto times = list->timed ? upload<Time>(list->times) : upload<Time>(zeros);
    exec_.fence("cycle_enum::host::upload");
    upload_seconds_ = clock.seconds();
    graph_ = has_events ? graph_from_events(exec_, list->names.size(), sources, targets, times,
                                            amounts, kinds)
                        : graph_from_edges(exec_, list->names.size(), sources, targets);
    exec_.fence("cycle_enum::host::build");
  }

  [[nodiscard]] Index edge_count() const override { return graph_.edge_count(); }
  [[nodiscard]] double upload_seconds() const override { return upload_seconds_; }

  [[nodiscard]] std::int64_t tied_rows() const override {
    std::vector<Time> copy;
    return input().timed ? io::count_tied_rows(input(), readable(graph_.timeline().times, copy))
                         : 0;
  }

  [[nodiscard]] Edges edges() const override {
    Edges edges{{}, download(graph_.out().neighbors)};
    const std::vector<Index> offsets = download(graph_.out().offsets);
    edges.sources.reserve(edges.targets.size());
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) edges.sources.resize(offsets[v + 1], v);
    return edges;
  }

  [[nodiscard]] Histogram count(const Query& query) const override {
    return with_bad_alloc([&] { return cycle_enum::count(exec_, graph_, checked(query)); });
  }

  [[nodiscard]] Estimates estimate(const Query& query, const Sampling& sampling) const override {
    return with_bad_alloc(
        [&] { return cycle_enum::estimate(exec_, graph_, checked(query), sampling); });
  }

#ifdef CYCLE_ENUM_HAS_KERNELS
  [[nodiscard]] Histogram count_by_spgemm(const Query& query) const override {
    return with_bad_alloc(
        [&] { return cycle_enum::count_by_spgemm(exec_, graph_, checked(query)); });
  }
#endif

  [[nodiscard]] CreditTable count_cells(Credit credit, const Query& query) const override {
    const auto sparse = with_bad_alloc(
        [&] { return cycle_enum::count_per(exec_, graph_, credit, checked(query)); });
    return {sparse.histogram, download(sparse.cells)};
  }

  [[nodiscard]] bool list(const Query& query, const BlockConsumer& consume) const override {
    std::vector<Index> rows;
    std::vector<Index> positions;
    std::vector<Index> words;
    std::span<const Index> event_rows = readable(graph_.timeline().rows, rows);
    if (query.min_length == 1 && query.mode != Mode::simple) {
      // The loops are numbered after the events.
      rows = download(graph_.timeline().rows);
      for (const Loop& loop : download(graph_.loops())) rows.push_back(loop.row);
      event_rows = rows;
    }
    const auto hand_over = [&](const CycleBatch<MemorySpace>& batch) {
      return consume(
          {readable(batch.positions, positions), readable(batch.words, words), event_rows});
    };
    return with_bad_alloc([&] { return for_each_batch(exec_, graph_, checked(query), hand_over); });
  }

  [[nodiscard]] Distances bfs(std::span<const Vertex> sources,
                              const BfsOptions& options) const override {
    const auto tree =
        with_bad_alloc([&] { return cycle_enum::bfs(exec_, graph_, sources, options); });
    return {download(tree.distances), download(tree.parents)};
  }

  [[nodiscard]] std::unique_ptr<Updater> updater(const Query& query,
                                                 const std::optional<Histogram>& known,
                                                 const VertexOrder& sorts_before) const override {
    return with_bad_alloc([&] {
      return std::make_unique<KokkosUpdater<ExecutionSpace>>(exec_, graph_, checked(query), known,
                                                             sorts_before);
    });
  }

 private:
  template <class T>
  auto upload(std::span<const T> values) const {
    return detail::readable_on(exec_, "cycle_enum::host::rows", values);
  }

  template <class View>
  auto download(const View& view) const {
    return detail::to_host(exec_, view);
  }

  /// In place if the host can read `view`, otherwise in `copy`.
  template <class View, class T>
  std::span<const T> readable(const View& view, std::vector<T>& copy) const {
    if (detail::runs_on_host<ExecutionSpace>) return {view.data(), view.size()};
    copy.resize(view.size());
    detail::download(exec_, view.data(), copy.data(), copy.size());
    return copy;
  }

  ExecutionSpace exec_;
  cycle_enum::Graph<MemorySpace> graph_;
  double upload_seconds_ = 0;
};

/// An instance whose launches wake no other thread.
Cpu one_thread() {
#ifdef KOKKOS_ENABLE_OPENMP
  return Kokkos::OpenMP(1);
#else
  return {};
#endif
}

/// The excerpts of a trickle are so small that waking the other threads, once for each of many
/// launches, would be most of an alert's delay.
class KokkosSearcher final : public detail::Searcher {
 public:
  KokkosSearcher(std::unique_ptr<Searcher> for_small, std::unique_ptr<Searcher> for_large)
      : for_small_(std::move(for_small)), for_large_(std::move(for_large)) {}

  void load(const detail::Excerpt& excerpt) override {
    constexpr std::size_t few_events = 2000;
    chosen_ =
        for_small_ && excerpt.events.size() <= few_events ? for_small_.get() : for_large_.get();
    with_bad_alloc([&] { chosen_->load(excerpt); });
  }
  CreditTable count_per_closing_row(const Query& query) override {
    return with_bad_alloc([&] { return chosen_->count_per_closing_row(query); });
  }
  bool list(const Query& query, const std::function<bool(Cycle)>& visit) override {
    return with_bad_alloc([&] { return chosen_->list(query, visit); });
  }

 private:
  std::unique_ptr<Searcher> for_small_;
  std::unique_ptr<Searcher> for_large_;
  Searcher* chosen_ = nullptr;
};

void check_is_running(Backend backend) {
  if (backend == Backend::gpu && !built_for_gpu)
    throw std::invalid_argument("cycle_enum: this build has no backend for a GPU");
  if (!Kokkos::is_initialized())
    throw std::invalid_argument("cycle_enum: Kokkos is not running: start a host::Session first");
}

}  // namespace

std::unique_ptr<detail::Searcher> searcher_on_kokkos(const Query& query, Backend backend) {
  check_is_running(backend);
  if (backend == Backend::gpu)
    return std::make_unique<KokkosSearcher>(nullptr, detail::engine_searcher(Gpu(), query));
  return std::make_unique<KokkosSearcher>(detail::engine_searcher(one_thread(), query),
                                          detail::engine_searcher(Cpu(), query));
}

std::unique_ptr<Graph> load_on_kokkos(const std::shared_ptr<const io::EdgeList>& input,
                                      Backend backend) {
  check_is_running(backend);
  return with_bad_alloc([&]() -> std::unique_ptr<Graph> {
    if (backend == Backend::gpu) return std::make_unique<KokkosGraph<Gpu>>(input, backend);
    return std::make_unique<KokkosGraph<Cpu>>(input, backend);
  });
}

}  // namespace cycle_enum::host
