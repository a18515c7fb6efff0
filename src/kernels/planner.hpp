// Chooses the solver for a cycle union from its shape, and writes the problem's record.
#pragma once

#include <cycle_enum/kernels/overlap.hpp>
#include <cycle_enum/kernels/repeats.hpp>
#include <cycle_enum/kernels/tables.hpp>
#include <cycle_enum/kernels/union_space.hpp>

namespace cycle_enum::detail {

/// Paths of so few hops hardly ever merge.
inline constexpr Index short_hops = 7;

template <class Team>
class Planner {
 public:
  KOKKOS_FUNCTION Planner(const Team& team, const Task& task, const LocalGraph& graph,
                          UnionCounters& counters, std::size_t largest_pair_table)
      : team_(team),
        task_(task),
        graph_(graph),
        counters_(counters),
        vertices_(counters.vertices),
        arcs_(counters.arcs),
        largest_pair_table_(largest_pair_table) {}

  /// False if the union is too small for the shortest cycle, or lacks a required vertex.
  [[nodiscard]] KOKKOS_FUNCTION bool is_wanted() const {
    if (vertices_ - 1 < task_.min_hops) return false;
    return task_.required.size == 0 || count(vertices_, [&](Vertex v) {
                                         return task_.required.has(graph_.vertices[v].vertex);
                                       }) > 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION Problem plan(Index start) {
    Problem problem{Solver::none, start, vertices_, arcs_, 0, 0, 0};
    if (task_.goal == Goal::unions) return problem;
    const bool may_skip_cycles =
        task_.goal == Goal::histogram && task_.algorithm == Algorithm::automatic;
    problem.solver = Solver::enumerate;
    if (task_.ordered) {
      if (may_skip_cycles && Kokkos::min(task_.max_hops, vertices_) <= most_levels) {
        const Index bits = number_revisitable();
        if (!is_mostly_repeats(bits)) try_merging(problem, bits);
      }
    } else if (may_skip_cycles && is_best_closed()) {
      use_closing(problem);
    } else {
      const Index between = peel();
      if (may_skip_cycles && paths_will_merge(between)) try_merging(problem, between);
      if (may_skip_cycles && problem.words == 0 && task_.max_hops <= most_closing_hops) {
        use_closing(problem);
      }
    }
    problem.table_bytes = table_bytes(problem, task_);
    return problem;
  }

  KOKKOS_FUNCTION void write(const Problem& header, Problem& record) const {
    team_.once([&] { record = header; });
    LocalVertex* vertices = record.vertices();
    LocalArc* arcs = record.arcs();
    team_.for_each(vertices_, [&](Vertex v) { vertices[v] = graph_.vertices[v]; });
    if (!peeled_) {
      team_.for_each(arcs_, [&](Index i) { arcs[i] = graph_.arcs[i]; });
      return;
    }
    const Index kept = number(
        arcs_, [&](Index i) { return is_kept(graph_.arcs[i]); },
        [&](Index i, Index position) { arcs[position] = graph_.arcs[i]; });
    team_.once([&] { record.arc_count = kept; });
  }

 private:
  /// Merging takes two launches for each hop.
  static constexpr Index most_levels = 4096;
  /// Closing prunes by distance alone, and keeps a bit for each vertex of the path.
  static constexpr Index most_closing_hops = 24;
  static constexpr Index widest_set = widest_set_words * word_bits;
  /// A search through so many walks is soon over, and through so many only merging can get.
  static constexpr float few_doublings = 20;
  static constexpr float hopeless_doublings = 44;

  /// The logarithm of the number of walks within the bound, by the mean degree.
  [[nodiscard]] KOKKOS_FUNCTION float doublings() const {
    return static_cast<float>(task_.max_hops) *
           Kokkos::log2(static_cast<float>(arcs_) / static_cast<float>(vertices_));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_best_closed() const {
    const bool is_wide = task_.max_hops <= most_closing_hops && vertices_ > 12 * task_.max_hops;
    return task_.max_hops <= short_hops ||
           (is_wide && (vertices_ > 2 * widest_set || doublings() < few_doublings));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool paths_will_merge(Index bits) const {
    if (bits > widest_set) return false;
    if (bits / 2 < task_.max_hops - 2 || doublings() > hopeless_doublings) return true;
    const OverlapJudge<Team> judge(team_, graph_, counters_);
    return judge.is_clustered(task_.max_hops) ||
           (doublings() >= few_doublings && judge.is_nearly_acyclic(bits, task_.max_hops));
  }

  /// Gives the items that are `chosen` the numbers from 0, in any order, and returns how many.
  template <class Chosen, class Assign>
  [[nodiscard]] KOKKOS_FUNCTION Index number(Index items, const Chosen& chosen,
                                             const Assign& assign) const {
    team_.once([&] { counters_.marked = 0; });
    team_.for_each(items, [&](Index i) {
      if (chosen(i)) assign(i, team_.add(counters_.marked, 1));
    });
    return counters_.marked;
  }

  template <class Chosen>
  [[nodiscard]] KOKKOS_FUNCTION Index count(Index items, const Chosen& chosen) const {
    return number(items, chosen, [](Index, Index) {});
  }

  template <class Chosen>
  [[nodiscard]] KOKKOS_FUNCTION Index assign_bits(const Chosen& chosen) const {
    return number(
        vertices_, [&](Vertex v) { return v > local_root && chosen(v); },
        [&](Vertex v, Index bit) { graph_.vertices[v].bit = bit; });
  }

  KOKKOS_FUNCTION void clear_notes() const {
    team_.for_each(vertices_, [&](Vertex v) { graph_.notes[v].by_side = {}; });
  }

  KOKKOS_FUNCTION void try_merging(Problem& problem, Index bits) const {
    if (bits > widest_set) return;
    problem.solver = Solver::merge;
    problem.width = bits;
    for (problem.words = 1; problem.words * word_bits < bits;) problem.words *= 2;
  }

  KOKKOS_FUNCTION void use_closing(Problem& problem) const {
    problem.solver = Solver::closing;
    // Filling the pair table costs as much as three levels of the search.
    if (task_.max_hops < 6) return;
    const Index closers = count(arcs_, [&](Index i) { return graph_.arcs[i].head == local_root; });
    const std::size_t entries = std::size_t(closers) * vertices_;
    if (entries <= Kokkos::min(largest_pair_table_, std::size_t{256} * arcs_))
      problem.width = closers;
  }

  /// Only a vertex that a walk can leave and enter again, in time and within the bound, needs a
  /// bit.
  [[nodiscard]] KOKKOS_FUNCTION Index number_revisitable() const {
    constexpr std::uint64_t top = infinite;
    clear_notes();
    team_.for_each(arcs_, [&](Index i) {
      const LocalArc arc = graph_.arcs[i];
      team_.raise(graph_.notes[arc.tail].by_side[0], top - arc.event);
      team_.raise(graph_.notes[arc.head].by_side[1], std::uint64_t(arc.event));
    });
    return assign_bits([&](Vertex v) {
      const VertexNotes& notes = graph_.notes[v];
      return top - notes.by_side[0] < notes.by_side[1] &&
             notes.hops_from_head + graph_.vertices[v].hops <= task_.max_hops - 2;
    });
  }

  /// Reads the notes of number_revisitable.
  [[nodiscard]] KOKKOS_FUNCTION bool is_mostly_repeats(Index revisitable) const {
    // Starting a second solver costs a GPU a millisecond, which small unions do not repay.
    constexpr std::int64_t least_pairs = Team::alone ? 0 : 1 << 15;
    const Index events_per_vertex = arcs_ / vertices_;
    if (events_per_vertex < 8 || std::int64_t{events_per_vertex} * arcs_ < least_pairs)
      return false;
    const auto open_between = [&](Vertex left, Vertex entered) {
      return std::int64_t(graph_.notes[entered].by_side[1] + graph_.notes[left].by_side[0]) -
             infinite;
    };
    const Index lasting = count(vertices_, [&](Vertex v) {
      return v > local_root && 2 * open_between(v, v) > open_between(local_head, local_root);
    });
    return RepeatJudge<Team>(team_, graph_, counters_, task_.max_hops)
        .prefers_enumeration(revisitable, lasting);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_kept(Vertex v) const {
    return graph_.vertices[v].hops != infinite;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool is_kept(const LocalArc& arc) const {
    return is_kept(arc.tail) && is_kept(arc.head);
  }

  /// Drops vertices whose only way in is their only way out, while that pays. Gives the rest bits.
  KOKKOS_FUNCTION Index peel() {
    // A vertex beside its complement. The halves of a union of two different codes overlap.
    const auto code = [](Vertex v) { return std::uint64_t(v) << 32 | std::uint32_t(~v); };
    constexpr Index too_few_to_peel = 16;
    for (Index left = vertices_; left > too_few_to_peel;) {
      peeled_ = true;
      clear_notes();
      team_.for_each(arcs_, [&](Index i) {
        const LocalArc arc = graph_.arcs[i];
        if (!is_kept(arc)) return;
        team_.set_bits(graph_.notes[arc.tail].by_side[0], code(arc.head));
        team_.set_bits(graph_.notes[arc.head].by_side[1], code(arc.tail));
      });
      const Index dropped = number(
          vertices_,
          [&](Vertex v) {
            const auto& ways = graph_.notes[v].by_side;
            const std::uint64_t both = ways[0] | ways[1];
            return v > local_root && is_kept(v) &&
                   (ways[0] == 0 || ways[1] == 0 || (both & both >> 32) == 0);
          },
          [&](Vertex v, Index) { graph_.vertices[v].hops = infinite; });
      left = dropped > left / 16 ? left - dropped : 0;
    }
    return assign_bits([&](Vertex v) { return is_kept(v); });
  }

  const Team& team_;
  const Task& task_;
  LocalGraph graph_;
  UnionCounters& counters_;
  Index vertices_;
  Index arcs_;
  std::size_t largest_pair_table_;
  bool peeled_ = false;
};

}  // namespace cycle_enum::detail
