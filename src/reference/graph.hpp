// The graph of the serial reference: sorted adjacency lists that can be changed in place.
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/types.hpp>

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace cycle_enum::reference {

/// A place in the order of events.
struct Moment {
  Time time = 0;
  std::int64_t row = 0;

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

/// An event as its edge holds it. It compares as its moment does.
struct Stamp : Moment {
  double amount = 0;
  Index kind = 0;
};

/// Ascending.
using Stamps = std::span<const Stamp>;

struct Edge {
  Vertex source = 0;
  Vertex target = 0;
  /// Ascending, and never empty. In a graph that was chosen for `same_kind`, by kind first.
  std::vector<Stamp> stamps;
};

/// The events of an edge, in a graph that was chosen for `query`, that may share a cycle with one.
Stamps compatible(const Query& query, const Edge& edge, const Stamp& one);

/// Throws std::invalid_argument for an amount or a kind that no event can have.
Stamp stamp_of(const Event& event, std::int64_t row);

class Graph {
 public:
  /// Sets self-loops aside. Throws std::invalid_argument if a row names no vertex of the graph.
  Graph(Vertex vertex_count, std::span<const Event> rows, VertexOrder order = {});

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(out_.size()); }
  /// By ascending target.
  [[nodiscard]] std::span<const Edge> out(Vertex v) const { return out_[v]; }
  /// The sources of the edges into v, ascending.
  [[nodiscard]] std::span<const Vertex> in(Vertex v) const { return in_[v]; }
  /// Those of the first rows, in their order.
  [[nodiscard]] std::span<const Loop> loops() const { return loops_; }
  /// Null where there is no such edge, or no such vertex.
  [[nodiscard]] const Edge* find(Vertex source, Vertex target) const;
  [[nodiscard]] bool sorts_before(Vertex u, Vertex v) const {
    return order_ ? order_(u, v) : u < v;
  }

  /// The events that take part in the query's cycles. Nothing if that is this graph.
  [[nodiscard]] std::optional<Graph> chosen_for(const Query& query) const;

  /// Vertices that go must have no edges.
  void resize(Vertex vertex_count);
  void insert(Vertex source, Vertex target, Stamp stamp);
  /// The event must be present.
  void erase(Vertex source, Vertex target, Stamp stamp);

 private:
  VertexOrder order_;
  std::vector<std::vector<Edge>> out_;
  std::vector<std::vector<Vertex>> in_;
  std::vector<Loop> loops_;
};

/// A number for each vertex, equal where two vertices are strongly connected.
std::vector<Vertex> strong_components(const Graph& graph);

}  // namespace cycle_enum::reference
