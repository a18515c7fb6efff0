// Applies batches to a store, and counts only what they can have changed.
//
// In simple mode each changed edge is a start that owns the cycles without a lower-numbered change.
// In the timed modes the events that may share a cycle with a changed one are counted with and
// without the changed ones. Where that proves dearer than a recount, the graph is recounted.
// Amounts, kinds, filters and the order of rows are left to a ledger, in front of the store.
#include <cycle_enum/update.hpp>

#include <cycle_enum/common/whole_count.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/undirected.hpp>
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
  std::vector<Event> events;
  events.reserve(sources.size());
  for_each_interruptibly(sources.size(), [&](std::size_t i) {
    events.push_back({sources[i], targets[i], times.empty() ? 0 : times[i]});
  });
  return events;
}

template <class Exec>
Query checked(const Exec& exec, Query query, const GraphOn<Exec>& graph) {
  validate(query, graph.vertex_count(), graph.has_times());
  validate_columns(query, graph.has_amounts(), graph.has_kinds());
  if (!query.through.empty() || query.distinct || query.shard.count != 1) {
    throw std::invalid_argument("cycle_enum: an update has no through, distinct or shard");
  }
  check_direction(exec, graph, query);
  return query;
}

Query without_filters(Query query) {
  query.min_amount = 0;
  query.exclude.clear();
  query.same_kind = false;
  return query;
}

/// The rows that the graph was built from, in their order, without self-loops.
template <class Exec>
std::vector<Event> rows_of(const Exec& exec, const GraphOn<Exec>& graph) {
  if (!graph.has_times())
    return on_host(exec, EdgeStore<Exec>(exec, graph, /*timed=*/false).events());
  const auto& timeline = graph.timeline();
  const auto sources = to_host(exec, timeline.sources);
  const auto targets = to_host(exec, timeline.targets);
  const auto times = to_host(exec, timeline.times);
  const auto amounts = to_host(exec, timeline.amounts);
  const auto kinds = to_host(exec, timeline.kinds);
  const auto places = to_host(exec, timeline.rows);
  std::vector<Index> events_of_rows(graph.row_count(), -1);
  for_each_interruptibly(places.size(),
                         [&](std::size_t i) { events_of_rows[places[i]] = Index(i); });
  std::vector<Event> rows;
  rows.reserve(places.size());
  for_each_interruptibly(events_of_rows.size(), [&](std::size_t row) {
    const Index i = events_of_rows[row];
    if (i < 0) return;
    rows.push_back({sources[i], targets[i], times[i], amounts.empty() ? 0 : amounts[i],
                    kinds.empty() ? 0 : kinds[i]});
  });
  return rows;
}

template <class Exec>
std::optional<Ledger> ledger_for(const Exec& exec, const GraphOn<Exec>& graph, const Query& query) {
  const bool query_needs_one = filters_rows(query) || reads_ledger(query);
  if (!query_needs_one && !graph.has_amounts() && !graph.has_kinds()) return std::nullopt;
  const std::vector<Event> rows = rows_of(exec, graph);
  if (!query_needs_one && std::none_of(rows.begin(), rows.end(), has_amount_or_kind))
    return std::nullopt;
  return Ledger(graph.vertex_count(), rows, query);
}

template <class Exec>
GraphOn<Exec> stored_graph(const Exec& exec, const Ledger& ledger) {
  const std::vector<StoredRow> stored = ledger.stored_rows(after_batch);
  const std::vector<Event> rows(stored.begin(), stored.end());
  return graph_from_events(exec, ledger.stored_vertex_count(), std::span<const Event>(rows));
}

}  // namespace

template <class Exec>
class Updater<Exec>::State {
  using Space = typename Exec::memory_space;

