#include <cycle_enum/host/live_graph.hpp>
#include <cycle_enum/host/row_set.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::host {
namespace {

constexpr const char* nothing_to_delete = "the graph does not have what this line deletes";

/// Each event, and then its opposite: the order in which a file gives them.
std::vector<Event> with_opposites(const std::vector<Event>& events) {
  std::vector<Event> both;
  both.reserve(2 * events.size());
  for (const Event& event : events) {
    both.insert(both.end(), 2, event);
    std::swap(both.back().source, both.back().target);
  }
  return both;
}

/// Calls `undo` at the end of its scope, however that comes, unless it is `kept`.
template <class Undo>
struct Unless {
  const bool& kept;
  Undo undo;

  Unless(const bool& flag, Undo action) : kept(flag), undo(std::move(action)) {}
  Unless(const Unless&) = delete;
  Unless& operator=(const Unless&) = delete;
  ~Unless() {
    if (!kept) undo();
  }
};

/// Calls `step(change, position)` for each change, and blames it for a bad value.
template <class Step>
void for_each_change(std::span<const io::Change> batch, const Step& step) {
  for (std::size_t position = 0; position < batch.size(); ++position) {
    detail::check_for_interruption(position);
    try {
      step(batch[position], position);
    } catch (const io::BadValue& error) {
      throw RefusedChange(position, error.what());
    }
  }
}

}  // namespace

/// All that a restart replaces. The new state is whole before the old one goes.
struct LiveGraph::State {
  io::Legend legend;
  std::unique_ptr<Updater> updater = {};
  /// Kept from the first call of fingerprint(). In simple mode an insertion may add nothing, and
  /// only `rows` can tell.
  std::optional<io::Fingerprint> fingerprint = {};
  std::optional<RowSet> rows = {};

  void follow(const Changes& changes) {
    if (fingerprint && !fingerprint->can_erase() && !changes.deletions.empty()) fingerprint.reset();
    if (!fingerprint) return;
    for (const Event& event : changes.deletions) {
      if (!rows || rows->set(fingerprint->hash(event), false)) fingerprint->erase(event);
    }
    for (const Event& event : changes.insertions) {
      if (!rows || rows->set(fingerprint->hash(event), true)) fingerprint->insert(event);
    }
  }
};

LiveGraph::LiveGraph(const Graph& graph, Question question, const std::optional<Histogram>& known)
    : question_(std::move(question)),
      backend_(graph.backend()),
      both_ways_(graph.input().symmetric) {
  // Only the input is held against the question. A batch must not fail because times look odd.
  static_cast<void>(graph.query(question_));
  std::ranges::sort(question_.exclude);
  state_ = start(graph, known);
}

LiveGraph::~LiveGraph() = default;

std::unique_ptr<LiveGraph::State> LiveGraph::start(const Graph& graph,
                                                   const std::optional<Histogram>& known) const {
  auto state = std::make_unique<State>(State{graph.input()});
  state->legend.timed = timed();
  const io::VertexNames& names = state->legend.names;
  state->updater = graph.updater(to_query(question_, state->legend), known,
                                 [&names](Vertex a, Vertex b) { return names.sorts_before(a, b); });
  return state;
}

const Histogram& LiveGraph::histogram() const { return state_->updater->histogram(); }
std::vector<Event> LiveGraph::events() const { return state_->updater->events(); }
const io::Legend& LiveGraph::legend() const { return state_->legend; }
io::TimeFormat& LiveGraph::time_format() { return state_->legend.time_format; }

std::string LiveGraph::fingerprint() {
  if (state_->fingerprint) return state_->fingerprint->text();
  io::Fingerprint fingerprint(legend(), timed(), question_.query.ties);
  std::vector<std::uint64_t> hashes;
  for (const Event& event : events()) {
    fingerprint.insert(event);
    if (!timed()) hashes.push_back(fingerprint.hash(event));
  }
  if (!timed()) state_->rows.emplace(std::move(hashes));
  return state_->fingerprint.emplace(std::move(fingerprint)).text();
}

