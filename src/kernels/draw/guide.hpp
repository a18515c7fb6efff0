// Tells a random path in a union which arcs have many ways to finish.
//
// Walks are easy to count, but nearly all of them go round the same few busy vertices. So a walk
// may not turn straight back, and each visit of a vertex multiplies its weight by that vertex's
// *penalty*. If the weighted walks visit it m times on average, the odds of a visit without its own
// penalty p would be m / p. A simple path visits it at most once, which leaves it free with the
// chance 1 / (1 + m / p), and that is its next penalty. This is belief propagation, as in Marinari,
// Monasson and Semerjian, "An algorithm for counting circuits" (2006).
//
// A poor guide only widens the interval. All that a draw needs of it is that no weight is zero.
#pragma once

#include <cycle_enum/kernels/draw/tables.hpp>
#include <cycle_enum/kernels/plan/draw_thresholds.hpp>

namespace cycle_enum::detail {

/// With time order one sweep carries the walks from end to end. Without it, one hop.
KOKKOS_INLINE_FUNCTION int guide_sweeps(const Task& task, Index vertices) {
  if (task.is_ordered()) return threshold::ordered_sweeps;
  return Kokkos::clamp(Kokkos::min(vertices, task.max_hops), +threshold::fewest_sweeps,
                       +threshold::most_sweeps);
}

/// One team's work on one guide.
template <class Team>
class GuideBuilder {
 public:
  KOKKOS_FUNCTION GuideBuilder(const Team& team, const Task& task, Problem& problem)
      : team_(team),
        task_(task),
        problem_(problem),
        guide_(problem.tables<Guide>(task)),
        arcs_(problem.arcs()),
        most_successors_(
            Kokkos::clamp(threshold::successors_per_sweep / Kokkos::max(problem.arc_count, 1), 2,
                          +threshold::most_successors)) {}

  /// Sorts by the graph's own numbers, so that a seed gives the same paths however the union was
  /// numbered.
  KOKKOS_FUNCTION void begin() const {
    const auto vertices = problem_.vertices();
    const bool is_ordered = task_.is_ordered();
    team_.sort(arcs_, [&](const LocalArc& a, const LocalArc& b) {
      if (a.tail != b.tail) return a.tail < b.tail;
      return is_ordered ? a.event < b.event : vertices[a.head].vertex < vertices[b.head].vertex;
    });
    team_.delimit(problem_.arc_count, guide_.offsets, [&](Index a) { return arcs_[a].tail; });
    team_.for_each(problem_.arc_count, [&](Index a) {
      guide_.onward[a] = successors(arcs_[a]);
      // What lies farther from the root than the sweeps reach looks as good as anything.
      guide_.to_root[a] = 1;
      guide_.from_head[a] = 0;
      if (is_ordered) guide_.by_time[a] = a;
    });
    team_.sort(guide_.by_time, [&](Index a, Index b) { return arcs_[a].event < arcs_[b].event; });
    team_.for_each(problem_.vertex_count, [&](Vertex v) {
      guide_.penalties[v] = 1.0 / Kokkos::max(guide_.arcs_of(v).size(), 1);
      if (v == 0) *guide_.tilt = 1;
    });
  }

  KOKKOS_FUNCTION void sweep(bool is_last) const {
    in_turn(backward, [&](Index a) {
      double walks = 0;
      for_each_successor(a, [&](Index b, double share) { walks += share * guide_.to_root[b]; });
      guide_.new_to_root[a] = arcs_[a].head == local_root ? 1 : limited(walks);
    });
    if (!is_last) pass_forward();
    if (!task_.is_ordered()) {
      team_.for_each(problem_.arc_count, [&](Index a) {
        guide_.to_root[a] = guide_.new_to_root[a];
        if (!is_last) guide_.from_head[a] = guide_.new_from_head[a];
      });
    }
    if (!is_last) adjust_penalties();
  }

 private:
  /// No product of two weights, nor a sum of such, leaves the range of a double.
  static constexpr double least_weight = 1e-120;
  static constexpr double least_penalty = 1e-12;

  static KOKKOS_FUNCTION double limited(double weight) {
    return Kokkos::clamp(weight, +least_weight, 1 / least_weight);
  }

