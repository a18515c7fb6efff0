// The walker that visits every vertex cycle of a problem, under a pruning policy. Unless each
// choice of events is to be listed, it takes an edge's events as one bundle and counts the choices.
#pragma once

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
  };

  struct Memory {
    Carved<bool> on_path;
    /// For an arc of a bundle on the path: the choices of events that arrive by it or earlier.
    Carved<Tally> ways;
    Pruning<Ordered> pruning;

    KOKKOS_FUNCTION Memory(Carver& carver, const Demand& demand)
        : on_path(carver.take<bool>(demand.vertices)),
          ways(carver.take<Tally>(Ordered ? demand.arcs : 0)),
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
              Kokkos::min(task_.max_hops, problem.vertex_count),
              problem.is_bounded(task_),
              memory_.on_path};
    problem_ = &problem;
    if (depth >= 0) return;
    for (Vertex v = 0; v < problem.vertex_count; ++v) trail_.on_path[v] = false;
    memory_.pruning.reset(trail_);
    steps += problem.vertex_count / 8;
  }

  KOKKOS_FUNCTION Span enter(Index depth, Index b) {
    Place place{local_head, 0, 0};
    if (b >= 0) {
      const auto bundle = trail_.bundles[b];
      const Index arrival = trail_.arrival(bundle, at(depth - 1).earliest);
      place = {bundle.head, arrival, trail_.earliest_after(arrival)};
      if (Ordered) count_ways(depth - 1, b, arrival);
    }
    frames_[depth].arc = b;
    frames_[depth].place = place;
    KOKKOS_ASSERT(!trail_.on_path[place.vertex])
    trail_.on_path[place.vertex] = true;
    return trail_.bundles_from(place.vertex);
  }

  KOKKOS_FUNCTION void leave(Index depth) {
    const Vertex vertex = at(depth).vertex;
    trail_.on_path[vertex] = false;
    if (depth > 0) memory_.pruning.leave(trail_, depth, vertex, steps);
  }

  KOKKOS_FUNCTION Move examine(Index depth, Span& untried) {
    const Index hops_left = trail_.max_hops - depth - 1;
    const Index earliest = Ordered ? at(depth).earliest : 0;
    for (; untried.size() > 0; ++untried.begin, ++steps) {
      const Index b = untried.begin;
      const auto bundle = trail_.bundles[b];
      if (bundle.hops > hops_left || trail_.on_path[bundle.head]) continue;
      const Index arc = trail_.arrival(bundle, earliest);
      if (arc < 0) continue;
      if (bundle.head == local_root) {
        if (depth + 1 >= task_.min_hops && !report(depth, b, arc)) return Move::stall;
      } else if (memory_.pruning.admits(
                     trail_, Step{depth, b, bundle.head, trail_.earliest_after(arc), hops_left},
                     steps)) {
        ++untried.begin;
        return Move::descend;
      }
    }
    return Move::stay;
  }

  KOKKOS_FUNCTION void finish() const { outlet_.finish(chunk_); }

 private:
  [[nodiscard]] KOKKOS_FUNCTION const Place& at(Index depth) const { return frames_[depth].place; }

  /// Extends the choices of events of the path up to `depth` by a bundle, from its arc `first` on.
  KOKKOS_FUNCTION Tally count_ways(Index depth, Index b, Index first) {
    const Carved<Tally> ways = memory_.ways;
    const Span before =
        depth == 0 ? Span{} : Span{at(depth).arrival, trail_.bundles[frames_[depth].arc].arcs.end};
    const Index end = trail_.bundles[b].arcs.end;
    Tally sum;
    for (Index arc = first, last = before.begin; arc < end; ++arc) {
      while (last + 1 < before.end && trail_.after[last + 1] <= trail_.arcs[arc].event) ++last;
      sum += depth == 0 ? Tally{1} : ways[last];
      ways[arc] = sum;
    }
    steps += end - first;
    return sum;
  }

  /// Hands in the cycle that bundle `b` closes. False if there is no room for it.
  KOKKOS_FUNCTION bool report(Index depth, Index b, Index arc) {
    const auto hop = [&](Index i) {
      const LocalArc local = trail_.arcs[i < depth ? at(i + 1).arrival : arc];
      return Hop{trail_.vertices[local.tail].vertex, local.event};
    };
    const auto choices = [&] { return count_ways(depth, b, arc); };
    if (task_.detail != Detail::totals) steps += depth / 4;
    return outlet_.template add<Ordered>(team_, task_, *problem_, depth + 1, hop, choices, chunk_);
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