std::unique_ptr<Graph> LiveGraph::current() const {
  return load(io::make_edge_list(events(), legend()), backend_);
}

void LiveGraph::refine_times(int places) {
  io::EdgeList list = io::make_edge_list(events(), legend());
  list.time_format.refine(places, list.times);
  state_ = start(*load(std::move(list), backend_), histogram());
}

Event LiveGraph::to_event(const io::Change& change) {
  io::Legend& legend = state_->legend;
  const auto number = [&](io::VertexNames& names, const std::string& name) {
    if (const auto known = names.find(name)) return *known;
    if (!change.insertion) throw io::BadValue(nothing_to_delete);
    return names.add(name);
  };
  for (const std::string* id : {&change.source, &change.target}) {
    if (legend.id_parts == 1 || io::split_id(*id).size() == legend.id_parts) continue;
    throw io::BadValue("the id " + io::excerpt(*id) + " must have " +
                       std::to_string(legend.id_parts) +
                       " parts with + between them, as --columns has");
  }
  if (timed() && change.time.places > time_format().places) throw io::BadValue(nothing_to_delete);
  return {number(legend.names, change.source), number(legend.names, change.target),
          timed() ? time_format().to_time(change.time) : 0, legend.has_amounts ? change.amount : 0,
          legend.has_kinds ? number(legend.kind_names, change.kind) : 0};
}

bool LiveGraph::apply(Changes changes) {
  if (both_ways_)
    changes = {with_opposites(changes.deletions), with_opposites(changes.insertions),
               changes.itemize};
  HistogramChange change = state_->updater->apply(changes);
  if (!change.lost.complete) return false;
  last_change_ = std::move(change);
  state_->follow(changes);
  return true;
}

bool LiveGraph::apply(std::span<const io::Change> batch, bool itemize) {
  itemize_ = itemize;
  for_each_change(batch, [&](const io::Change& change, std::size_t /*position*/) {
    if (timed() && change.insertion && change.time.places > time_format().places)
      refine_times(change.time.places);
  });
  return translate_and_apply(batch);
}

bool LiveGraph::translate_and_apply(std::span<const io::Change> batch) {
  const Vertex known = names().size();
  const bool was_numeric = names().numeric();
  // However the batch fails, the names that it brought go with it.
  bool applied = false;
  const Unless forget(applied, [&, kinds = legend().kind_names.size()] {
    state_->legend.names.forget_since(known);
    state_->legend.kind_names.forget_since(kinds);
  });

  Changes changes{.itemize = itemize_};
  std::vector<std::size_t> deletions;
  for_each_change(batch, [&](const io::Change& change, std::size_t position) {
    // As in a file, a self-loop that is no cycle is no event, and only makes its id a vertex.
    const bool loop = change.source == change.target && question_.query.min_length > 1;
    if (loop && !change.insertion) return;
    const Event event = to_event(change);
    if (!loop) (change.insertion ? changes.insertions : changes.deletions).push_back(event);
    if (!change.insertion) deletions.push_back(position);
  });

  if (was_numeric && !names().numeric() && question_.query.mode == Mode::time_window)
    return applied = apply_after_restart(batch, std::nullopt);
  for (Vertex v = known; v < names().size() && !question_.exclude.empty(); ++v) {
    if (std::ranges::binary_search(question_.exclude, std::string(names()[v])))
      return applied = apply_after_restart(batch, histogram());
  }
  try {
    return applied = apply(std::move(changes));
  } catch (const AbsentDeletion& absent) {
    throw RefusedChange(deletions[absent.position / (both_ways_ ? 2 : 1)], nothing_to_delete);
  }
}

/// The legend has the batch's names by now, so they are not new to the next state.
bool LiveGraph::apply_after_restart(std::span<const io::Change> batch,
                                    const std::optional<Histogram>& known) {
  std::unique_ptr<State> old = std::exchange(state_, start(*current(), known));
  bool applied = false;
  const Unless go_back(applied, [&] { state_ = std::move(old); });
  return applied = histogram().complete && translate_and_apply(batch);
}

}  // namespace cycle_enum::host
