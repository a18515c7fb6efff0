#include <cycle_enum/reference/cycle_union.hpp>

#include <algorithm>

namespace cycle_enum::reference {
namespace {

constexpr int unseen = -1;

/// The fewest arcs from each of `size` vertices to the goal, or `unseen`.
std::vector<int> distances_to_goal(std::size_t size, std::vector<Arc>& arcs) {
  std::ranges::sort(arcs, {}, &Arc::to);
  std::vector<int> distance(size, unseen);
  std::vector<int> queue = {CycleUnion::goal};
  distance[CycleUnion::goal] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int v = queue[head];
    auto arc = std::ranges::lower_bound(arcs, v, {}, &Arc::to);
    for (; arc != arcs.end() && arc->to == v; ++arc) {
      if (distance[arc->from] != unseen) continue;
      distance[arc->from] = distance[v] + 1;
      queue.push_back(arc->from);
    }
  }
  return distance;
}

}  // namespace

std::optional<Moment> CycleUnion::cross(const Arc& arc, Moment time) const {
  if (!temporal) return time;
  const Stamps later = order.after(arc.stamps, time);
  if (later.empty()) return std::nullopt;
  return order(later.front());
}

Moment CycleUnion::deadline(const Arc& arc, Moment closing) const {
  if (!temporal) return closing;
  const Stamps in_time = arc.to == goal ? arc.stamps : order.before(arc.stamps, closing);
  return in_time.empty() ? start_time : order(in_time.back());
}

UnionFinder::UnionFinder(const Graph& graph, const Query& query, Meter& meter)
    : graph_(&graph),
      query_(&query),
      meter_(&meter),
      forward_{.forward = true, .number = std::vector(graph.vertex_count(), unseen)},
      backward_{.forward = false, .number = forward_.number} {}

void UnionFinder::reset(Side& side, const Edge& start) {
  for (const Vertex v : side.vertices) side.number[v] = unseen;
  side.vertices = {start.source, start.target};
  side.number[start.source] = CycleUnion::goal;
  side.number[start.target] = CycleUnion::origin;
  side.depth = {0, 0};
  side.arcs.clear();
  side.next = side.forward ? CycleUnion::origin : CycleUnion::goal;
  side.work = 0;
}

/// Whether the length bound leaves the side's next vertex only an edge to the far end.
bool UnionFinder::is_last_hop(const Side& side) const {
  return side.depth[side.next] == query_->max_length - 2;
}

std::size_t UnionFinder::work_after_step(const Side& side) const {
  if (is_last_hop(side)) return side.work + 1;
  const Vertex v = side.vertices[side.next];
  return side.work + 1 + (side.forward ? graph_->out(v).size() : graph_->in(v).size());
}

void UnionFinder::step(Side& side, const Start& start) {
  const Vertex v = side.vertices[side.next];
  const int depth = side.depth[side.next] + 1;
  const auto meet = [&](const Edge& edge, Vertex neighbor) {
    if (edge.source == start.edge->source || edge.target == start.edge->target) return;
    const Stamps stamps = start.usable(edge);
    if (stamps.empty()) return;
    if (side.number[neighbor] == unseen) {
      side.number[neighbor] = static_cast<int>(side.vertices.size());
      side.vertices.push_back(neighbor);
      side.depth.push_back(depth);
    }
    side.arcs.push_back({side.number[edge.source], side.number[edge.target], &edge, stamps});
  };
  if (is_last_hop(side)) {
    const Vertex end = side.forward ? start.edge->source : start.edge->target;
    const Edge* edge = side.forward ? graph_->find(v, end) : graph_->find(end, v);
    if (edge != nullptr) meet(*edge, end);
  } else if (side.forward) {
    for (const Edge& edge : graph_->out(v)) meet(edge, edge.target);
  } else {
    for (const Vertex source : graph_->in(v)) meet(*graph_->find(source, v), source);
  }
  const std::size_t work = work_after_step(side);
  meter_->tick(work - side.work);
  side.work = work;
  // No path goes on from the far end of the start edge.
  side.next = std::max(side.next, CycleUnion::origin) + 1;
}

std::optional<CycleUnion> UnionFinder::find(const Start& start) {
  // Either side, once exhausted, holds every path. Keeping them level costs twice the cheaper one.
  reset(forward_, *start.edge);
  reset(backward_, *start.edge);
  while (!forward_.exhausted() && !backward_.exhausted()) {
    step(work_after_step(forward_) <= work_after_step(backward_) ? forward_ : backward_, start);
  }
  Side& side = forward_.exhausted() ? forward_ : backward_;
  if (std::ssize(side.vertices) < query_->min_length) return std::nullopt;

  std::vector<int> distance = distances_to_goal(side.vertices.size(), side.arcs);
  if (distance[CycleUnion::origin] == unseen) return std::nullopt;
  std::vector<std::vector<Arc>> out(side.vertices.size());
  for (const Arc& arc : side.arcs) {
    if (distance[arc.to] != unseen) out[arc.from].push_back(arc);
  }
  const bool temporal = query_->mode == Mode::temporal;
  const HopOrder order{query_->ties};
  return CycleUnion{.temporal = temporal,
                    .order = order,
                    .start_time = temporal ? order(start.stamp) : Moment(),
                    .max_hops = query_->max_length - 1,
                    .out = std::move(out),
                    .distance = std::move(distance)};
}

}  // namespace cycle_enum::reference
