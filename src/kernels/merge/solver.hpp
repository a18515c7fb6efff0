// The solver (planner.hpp) that counts paths by merging equal states, a level at a time.
//
// A level too large for the cache is taken a few problems at a time, and one too large for the
// memory a part at a time, each part followed to its end first. That merges less and counts the
// same.
#pragma once

#include <cycle_enum/kernels/merge/kernels.hpp>
#include <cycle_enum/kernels/plan/shape.hpp>
#include <cycle_enum/kernels/run.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Merge {
 public:
  static constexpr Solver name = Solver::merge;
  static constexpr const char* unit = "states";

  template <class Shape>
  static KOKKOS_FUNCTION Cost cost(Shape& shape, Cost to_beat) {
    const Task& task = shape.task;
    if (!task.may_skip_cycles()) return unable;
    const bool is_hopeless =
        Shape::ordered ? Kokkos::min(task.max_hops, shape.vertices) > threshold::most_merged_hops
                       : to_beat < unable && is_too_shallow(shape);
    if (is_hopeless || shape.assign_bits() > widest_set) return unable;
    return Shape::ordered ? ordered_cost(shape, to_beat)
                          : shape.paths() * threshold::merged_path / paths_per_state(shape);
  }

  template <class Shape>
  static KOKKOS_FUNCTION void plan(Shape& shape, Problem& problem) {
    const MergePlan plan{shape.bits()};
    for (problem.variant = 1; problem.variant * word_bits < plan.bits;) problem.variant *= 2;
    for_each_width(problem.variant, [&](auto width) {
      constexpr int words = decltype(width)::value;
      Shape::ordered ? problem.make_room_for<WalkTables<words>>(plan, shape.task)
                     : problem.make_room_for<PathTables<words>>(plan, shape.task);
    });
  }

  static KOKKOS_FUNCTION void fill(const Team<Exec>& team, const Task& task, Problem& problem) {
    if (task.is_ordered()) team.sort(problem.arcs(), ByListAndTime{});
    for_each_width(problem.variant, [&](auto width) {
      constexpr int words = decltype(width)::value;
      task.is_ordered() ? problem.tables<WalkTables<words>>(task).fill(team, task, problem)
                        : problem.tables<PathTables<words>>(task).fill(team, task, problem);
    });
    problem.tables<StepCredits>(task).clear(team);
  }

  std::uint64_t solve(const Run<Exec>& run);

 private:
  template <class Shape>
  static KOKKOS_FUNCTION bool may_close(Shape& shape) {
    return !Shape::has_lengths && shape.depth() <= threshold::most_closing_hops;
  }

  /// Whether the bound cuts the paths so short that a survey would cost more than it can gain.
  template <class Shape>
  static KOKKOS_FUNCTION bool is_too_shallow(Shape& shape) {
    const Index hops = shape.depth();
    const bool is_wide = hops <= threshold::most_closing_hops &&
                         shape.vertices > threshold::wide_vertices_per_hop * hops;
    const bool is_tiny =
        shape.vertices <= threshold::tiny_vertices || shape.paths() < threshold::tiny_paths;
    return (may_close(shape) && (hops <= threshold::short_hops || is_tiny)) ||
           (is_wide && (shape.vertices > 2 * widest_set || shape.paths() < threshold::few_paths));
  }

  /// Paths have the same unused vertices if they take most of them, if they take the same ones in
  /// another order, or if they can never return to those that they took.
  template <class Shape>
  static KOKKOS_FUNCTION float paths_per_state(Shape& shape) {
    if (shape.paths() > threshold::hopeless_paths) return threshold::paths_sure_to_merge;
    return paths_per_set(shape) / shape.lengths_of_a_set();
  }

  template <class Shape>
  static KOKKOS_FUNCTION float paths_per_set(Shape& shape) {
    // Closing reads its last three hops from tables, and a state tells the last hop.
    const Index hops = shape.depth() - (may_close(shape) ? 3 : 1);
    if (shape.bits() / 2 < hops) return threshold::paths_sure_to_merge;
    const float orders = shape.orders_of_a_set(hops);
    const bool forgets = orders <= threshold::merged_path &&
                         shape.paths() >= threshold::few_paths && shape.is_nearly_acyclic();
    return forgets ? threshold::paths_sure_to_merge : orders;
  }

  /// For each set of used vertices, merging pairs the events into a vertex with the later ones out
  /// of it: about a quarter of all such pairs. As a rule the sets are the root of the paths in
  /// number, at most. But where time makes a state forget nothing, only orders of one set merge.
  template <class Shape>
  static KOKKOS_FUNCTION Cost ordered_cost(Shape& shape, Cost to_beat) {
    const float events = shape.arcs_per_vertex();
    const auto most_sets = float(1 << Kokkos::min(shape.bits(), +threshold::most_remembered_bits));
    const Cost cost =
        Kokkos::min(Kokkos::sqrt(shape.paths()), most_sets) * events * float(shape.arcs) / 4;
    if (cost >= to_beat || !shape.is_busy() || shape.vertices > word_bits) return cost;
    const float repeats = float(shape.arcs) / shape.edges();
    if (repeats < threshold::busy_edge_events || !shape.stays_open() || shape.is_nearly_acyclic())
      return cost;
    // A hop uses up the time between two events on an edge, and few paths take every vertex.
    const auto hops = Index(Kokkos::min(repeats, threshold::most_vertices * float(shape.vertices)));
    const float orders = shape.orders_of_a_set(Kokkos::min(hops, shape.task.max_hops));
    return Kokkos::max(cost, shape.paths() / orders * 2 * events * events);
  }

  /// The states after some number of hops.
  struct Level {
    Buffer<std::byte, Exec> memory{"cycle_enum::merge::states"};
    /// Those that are still to be expanded. They are the last ones.
    Span waiting = {};
    Index hops = 0;
    /// For credits: those whose children are the next level of the stack, and its Trace's columns.
    Span expanded = {};
    Span columns = {};
  };

  template <class States>
  std::uint64_t solve_as(const Run<Exec>& run, const Bins<Exec>& bins);
  template <int Words>
  Level new_level(const Run<Exec>& run, Index states, Index hops);
  Expansion::Size next_expansion(const Run<Exec>& run, Carved<StateSlot> waiting,
                                 std::size_t state_bytes);

  std::vector<Level> stack_;
  std::vector<Level> spare_;
  Buffer<std::byte, Exec> expansion_memory_{"cycle_enum::merge::table"};
  Expansion expansion_;
};

}  // namespace cycle_enum::detail
