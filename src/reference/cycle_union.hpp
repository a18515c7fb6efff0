// A start, and the part of the graph that its cycles can use, as a small graph of its own.
#pragma once

#include <cycle_enum/reference/follow.hpp>
#include <cycle_enum/reference/graph.hpp>
#include <cycle_enum/reference/meter.hpp>

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace cycle_enum::reference {

/// Asks for the simple paths that lead from the edge's target back to its source.
struct Start {
  const Edge* edge = nullptr;
  /// The start event. In simple mode only its kind matters.
  Stamp stamp;
  /// The events of another edge that such a path may use. None bars the edge.
  std::function<Stamps(const Edge&)> usable;
};

/// An edge of a cycle union, with its usable events.
struct Arc {
  int from = 0;
  int to = 0;
  const Edge* edge = nullptr;
  Stamps stamps;
};

struct CycleUnion {
  /// The numbers of the start edge's source and target.
  static constexpr int goal = 0;
  static constexpr int origin = 1;
  /// No event comes after an arrival at this time.
  static constexpr Moment never = {std::numeric_limits<Time>::max(),
                                   std::numeric_limits<std::int64_t>::max()};

  /// Whether times must increase along a path. If not, a path's time stays where it began.
  bool temporal = false;
  HopOrder order;
  Moment start_time;
  /// The most arcs that a path from origin to goal may have.
  int max_hops = 0;
  std::vector<std::vector<Arc>> out;
  /// The fewest arcs from each vertex to the goal.
  std::vector<int> distance;

  /// Whether a path that reaches v by its arc number `hops` can end in time.
  [[nodiscard]] bool within_bound(int v, int hops) const { return distance[v] <= max_hops - hops; }
  /// The earliest arrival over `arc` of a path that reached its tail at `time`.
  [[nodiscard]] std::optional<Moment> cross(const Arc& arc, Moment time) const;
  /// A path must reach the arc's tail before the result, to reach its head before `closing`.
  [[nodiscard]] Moment deadline(const Arc& arc, Moment closing) const;
};

/// Finds the unions of one graph's starts, each in time that depends on its surroundings alone.
class UnionFinder {
 public:
  UnionFinder(const Graph& graph, const Query& query, Meter& meter);

  /// Empty if the start has no path.
  std::optional<CycleUnion> find(const Start& start);

 private:
  /// A breadth-first search from one end of the start edge, which keeps the arcs that it meets.
  struct Side {
    bool forward = true;
    /// Each graph vertex's place in `vertices`, or -1.
    std::vector<int> number;
    std::vector<Vertex> vertices = {};
    std::vector<int> depth = {};
    std::vector<Arc> arcs = {};
    int next = 0;
    std::size_t work = 0;

    [[nodiscard]] bool exhausted() const { return next == std::ssize(vertices); }
  };

  static void reset(Side& side, const Edge& start);
  [[nodiscard]] bool is_last_hop(const Side& side) const;
  [[nodiscard]] std::size_t work_after_step(const Side& side) const;
  void step(Side& side, const Start& start);

  const Graph* graph_;
  const Query* query_;
  Meter* meter_;
  Side forward_;
  Side backward_;
};

}  // namespace cycle_enum::reference