  [[nodiscard]] KOKKOS_FUNCTION Span successors(const LocalArc& arc) const {
    Span later = guide_.arcs_of(arc.head);
    if (!task_.is_ordered()) return later;
    const FollowRule& follow = task_.follow;
    later.begin =
        bisect(later, [&](Index b) { return !follow.precedes(arc.event, arcs_[b].event); });
    if (follow.has_gap())
      later.end =
          bisect(later, [&](Index b) { return !follow.is_too_late(arc.event, arcs_[b].event); });
    return later;
  }

  /// With time order, each arc builds on those before it, so one thread takes them all.
  template <class Body>
  KOKKOS_FUNCTION void in_turn(int side, const Body& body) const {
    const Index count = problem_.arc_count;
    if (!task_.is_ordered()) return team_.for_each(count, body);
    team_.once([&] {
      for (Index i = 0; i < count; ++i) body(guide_.by_time[side == forward ? i : count - 1 - i]);
    });
  }

  /// Calls `visit(b, share)`, where the share has the penalty of the vertex between the two arcs.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_successor(Index a, const Visit& visit) const {
    const LocalArc arc = arcs_[a];
    const Span onward = guide_.onward[a];
    const Index stride =
        onward.size() <= most_successors_ ? 1 : 1 + (onward.size() - 1) / most_successors_;
    const double share = guide_.penalties[arc.head] * stride;
    for (Index b = onward.begin + (stride == 1 ? 0 : stride / 2); b < onward.end; b += stride) {
      if (arcs_[b].head != arc.tail && task_.follow.keeps_ratio(arc.event, arcs_[b].event))
        visit(b, share);
    }
  }

  KOKKOS_FUNCTION void pass_forward() const {
    team_.for_each(problem_.arc_count,
                   [&](Index a) { guide_.new_from_head[a] = arcs_[a].tail == local_head ? 1 : 0; });
    in_turn(forward, [&](Index a) {
      const double walks = limited(guide_.from_head[a]);
      for_each_successor(a, [&](Index b, double share) {
        if (task_.is_ordered())
          guide_.new_from_head[b] += share * walks;
        else
          team_.add(guide_.new_from_head[b], share * walks);
      });
    });
  }

  KOKKOS_FUNCTION void adjust_penalties() const {
    // Every visit of a vertex leaves it, and every walk leaves the head once.
    team_.for_each(problem_.vertex_count, [&](Vertex v) {
      double walks = 0;
      for (auto [a, end] = guide_.arcs_of(v); a < end; ++a)
        walks += limited(guide_.from_head[a]) * guide_.to_root[a];
      guide_.visits[v] = walks;
    });
    const double all = guide_.visits[local_head];
    // The walks from the two ends have not met yet.
    if (all < Kokkos::sqrt(least_weight)) return team_.sync();
    const double step = task_.is_ordered() ? threshold::ordered_step : threshold::unordered_step;
    const double old_tilt = team_.read(*guide_.tilt);
    const double tilt = problem_.is_bounded(task_) ? next_tilt(old_tilt, all, step) : 1;
    team_.for_each(problem_.vertex_count, [&](Vertex v) {
      const double penalty = guide_.penalties[v];
      const double wanted = old_tilt / (1 + guide_.visits[v] / all / penalty * old_tilt);
      guide_.penalties[v] = Kokkos::clamp(
          penalty * Kokkos::pow(wanted / penalty, step) * tilt / old_tilt, +least_penalty, 1.0);
      if (v == 0) *guide_.tilt = tilt;
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION double next_tilt(double tilt, double all_walks, double step) const {
    constexpr double unit = 1 << 20;
    const double mean_hops =
        double(team_.sum(problem_.vertex_count,
                         [&](Vertex v) {
                           return std::int64_t(unit *
                                               Kokkos::min(guide_.visits[v] / all_walks, 16.0));
                         })) /
        unit;
    return Kokkos::clamp(tilt * Kokkos::pow(task_.max_hops / mean_hops, 2 * step), +least_penalty,
                         1.0);
  }

  const Team& team_;
  const Task& task_;
  Problem& problem_;
  Guide guide_;
  Carved<LocalArc> arcs_;
  /// A sweep reads only so many of an arc's successors, evenly spaced.
  Index most_successors_;
};

}  // namespace cycle_enum::detail
