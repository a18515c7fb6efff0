// How an enumeration avoids dead ends. The search has already checked the path, the time and the
// distance to the root when it asks a policy whether it `admits` a step. `leave` tells the policy
// that the last vertex has left the path.
#pragma once

#include <cycle_enum/kernels/enumerate/tables.hpp>

namespace cycle_enum::detail {

/// A problem and the path in it, as the policies see them.
template <bool Ordered>
struct Trail : BundleTables {
  Carved<LocalVertex> vertices = {};
  Carved<LocalArc> arcs = {};
  Index vertex_count = 0;
  Index max_hops = 0;
  bool bounded = false;
  bool has_lengths = false;
  Carved<bool> on_path = {};

  [[nodiscard]] KOKKOS_FUNCTION Index hops_of(Index arc) const {
    return !Ordered && has_lengths ? arcs[arc].event : 1;
  }

  [[nodiscard]] KOKKOS_FUNCTION Span bundles_from(Vertex v) const {
    return {out_offsets[v], out_offsets[v + 1]};
  }

  /// Leaves out some of those whose heads are more than `hops_left` from the root.
  [[nodiscard]] KOKKOS_FUNCTION Span bundles_from(Vertex v, Index hops_left) const {
    if constexpr (Ordered) return bundles_from(v);
    if (has_lengths && bounded) {
      const Span all = bundles_from(v);
      return {all.begin, gallop(all, [&](Index b) { return bundles[b].hops <= hops_left; })};
    }
    const Index first = (sorted_hops + 1) * v;
    return {nearness_offsets[first],
            nearness_offsets[first + Kokkos::min(hops_left, +sorted_hops) + 1]};
  }

  /// The bundle's first arc whose event is `earliest` or later, or -1.
  [[nodiscard]] KOKKOS_FUNCTION Index arrival(const Bundle& bundle, Index earliest) const {
    if constexpr (!Ordered) return bundle.arcs.begin;
    if (arcs[bundle.arcs.end - 1].event < earliest) return -1;
    return bisect(bundle.arcs, [&](Index i) { return arcs[i].event < earliest; });
  }

  [[nodiscard]] KOKKOS_FUNCTION Index earliest_after(Index arc) const {
    return Ordered ? after[arc] : 0;
  }
};

/// A step that the search would like to take.
struct Step {
  Index depth;
  Index bundle;
  Vertex head;
  /// The first event that may follow, and the hops that may.
  Index earliest;
  Index hops_left;
};

template <bool Ordered>
struct NoPruning {
  KOKKOS_FUNCTION NoPruning(Carver& /*carver*/, const Demand& /*demand*/) {}
  static KOKKOS_FUNCTION void reset(const auto& /*trail*/) {}
  static KOKKOS_FUNCTION bool admits(const auto&... /*step*/) { return true; }
  static KOKKOS_FUNCTION void leave(const auto&... /*vertex*/) {}
};

/// Johnson's blocking (SIAM J. Comput. 1975), with closing times where time counts (Kumar and
/// Calders, VLDB 2018).
///
/// A vertex has a barrier: what a path must have left to get from it to the root. That is hops
/// under a bound, the negated latest event with time, and otherwise zero or, if blocked, infinite.
/// A barrier is never higher than any arc to a vertex off the path allows, so it never hides a
/// cycle, whether the bound cut the search short or another team took a part of it.
template <bool Ordered>
class Johnson {
 public:
  KOKKOS_FUNCTION Johnson(Carver& carver, const Demand& demand)
      : states_(carver.take<State>(demand.vertices)),
        lowered_(carver.take<Vertex>(demand.vertices)) {}

  KOKKOS_FUNCTION void reset(const Trail<Ordered>& trail) {
    for (Vertex v = 0; v < trail.vertex_count; ++v) {
      Index lowest = trail.bounded ? trail.vertices[v].hops : 0;
      if constexpr (Ordered) {
        // Negated once, at the end: CUDA 13.0 drops a sign from a minimum of negated values.
        Index latest = v == local_root ? infinite : -infinite;
        for (Index b = trail.out_offsets[v]; b < trail.out_offsets[v + 1]; ++b) {
          latest = Kokkos::max(latest, trail.arcs[trail.bundles[b].arcs.end - 1].event);
        }
        lowest = -latest;
      }
      states_[v] = {lowest, lowest, false, false};
    }
  }

  KOKKOS_FUNCTION bool admits(const Trail<Ordered>& /*trail*/, const Step& step,
                              std::int64_t& /*steps*/) const {
    return states_[step.head].barrier <= (Ordered ? -step.earliest : step.hops_left);
  }

  KOKKOS_FUNCTION void leave(const Trail<Ordered>& trail, Index /*depth*/, Vertex vertex,
                             std::int64_t& steps) {
    State& state = states_[vertex];
    const Span out = trail.bundles_from(vertex);
    Index barrier = infinite;
    for (Index b = out.begin; b < out.end && barrier > state.lowest; ++b) {
      if (!trail.on_path[trail.bundles[b].head]) barrier = Kokkos::min(barrier, through(trail, b));
    }
    state.barrier = Kokkos::max(barrier, state.lowest);
    if (barrier > state.lowest) {
      for (Index b = out.begin; b < out.end; ++b)
        states_[trail.bundles[b].head].blocks_others = true;
    }
    if (state.blocks_others && barrier != infinite) unblock(trail, vertex, steps);
  }

 private:
  struct State {
    Index barrier;
    /// The barrier when the path is in nobody's way.
    Index lowest;
    /// Whether a predecessor waits for this barrier to fall: Johnson's list is not empty.
    bool blocks_others;
    bool is_pending;
  };

