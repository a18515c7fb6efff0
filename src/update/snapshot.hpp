// Counts and lists some of a store's events as a graph of their own.
#pragma once

#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/kernels/graph_search.hpp>
#include <cycle_enum/update.hpp>
#include <cycle_enum/update/batch.hpp>

#include <algorithm>
#include <map>

namespace cycle_enum::detail {

/// The events of a graph, or without times its edges.
template <class Exec>
std::vector<TaggedEvent> events_of(const Exec& exec,
                                   const Graph<typename Exec::memory_space>& graph, bool timed) {
  const auto sources =
      to_host(exec, timed ? graph.timeline().sources
                          : entry_rows(exec, graph.out().offsets, graph.edge_count()));
  const auto targets = to_host(exec, timed ? graph.timeline().targets : graph.out().neighbors);
  const auto times =
      timed ? to_host(exec, graph.timeline().times) : std::vector<Time>(sources.size());
  std::vector<TaggedEvent> events(sources.size());
  for (std::size_t i = 0; i < events.size(); ++i) events[i] = {{sources[i], targets[i], times[i]}};
  return events;
}

/// Calls `visit(Cycle)` on the host for each cycle of a batch.
template <class Exec, class Visit>
void visit_on_host(const Exec& exec, const CycleBatch<typename Exec::memory_space>& batch,
                   const Visit& visit) {
  const std::vector<Index> words = to_host(exec, batch.words);
  for (const Index position : to_host(exec, batch.positions)) visit(Cycle(&words[position]));
}

template <class Exec>
class Snapshots {
 public:
  Snapshots(const Exec& exec, const Query& query, VertexOrder sorts_before)
      : exec_(exec), engine_(exec, query), sorts_before_(std::move(sorts_before)) {}

  Histogram count(std::span<const TaggedEvent> events, const Query& query) {
    if (events.empty()) return {};
    return GraphSearch<Exec>(exec_, engine_, graph_of(events, query.mode), query).count();
  }

  /// Timed modes: lists the cycles of `events` that there would not be without those that are new.
  void list_created(std::span<const TaggedEvent> events, const TagSet& inserted, const Query& query,
                    const CreatedCycle& on_created) {
    const auto graph = graph_of(events, query.mode);
    const std::vector<Index> rows = to_host(exec_, graph.timeline().rows);
    // By event: in time-window mode, the next old event on its edge, which may serve in its place.
    std::vector<const Event*> stand_in(rows.size());
    std::map<std::pair<Vertex, Vertex>, const Event*> next_old;
    for (auto i = std::ssize(rows) - 1; i >= 0 && query.mode == Mode::time_window; --i) {
      const TaggedEvent& event = events[rows[i]];
      const Event*& next = next_old[{event.source, event.target}];
      stand_in[i] = next = inserted.has(event) ? next : &event;
    }
    std::vector<Event> hops;
    const auto visit = [&](const Cycle& cycle) {
      hops.clear();
      bool created = false;
      for (int hop = 0; hop < cycle.length(); ++hop) {
        const TaggedEvent& event = events[rows[cycle.event(hop)]];
        hops.push_back(event);
        const Event* other = hop > 0 ? stand_in[cycle.event(hop)] : nullptr;
        const bool served =
            other != nullptr && Duration(other->time) - Duration(hops[0].time) <= query.window;
        created = created || (inserted.has(event) && !served);
      }
      if (created) on_created(hops);
    };
    GraphSearch<Exec>(exec_, engine_, graph, query).list(Goal::cycles, [&](const auto& batch) {
      visit_on_host(exec_, batch, visit);
      return true;
    });
  }

 private:
  /// Numbers only the vertices that occur, in the order of the tie rule where that counts.
  Graph<typename Exec::memory_space> graph_of(std::span<const TaggedEvent> events, Mode mode) {
    std::vector<Vertex> vertices;
    for (const Event& event : events) {
      for (const Vertex vertex : {event.source, event.target}) {
        if (std::ssize(number_) <= vertex) number_.resize(vertex + 1, -1);
        if (std::exchange(number_[vertex], 0) < 0) vertices.push_back(vertex);
      }
    }
    if (mode == Mode::time_window) {
      std::sort(vertices.begin(), vertices.end(),
                sorts_before_ ? sorts_before_ : std::less<Vertex>());
    }
    const auto count = static_cast<Vertex>(vertices.size());
    for (Vertex i = 0; i < count; ++i) number_[vertices[i]] = i;
    std::vector<Event> rows(events.size());
    std::transform(events.begin(), events.end(), rows.begin(), [&](const Event& event) {
      return Event{number_[event.source], number_[event.target], event.time};
    });
    for (const Vertex vertex : vertices) number_[vertex] = -1;
    return mode == Mode::simple ? graph_from_edges(exec_, count, std::span<const Event>(rows))
                                : graph_from_events(exec_, count, std::span<const Event>(rows));
  }

  Exec exec_;
  Engine<Exec> engine_;
  VertexOrder sorts_before_;
  /// By vertex; -1 between calls.
  std::vector<Vertex> number_;
};

}  // namespace cycle_enum::detail
