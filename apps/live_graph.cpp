#include "live_graph.hpp"

#include <utility>

namespace cycle_enum::app {
namespace {

constexpr const char* nothing_to_delete = "the graph does not have what this line deletes";

}  // namespace

LiveGraph::LiveGraph(Job& job, const std::optional<Histogram>& known) : job_(job) {
  // The updater does the first count itself, to learn what a recount costs.
  job.watch("counting", job.query(), [&](const Query& watched) {
    watcher_ = watched.progress;
    start(known);
    watcher_ = {};
  });
}

void LiveGraph::start(const std::optional<Histogram>& known) {
  const io::VertexNames& names = job_.list.names;
  Query query = job_.query();
  query.progress = [this](double done) { return !watcher_ || watcher_(done); };
  updater_ = job_.graph->updater(query, known,
                                 [&names](Vertex a, Vertex b) { return names.sorts_before(a, b); });
  job_.graph.reset();
}

void LiveGraph::load(std::span<const Event> events, const io::TimeFormat& format) {
  updater_.reset();
  job_.list = io::make_edge_list(events, job_.list.names, job_.list.timed, format);
  job_.graph = job_.backend.load(job_.list);
}

std::unique_ptr<LoadedGraph> LiveGraph::rebuilt() const {
  const io::EdgeList& list = job_.list;
  return job_.backend.load(io::make_edge_list(events(), list.names, list.timed, list.time_format));
}

void LiveGraph::adapt_time_format(const io::Change& insertion) {
  io::TimeFormat format = job_.list.time_format;
  if (insertion.time.places <= format.places) return;
  const int coarser = std::exchange(format.places, insertion.time.places);
  std::vector<Event> refined = events();
  for (Event& event : refined) event.time = format.to_time({event.time, coarser});
  const Histogram unchanged = histogram();
  load(refined, format);
  start(unchanged);
}

Event LiveGraph::to_event(const io::Change& change) {
  io::EdgeList& list = job_.list;
  const auto vertex = [&](const std::string& name) {
    if (const auto known = list.names.find(name)) return *known;
    if (!change.insertion) throw io::BadValue(nothing_to_delete);
    return list.names.add(name);
  };
  if (change.time.places > list.time_format.places) throw io::BadValue(nothing_to_delete);
  return {vertex(change.source), vertex(change.target), list.time_format.to_time(change.time)};
}

void LiveGraph::add_opposites(std::vector<Event>& events) const {
  if (!job_.options.read.undirected) return;
  for (std::size_t i = 0, count = events.size(); i < count; ++i) {
    events.push_back({events[i].target, events[i].source, events[i].time});
  }
}

void LiveGraph::apply(Changes changes) {
  add_opposites(changes.deletions);
  add_opposites(changes.insertions);
  updater_->apply(changes);
}

void LiveGraph::apply_and_resort(Changes changes) {
  apply({.deletions = changes.deletions});
  add_opposites(changes.insertions);
  std::vector<Event> all = events();
  all.insert(all.end(), changes.insertions.begin(), changes.insertions.end());
  load(all, io::TimeFormat(job_.list.time_format));
  start(std::nullopt);
}

void LiveGraph::apply(std::span<const io::Change> batch, const std::string& file) {
  io::VertexNames& names = job_.list.names;
  const Vertex known = names.size();
  const bool was_numeric = names.numeric();
  const io::Change* in_hand = nullptr;
  std::vector<const io::Change*> deletions;
  const auto refusal = [&](const io::Change& change, std::string_view why) {
    names.forget_since(known);
    return io::error_at(file, change.line, change.text, why);
  };
  try {
    for (const io::Change& change : batch) {
      if (change.insertion) adapt_time_format(*(in_hand = &change));
    }
    Changes changes;
    for (const io::Change& change : batch) {
      // A self-loop is no event. As in a file, inserting one only makes its id a vertex.
      const bool loop = change.source == change.target;
      if (loop && !change.insertion) continue;
      const Event event = to_event(*(in_hand = &change));
      if (!loop) (change.insertion ? changes.insertions : changes.deletions).push_back(event);
      if (!change.insertion) deletions.push_back(&change);
    }
    const bool order_changes =
        was_numeric && !names.numeric() && job_.options.query.mode == Mode::time_window;
    if (order_changes)
      apply_and_resort(std::move(changes));
    else
      apply(std::move(changes));
  } catch (const io::BadValue& error) {
    throw refusal(*in_hand, error.what());
  } catch (const AbsentDeletion& absent) {
    throw refusal(*deletions[absent.position % deletions.size()], nothing_to_delete);
  }
}

}  // namespace cycle_enum::app
