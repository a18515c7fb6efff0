// Whether the paths of a union without time order will merge, when the bound lets each cover only a
// small part of it. In a random graph they will not, and a state costs tens of a search's steps.
#pragma once

#include <cycle_enum/kernels/union_space.hpp>

namespace cycle_enum::detail {

/// About how many paths of `hops` hops share their vertices, where a share `density` of the pairs
/// of vertices has an arc.
KOKKOS_INLINE_FUNCTION float orders_of_a_set(Index hops, float density) {
  float orders = 1;
  for (Index hop = 1; hop <= hops; ++hop) orders *= static_cast<float>(hop) * density;
  return orders;
}

/// Uses the notes, and looks only at the vertices that have a bit.
template <class Team>
class OverlapJudge {
 public:
  KOKKOS_FUNCTION OverlapJudge(const Team& team, const LocalGraph& graph, UnionCounters& counters)
      : team_(team), graph_(graph), counters_(counters) {}

  /// Then many paths take the same vertices in different orders.
  [[nodiscard]] KOKKOS_FUNCTION bool is_clustered(Index max_hops) const {
    team_.for_each(counters_.vertices, [&](Vertex v) { note(v) = 0; });
    sum_over_arcs([&](Vertex tail, Vertex head) {
      team_.set_bits(note(tail), mark(head));
      return 0;
    });
    const Index walks = sum_over_arcs(
        [&](Vertex tail, Vertex head) { return count_bits(note(head) & ~mark(tail)); });
    const Index with_shortcut = sum_over_arcs(
        [&](Vertex tail, Vertex head) { return count_bits(note(head) & note(tail)); });
    // A search reads its last hops from tables.
    return orders_of_a_set(Kokkos::min(max_hops - 2, 16),
                           static_cast<float>(with_shortcut) / static_cast<float>(walks + 1)) > 100;
  }

  /// Then a state forgets the vertices behind it. Spreads a mark from each of up to 64 of the
  /// `bits` vertices, and sees how many come back.
  [[nodiscard]] KOKKOS_FUNCTION bool is_nearly_acyclic(Index bits, Index max_hops) const {
    const Index stride = bits / word_bits + 1;
    const auto own_mark = [&](Vertex v) {
      const Index bit = graph_.vertices[v].bit;
      return bit % stride == 0 ? Word{1} << bit / stride : 0;
    };
    team_.for_each(counters_.vertices, [&](Vertex v) { note(v) = 0; });
    for (Index hop = 0; hop < max_hops; ++hop) {
      const Index gains = sum_over_arcs([&](Vertex tail, Vertex head) {
        const Word fresh = (Team::latest(note(tail)) | own_mark(tail)) & ~Team::latest(note(head));
        if (fresh != 0) team_.set_bits(note(head), fresh);
        return fresh != 0 ? 1 : 0;
      });
      const Index returned = sum_over(counters_.vertices, [&](Vertex v) {
        return has_bit(v) && (note(v) & own_mark(v)) != 0 ? 1 : 0;
      });
      if (4 * stride * returned > bits) return false;
      if (gains == 0) break;
    }
    return true;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Word& note(Vertex v) const { return graph_.notes[v].by_side[0]; }
  [[nodiscard]] KOKKOS_FUNCTION bool has_bit(Vertex v) const { return graph_.vertices[v].bit >= 0; }
  [[nodiscard]] KOKKOS_FUNCTION Word mark(Vertex v) const {
    return Word{1} << graph_.vertices[v].bit % word_bits;
  }

  template <class Term>
  // NOLINTNEXTLINE(modernize-use-nodiscard): some terms are there for their effects.
  KOKKOS_FUNCTION Index sum_over(Index items, const Term& term) const {
    team_.once([&] { counters_.marked = 0; });
    Index sum = 0;
    for (Index i = team_.rank(); i < items; i += team_.size()) sum += term(i);
    team_.add(counters_.marked, sum);
    team_.sync();
    return counters_.marked;
  }

  template <class Term>
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  KOKKOS_FUNCTION Index sum_over_arcs(const Term& term) const {
    return sum_over(counters_.arcs, [&](Index i) {
      const LocalArc arc = graph_.arcs[i];
      return has_bit(arc.tail) && has_bit(arc.head) ? term(arc.tail, arc.head) : 0;
    });
  }

  const Team& team_;
  const LocalGraph& graph_;
  UnionCounters& counters_;
};

}  // namespace cycle_enum::detail
