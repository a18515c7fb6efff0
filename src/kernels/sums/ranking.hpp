// Ranks the events of a stretch by amount, for the passes in one direction (places.hpp).
#pragma once

#include <cycle_enum/kernels/sums/places.hpp>

namespace cycle_enum::detail {

template <class Team, int S>
class Ranking {
 public:
  KOKKOS_FUNCTION Ranking(const Team& team, const FollowRule& follow, const Stretch<Team>& stretch,
                          const RankSpace& space)
      : team_(team), follow_(follow), stretch_(stretch), space_(space) {}

  /// Fills the space. Returns the places that the vertices and the edges take.
  [[nodiscard]] KOKKOS_FUNCTION StretchSizes run() const {
    const Index at_vertices = rank_at_vertices();
    return {at_vertices, rank_on_edges()};
  }

 private:
  using Item = RankSpace::Item;

  struct ByGroupAndAmount {
    KOKKOS_FUNCTION bool operator()(const Item& a, const Item& b) const {
      return a.group != b.group ? a.group < b.group : a.amount < b.amount;
    }
  };

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return stretch_.events.size(); }
  [[nodiscard]] KOKKOS_FUNCTION Step step_of(Index i) const {
    return stretch_[stretch_.events.begin + i];
  }

  /// Also marks the first item of each group as that of a rank.
  template <class GroupOf>
  KOKKOS_FUNCTION void sort_by(Index groups, const GroupOf& group_of) const {
    const Carved<Item> items = space_.items.first(count());
    team_.for_each(count(), [&](Index i) {
      items[i] = {group_of(step_of(i)), i, follow_.amounts[stretch_.events.begin + i]};
    });
    team_.sort(items, ByGroupAndAmount{});
    team_.delimit(count(), space_.offsets.first(groups + 1),
                  [&](Index at) { return items[at].group; });
    team_.for_each(count() + 1, [&](Index at) {
      space_.ranks_before[at] = at == 0 || at == count() || items[at].group != items[at - 1].group;
    });
  }

  /// Turns the marks and the offsets into ranks, and returns how many there are.
  [[nodiscard]] KOKKOS_FUNCTION Index number_ranks(Index groups) const {
    const Carved<Index> before = space_.ranks_before;
    const Index marks = team_.scan(
        count() + 1, [&](Index at) { return before[at]; },
        [&](Index at, Index sum) { before[at] = sum; });
    team_.for_each(groups + 1,
                   [&](Index group) { space_.offsets[group] = before[space_.offsets[group]]; });
    return marks - 1;
  }

  /// The items that the pass may take before an event with this amount, among some at one vertex.
  [[nodiscard]] KOKKOS_FUNCTION Span followed_by(double amount, Span some) const {
    const Index first = bisect(some, [&](Index at) {
      const double other = space_.items[at].amount;
      return S == forward ? follow_.rises(other, amount) : follow_.falls(amount, other);
    });
    return {first, bisect({first, some.end}, [&](Index at) {
              const double other = space_.items[at].amount;
              return !(S == forward ? follow_.falls(other, amount) : follow_.rises(amount, other));
            })};
  }

  [[nodiscard]] KOKKOS_FUNCTION Index rank_at_vertices() const {
    const Index vertices = stretch_.sizes().vertices;
    const Carved<Index> before = space_.ranks_before;
    sort_by(vertices, [](Step step) { return step.ends[1 - S]; });
    team_.for_each(count(), [&](Index at) {
      const Item item = space_.items[at];
      const Span range = followed_by(item.amount, space_.tree_of(step_of(item.event).ends[S]));
      space_.of_event[item.event].before.range = range;
      Team::raise(before[range.begin], 1);
      Team::raise(before[range.end], 1);
    });
    const Index ranks = number_ranks(vertices);
    team_.for_each(count(), [&](Index at) {
      const Item item = space_.items[at];
      EdgeRank& rank = space_.of_event[item.event];
      const Span range = rank.before.range;
      rank.before = {space_.offsets[step_of(item.event).ends[S]],
                     {before[range.begin], before[range.end]}};
      rank.at_end = {space_.tree_of(item.group), before[at + 1] - 1};
    });
    return ranks;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index rank_on_edges() const {
    const Index edges = stretch_.sizes().edges;
    const Carved<Index> before = space_.ranks_before;
    sort_by(edges, [](Step step) { return step.edge; });
    team_.for_each(count() - 1, [&](Index at) {
      const EdgeRank& a = space_.of_event[space_.items[at].event];
      const EdgeRank& b = space_.of_event[space_.items[at + 1].event];
      if (a.at_end.place != b.at_end.place || a.before.range.begin != b.before.range.begin ||
          a.before.range.end != b.before.range.end)
        before[at + 1] = 1;
    });
    const Index ranks = number_ranks(edges);
    team_.for_each(count(), [&](Index at) {
      const Item item = space_.items[at];
      const Index rank = space_.rank_of[item.event] = before[at + 1] - 1;
      if (rank != before[at]) return;
      space_.ranks[rank] = space_.of_event[item.event];
      space_.ranks[rank].on_edge = {space_.tree_of(item.group), rank};
    });
    team_.for_each(count(), [&](Index at) {
      if (before[at + 1] == before[at]) return;
      EdgeRank& rank = space_.ranks[before[at]];
      rank.before_on_reverse =
          space_.arriving_on(step_of(space_.items[at].event).reverse(), rank.before.range);
    });
    return ranks;
  }

  const Team& team_;
  const FollowRule& follow_;
  const Stretch<Team>& stretch_;
  const RankSpace& space_;
};

}  // namespace cycle_enum::detail
