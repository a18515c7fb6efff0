// Runs the engine on a Graph: chooses the rule and the starts that a query asks for.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/kernels/engine.hpp>
#include <cycle_enum/kernels/event_set.hpp>

#include <vector>

namespace cycle_enum::detail {

/// The lengths, mode and algorithm of a query, for starts that stand for `start_hops` hops.
inline Task task_for(const Query& query, Goal goal, int start_hops) {
  return {.goal = goal,
          .algorithm = query.algorithm,
          .ordered = query.mode == Mode::temporal,
          .timed = query.mode != Mode::simple,
          .start_hops = start_hops,
          .min_hops = query.min_length - start_hops,
          .max_hops = query.max_length - start_hops};
}

template <class Exec>
class GraphSearch {
 public:
  using Space = typename Exec::memory_space;

  /// `query` must be valid. Its `distinct` is left to the caller.
  GraphSearch(const Exec& exec, Engine<Exec>& engine, const Graph<Space>& graph,
              const Query& query);

  Histogram count();

  /// Simple mode: the cycles on the edge from `tail` to `head`, or on the vertex if they are one.
  Histogram count_on(Vertex tail, Vertex head);

  /// In the timed modes, some records may miss `through`. False if the run was ended early.
  bool list(Goal goal, const BatchConsumer<Space>& consume);

  [[nodiscard]] VertexSet through() const { return through_; }

 private:
  using Run = detail::Run<Space>;

  Histogram run(Goal goal, const BatchConsumer<Space>& consume, VertexSet banned = {});
  void run_simple(Run& run);
  template <bool Ordered>
  void run_timed(Run& run, VertexSet banned);
  Starts starts(Index count, Index arcs);
  bool choose_starts();

  Exec exec_;
  Engine<Exec>& engine_;
  Graph<Space> graph_;
  const Query& query_;
  std::vector<Vertex> sorted_through_;
  ArrayOn<Exec, const Vertex> through_memory_;
  VertexSet through_;
  /// In the timed modes, the starts whose cycles may pass through those vertices.
  EventSet<Exec> chosen_;
  bool has_chosen_ = false;
  Buffer<Index, Exec> components_{"cycle_enum::components"};
};

}  // namespace cycle_enum::detail
