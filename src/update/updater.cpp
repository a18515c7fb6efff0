// Applies batches to a store, and counts only what they can have changed.
//
// In simple mode each changed edge is a start that owns the cycles without a lower-numbered change.
// In the timed modes the events that may share a cycle with a changed one are counted before and
// after. Where that proves dearer than a recount, the graph is recounted.
#include <cycle_enum/update.hpp>

#include <cycle_enum/graph/instantiate.hpp>
#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/update/neighborhood.hpp>
#include <cycle_enum/update/snapshot.hpp>

namespace cycle_enum {

using namespace detail;

namespace {

constexpr double forever = std::numeric_limits<double>::infinity();

template <class Exec>
std::vector<Event> on_host(const Exec& exec, const EventArrays<Exec>& arrays) {
  const auto sources = to_host(exec, arrays.sources);
  const auto targets = to_host(exec, arrays.targets);
  const auto times = to_host(exec, arrays.times);
  std::vector<Event> events(sources.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    events[i] = {sources[i], targets[i], times.empty() ? 0 : times[i]};
  }
  return events;
}

/// The events of a graph that suits the query, or in simple mode its edges.
template <class Exec>
std::vector<Event> events_for(const Exec& exec, const Graph<typename Exec::memory_space>& graph,
                              const Query& query) {
  validate(query, graph.vertex_count(), graph.has_times());
  if (!query.through.empty() || query.distinct || query.shard.count != 1) {
    throw std::invalid_argument("cycle_enum: an update has no through, distinct or shard");
  }
  const auto& timeline = graph.timeline();
  const auto& out = graph.out();
  return query.mode != Mode::simple
             ? on_host(exec, {timeline.sources, timeline.targets, timeline.times})
             : on_host(exec,
                       {entry_rows(exec, out.offsets, graph.edge_count()), out.neighbors, {}});
}

}  // namespace

template <class Exec>
class Updater<Exec>::State {
  using Space = typename Exec::memory_space;

 public:
  State(const Exec& exec, const Graph<Space>& graph, Query query, std::optional<Histogram> known,
        VertexOrder sorts_before)
      : exec_(exec),
        query_(std::move(query)),
        timed_(query_.mode != Mode::simple),
        store_(exec, timed_, graph.vertex_count(), events_for(exec, graph, query_)),
        engine_(exec, query_),
        snapshots_(exec, engine_, query_.mode, std::move(sorts_before)) {
    if (known) check_belongs(*known, query_, graph.vertex_count());
    histogram_ = known ? std::move(*known) : recount(forever);
  }

  HistogramChange apply(const Changes& changes, const CreatedCycle& on_created) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::update");
    if (!histogram_.complete) throw std::logic_error("cycle_enum: the first count was cancelled");
    store_.stage(changes);
    deletions_ = static_cast<Index>(changes.deletions.size());
    batch_size_ = deletions_ + static_cast<Index>(changes.insertions.size());
    cancelled_ = false;
    Histogram after;
    try {
      after = count_after();
      if (after.complete && on_created) list_created(on_created);
    } catch (...) {
      roll_back();
      throw;
    }
    if (!after.complete) {
      roll_back();
      return {{{}, false}, {{}, false}};
    }
    store_.settle(after_batch);
    const Histogram before = std::exchange(histogram_, std::move(after));
    return {excess(before, histogram_), excess(histogram_, before)};
  }

  [[nodiscard]] const Histogram& histogram() const { return histogram_; }
  [[nodiscard]] std::vector<Event> events() const {
    return on_host(exec_, store_.events(after_batch));
  }
  [[nodiscard]] Vertex vertex_count() const { return store_.vertex_count(); }

 private:
  void roll_back() {
    store_.settle(before_batch);
    snapshots_.forget_from(store_.vertex_count());
  }

  Histogram count_after() {
    const UpdateStrategy strategy = query_.tuning.update_strategy;
    if (strategy == UpdateStrategy::incremental) return adjust(forever);
    // A start that is a change costs some tens of times an edge's share of a recount.
    const bool is_large = std::size_t(batch_size_) > (has_recounted_ ? 4 : 64) + store_.size() / 24;
    if (strategy == UpdateStrategy::recount || is_large) return recount(forever);
    // Giving up after a quarter of a recount keeps the worst batch under one and a half. A graph
    // whose histogram was given may take very long to count, so the two take turns with growing
    // limits.
    const double least_seconds = !has_recounted_ ? 1 : runs_on_host<Exec> ? 0.0003 : 0.002;
    for (;;) {
      const double patience = std::max(recount_seconds_ / 4, least_seconds);
      Histogram after = adjust(patience);
      if (!after.complete && !cancelled_) after = recount(has_recounted_ ? forever : 12 * patience);
      if (after.complete || cancelled_) return after;
    }
  }

  /// The query, cut off after some seconds as well as by its own hook.
  Query limited_to(double seconds) {
    Query query = query_;
    query.progress = [this, seconds, timer = std::make_shared<Kokkos::Timer>()](double done) {
      cancelled_ = query_.progress && !query_.progress(done);
      return !cancelled_ && timer->seconds() < seconds;
    };
    engine_.shorten_launches(seconds / 4);
    return query;
  }

