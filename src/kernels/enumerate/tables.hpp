// A problem's arcs by their tails, to be taken a bundle at a time.
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

struct BundleTables {
  /// The arcs between two vertices, or one of them where every choice of events is listed.
  struct alignas(16) Bundle {
    Vertex head;
    /// At most those that are left after its first.
    Index hops;
    Span arcs;
  };

  struct ByEndsAndTime {
    KOKKOS_FUNCTION bool operator()(const LocalArc& a, const LocalArc& b) const {
      if (a.tail != b.tail) return a.tail < b.tail;
      return a.head != b.head ? a.head < b.head : a.event < b.event;
    }
  };

  struct Amount {
    double amount;
    Index bundle;
    Index arc;
  };
  struct ByBundleAndAmount {
    KOKKOS_FUNCTION bool operator()(const Amount& a, const Amount& b) const {
      return a.bundle != b.bundle ? a.bundle < b.bundle : a.amount < b.amount;
    }
  };

  /// Without time order, a vertex's bundles come by their hops to the root, of which so many are
  /// told apart. Most steps of a bounded search are its last two, which then read no arc in vain.
  /// Where arcs have lengths, all are told apart.
  static constexpr Index sorted_hops = 2;
  struct ByTailAndHops {
    const LocalArc* arcs;
    KOKKOS_FUNCTION bool operator()(const Bundle& a, const Bundle& b) const {
      const Index tails = arcs[a.arcs.begin].tail - arcs[b.arcs.begin].tail;
      return tails != 0 ? tails < 0 : a.hops < b.hops;
    }
  };

  Carved<Bundle> bundles;
  Carved<Index> nearness_offsets;
  Carved<Index> out_offsets;
  Carved<Index> in_offsets;
  Carved<Index> in_bundles;
  /// For each arc, the first event that may follow it.
  Carved<Index> after;
  /// Under a ratio: each bundle's arcs by amount, and each arc's place among those.
  Carved<Amount> by_amount;
  Carved<Index> amount_ranks;

  BundleTables() = default;
  KOKKOS_FUNCTION BundleTables(Carver& carver, const Problem& problem, const Task& task)
      : bundles(carver.take<Bundle>(problem.arc_count)),
        nearness_offsets(carver.take<Index>(
            task.is_ordered() ? 0 : (sorted_hops + 1) * std::size_t(problem.vertex_count) + 1)),
        out_offsets(carver.take<Index>(problem.vertex_count + 1)),
        in_offsets(carver.take<Index>(problem.vertex_count + 1)),
        in_bundles(carver.take<Index>(problem.arc_count)),
        after(carver.take<Index>(task.is_ordered() ? problem.arc_count : 0)),
        by_amount(carver.take<Amount>(sorts_amounts(problem, task) ? problem.arc_count : 0)),
        amount_ranks(carver.take<Index>(by_amount.size())) {}

  static KOKKOS_FUNCTION bool sorts_amounts(const Problem& problem, const Task& task) {
    return task.follow.has_ratio() && task.detail != Detail::every_cycle &&
           problem.arc_count >= threshold::fewest_arcs_for_tree;
  }

  template <class Team>
  KOKKOS_FUNCTION void fill(const Team& team, const Task& task, Problem& problem) const {
    const Carved<LocalArc> arcs = problem.arcs();
    const Index count =
        task.is_ordered() ? bundle_events(team, task, problem) : bundle_edges(team, problem);
    team.delimit(count, out_offsets, [&](Index b) { return arcs[bundles[b].arcs.begin].tail; });
    team.group_by(
        count, in_offsets, [&](Index b) { return bundles[b].head; },
        [&](Index b, Index at) { in_bundles[at] = b; });
    if (task.follow.has_rules() && task.detail == Detail::every_cycle)
      measure_under_rules(team, task, problem);
    if (by_amount.size() == 0) return;
    team.sort(by_amount, ByBundleAndAmount{});
    team.for_each(problem.arc_count, [&](Index i) {
      amount_ranks[by_amount[i].arc] = i - bundles[by_amount[i].bundle].arcs.begin;
    });
  }

