// Puts one query about one Graph to the engine: chooses the starts and the rule that it asks for.
#pragma once

#include <cycle_enum/kernels/engine.hpp>
#include <cycle_enum/sparse_counts.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Inquiry {
  using Space = typename Exec::memory_space;

 public:
  /// `query` must be valid.
  Inquiry(const Exec& exec, Engine<Exec>& engine, const GraphOn<Exec>& graph, const Query& query);

  /// Temporal mode: no other event starts a cycle that the caller wants. The query may have no row
  /// filter.
  void try_only(EventMarks starts) { chosen_ = starts; }

  /// Simple mode: each edge stands for a chain, as in ChainRule. The query may have no row filter.
  void take_lengths(Kokkos::Array<const Index*, 2> lengths) { lengths_ = lengths; }

  Histogram count();
  SparseCounts<Space> count_per(Credit credit);
  /// For a sink of records. False if the run was ended early.
  bool list(Sink<Exec>& sink);
  /// For a sink of samples, whose lottery is among so many starts. The query may not be `distinct`.
  bool draw(Sink<Exec>& sink);
  [[nodiscard]] Index start_count() const;

  [[nodiscard]] const Subgraph<Space>& subgraph() const { return subgraph_; }

 private:
  [[nodiscard]] bool subtracts() const;
  Histogram count_with(Histogram& superset);
  bool select(Sink<Exec>& sink);
  bool solve(Sink<Exec>& sink, VertexSet banned = {});
  bool solve_simple(Sink<Exec>& sink);
  bool solve_temporal(const TimedRule& rule, Sink<Exec>& sink);
  bool choose_starts();
  [[nodiscard]] Task timed_task(int start_hops, const Sink<Exec>& sink) const;
  typename Engine<Exec>::FindComponents component_finder();

  Exec exec_;
  Engine<Exec>& engine_;
  GraphOn<Exec> whole_;
  const Query& query_;
  Subgraph<Space> subgraph_;
  const GraphOn<Exec>& graph_ = subgraph_.graph;
  VertexSet through_{subgraph_.through.data(), subgraph_.through.extent_int(0)};
  FollowRule follow_;
  /// In the timed modes, the starts that may have a cycle which the query wants.
  EventMarks chosen_;
  Kokkos::Array<const Index*, 2> lengths_ = {};
  Buffer<std::uint32_t, Exec> chosen_memory_{"cycle_enum::chosen_starts"};
  Buffer<Index, Exec> components_{"cycle_enum::components"};
};

}  // namespace cycle_enum::detail
