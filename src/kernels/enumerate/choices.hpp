// How many choices of events lead to each arc of a bundle, from those of the bundle next to it.
//
// Both are in the order of time, so the arcs that may go with one are a stretch of the other bundle
// that only moves forward, and its sum is kept up. Under a ratio only some amounts in the stretch
// count. Its arcs are then held in a Fenwick tree by amount, unless they are few.
#pragma once

#include <cycle_enum/kernels/enumerate/tables.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>

namespace cycle_enum::detail {

struct ChoiceCounter {
  const FollowRule& follow;
  const BundleTables& tables;
  Carved<LocalArc> arcs;
  /// At the places of a bundle's arcs.
  Carved<WideSum> tree;

  /// Sets `ways` of the `wanted` arcs from those of the `known` ones, which are the last of their
  /// `bundle`, and the hop before if the side is `forward`. Returns the sum.
  template <int Side>
  KOKKOS_FORCEINLINE_FUNCTION Tally spread(Span bundle, Span known, Span wanted,
                                           Carved<Tally> ways) const {
    const bool has_tree = follow.has_ratio() && known.size() >= threshold::fewest_arcs_for_tree;
    for (Index i = bundle.begin; has_tree && i < bundle.end; ++i) tree[i] = {};
    WideSum sum;
    const auto change = [&](Index arc, const WideSum& amount) {
      sum += amount;
      if (!has_tree || ways[arc].is_zero()) return;
      for (Index i = tables.amount_ranks[arc]; i < bundle.size(); i |= i + 1)
        tree[bundle.begin + i] += amount;
    };
    Tally total;
    Span stretch{known.begin, known.begin};
    for (Index arc = wanted.begin; arc < wanted.end; ++arc) {
      for (; stretch.end < known.end && !is_ahead<Side>(stretch.end, arc); ++stretch.end)
        change(stretch.end, WideSum(ways[stretch.end]));
      for (; stretch.size() > 0 && is_behind<Side>(stretch.begin, arc); ++stretch.begin)
        change(stretch.begin, -WideSum(ways[stretch.begin]));
      Tally found = sum.tally();
      if (follow.has_ratio() && !found.is_zero())
        found = has_tree ? from_tree<Side>(bundle, arc) : one_by_one<Side>(stretch, arc, ways);
      total += ways[arc] = found;
    }
    return total;
  }

 private:
  /// Whether a known arc is too late for a wanted one, and whether it is too early.
  template <int Side>
  [[nodiscard]] KOKKOS_FUNCTION bool is_ahead(Index known, Index wanted) const {
    return Side == forward ? tables.after[known] > arcs[wanted].event
                           : follow.is_too_late(arcs[wanted].event, arcs[known].event);
  }
  template <int Side>
  [[nodiscard]] KOKKOS_FUNCTION bool is_behind(Index known, Index wanted) const {
    return is_ahead<1 - Side>(wanted, known);
  }

  template <int Side>
  [[nodiscard]] KOKKOS_FUNCTION Tally one_by_one(Span stretch, Index arc,
                                                 Carved<Tally> ways) const {
    Tally sum;
    for (Index i = stretch.begin; i < stretch.end; ++i) {
      if (follow.keeps_ratio(arcs[Side == forward ? i : arc].event,
                             arcs[Side == forward ? arc : i].event))
        sum += ways[i];
    }
    return sum;
  }

  template <int Side>
  [[nodiscard]] KOKKOS_FUNCTION Tally from_tree(Span bundle, Index arc) const {
    const double own = follow.amounts[arcs[arc].event];
    const auto amount = [&](Index i) { return tables.by_amount[i].amount; };
    const Index first = bisect(bundle, [&](Index i) {
      return Side == forward ? follow.rises(amount(i), own) : follow.falls(own, amount(i));
    });
    const Index end = bisect({first, bundle.end}, [&](Index i) {
      return !(Side == forward ? follow.falls(amount(i), own) : follow.rises(own, amount(i)));
    });
    // The sums of two prefixes have the same terms from where they meet.
    WideSum sum;
    Index low = first - bundle.begin;
    Index high = end - bundle.begin;
    for (; high > low; high &= high - 1) sum += tree[bundle.begin + high - 1];
    for (; low > high; low &= low - 1) sum += -tree[bundle.begin + low - 1];
    return sum.tally();
  }
};

}  // namespace cycle_enum::detail
