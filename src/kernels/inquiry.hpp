// Puts one query about one Graph to the engine: chooses the starts and the rule that it asks for.
#pragma once

#include <cycle_enum/kernels/engine.hpp>
#include <cycle_enum/kernels/unions/event_set.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Inquiry {
 public:
  /// `query` must be valid.
  Inquiry(const Exec& exec, Engine<Exec>& engine, const GraphOn<Exec>& graph, const Query& query);

  Histogram count();

  /// Simple mode: the cycles on the edge from `tail` to `head`, or on the vertex if they are one.
  Histogram count_on(Vertex tail, Vertex head);

  /// For a sink of records. False if the run was ended early.
  bool list(Sink<Exec>& sink);

 private:
  [[nodiscard]] bool selects() const;
  bool solve(Sink<Exec>& sink, VertexSet banned = {});
  bool solve_simple(Sink<Exec>& sink);
  bool choose_starts();
  [[nodiscard]] Task timed_task(int start_hops) const;
  typename Engine<Exec>::FindComponents component_finder();

  Exec exec_;
  Engine<Exec>& engine_;
  GraphOn<Exec> graph_;
  const Query& query_;
  FollowRule follow_;
  Buffer<Vertex, Exec> through_memory_{"cycle_enum::through"};
  VertexSet through_;
  /// In the timed modes, the starts whose cycles may pass through those vertices.
  EventSet<Exec> chosen_;
  bool has_chosen_ = false;
  Buffer<Index, Exec> components_{"cycle_enum::components"};
};

}  // namespace cycle_enum::detail
