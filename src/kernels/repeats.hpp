// Whether a temporal union with many events on each edge is better enumerated than merged.
//
// Merging pairs each event into a vertex with each one out of it, where enumeration takes an edge's
// events in one pass. So merging must join many paths to pay. It cannot where there are few, or
// where the paths differ in vertices that can all be entered again.
#pragma once

#include <cycle_enum/kernels/bit_set.hpp>
#include <cycle_enum/kernels/overlap.hpp>

namespace cycle_enum::detail {

template <class Team>
class RepeatJudge {
  using Set = BitSet<1>;

 public:
  /// Overwrites the notes with the union without its times: a word of successors and one of
  /// predecessors for each vertex. Past 64 vertices, several share a row.
  KOKKOS_FUNCTION RepeatJudge(const Team& team, const LocalGraph& graph, UnionCounters& counters,
                              Index max_hops)
      : team_(team),
        notes_(graph.notes),
        counters_(counters),
        vertices_(counters.vertices),
        events_(static_cast<float>(counters.arcs)),
        max_hops_(max_hops) {
    const auto row_of = [](Vertex v) {
      return v <= local_root ? v : 2 + (v - 2) % (word_bits - 2);
    };
    team.for_each(Kokkos::min(vertices_, +word_bits), [&](Vertex v) { notes_[v].by_side = {}; });
    team.for_each(counters.arcs, [&](Index i) {
      const Index tail = row_of(graph.arcs[i].tail);
      const Index head = row_of(graph.arcs[i].head);
      team.set_bits(notes_[tail].by_side[forward], Word{1} << head);
      team.set_bits(notes_[head].by_side[backward], Word{1} << tail);
    });
  }

  /// `revisitable` vertices can be left and entered again, and `lasting` ones for half the window.
  [[nodiscard]] KOKKOS_FUNCTION bool prefers_enumeration(Index revisitable, Index lasting) const {
    const bool keeps_sets = vertices_ <= word_bits && is_most(lasting) && is_mostly_one_component();
    const bool hardly_joins = keeps_sets && has_few_orders_for_a_set();
    // Merging works once for each set of used vertices: at least the root of the number of paths.
    const float work_per_set = events_ / 4;
    const auto most_sets = static_cast<float>(1 << Kokkos::min(revisitable, 10));
    return has_fewer_paths_than(work_per_set * Kokkos::min(work_per_set, most_sets)) ||
           hardly_joins;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Set row(Index v, int side) const {
    return {{notes_[v].by_side[side]}};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool is_most(Index inner_vertices) const {
    return inner_vertices > 0 && 3 * inner_vertices >= 2 * (vertices_ - 2);
  }

  /// Whether the component of the best connected vertex holds most of them.
  [[nodiscard]] KOKKOS_FUNCTION bool is_mostly_one_component() const {
    const auto walks = [&](Vertex v) { return row(v, forward).size() * row(v, backward).size(); };
    Vertex center = 2;
    for (Vertex v = 3; v < vertices_; ++v) center = walks(v) > walks(center) ? v : center;
    const auto reached = [&](int side) {
      Set all;
      for (Set frontier = Set::of(center); !frontier.empty();) {
        all = all | frontier;
        Set next;
        frontier.for_each([&](Index v) { next = next | row(v, side); });
        frontier = next - all;
      }
      return all;
    };
    return is_most((reached(forward) & reached(backward)).size());
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_few_orders_for_a_set() const {
    float edges = 0;
    for (Vertex v = 0; v < vertices_; ++v) edges += static_cast<float>(row(v, forward).size());
    const auto vertices = static_cast<float>(vertices_);
    const float repeats = events_ / edges;
    // A hop uses up the time between two events on an edge, and few paths take every vertex.
    const Index hops =
        Kokkos::min(static_cast<Index>(Kokkos::min(repeats, 0.7F * vertices)), max_hops_);
    return repeats >= 6 &&
           orders_of_a_set(hops, edges / (vertices * vertices)) < 2 * events_ / vertices;
  }

  /// By Knuth's estimate (Math. Comp. 1975) of the size of a search, from a few random paths.
  [[nodiscard]] KOKKOS_FUNCTION bool has_fewer_paths_than(float paths) const {
    constexpr int probes = 16;
    // Each probe adds its share of `paths`, in steps of which this many make the whole.
    constexpr Index whole = 1 << 16;
    team_.once([&] { counters_.marked = 0; });
    team_.for_each(probes, [&](int probe) {
      Set used = Set::of(local_root);
      float ways = whole / (probes * paths);
      float sum = 0;
      for (Index v = local_head, hop = 1; hop < max_hops_ && sum < whole; ++hop) {
        const Set next = row(v, forward) - used;
        if (next.empty()) break;
        sum += ways *= static_cast<float>(next.size());
        v = next.nth(static_cast<std::uint32_t>(scramble(probe * word_bits + hop)) % next.size());
        used = used | Set::of(v);
      }
      team_.add(counters_.marked, static_cast<Index>(sum));
    });
    return counters_.marked < whole;
  }

  const Team& team_;
  VertexNotes* notes_;
  UnionCounters& counters_;
  Index vertices_;
  float events_;
  Index max_hops_;
};

}  // namespace cycle_enum::detail
