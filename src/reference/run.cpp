#include <cycle_enum/reference/run.hpp>

#include <cycle_enum/reference/johnson.hpp>
#include <cycle_enum/reference/read_tarjan.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::reference {

namespace {

const Query& checked(const Query& query, const Graph& graph) {
  validate(query, graph.vertex_count(), /*graph_has_times=*/true);
  return query;
}

void check_symmetric(const Graph& graph, const Query& query) {
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    for (const Edge& edge : graph.out(v)) {
      const Edge* reverse = graph.find(edge.target, v);
      for (const Stamp& stamp : edge.stamps) {
        if (reverse == nullptr || compatible(query, *reverse, stamp).empty()) throw OneWayEdge();
      }
    }
  }
}

}  // namespace

Run::Run(const Graph& graph, const Query& query)
    : query_(&checked(query, graph)),
      chosen_(graph.chosen_for(query)),
      graph_(chosen_ ? &*chosen_ : &graph),
      meter_(query.progress),
      finder_(*graph_, query, meter_),
      choices_(query, meter_),
      is_through_(graph.vertex_count()) {
  if (query.undirected) check_symmetric(*graph_, query);
  for (const Vertex v : query.through) is_through_[v] = true;
}

void Run::for_each_start(const StartVisitor& visit) {
  if (query_->max_length < 2) return;
  const std::vector<Vertex> component = strong_components(*graph_);
  std::vector<std::pair<const Edge*, const Stamp*>> starts;
  for (Vertex v = 0; v < graph_->vertex_count(); ++v) {
    for (const Edge& edge : graph_->out(v)) {
      if (component[v] != component[edge.target]) continue;
      if (query_->mode != Mode::simple) {
        for (const Stamp& stamp : edge.stamps) starts.emplace_back(&edge, &stamp);
      } else if (v < edge.target) {
        starts.emplace_back(&edge, nullptr);
      }
    }
  }
  for (std::size_t i = query_->shard.index; i < starts.size(); i += query_->shard.count) {
    meter_.set_done(i, starts.size());
    const auto& [edge, stamp] = starts[i];
    // A simple cycle belongs to the edge that leaves its lowest vertex.
    const auto above_root = [root = edge->source](const Edge& other) {
      return std::min(other.source, other.target) >= root;
    };
    if (query_->mode == Mode::simple)
      for_each_start_on(*edge, above_root, visit);
    else
      visit(timed_start(*graph_, *query_, *edge, *stamp));
  }
}

void Run::for_each_start_on(const Edge& edge, const std::function<bool(const Edge&)>& allowed,
                            const StartVisitor& visit) const {
  for (std::size_t i = 0; i < edge.stamps.size();) {
    const Stamp& stamp = edge.stamps[i];
    visit({&edge, stamp, [&](const Edge& other) {
             return allowed(other) ? compatible(*query_, other, stamp) : Stamps();
           }});
    i += compatible(*query_, edge, stamp).size();
  }
}

bool Run::has_lowest_kind(const Start& start, Ring ring) const {
  return !query_->same_kind || std::ranges::none_of(start.edge->stamps, [&](const Stamp& stamp) {
    return stamp.kind < start.stamp.kind && std::ranges::none_of(ring, [&](const Edge* edge) {
             return compatible(*query_, *edge, stamp).empty();
           });
  });
}

/// Starts are ordered by time, then by descending source unless rows order the ties, then by row.
bool Run::precedes(const Edge& edge, const Stamp& stamp, const Start& start) const {
  if (stamp.time != start.stamp.time || &edge == start.edge || query_->ties == Ties::row_order)
    return stamp < start.stamp;
  return graph_->sorts_before(start.edge->source, edge.source);
}

bool Run::is_earliest_start(const Start& start, Ring ring) {
  if (query_->mode == Mode::simple) return has_lowest_kind(start, ring);
  Choices choices(*query_, meter_);
  std::vector<Stamps> events;
  for (std::size_t first = 0; first < ring.size(); ++first) {
    for (const Stamp& stamp : ring[first]->stamps) {
      if (!precedes(*ring[first], stamp, start)) continue;
      const Start rival = timed_start(*graph_, *query_, *ring[first], stamp);
      events = {Stamps(&stamp, 1)};
      for (std::size_t hop = 1; hop < ring.size() && !events.back().empty(); ++hop)
        events.push_back(rival.usable(*ring[(first + hop) % ring.size()]));
      if (choices.find(events)) return false;
    }
  }
  return true;
}

bool Run::passes_through(const Start& start, Path path) const {
  const auto leaves_through = [&](const Arc* arc) { return is_through_[arc->edge->source]; };
  return query_->through.empty() || is_through_[start.edge->source] ||
         std::ranges::any_of(path, leaves_through);
}

void Run::for_each_ring(const Start& start, const RingVisitor& visit) {
  const std::optional<CycleUnion> local = finder_.find(start);
  if (!local) return;
  const auto may_pass_through = [&](const std::vector<Arc>& arcs) {
    const Arc* first = arcs.data();
    return !arcs.empty() && passes_through(start, {&first, 1});
  };
  if (std::ranges::none_of(local->out, may_pass_through)) return;

  std::vector<const Edge*> ring = {start.edge};
  std::vector<Stamps> events = {Stamps(&start.stamp, 1)};
  const auto select = [&](Path path) {
    if (std::ssize(path) + 1 < query_->min_length || !passes_through(start, path)) return;
    // The other way round is left out, and so is an edge with its own reverse.
    if (query_->undirected && start.edge->target >= path.back()->edge->source) return;
    ring.resize(1 + path.size());
    events.resize(ring.size());
    for (std::size_t i = 0; i < path.size(); ++i) {
      ring[1 + i] = path[i]->edge;
      events[1 + i] = path[i]->stamps;
    }
    if (choices_.find(events) && (!query_->distinct || is_earliest_start(start, ring)))
      visit(ring, choices_);
  };
  switch (query_->algorithm) {
    case Algorithm::brute_force:
      return search<BruteForce>(*local, meter_, select);
    case Algorithm::read_tarjan:
      return search<ReadTarjan>(*local, meter_, select);
    default:
      return search<Johnson>(*local, meter_, select);
  }
}

void Run::count(const Start& start, Histogram& histogram) {
  for_each_ring(start, [&](Ring ring, const Choices& choices) {
    histogram.add(static_cast<int>(ring.size()), choices.count());
  });
}

}  // namespace cycle_enum::reference
