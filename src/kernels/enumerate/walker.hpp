// The walker that visits every vertex cycle of a problem, under a pruning policy. Unless each
// choice of events is to be listed, it takes an edge's events as one bundle and counts the choices.
#pragma once

#include <cycle_enum/kernels/enumerate/choices.hpp>
#include <cycle_enum/kernels/enumerate/pruning.hpp>
#include <cycle_enum/kernels/search/kernel.hpp>

namespace cycle_enum::detail {

template <class Exec, bool Ordered, template <bool> class Pruning>
class EnumeratingWalker {
 public:
  /// A step is too small to share, so each thread has a stack.
  using Team = detail::Team<Exec, true>;
  static constexpr Solver solver = Solver::enumerate;

  struct Place {
    Vertex vertex;
    /// Of the bundle that led here, the first arc that time allows.
    Index arrival;
    /// The first event that may follow that one.
    Index earliest;
    /// From the head.
    Index hops;
  };

  struct Memory {
    Carved<bool> on_path;
    /// For an arc of a bundle on the path: the choices of events that arrive by it and, for credits
    /// by row, those that go on from it to the root.
    Carved<Tally> ways;
    Carved<Tally> ways_on;
    Carved<WideSum> tree;
    Pruning<Ordered> pruning;

    KOKKOS_FUNCTION Memory(Carver& carver, const Demand& demand, const Task& task)
        : on_path(carver.take<bool>(demand.vertices)),
          ways(carver.take<Tally>(Ordered ? demand.arcs : 0)),
          ways_on(carver.take<Tally>(task.credits.credit == Credit::row ? ways.size() : 0)),
          tree(carver.take<WideSum>(task.follow.has_ratio() ? ways.size() : 0)),
          pruning(carver, demand) {}
  };

  std::int64_t steps = 0;

  KOKKOS_FUNCTION EnumeratingWalker(const Team& team, const Task& task, const Memory& memory,
                                    Carved<Frame<Place>> frames, const Outlet<Exec>& outlet)
      : team_(team.id()), task_(task), memory_(memory), frames_(frames), outlet_(outlet) {}

  KOKKOS_FUNCTION void attach(Problem& problem, Index depth) {
    trail_ = {problem.tables<BundleTables>(task_),
              problem.vertices(),
              problem.arcs(),
              problem.vertex_count,
              Kokkos::min(task_.max_hops, problem.most_hops()),
              problem.is_bounded(task_),
              problem.has_lengths(),
              memory_.on_path};
    problem_ = &problem;
    if (depth >= 0) return;
    for (Vertex v = 0; v < problem.vertex_count; ++v) trail_.on_path[v] = false;
    memory_.pruning.reset(trail_);
    steps += problem.vertex_count / 8;
  }

  KOKKOS_FUNCTION Span enter(Index depth, Index b) {
    Place place{local_head, 0, 0, 0};
    bool has_ways = true;
    if (b >= 0) {
      const auto bundle = trail_.bundles[b];
      const Index arrival = trail_.arrival(bundle, at(depth - 1).earliest);
      place = {bundle.head, arrival, trail_.earliest_after(arrival), hops_by(depth - 1, arrival)};
      if (Ordered && needs_ways()) has_ways = !count_ways(depth - 1, b, arrival).is_zero();
    }
    frames_[depth].arc = b;
    frames_[depth].place = place;
    KOKKOS_ASSERT(!trail_.on_path[place.vertex])
    trail_.on_path[place.vertex] = true;
    return has_ways ? trail_.bundles_from(place.vertex, trail_.max_hops - place.hops - 1) : Span{};
  }

  KOKKOS_FUNCTION void leave(Index depth) {
    const Vertex vertex = at(depth).vertex;
    trail_.on_path[vertex] = false;
    if (depth > 0) memory_.pruning.leave(trail_, depth, vertex, steps);
  }

  KOKKOS_FUNCTION Move examine(Index depth, Span& untried) {
    const Index hops_left = trail_.max_hops - (Ordered ? depth : at(depth).hops) - 1;
    const Index earliest = Ordered ? at(depth).earliest : 0;
    for (; untried.size() > 0; ++untried.begin, ++steps) {
      const Index b = untried.begin;
      const auto bundle = trail_.bundles[b];
      if (bundle.hops > hops_left || trail_.on_path[bundle.head]) continue;
      const Index arc = trail_.arrival(bundle, earliest);
      if (arc < 0) continue;
      if (bundle.head == local_root) {
        if (is_wanted(depth, arc) && !report(depth, b, arc)) return Move::stall;
        continue;
      }
      const Step step{depth, b, bundle.head, trail_.earliest_after(arc),
                      hops_left + 1 - trail_.hops_of(arc)};
      if (memory_.pruning.admits(trail_, step, steps)) {
        ++untried.begin;
        return Move::descend;
      }
    }
    return Move::stay;
  }

  KOKKOS_FUNCTION void finish() const { outlet_.finish(chunk_); }

