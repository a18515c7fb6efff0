// Read and Tarjan's pruning (Networks 5(3), 1975): the path grows only where an extension, a way on
// to the goal, is known to exist.
//
// The search follows a known extension without looking again, but first tries the other arcs of
// each vertex on it. What a failed look has covered stays blocked for as long as the path keeps
// that vertex, so the failures along one extension cost one pass over the graph together.
#pragma once

#include <cycle_enum/reference/search.hpp>

#include <utility>
#include <vector>

namespace cycle_enum::reference {

class ReadTarjan {
 public:
  explicit ReadTarjan(const Walk& walk)
      : walk_(&walk), closing_(walk.on_path.size(), CycleUnion::never) {}

  bool admits(const Arc& arc, Moment time) {
    // The known arc is tried last, so nothing has been left above it.
    if (!extensions_.empty() && extensions_.back() == &arc) {
      extensions_.pop_back();
      return true;
    }
    return find_extension(arc, time);
  }

  std::size_t enter(int v, Moment /*time*/) {
    undo_marks_.push_back(undo_.size());
    if (v == CycleUnion::origin) return 0;
    return extensions_.back() - walk_->graph->out[v].data() + 1;
  }

  void leave(int v) {
    // An extension's last arc, into the goal, is never offered to admits().
    if (!extensions_.empty() && extensions_.back()->from == v) extensions_.pop_back();
    undo_to(undo_marks_.back());
    undo_marks_.pop_back();
  }

 private:
  struct Visit {
    const Arc* arc;
    Moment time;
    int hops;
    std::size_t parent;
  };

  /// Breadth first, so that an extension is found if any fits the length bound.
  bool find_extension(const Arc& first, Moment first_time) {
    const CycleUnion& graph = *walk_->graph;
    const std::size_t mark = undo_.size();
    bool cut_by_bound = false;
    visits_.clear();
    reach({&first, first_time, static_cast<int>(walk_->path.size()) + 1, 0});
    for (std::size_t head = 0; head < visits_.size(); ++head) {
      const Visit visit = visits_[head];
      walk_->meter->tick(graph.out[visit.arc->to].size());
      for (const Arc& arc : graph.out[visit.arc->to]) {
        const std::optional<Moment> time = graph.cross(arc, visit.time);
        if (!time || walk_->on_path[arc.to]) continue;
        if (!graph.within_bound(arc.to, visit.hops + 1)) {
          cut_by_bound = true;
        } else if (arc.to != CycleUnion::goal) {
          reach({&arc, *time, visit.hops + 1, head});
        } else {
          extensions_.push_back(&arc);
          for (auto i = head; i != 0; i = visits_[i].parent) extensions_.push_back(visits_[i].arc);
          undo_to(mark);
          return true;
        }
      }
    }
    // A shorter path might get through where the bound stopped this one.
    if (cut_by_bound) undo_to(mark);
    return false;
  }

  void reach(const Visit& visit) {
    Moment& closing = closing_[visit.arc->to];
    if (visit.time >= closing) return;
    undo_.emplace_back(visit.arc->to, std::exchange(closing, visit.time));
    visits_.push_back(visit);
  }

  void undo_to(std::size_t mark) {
    for (; undo_.size() > mark; undo_.pop_back())
      closing_[undo_.back().first] = undo_.back().second;
  }

  const Walk* walk_;
  /// What is left of the known extensions, each with its next arc on top.
  std::vector<const Arc*> extensions_;
  /// An arrival at v at or after closing[v] has no extension.
  std::vector<Moment> closing_;
  std::vector<std::pair<int, Moment>> undo_;
  std::vector<std::size_t> undo_marks_;
  std::vector<Visit> visits_;
};

}  // namespace cycle_enum::reference
