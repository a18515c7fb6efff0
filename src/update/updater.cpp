// Applies batches to a store, and counts only what they can have changed.
//
// While a batch is counted the store holds both its deletions and its insertions. In simple mode
// each changed edge is a start that owns the cycles without a lower-numbered change. In the timed
// modes the events that may share a cycle with a changed one are counted before and after. Where
// that proves dearer than a recount, the graph is recounted.
#include <cycle_enum/update.hpp>

#include <cycle_enum/graph/instantiate.hpp>
#include <cycle_enum/update/batch.hpp>
#include <cycle_enum/update/snapshot.hpp>
#include <cycle_enum/update/store_rule.hpp>

namespace cycle_enum {

using namespace detail;

template <class Exec>
class Updater<Exec>::State {
  using Space = typename Exec::memory_space;
  using Events = std::vector<TaggedEvent>;

 public:
  State(const Exec& exec, const Graph<Space>& graph, Query query, std::optional<Histogram> known,
        VertexOrder sorts_before)
      : exec_(exec),
        query_(std::move(query)),
        timed_(query_.mode != Mode::simple),
        store_(graph.vertex_count()),
        engine_(exec, query_),
        snapshots_(exec, query_, std::move(sorts_before)) {
    validate(query_, graph.vertex_count(), graph.has_times());
    if (!query_.through.empty() || query_.distinct || query_.shard.count != 1) {
      throw std::invalid_argument("cycle_enum: an update has no through, distinct or shard");
    }
    if (known) check_belongs(*known, query_, graph.vertex_count());
    Events events = events_of(exec, graph, timed_);
    for (TaggedEvent& event : events) event.tag = timed_ ? name(event) : infinite;
    store_.insert(events);
    histogram_ = known ? std::move(*known) : recount({});
    rule_ = view_.refresh(exec_, store_, timed_, query_.window);
  }

  HistogramChange apply(const Changes& changes, const CreatedCycle& on_created) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::update");
    if (!histogram_.complete) throw std::logic_error("cycle_enum: the first count was cancelled");
    Batch batch = resolve(changes, store_, timed_);
    const Vertex old_vertex_count = store_.vertex_count();
    const auto roll_back = [&] {
      settle(batch.deleted, batch.inserted);
      store_.resize(old_vertex_count);
    };
    stage(batch);
    Histogram after;
    try {
      after = count_after(batch);
      if (after.complete && on_created) list_created(batch, on_created);
    } catch (...) {
      roll_back();
      throw;
    }
    if (!after.complete) {
      roll_back();
      return {{{}, false}, {{}, false}};
    }
    settle(batch.inserted, batch.deleted);
    const Histogram before = std::exchange(histogram_, std::move(after));
    return {excess(before, histogram_), excess(histogram_, before)};
  }

  [[nodiscard]] const Histogram& histogram() const { return histogram_; }
  [[nodiscard]] const EdgeStore& store() const { return store_; }

 private:
  /// Gives a timed event a tag of its own.
  Index name(const Event& event) {
    if (free_tags_.empty()) {
      named_.push_back(event);
      return static_cast<Index>(named_.size() - 1);
    }
    const Index tag = free_tags_.back();
    free_tags_.pop_back();
    named_[tag] = event;
    return tag;
  }

  /// Adds the insertions, and tags the changes as StoreRule reads them.
  void stage(Batch& batch) {
    store_.resize(batch.vertex_count);
    for (Index i = 0; !timed_ && i < std::ssize(batch.deleted); ++i) {
      store_.retag(batch.deleted[i], batch.deleted[i].tag = i);
    }
    for (Index i = 0; i < std::ssize(batch.inserted); ++i) {
      batch.inserted[i].tag = timed_ ? name(batch.inserted[i]) : -1 - i;
    }
    store_.insert(batch.inserted);
    rule_ = view_.refresh(exec_, store_, timed_, query_.window);
  }

  void settle(const Events& kept, const Events& dropped) {
    store_.erase(dropped);
    for (std::size_t i = 0; timed_ && i < dropped.size(); ++i) free_tags_.push_back(dropped[i].tag);
    for (std::size_t i = 0; !timed_ && i < kept.size(); ++i) store_.retag(kept[i], infinite);
  }

  Histogram count_after(const Batch& batch) {
    const UpdateStrategy strategy = query_.tuning.update_strategy;
    const bool chooses = strategy == UpdateStrategy::automatic;
    // Until a recount has been timed, the size of the batch has to decide alone.
    const bool is_large =
        batch.size() > 64 + store_.event_count() / (recount_seconds_ > 0 ? 8U : 64U);
    if (strategy == UpdateStrategy::recount || (chooses && is_large)) return recount(batch.deleted);

    // Giving up at this point keeps the worst batch under one and a half recounts.
    const Kokkos::Timer timer;
    const double patience = std::max(0.3 * recount_seconds_, 0.002);
    bool cancelled = false;
    Query query = query_;
    query.progress = [&](double done) {
      cancelled = query_.progress && !query_.progress(done);
      return !cancelled && !(chooses && recount_seconds_ > 0 && timer.seconds() > patience);
    };
    const auto [lost, gained] = timed_ ? count_around(batch, query, chooses)
                                       : HistogramChange{count_owned(batch.deleted, query),
                                                         count_owned(batch.inserted, query)};
    if (cancelled) return {{}, false};
    return lost.complete && gained.complete ? replaced(histogram_, lost, gained)
                                            : recount(batch.deleted);
  }

