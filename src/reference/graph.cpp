#include <cycle_enum/reference/graph.hpp>

#include <cycle_enum/system/interruption.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

namespace cycle_enum::reference {
namespace {

/// The vertices in the order in which a depth-first search finishes them.
std::vector<Vertex> postorder(const Graph& graph) {
  std::vector<Vertex> finished;
  std::vector<bool> seen(graph.vertex_count());
  std::vector<std::pair<Vertex, std::size_t>> stack;
  const auto visit = [&](Vertex v) {
    if (!seen[v]) stack.emplace_back(v, 0);
    seen[v] = true;
  };
  for (Vertex root = 0; root < graph.vertex_count(); ++root) {
    visit(root);
    while (!stack.empty()) {
      auto& [v, next] = stack.back();
      if (next < graph.out(v).size()) {
        visit(graph.out(v)[next++].target);
      } else {
        finished.push_back(v);
        stack.pop_back();
      }
    }
  }
  return finished;
}

}  // namespace

Stamps compatible(const Query& query, const Edge& edge, const Stamp& one) {
  if (!query.same_kind) return edge.stamps;
  return {std::ranges::lower_bound(edge.stamps, one.kind, {}, &Stamp::kind),
          std::ranges::upper_bound(edge.stamps, one.kind, {}, &Stamp::kind)};
}

Stamp stamp_of(const Event& event, std::int64_t row) {
  detail::check_amount_and_kind(event);
  return {{event.time, row}, event.amount, event.kind};
}

Graph::Graph(Vertex vertex_count, std::span<const Event> rows, VertexOrder order)
    : order_(std::move(order)) {
  if (vertex_count < 0) throw std::invalid_argument("cycle_enum: the vertex count is negative");
  resize(vertex_count);
  std::vector<std::tuple<Vertex, Vertex, Stamp>> events;
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    detail::check_for_interruption(row);
    const Vertex source = rows[row].source;
    const Vertex target = rows[row].target;
    if (std::min(source, target) < 0 || std::max(source, target) >= vertex_count) {
      throw std::invalid_argument("cycle_enum: row " + std::to_string(row) +
                                  " names a vertex that the graph does not have");
    }
    const Stamp stamp = stamp_of(rows[row], row);
    if (source == target) {
      loops_.push_back({source, static_cast<Index>(row), stamp.time, stamp.amount, stamp.kind});
    } else {
      events.emplace_back(source, target, stamp);
    }
  }
  // In this order every insertion is at the end of its list.
  std::size_t steps = 0;
  std::sort(events.begin(), events.end(), detail::interruptible(std::less<>(), steps));
  for (const auto& [source, target, stamp] : events) {
    detail::check_for_interruption(steps++);
    insert(source, target, stamp);
  }
}

const Edge* Graph::find(Vertex source, Vertex target) const {
  if (source < 0 || source >= vertex_count()) return nullptr;
  const auto edge = std::ranges::lower_bound(out_[source], target, {}, &Edge::target);
  return edge != out_[source].end() && edge->target == target ? &*edge : nullptr;
}

std::optional<Graph> Graph::chosen_for(const Query& query) const {
  if (query.min_amount == 0 && query.exclude.empty() && !query.same_kind) return std::nullopt;
  std::vector<bool> excluded(vertex_count());
  for (const Vertex v : query.exclude) excluded[v] = true;
  Graph chosen(vertex_count(), {}, order_);
  for (Vertex v = 0; v < vertex_count(); ++v) {
    for (const Edge& edge : out_[v]) {
      if (excluded[v] || excluded[edge.target]) continue;
      for (const Stamp& stamp : edge.stamps) {
        if (stamp.amount >= query.min_amount) chosen.insert(v, edge.target, stamp);
      }
    }
    if (!query.same_kind) continue;
    for (Edge& edge : chosen.out_[v]) std::ranges::stable_sort(edge.stamps, {}, &Stamp::kind);
  }
  return chosen;
}

void Graph::resize(Vertex vertex_count) {
  out_.resize(vertex_count);
  in_.resize(vertex_count);
}

void Graph::insert(Vertex source, Vertex target, Stamp stamp) {
  auto edge = std::ranges::lower_bound(out_[source], target, {}, &Edge::target);
  if (edge == out_[source].end() || edge->target != target) {
    edge = out_[source].insert(edge, Edge{source, target, {}});
    in_[target].insert(std::ranges::lower_bound(in_[target], source), source);
  }
  edge->stamps.insert(std::ranges::lower_bound(edge->stamps, stamp), stamp);
}

void Graph::erase(Vertex source, Vertex target, Stamp stamp) {
  const auto edge = std::ranges::lower_bound(out_[source], target, {}, &Edge::target);
  edge->stamps.erase(std::ranges::lower_bound(edge->stamps, stamp));
  if (edge->stamps.empty()) {
    out_[source].erase(edge);
    in_[target].erase(std::ranges::lower_bound(in_[target], source));
  }
}

// Kosaraju's method: what reaches the last vertex to finish is that vertex's component.
std::vector<Vertex> strong_components(const Graph& graph) {
  constexpr Vertex none = -1;
  std::vector<Vertex> component(graph.vertex_count(), none);
  std::vector<Vertex> stack;
  for (auto roots = postorder(graph); !roots.empty(); roots.pop_back()) {
    const auto visit = [&](Vertex v) {
      if (component[v] != none) return;
      component[v] = roots.back();
      stack.push_back(v);
    };
    visit(roots.back());
    while (!stack.empty()) {
      const Vertex v = stack.back();
      stack.pop_back();
      std::ranges::for_each(graph.in(v), visit);
    }
  }
  return component;
}

}  // namespace cycle_enum::reference
