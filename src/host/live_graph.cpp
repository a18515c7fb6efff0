#include <cycle_enum/host/edge_set.hpp>
#include <cycle_enum/host/live_graph.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace cycle_enum::host {
namespace {

constexpr const char* nothing_to_delete = "the graph does not have what this line deletes";

/// Each deletion takes one event away.
std::vector<Event> without(std::vector<Event> events, const std::vector<Event>& deletions) {
  const auto key = [](const Event& e) { return std::tuple(e.source, e.target, e.time); };
  std::vector<Event> sorted = deletions;
  std::ranges::sort(sorted, {}, key);
  std::ranges::sort(events, {}, key);
  std::vector<Event> absent;
  std::ranges::set_difference(sorted, events, std::back_inserter(absent), {}, key, key);
  if (!absent.empty())
    throw AbsentDeletion(std::ranges::find(deletions, absent[0]) - deletions.begin());
  std::vector<Event> left;
  std::ranges::set_difference(events, sorted, std::back_inserter(left), {}, key, key);
  return left;
}

}  // namespace

/// All that a restart replaces. The new state is whole before the old one goes.
struct LiveGraph::State {
  io::VertexNames names;
  io::TimeFormat time_format;
  std::unique_ptr<Updater> updater = {};
  /// Kept from the first call of fingerprint(). In simple mode an insertion may add nothing, and
  /// only `edges` can tell.
  std::optional<io::Fingerprint> fingerprint = {};
  std::optional<EdgeSet> edges = {};

  void follow(const Changes& changes) {
    if (!fingerprint) return;
    for (const Event& event : changes.deletions) {
      if (!edges || edges->set(event, false)) fingerprint->erase(event);
    }
    for (const Event& event : changes.insertions) {
      if (!edges || edges->set(event, true)) fingerprint->insert(event);
    }
  }
};

LiveGraph::LiveGraph(const Graph& graph, Question question, const std::optional<Histogram>& known,
                     bool both_ways)
    : question_(std::move(question)), backend_(graph.backend()), both_ways_(both_ways) {
  // Only the input is held against the question. A batch must not fail because times look odd.
  static_cast<void>(graph.query(question_));
  state_ = start(graph, known);
}

LiveGraph::~LiveGraph() = default;

std::unique_ptr<LiveGraph::State> LiveGraph::start(const Graph& graph,
                                                   const std::optional<Histogram>& known) const {
  auto state = std::make_unique<State>(State{graph.input().names, graph.input().time_format});
  const io::VertexNames& names = state->names;
  state->updater = graph.updater(to_query(question_, names, state->time_format), known,
                                 [&names](Vertex a, Vertex b) { return names.sorts_before(a, b); });
  return state;
}

const Histogram& LiveGraph::histogram() const { return state_->updater->histogram(); }
std::vector<Event> LiveGraph::events() const { return state_->updater->events(); }
const io::VertexNames& LiveGraph::names() const { return state_->names; }
io::TimeFormat& LiveGraph::time_format() { return state_->time_format; }

std::string LiveGraph::fingerprint() {
  if (state_->fingerprint) return state_->fingerprint->text();
  const std::vector<Event> all = events();
  io::Fingerprint fingerprint(names(), timed() ? &time_format() : nullptr);
  for (const Event& event : all) fingerprint.insert(event);
  if (!timed()) state_->edges.emplace(all);
  return state_->fingerprint.emplace(std::move(fingerprint)).text();
}

std::unique_ptr<Graph> LiveGraph::graph_of(std::span<const Event> events,
                                           const io::TimeFormat& format) const {
  return load(io::make_edge_list(events, names(), timed(), format), backend_);
}

std::unique_ptr<Graph> LiveGraph::current() const {
  return graph_of(events(), state_->time_format);
}

void LiveGraph::refine_times(int places) {
  io::TimeFormat format = time_format();
  const int coarser = std::exchange(format.places, places);
  std::vector<Event> refined = events();
  for (Event& event : refined) event.time = format.to_time({event.time, coarser});
  state_ = start(*graph_of(refined, format), histogram());
}

Event LiveGraph::to_event(const io::Change& change) {
  const auto vertex = [&](const std::string& name) {
    if (const auto known = names().find(name)) return *known;
    if (!change.insertion) throw io::BadValue(nothing_to_delete);
    return state_->names.add(name);
  };
  if (!timed()) return {vertex(change.source), vertex(change.target)};
  if (change.time.places > time_format().places) throw io::BadValue(nothing_to_delete);
  return {vertex(change.source), vertex(change.target), time_format().to_time(change.time)};
}

void LiveGraph::add_opposites(Changes& changes) const {
  if (!both_ways_) return;
  for (std::vector<Event>* events : {&changes.deletions, &changes.insertions}) {
    for (std::size_t i = 0, count = events->size(); i < count; ++i) {
      const Event event = (*events)[i];
      events->push_back({event.target, event.source, event.time});
    }
  }
}

bool LiveGraph::apply(Changes changes) {
  add_opposites(changes);
  if (!state_->updater->apply(changes).lost.complete) return false;
  state_->follow(changes);
  return true;
}

bool LiveGraph::apply_in_new_order(Changes changes) {
  add_opposites(changes);
  std::vector<Event> all = without(events(), changes.deletions);
  all.insert(all.end(), changes.insertions.begin(), changes.insertions.end());
  std::unique_ptr<State> recounted = start(*graph_of(all, time_format()), std::nullopt);
  if (!recounted->updater->histogram().complete) return false;
  state_ = std::move(recounted);
  return true;
}

bool LiveGraph::apply(std::span<const io::Change> batch) {
  const Vertex known = names().size();
  const bool was_numeric = names().numeric();
  std::size_t position = 0;
  std::vector<std::size_t> deletions;
  const auto translate = [&] {
    for (position = 0; position < batch.size(); ++position) {
      const io::Change& change = batch[position];
      if (timed() && change.insertion && change.time.places > time_format().places)
        refine_times(change.time.places);
    }
    Changes changes;
    for (position = 0; position < batch.size(); ++position) {
      const io::Change& change = batch[position];
      // A self-loop is no event. As in a file, inserting one only makes its id a vertex.
      const bool loop = change.source == change.target;
      if (loop && !change.insertion) continue;
      const Event event = to_event(change);
      if (!loop) (change.insertion ? changes.insertions : changes.deletions).push_back(event);
      if (!change.insertion) deletions.push_back(position);
    }
    return changes;
  };

  // However the batch fails, the names that it brought go with it.
  struct NewNames {
    LiveGraph& graph;
    Vertex first;
    bool stay = false;
    ~NewNames() {
      if (!stay) graph.state_->names.forget_since(first);
    }
  } new_names{*this, known};
  try {
    Changes changes = translate();
    const bool order_changes =
        was_numeric && !names().numeric() && question_.query.mode == Mode::time_window;
    new_names.stay =
        order_changes ? apply_in_new_order(std::move(changes)) : apply(std::move(changes));
    return new_names.stay;
  } catch (const io::BadValue& error) {
    throw RefusedChange(position, error.what());
  } catch (const AbsentDeletion& absent) {
    // The opposites come after the deletions themselves.
    throw RefusedChange(deletions[absent.position % deletions.size()], nothing_to_delete);
  }
}

}  // namespace cycle_enum::host