 public:
  State(const Exec& exec, const Graph<Space>& graph, const Query& query,
        std::optional<Histogram> known, VertexOrder sorts_before)
      : exec_(exec),
        whole_(query, query.min_length == 1 ? to_host(exec, graph.loops()) : std::vector<Loop>()),
        query_(without_filters(whole_.directed_query())),
        timed_(query_.mode != Mode::simple),
        ledger_(ledger_for(exec, graph, query)),
        store_(exec, ledger_ && filters_rows(query) ? stored_graph(exec, *ledger_) : graph, timed_),
        engine_(exec, query_),
        snapshots_(
            exec, engine_, query_.mode,
            query.same_kind ? order_of_layers(std::move(sorts_before)) : std::move(sorts_before)) {
    known = whole_.directed_histogram(std::move(known), graph.vertex_count());
    histogram_ = known ? std::move(*known) : recount(forever);
    whole_.begin(histogram_);
    engine_.explain();
  }

  HistogramChange apply(const Changes& changes, const CreatedCycle& on_created) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::update");
    const WholePool pool(exec_);
    if (!histogram_.complete) throw std::logic_error("cycle_enum: the first count was cancelled");
    whole_.stage(changes);
    stage(changes);
    engine_.meter.hook = query_.progress;
    Histogram after;
    try {
      broken_.reset();
      after = count_after();
      if (after.complete && changes.itemize && !broken_) after.complete = count_broken(after);
      if (after.complete && on_created) {
        whole_.list_created_loops(on_created);
        list_created(whole_.filtered(on_created));
      }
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
    if (ledger_) ledger_->settle(after_batch);
    const Histogram before = std::exchange(histogram_, std::move(after));
    const Histogram lost = changes.itemize ? *broken_ : excess(before, histogram_);
    return whole_.keep(histogram_, {lost, excess(histogram_, excess(before, lost))});
  }

  [[nodiscard]] const Histogram& histogram() const { return whole_.histogram(); }
  [[nodiscard]] std::vector<Event> events() const {
    const WholePool pool(exec_);
    return whole_.with_loops(ledger_ ? ledger_->events() : on_host(exec_, store_.events()));
  }
  [[nodiscard]] Vertex vertex_count() const {
    return ledger_ ? ledger_->vertex_count() : store_.vertex_count();
  }

 private:
  [[nodiscard]] Vertex original(Vertex stored) const {
    return ledger_ ? ledger_->original(stored) : stored;
  }

  /// No cycle has two layers of one vertex, so their order is free.
  [[nodiscard]] VertexOrder order_of_layers(VertexOrder sorts_before) const {
    if (!sorts_before) sorts_before = std::less<Vertex>();
    return
        [this, sorts_before](Vertex a, Vertex b) { return sorts_before(original(a), original(b)); };
  }

  void stage(const Changes& changes) {
    const auto needs_ledger = [](const std::vector<Event>& events) {
      return std::any_of(events.begin(), events.end(), has_amount_or_kind);
    };
    if (!ledger_ && (needs_ledger(changes.deletions) || needs_ledger(changes.insertions)))
      ledger_.emplace(vertex_count(), on_host(exec_, store_.events()), query_);
    if (!ledger_) return stage_in_store(changes);
    try {
      stage_in_store(ledger_->stage(changes));
    } catch (...) {
      ledger_->settle(before_batch);
      throw;
    }
  }

  void stage_in_store(const Changes& changes) {
    store_.stage(changes);
    deletions_ = static_cast<Index>(changes.deletions.size());
    batch_size_ = deletions_ + static_cast<Index>(changes.insertions.size());
  }

  [[nodiscard]] std::vector<StoredRow> stored_rows(std::span<const Change> events,
                                                   Version version) const {
    if (ledger_) return ledger_->stored_rows(events, version);
    std::vector<StoredRow> rows;
    rows.reserve(events.size());
    for (const auto& [event, copies] : events) {
      for (Index i = 0; i < copies[version]; ++i)
        rows.push_back({event, i >= copies[after_deletions]});
    }
    return rows;
  }