  Histogram recount(double seconds) {
    const Kokkos::Timer timer;
    Histogram histogram = snapshots_.count(store_, limited_to(seconds));
    if (histogram.complete || !has_recounted_) recount_seconds_ = timer.seconds();
    has_recounted_ = has_recounted_ || histogram.complete;
    return histogram;
  }

  /// The histogram after the batch, from the one before it. Incomplete if that takes too long.
  Histogram adjust(double seconds) {
    const Query query = limited_to(seconds);
    const auto [lost, gained] =
        timed_ ? count_around(query, seconds < forever)
               : HistogramChange{count_owned(before_batch, query), count_owned(after_batch, query)};
    return lost.complete && gained.complete ? replaced(histogram_, lost, gained)
                                            : Histogram{{}, false};
  }

  [[nodiscard]] StoreRule rule_for(Version version) const {
    return {store_.view(), version, timed_, query_.window};
  }

  void search_from_changes(StoreRule rule, Run<Space>& run) {
    // The parts of a long search would each repeat most of it.
    if (!timed_ && run.task.max_hops <= short_hops) {
      const std::int64_t teams = engine_.teams_for_large_starts();
      const auto parts_for = [](std::int64_t ways) { return ways * ways; };
      while (parts_for(2 * rule.ways) * std::max(batch_size_ / 8, 1) <= teams) rule.ways *= 2;
    }
    engine_.run(rule,
                {batch_size_ * rule.starts_per_change(), store_.vertex_count(), store_.pool_size()},
                run);
  }

  Histogram count_owned(Version version, const Query& query) {
    if (deletions_ == (version == before_batch ? 0 : batch_size_)) return {};
    Run<Space> run{task_for(query, Goal::histogram, 1), {}, query.progress};
    search_from_changes(rule_for(version), run);
    return run.histogram;
  }

  HistogramChange count_around(const Query& query, bool may_give_up) {
    // They are counted twice, and numbered on the host.
    if (!gather_neighborhood(query) ||
        (may_give_up && near_.size(exec_) > 64 + store_.size() / 8)) {
      return {{{}, false}, {{}, false}};
    }
    const std::vector<Change> events = near_.to_host(exec_, store_.view());
    const Histogram lost = snapshots_.count(events, before_batch, query);
    return {lost, lost.complete ? snapshots_.count(events, after_batch, query) : lost};
  }

  /// False if the search was cut off.
  bool gather_neighborhood(const Query& query) {
    const StoreRule rule = rule_for(before_batch);
    Run<Space> run{task_for(query, Goal::unions, 1), {}, query.progress};
    run.task.ordered = false;
    run.inspect = [&](const Problems& unions) { near_.add(exec_, rule, unions); };
    near_.reset(exec_, store_.pool_size());
    search_from_changes(rule, run);
    return run.histogram.complete;
  }

  void list_created(const CreatedCycle& on_created) {
    Query query = limited_to(forever);
    query.progress = {};
    if (timed_) {
      gather_neighborhood(query);
      return snapshots_.list_created(near_.to_host(exec_, store_.view()), query, on_created);
    }
    Run<Space> run{task_for(query, Goal::cycles, 1)};
    std::vector<Event> hops;
    run.consume = [&](const CycleBatch<Space>& cycles) {
      visit_on_host(exec_, cycles, [&](const Cycle& cycle) {
        hops.clear();
        for (int i = 0; i < cycle.length(); ++i) {
          hops.push_back({cycle.vertex(i), cycle.vertex((i + 1) % cycle.length()), 0});
        }
        on_created(hops);
      });
      return true;
    };
    search_from_changes(rule_for(after_batch), run);
  }

  Exec exec_;
  Query query_;
  bool timed_;
  EdgeStore<Exec> store_;
  Engine<Exec> engine_;
  Snapshots<Exec> snapshots_;
  Neighborhood<Exec> near_;
  Histogram histogram_;
  /// Of the staged batch.
  Index deletions_ = 0;
  Index batch_size_ = 0;
  bool cancelled_ = false;
  /// Of the last recount. Until one has been finished, a lower bound.
  double recount_seconds_ = 0;
  bool has_recounted_ = false;
};

template <class Exec>
Updater<Exec>::Updater(const Exec& exec, const Graph<typename Exec::memory_space>& graph,
                       Query query, std::optional<Histogram> known, VertexOrder sorts_before)
    : state_(std::make_unique<State>(exec, graph, std::move(query), std::move(known),
                                     std::move(sorts_before))) {}

template <class Exec>
Updater<Exec>::Updater(Updater&&) noexcept = default;
template <class Exec>
Updater<Exec>& Updater<Exec>::operator=(Updater&&) noexcept = default;
template <class Exec>
Updater<Exec>::~Updater() = default;

template <class Exec>
HistogramChange Updater<Exec>::apply(const Changes& changes, const CreatedCycle& on_created) {
  return state_->apply(changes, on_created);
}

template <class Exec>
const Histogram& Updater<Exec>::histogram() const {
  return state_->histogram();
}

template <class Exec>
std::vector<Event> Updater<Exec>::events() const {
  return state_->events();
}

template <class Exec>
Vertex Updater<Exec>::vertex_count() const {
  return state_->vertex_count();
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Updater<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
