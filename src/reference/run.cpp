#include <cycle_enum/reference/run.hpp>

#include <cycle_enum/reference/choices.hpp>
#include <cycle_enum/reference/johnson.hpp>
#include <cycle_enum/reference/read_tarjan.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::reference {

Run::Run(const Graph& graph, const Query& query)
    : graph_(&graph),
      query_(&query),
      meter_(query.progress),
      finder_(graph, query, meter_),
      is_through_(graph.vertex_count()) {
  validate(query, graph.vertex_count(), /*graph_has_times=*/true);
  for (const Vertex v : query.through) is_through_[v] = true;
}

void Run::for_each_start(const std::function<void(const Start&)>& visit) {
  const std::vector<Vertex> component = strong_components(*graph_);
  std::vector<std::pair<const Edge*, Stamp>> starts;
  for (Vertex v = 0; v < graph_->vertex_count(); ++v) {
    for (const Edge& edge : graph_->out(v)) {
      if (component[v] != component[edge.target]) continue;
      if (query_->mode != Mode::simple) {
        for (const Stamp& stamp : edge.stamps) starts.emplace_back(&edge, stamp);
      } else if (v < edge.target) {
        starts.emplace_back(&edge, Stamp());
      }
    }
  }
  for (std::size_t i = query_->shard.index; i < starts.size(); i += query_->shard.count) {
    meter_.set_done(i, starts.size());
    const auto& [edge, stamp] = starts[i];
    // A simple cycle belongs to the edge that leaves its lowest vertex.
    const auto above_root = [root = edge->source](const Edge& other) {
      return std::min(other.source, other.target) >= root ? Stamps(other.stamps) : Stamps();
    };
    visit(query_->mode == Mode::simple ? Start{edge, stamp, above_root}
                                       : timed_start(*graph_, *query_, *edge, stamp));
  }
}

bool Run::passes_through(const Start& start, Path path) const {
  const auto leaves_through = [&](const Arc* arc) { return is_through_[arc->edge->source]; };
  return query_->through.empty() || is_through_[start.edge->source] ||
         std::ranges::any_of(path, leaves_through);
}

void Run::for_each_path(const Start& start, const PathVisitor& visit) {
  const std::optional<CycleUnion> local = finder_.find(start);
  if (!local) return;
  const auto may_pass_through = [&](const std::vector<Arc>& arcs) {
    const Arc* first = arcs.data();
    return !arcs.empty() && passes_through(start, {&first, 1});
  };
  if (std::ranges::none_of(local->out, may_pass_through)) return;

  const bool only_earliest = query_->distinct && query_->mode != Mode::simple;
  const auto select = [&](Path path) {
    if (std::ssize(path) + 1 < query_->min_length || !passes_through(start, path)) return;
    if (!only_earliest || is_earliest_start(*graph_, *query_, start, path, meter_)) visit(path);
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
  const bool every_choice = query_->mode == Mode::temporal && !query_->distinct;
  for_each_path(start, [&](Path path) {
    histogram.add(static_cast<int>(path.size()) + 1,
                  every_choice ? count_choices(start, path, meter_) : 1);
  });
}

}  // namespace cycle_enum::reference