  /// The barrier of a bundle's tail, if this bundle were its only way on.
  [[nodiscard]] KOKKOS_FUNCTION Index through(const Trail<Ordered>& trail, Index b) const {
    const auto bundle = trail.bundles[b];
    const Index barrier = states_[bundle.head].barrier;
    if (barrier == infinite) return infinite;
    if constexpr (!Ordered) return barrier + (trail.bounded ? trail.hops_of(bundle.arcs.begin) : 0);
    const Index end = bisect(bundle.arcs, [&](Index i) { return trail.after[i] <= -barrier; });
    return end == bundle.arcs.begin ? infinite : -trail.arcs[end - 1].event;
  }

  KOKKOS_FUNCTION void unblock(const Trail<Ordered>& trail, Vertex first, std::int64_t& steps) {
    lowered_[0] = first;
    for (Index pending = 1; pending > 0;) {
      const Vertex vertex = lowered_[--pending];
      State& state = states_[vertex];
      state.is_pending = false;
      state.blocks_others = state.barrier > state.lowest;
      for (Index i = trail.in_offsets[vertex]; i < trail.in_offsets[vertex + 1]; ++i, ++steps) {
        const Index b = trail.in_bundles[i];
        const Vertex tail = trail.arcs[trail.bundles[b].arcs.begin].tail;
        State& before = states_[tail];
        if (before.barrier == before.lowest || trail.on_path[tail]) continue;
        const Index barrier = Kokkos::max(through(trail, b), before.lowest);
        if (barrier >= before.barrier) continue;
        before.barrier = barrier;
        if (!before.blocks_others || before.is_pending) continue;
        before.is_pending = true;
        lowered_[pending++] = tail;
      }
    }
  }

  Carved<State> states_;
  Carved<Vertex> lowered_;
};

/// Read and Tarjan's path extension (Networks 1975): a step is taken only with a whole way to the
/// root in hand, and following that way needs no further search.
template <bool Ordered>
class ReadTarjan {
 public:
  KOKKOS_FUNCTION ReadTarjan(Carver& carver, const Demand& demand)
      : memo_(carver.take<Memo>(1)),
        visits_(carver.take<Visit>(demand.vertices)),
        extension_(carver.take<Index>(demand.vertices)),
        queue_(carver.take<Reached>(demand.arcs)) {}

  KOKKOS_FUNCTION void reset(const Trail<Ordered>& trail) {
    for (Vertex v = 0; v < trail.vertex_count; ++v) visits_[v] = {};
    *memo_ = {0, -1, false};
  }

  KOKKOS_FUNCTION bool admits(const Trail<Ordered>& trail, const Step& step, std::int64_t& steps) {
    const bool is_known = memo_->followed == step.depth && extension_[step.depth] == step.bundle;
    if (!is_known && !extend(trail, step, steps)) return false;
    memo_->followed = step.depth + 1;
    return true;
  }

  KOKKOS_FUNCTION void leave(const Trail<Ordered>& /*trail*/, Index depth, Vertex /*vertex*/,
                             std::int64_t& /*steps*/) {
    if (memo_->followed >= depth) memo_->followed = -1;
    memo_->dead_ends_hold = false;
  }

 private:
  /// In the stack's memory, so that the end of a launch does not lose the extension.
  struct Memo {
    std::int64_t stamp;
    /// The depth down to which the path has kept to the extension, or -1.
    Index followed;
    bool dead_ends_hold;
  };

  struct Visit {
    std::int64_t stamp;
    Index earliest;
  };

  struct alignas(16) Reached {
    Index bundle;
    Index parent;
    Index earliest;
    Index hops;
  };

  /// True unless this search has been at the vertex as early.
  KOKKOS_FUNCTION bool visit(Vertex vertex, Index earliest, std::int64_t stamp) {
    if (visits_[vertex].stamp == stamp && visits_[vertex].earliest <= earliest) return false;
    visits_[vertex] = {stamp, earliest};
    return true;
  }

  /// Searches breadth-first, because the shortest extension is the one that a bound allows. Where
  /// arcs have lengths it may find one that is too long, which prunes less and hides no cycle.
  KOKKOS_FUNCTION bool extend(const Trail<Ordered>& trail, const Step& step, std::int64_t& steps) {
    const std::int64_t stamp = memo_->dead_ends_hold ? memo_->stamp : ++memo_->stamp;
    // What a failed search reached stays a dead end until the path shrinks, unless a bound failed
    // it.
    memo_->dead_ends_hold = !trail.bounded;
    if (!visit(step.head, step.earliest, stamp)) return false;
    queue_[0] = {step.bundle, -1, step.earliest, 0};
    for (Index next = 0, size = 1; next < size; ++next) {
      const Reached from = queue_[next];
      const Span out = trail.bundles_from(trail.bundles[from.bundle].head);
      steps += out.size();
      for (Index b = out.begin; b < out.end; ++b) {
        const auto bundle = trail.bundles[b];
        if (trail.on_path[bundle.head] || bundle.hops >= step.hops_left - from.hops) continue;
        const Index arc = trail.arrival(bundle, from.earliest);
        if (arc < 0) continue;
        if (bundle.head == local_root) {
          extension_[step.depth + from.hops + 1] = b;
          for (Index i = next; i >= 0; i = queue_[i].parent) {
            extension_[step.depth + queue_[i].hops] = queue_[i].bundle;
          }
          memo_->dead_ends_hold = false;
          return true;
        }
        const Index earliest = trail.earliest_after(arc);
        if (visit(bundle.head, earliest, stamp))
          queue_[size++] = {b, next, earliest, from.hops + 1};
      }
    }
    return false;
  }

  Carved<Memo> memo_;
  Carved<Visit> visits_;
  /// By depth, the bundles of the last extension found.
  Carved<Index> extension_;
  Carved<Reached> queue_;
};

}  // namespace cycle_enum::detail