  void roll_back() {
    store_.settle(before_batch);
    if (ledger_) ledger_->settle(before_batch);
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

  Histogram count_all(Version version) {
    return ledger_ && reads_ledger(query_) ? snapshots_.count(ledger_->stored_rows(version), query_)
                                           : snapshots_.count(store_, version, query_);
  }

  /// For a batch that has been recounted. False if this is cancelled.
  bool count_broken(const Histogram& after) {
    engine_.meter.allow();
    const Histogram kept = deletions_ == 0             ? histogram_
                           : deletions_ == batch_size_ ? after
                                                       : count_all(after_deletions);
    broken_ = excess(histogram_, kept);
    return kept.complete;
  }

  Histogram recount(double most_effort) {
    engine_.meter.allow(most_effort);
    Histogram histogram = count_all(after_batch);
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
    if (!lost.complete || !gained.complete) return {{}, false};
    broken_ = lost;
    return replaced(histogram_, lost, gained);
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

  /// The deletions, or the insertions.
  [[nodiscard]] Index changes_in(Version version) const {
    return version == before_batch ? deletions_ : batch_size_ - deletions_;
  }

  Histogram count_owned(Version version) {
    if (changes_in(version) == 0) return {};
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
    const auto count_in = [&](Version version) {
      return changes_in(version) == 0
                 ? Histogram()
                 : snapshots_.count_changed(stored_rows(events, version), query_);
    };
    const Histogram lost = count_in(before_batch);
    return {lost, lost.complete ? count_in(after_batch) : lost};
  }

  /// False if the search was cut off.
  bool gather_neighborhood() {
    const ChangedEvents starts{{store_rule(), reach_of(query_)}, batch_size_};
    near_.reset(exec_, store_.pool_size());
    return engine_.gather(starts, Task(query_, 1),
                          [&](Problems unions) { near_.add(exec_, starts.rule, unions); });
  }

  /// The batch has been counted, so nothing cancels this.
  void list_created(const CreatedCycle& on_created) {
    engine_.meter = {};
    std::vector<Event> hops;
    const auto report = [&] {
      for (Event& hop : hops) hop = ledger_ ? ledger_->original(hop) : hop;
      on_created(hops);
    };
    if (timed_) {
      gather_neighborhood();
      const std::vector<Change> events = near_.to_host(exec_, store_.view());
      return snapshots_.list_created(stored_rows(events, after_batch), query_,
                                     [&](std::span<const Event> cycle) {
                                       hops.assign(cycle.begin(), cycle.end());
                                       report();
                                     });
    }
    auto sink = visiting_on_host(exec_, [&](const Cycle& cycle) {
      hops.clear();
      for (int i = 0; i < cycle.length(); ++i)
        hops.push_back({cycle.vertex(i), cycle.next_vertex(i), 0});
      report();
    });
    search_from_changes(after_batch, sink);
  }

  Exec exec_;
  WholeCount whole_;
  /// Of the store, which has only the rows that take part.
  Query query_;
  bool timed_;
  std::optional<Ledger> ledger_;
  EdgeStore<Exec> store_;
  Engine<Exec> engine_;
  Snapshots<Exec> snapshots_;
  Neighborhood<Exec> near_;
  /// Of that query.
  Histogram histogram_;
  /// Of the staged batch.
  Index deletions_ = 0;
  Index batch_size_ = 0;
  /// The cycles that its deletions break, where they have been counted.
  std::optional<Histogram> broken_;
  /// Of the last recount. Until one has been finished, a lower bound.
  double recount_effort_ = 0;
  bool has_recounted_ = false;
};

template <class Exec>
Updater<Exec>::Updater(const Exec& exec, const GraphOn<Exec>& graph, Query query,
                       std::optional<Histogram> known, VertexOrder sorts_before) {
  const WholePool pool(exec);
  state_ = std::make_unique<State>(exec, graph, checked(exec, std::move(query), graph),
                                   std::move(known), std::move(sorts_before));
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