  Histogram recount(const Events& deleted) {
    const Kokkos::Timer timer;
    Histogram histogram = snapshots_.count(without(store_.events(), deleted), query_);
    if (histogram.complete) recount_seconds_ = timer.seconds();
    return histogram;
  }

  /// Runs the engine from the changes, some at a time so that the progress hook can give up.
  void search_from(std::span<const TaggedEvent> changes, Run<Space>& run) {
    const std::size_t most = std::max(1024, exec_.concurrency() / 16);
    for (; !changes.empty() && run.goes_on();
         changes = changes.subspan(std::min(most, changes.size()))) {
      const auto count = static_cast<Index>(std::min(most, changes.size()));
      rule_.changes = changes_.upload(exec_, changes.data(), count);
      engine_.run(rule_, {count, store_.vertex_count(), store_.event_count()}, run);
    }
  }

  Histogram count_owned(const Events& changes, const Query& query) {
    Run<Space> run{task_for(query, Goal::histogram, 1), {}, query.progress};
    search_from(changes, run);
    return run.histogram;
  }

  HistogramChange count_around(const Batch& batch, const Query& query, bool may_give_up) {
    Events changes = batch.deleted;
    changes.insert(changes.end(), batch.inserted.begin(), batch.inserted.end());
    const std::optional<Events> near = events_around(changes, query);
    // They are counted twice.
    if (!near || (may_give_up && std::ssize(*near) > 64 + store_.event_count() / 4)) {
      return {{{}, false}, {{}, false}};
    }
    return {snapshots_.count(without(*near, batch.inserted), query),
            snapshots_.count(without(*near, batch.deleted), query)};
  }

  /// Every event that a cycle with one of the changes may use. Nothing if the search was cancelled.
  std::optional<Events> events_around(const Events& changes, const Query& query) {
    Run<Space> run{task_for(query, Goal::unions, 1), {}, query.progress};
    run.task.ordered = false;
    run.inspect = [&](const Problems& problems) { near_.insert(exec_, problems, false); };
    near_.reset(exec_, named_.size());
    search_from(changes, run);
    if (!run.histogram.complete) return std::nullopt;
    std::vector<Index> tags(near_.size(exec_));
    download(exec_, near_.events(), tags.data(), tags.size());
    if (!tags.empty()) add_events_on_same_edges(changes, tags);
    std::sort(tags.begin(), tags.end());
    tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
    Events events(tags.size());
    std::transform(tags.begin(), tags.end(), events.begin(), [&](Index tag) {
      return TaggedEvent{named_[tag], tag};
    });
    return events;
  }

  /// A union leaves out the other events on its start's own edge.
  void add_events_on_same_edges(Events changes, std::vector<Index>& tags) const {
    std::sort(changes.begin(), changes.end(), by_event);
    for (std::size_t first = 0, last = 0; first < changes.size(); first = ++last) {
      // Changes whose windows overlap are taken together, or a busy edge would be read for each.
      const Event& change = changes[first];
      const auto until = [&] { return times_around(changes[last].time, query_.window)[1]; };
      while (last + 1 < changes.size() && changes[last + 1].source == change.source &&
             changes[last + 1].target == change.target && changes[last + 1].time <= until()) {
        ++last;
      }
      const Time from = times_around(change.time, query_.window)[0];
      for (const StoredArc& arc : store_.leaving(change.source, from, until())) {
        if (arc.neighbor == change.target) tags.push_back(arc.tag);
      }
    }
  }

  void list_created(const Batch& batch, const CreatedCycle& on_created) {
    Query query = query_;
    query.progress = {};
    if (timed_) {
      const Events near = without(events_around(batch.inserted, query).value(), batch.deleted);
      return snapshots_.list_created(near, TagSet(batch.inserted), query, on_created);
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
    search_from(batch.inserted, run);
  }

  Exec exec_;
  Query query_;
  bool timed_;
  EdgeStore store_;
  StoreView<Exec> view_;
  StoreRule rule_ = {};
  /// The timed events by tag, and the tags of those that are gone.
  std::vector<Event> named_;
  std::vector<Index> free_tags_;
  Histogram histogram_;
  /// Of the last recount, or zero.
  double recount_seconds_ = 0;
  Engine<Exec> engine_;
  Snapshots<Exec> snapshots_;
  EventSet<Exec> near_;
  Buffer<TaggedEvent, Exec> changes_{"cycle_enum::update::changes"};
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
  const auto tagged = state_->store().events();
  return {tagged.begin(), tagged.end()};
}

template <class Exec>
Vertex Updater<Exec>::vertex_count() const {
  return state_->store().vertex_count();
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Updater<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