 private:
  [[nodiscard]] KOKKOS_FUNCTION const Place& at(Index depth) const { return frames_[depth].place; }

  /// The hops of the path up to `depth`, and of one more arc.
  [[nodiscard]] KOKKOS_FUNCTION Index hops_by(Index depth, Index arc) const {
    return Ordered ? depth + 1 : at(depth).hops + trail_.hops_of(arc);
  }
  /// Of a path that this arc closes. To go back along the same chain makes no cycle.
  [[nodiscard]] KOKKOS_FUNCTION bool is_wanted(Index depth, Index arc) const {
    return hops_by(depth, arc) >= task_.min_hops && (Ordered || depth > 1 || !trail_.has_lengths);
  }

  /// The policies prune by the order of time alone. Under rules, a path may have no choices left.
  [[nodiscard]] KOKKOS_FUNCTION bool needs_ways() const {
    return !task_.wants_records() || task_.follow.has_rules();
  }
  [[nodiscard]] KOKKOS_FUNCTION ChoiceCounter counter() const {
    return {task_.follow, trail_, trail_.arcs, memory_.tree};
  }
  /// The bundle that led to this depth, and those of its arcs that the order of time allows.
  [[nodiscard]] KOKKOS_FUNCTION Span bundle_at(Index depth) const {
    return trail_.bundles[frames_[depth].arc].arcs;
  }
  [[nodiscard]] KOKKOS_FUNCTION Span arcs_at(Index depth) const {
    return {at(depth).arrival, bundle_at(depth).end};
  }

  /// Extends the choices of events of the path up to `depth` by a bundle, from its arc `first` on.
  KOKKOS_FUNCTION Tally count_ways(Index depth, Index b, Index first) {
    const Span arcs{first, trail_.bundles[b].arcs.end};
    steps += arcs.size();
    if (depth > 0)
      return counter().template spread<forward>(bundle_at(depth), arcs_at(depth), arcs,
                                                memory_.ways);
    for (Index arc = arcs.begin; arc < arcs.end; ++arc) memory_.ways[arc] = {1};
    return {std::uint64_t(arcs.size())};
  }

  /// Hands in the cycle that bundle `b` closes. False if there is no room for it.
  KOKKOS_FUNCTION bool report(Index depth, Index b, Index arc) {
    const Tally choices = Ordered && needs_ways() ? count_ways(depth, b, arc) : Tally{1};
    const Index hops = hops_by(depth, arc);
    if (task_.detail == Detail::totals) {
      Ordered ? outlet_.bins.add_alone(team_, hops, choices) : outlet_.bins.add_one(team_, hops);
      return true;
    }
    if (choices.is_zero()) return true;
    steps += depth / 4;
    const auto hop = [&](Index i) {
      return Hop{trail_.vertices[at(i).vertex].vertex,
                 trail_.arcs[i < depth ? at(i + 1).arrival : arc].event};
    };
    if (task_.wants_records()) return outlet_.record(task_, *problem_, depth + 1, hop, chunk_);
    if (Ordered && task_.credits.is_by_row()) {
      credit_rows(depth, b, arc);
      return true;
    }
    credit(hops, trail_.arcs[arc], choices.bits());
    for (Index i = 1; i <= depth; ++i) credit(hops, trail_.arcs[at(i).arrival], choices.bits());
    if (task_.start_hops > 0) credit(hops, {local_root, local_head, problem_->start}, 1);
    return true;
  }

  KOKKOS_FUNCTION void credit(Index hops, const LocalArc& arc, Count cycles) {
    task_.credits.add(trail_.vertices[arc.tail].vertex, trail_.vertices[arc.head].vertex, arc.event,
                      task_.start_hops + hops, cycles);
    ++steps;
  }

  /// An event is on the choices that arrive by it, times those that go on from it.
  KOKKOS_FUNCTION void credit_rows(Index depth, Index b, Index first) {
    const bool is_all = task_.credits.credit == Credit::row;
    Span bundle = trail_.bundles[b].arcs;
    Span known{first, bundle.end};
    for (Index arc = first; arc < known.end; ++arc) {
      credit(depth + 1, trail_.arcs[arc], memory_.ways[arc].bits());
      if (is_all) memory_.ways_on[arc] = {1};
    }
    for (Index d = depth; d > 0 && is_all; --d) {
      counter().template spread<backward>(bundle, known, arcs_at(d), memory_.ways_on);
      bundle = bundle_at(d);
      known = arcs_at(d);
      for (Index arc = known.begin; arc < known.end; ++arc)
        credit(depth + 1, trail_.arcs[arc], memory_.ways[arc].bits() * memory_.ways_on[arc].bits());
    }
  }

  int team_;
  const Task& task_;
  Memory memory_;
  Carved<Frame<Place>> frames_;
  const Outlet<Exec>& outlet_;
  Trail<Ordered> trail_;
  Problem* problem_ = nullptr;
  Span chunk_ = {};
};

}  // namespace cycle_enum::detail
