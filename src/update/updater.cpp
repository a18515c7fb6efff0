// Applies batches to a store, and counts only what they can have changed.
//
// In simple mode each changed edge is a start that owns the cycles without a lower-numbered change.
// In the timed modes the events that may share a cycle with a changed one are counted before and
// after. Where that proves dearer than a recount, the graph is recounted.
#include <cycle_enum/update.hpp>

#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>
#include <cycle_enum/update/neighborhood.hpp>
#include <cycle_enum/update/snapshot.hpp>

namespace cycle_enum {

using namespace detail;

namespace {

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

template <class Space>
Query checked(Query query, const Graph<Space>& graph) {
  validate(query, graph.vertex_count(), graph.has_times());
  if (!query.through.empty() || query.distinct || query.shard.count != 1) {
    throw std::invalid_argument("cycle_enum: an update has no through, distinct or shard");
  }
  return query;
}

}  // namespace

template <class Exec>
class Updater<Exec>::State {
  using Space = typename Exec::memory_space;

 public:
  State(const Exec& exec, const Graph<Space>& graph, Query query, std::optional<Histogram> known,
        VertexOrder sorts_before)
      : exec_(exec),
        query_(checked(std::move(query), graph)),
        timed_(query_.mode != Mode::simple),
        store_(exec, graph, timed_),
        engine_(exec, query_),
        snapshots_(exec, engine_, query_.mode, std::move(sorts_before)) {
    if (known) check_belongs(*known, query_, graph.vertex_count());
    histogram_ = known ? std::move(*known) : recount(forever);
    engine_.explain();
  }

  HistogramChange apply(const Changes& changes, const CreatedCycle& on_created) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::update");
    const WholePool pool(exec_);
    if (!histogram_.complete) throw std::logic_error("cycle_enum: the first count was cancelled");
    store_.stage(changes);
    deletions_ = static_cast<Index>(changes.deletions.size());
    batch_size_ = deletions_ + static_cast<Index>(changes.insertions.size());
    engine_.meter.hook = query_.progress;
    Histogram after;
    try {
      after = count_after();
      if (after.complete && on_created) list_created(on_created);
      engine_.explain();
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
    const WholePool pool(exec_);
    return on_host(exec_, store_.events());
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
    const bool is_large =
        std::size_t(batch_size_) >
        (has_recounted_ ? threshold::few_changes : threshold::few_changes_at_first) +
            store_.size() / threshold::edges_per_change;
    if (strategy == UpdateStrategy::recount || is_large) return recount(forever);
    // A graph whose histogram was given may take very long to count, so the two ways take turns,
    // with growing limits.
    const double least = has_recounted_ ? by_machine<Exec>(threshold::least_patience_on_cpu,
                                                           threshold::least_patience_on_gpu)
                                        : threshold::first_patience;
    const auto is_final = [&](const Histogram& result) {
      return result.complete || engine_.meter.is_cancelled;
    };
    for (;;) {
      const double patience = std::max(threshold::patience * recount_effort_, least);
      Histogram after = adjust(patience);
      if (!is_final(after))
        after = recount(has_recounted_ ? forever : 3 * patience / threshold::patience);
      if (is_final(after)) return after;
    }
  }

  Histogram recount(double most_effort) {
    engine_.meter.allow(most_effort);
    Histogram histogram = snapshots_.count(store_, query_);
    if (histogram.complete || !has_recounted_) recount_effort_ = engine_.meter.effort;
    has_recounted_ = has_recounted_ || histogram.complete;
    return histogram;
  }

  /// The histogram after the batch, from the one before it. Incomplete if that takes more effort.
  Histogram adjust(double most_effort) {
    engine_.meter.allow(most_effort);
    const auto [lost, gained] =
        timed_ ? count_around(most_effort < forever)
               : HistogramChange{count_owned(before_batch), count_owned(after_batch)};
    return lost.complete && gained.complete ? replaced(histogram_, lost, gained)
                                            : Histogram{{}, false};
  }

  [[nodiscard]] StoreRule store_rule() const {
    return {{store_.vertex_count(), store_.pool_size()}, store_.view()};
  }

  /// Simple mode: finds the cycles that the changes own. False if the search was cut off.
  bool search_from_changes(Version version, Sink<Exec>& sink) {
    const Task task(query_, 1);
    int ways = 1;
    // The parts of a long search would each repeat most of it.
    const int teams = task.max_hops <= threshold::short_hops ? engine_.teams_for_large_starts() : 1;
    while (4L * ways * ways * std::max(batch_size_ / threshold::changes_per_busy_change, 1) <=
           teams)
      ways *= 2;
    return engine_.solve(ChangedEdges{{store_rule(), version}, ways, batch_size_ * ways * ways},
                         task, sink);
  }

  Histogram count_owned(Version version) {
    if (deletions_ == (version == before_batch ? 0 : batch_size_)) return {};
    HistogramSink<Exec> sink;
    return sink.result(search_from_changes(version, sink));
  }

  HistogramChange count_around(bool may_give_up) {
    if (!gather_neighborhood() ||
        (may_give_up && near_.size(exec_) > threshold::few_near_events +
                                                store_.size() / threshold::events_per_near_event)) {
      return {{{}, false}, {{}, false}};
    }
    const std::vector<Change> events = near_.to_host(exec_, store_.view());
    const Histogram lost = snapshots_.count(events, before_batch, query_);
    return {lost, lost.complete ? snapshots_.count(events, after_batch, query_) : lost};
  }

  /// False if the search was cut off.
  bool gather_neighborhood() {
    const ChangedEvents starts{{store_rule(), query_.window}, batch_size_};
    near_.reset(exec_, store_.pool_size());
    return engine_.gather(starts, Task(query_, 1),
                          [&](Problems unions) { near_.add(exec_, starts.rule, unions); });
  }

  /// The batch has been counted, so nothing cancels this.
  void list_created(const CreatedCycle& on_created) {
    engine_.meter = {};
    if (timed_) {
      gather_neighborhood();
      return snapshots_.list_created(near_.to_host(exec_, store_.view()), query_, on_created);
    }
    std::vector<Event> hops;
    auto sink = visiting_on_host(exec_, [&](const Cycle& cycle) {
      hops.clear();
      for (int i = 0; i < cycle.length(); ++i)
        hops.push_back({cycle.vertex(i), cycle.next_vertex(i), 0});
      on_created(hops);
    });
    search_from_changes(after_batch, sink);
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
  /// Of the last recount. Until one has been finished, a lower bound.
  double recount_effort_ = 0;
  bool has_recounted_ = false;
};

template <class Exec>
Updater<Exec>::Updater(const Exec& exec, const GraphOn<Exec>& graph, Query query,
                       std::optional<Histogram> known, VertexOrder sorts_before) {
  const WholePool pool(exec);
  state_ = std::make_unique<State>(exec, graph, std::move(query), std::move(known),
                                   std::move(sorts_before));
}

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
