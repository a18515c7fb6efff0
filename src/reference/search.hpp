// The depth-first search over a cycle union. The three algorithms differ in what they prune.
//
// It follows vertices, and carries the earliest time at which the path can have reached each. So it
// meets a vertex cycle once for each start, however many choices of events the cycle has. An
// earlier arrival is not always better under a gap or a ratio, so those are left to choices.hpp.
#pragma once

#include <cycle_enum/reference/cycle_union.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace cycle_enum::reference {

/// The arcs from the origin to the goal: a cycle without its start edge.
using Path = std::span<const Arc* const>;
using PathVisitor = std::function<void(Path)>;

/// What a pruning policy sees of the search.
struct Walk {
  const CycleUnion* graph = nullptr;
  Meter* meter = nullptr;
  std::vector<bool> on_path;
  std::vector<const Arc*> path = {};
};

/// Prunes nothing, and shows what a policy has to offer.
struct BruteForce {
  explicit BruteForce(const Walk& /*walk*/) {}

  /// Whether to extend the path over `arc`, whose head it would reach at `time`.
  static bool admits(const Arc& /*arc*/, Moment /*time*/) { return true; }
  /// The path has reached v. Returns the arc of v to try first; the others follow in rotation.
  static std::size_t enter(int /*v*/, Moment /*time*/) { return 0; }
  /// The path has given up v.
  static void leave(int /*v*/) {}
};

template <class Pruning>
void search(const CycleUnion& graph, Meter& meter, const PathVisitor& visit) {
  struct Frame {
    int vertex;
    Moment time;
    std::size_t first_arc;
    std::size_t arcs_tried;
  };
  std::vector<Frame> stack;
  Walk walk{&graph, &meter, std::vector<bool>(graph.out.size())};
  Pruning pruning(walk);
  const auto enter = [&](int v, Moment time) {
    walk.on_path[v] = true;
    stack.push_back({v, time, pruning.enter(v, time), 0});
  };

  enter(CycleUnion::origin, graph.start_time);
  while (!stack.empty()) {
    meter.tick();
    Frame& frame = stack.back();
    const std::vector<Arc>& arcs = graph.out[frame.vertex];
    if (frame.arcs_tried == arcs.size()) {
      walk.on_path[frame.vertex] = false;
      pruning.leave(frame.vertex);
      stack.pop_back();
      if (!stack.empty()) walk.path.pop_back();
      continue;
    }
    const Arc& arc = arcs[(frame.first_arc + frame.arcs_tried++) % arcs.size()];
    if (walk.on_path[arc.to] || !graph.within_bound(arc.to, static_cast<int>(stack.size())))
      continue;
    const std::optional<Moment> time = graph.cross(arc, frame.time);
    if (!time) continue;
    if (arc.to == CycleUnion::goal) {
      walk.path.push_back(&arc);
      visit(walk.path);
      walk.path.pop_back();
    } else if (pruning.admits(arc, *time)) {
      walk.path.push_back(&arc);
      enter(arc.to, *time);
    }
  }
}

}  // namespace cycle_enum::reference
