// Johnson's pruning (SIAM J. Comput. 4(1), 1975), with the closing times of 2SCENT (Kumar and
// Calders, VLDB 2018).
//
// A path that reaches v at or after closing[v] cannot go on to the goal without meeting itself.
// Where times play no part, every arrival is at the start time, so v is simply blocked or not.
//
// A vertex closes only as far as all its successors are closed. A successor that the length bound
// cut off was never entered and is still open, which keeps its predecessors open: so the bound
// loses no cycle.
#pragma once

#include <cycle_enum/reference/search.hpp>

#include <algorithm>
#include <vector>

namespace cycle_enum::reference {

class Johnson {
 public:
  explicit Johnson(const Walk& walk)
      : walk_(&walk),
        closing_(walk.on_path.size(), CycleUnion::never),
        waiting_(walk.on_path.size()),
        is_waiting_(walk.on_path.size()) {}

  [[nodiscard]] bool admits(const Arc& arc, Moment time) const { return time < closing_[arc.to]; }

  std::size_t enter(int v, Moment time) {
    closing_[v] = time;
    return 0;
  }

  void leave(int v) {
    const std::vector<Arc>& arcs = walk_->graph->out[v];
    for (const Arc& arc : arcs) {
      if (!walk_->on_path[arc.to]) open_tail(arc);
    }
    is_waiting_[v].resize(arcs.size());
    for (const Arc& arc : arcs) {
      if (!could_open_tail(arc) || is_waiting(arc)) continue;
      waiting_[arc.to].push_back(&arc);
      is_waiting(arc) = true;
    }
    unblock_predecessors(v);
  }

 private:
  /// Opens the arc's tail as far as its head is open. Returns whether that changed anything.
  bool open_tail(const Arc& arc) {
    const Moment deadline = walk_->graph->deadline(arc, closing_[arc.to]);
    if (deadline <= closing_[arc.from]) return false;
    closing_[arc.from] = deadline;
    return true;
  }

  [[nodiscard]] bool could_open_tail(const Arc& arc) const {
    return walk_->graph->deadline(arc, CycleUnion::never) > closing_[arc.from];
  }

  std::vector<bool>::reference is_waiting(const Arc& arc) {
    return is_waiting_[arc.from][&arc - walk_->graph->out[arc.from].data()];
  }

  void unblock_predecessors(int v) {
    for (opened_ = {v}; !opened_.empty();) {
      const int head = opened_.back();
      opened_.pop_back();
      if (closing_[head] == walk_->graph->start_time) continue;
      walk_->meter->tick(waiting_[head].size());
      std::erase_if(waiting_[head], [&](const Arc* arc) {
        // A vertex on the path looks at its arcs again when it leaves.
        const bool on_path = walk_->on_path[arc->from];
        if (!on_path && open_tail(*arc)) opened_.push_back(arc->from);
        is_waiting(*arc) = !on_path && could_open_tail(*arc);
        return !is_waiting(*arc);
      });
    }
  }

  const Walk* walk_;
  std::vector<Moment> closing_;
  /// Johnson's B lists: the arcs into each vertex whose tails are closed on its account.
  std::vector<std::vector<const Arc*>> waiting_;
  /// Whether each arc of each vertex is on such a list.
  std::vector<std::vector<bool>> is_waiting_;
  std::vector<int> opened_;
};

}  // namespace cycle_enum::reference