 private:
  /// These two make the bundles, in the order of their tails, and return their number.
  template <class Team>
  [[nodiscard]] KOKKOS_FUNCTION Index bundle_edges(const Team& team, Problem& problem) const {
    const Carved<LocalArc> arcs = problem.arcs();
    const Carved<LocalVertex> vertices = problem.vertices();
    const bool has_lengths = problem.has_lengths();
    const auto hops = [&](Index i) {
      return (has_lengths ? arcs[i].event - 1 : 0) + vertices[arcs[i].head].hops;
    };
    team.group_by(
        problem.arc_count, nearness_offsets,
        [&](Index i) {
          return (sorted_hops + 1) * arcs[i].tail + Kokkos::min(hops(i), +sorted_hops);
        },
        [&](Index i, Index at) {
          bundles[at] = Bundle{arcs[i].head, hops(i), Span{i, i + 1}};
        });
    if (has_lengths) team.sort(bundles, ByTailAndHops{arcs.data()});
    return problem.arc_count;
  }

  template <class Team>
  [[nodiscard]] KOKKOS_FUNCTION Index bundle_events(const Team& team, const Task& task,
                                                    Problem& problem) const {
    const Carved<LocalArc> arcs = problem.arcs();
    team.sort(arcs, ByEndsAndTime{});
    const auto share_bundle = [&](Index a, Index b) {
      return task.detail != Detail::every_cycle && arcs[a].tail == arcs[b].tail &&
             arcs[a].head == arcs[b].head;
    };
    const auto begins_bundle = [&](Index i) { return i == 0 || !share_bundle(i - 1, i); };
    return team.scan(problem.arc_count, begins_bundle, [&](Index i, Index bundle) {
      after[i] = task.follow.first_successor(arcs[i].event);
      if (by_amount.size() > 0)
        by_amount[i] = {task.follow.amounts[arcs[i].event], bundle - Index{!begins_bundle(i)}, i};
      if (!begins_bundle(i)) return;
      const Index end =
          gallop({i + 1, problem.arc_count}, [&](Index j) { return share_bundle(i, j); });
      bundles[bundle] = {arcs[i].head, problem.vertices()[arcs[i].head].hops, {i, end}};
    });
  }

  /// Where each arc is a bundle: finds its hops to the root by events that may follow each other.
  /// Else a listing would try every choice of events that keeps the rules up to its last hop.
  template <class Team>
  KOKKOS_FUNCTION void measure_under_rules(const Team& team, const Task& task,
                                           Problem& problem) const {
    const Carved<LocalArc> arcs = problem.arcs();
    const Carved<LocalVertex> vertices = problem.vertices();
    team.for_each(problem.arc_count,
                  [&](Index i) { bundles[i].hops = arcs[i].head == local_root ? 0 : infinite; });
    for (Index hops = 1, found = 1; found > 0 && hops < task.max_hops; ++hops) {
      found = Index(team.sum(problem.arc_count, [&](Index i) {
        const Vertex head = arcs[i].head;
        if (bundles[i].hops != infinite || vertices[head].hops > hops) return false;
        for (Index next = out_offsets[head]; next < out_offsets[head + 1]; ++next) {
          if (Team::latest(bundles[next].hops) != hops - 1 ||
              !task.follow.may_follow(arcs[i].event, arcs[next].event))
            continue;
          poke(bundles[i].hops, hops);
          return true;
        }
        return false;
      }));
      if (hops < threshold::most_measured_hops) continue;
      team.for_each(problem.arc_count, [&](Index i) {
        if (bundles[i].hops == infinite)
          bundles[i].hops = Kokkos::max(hops + 1, vertices[arcs[i].head].hops);
      });
      return;
    }
  }
};

}  // namespace cycle_enum::detail
