// Blocks laid side by side as a graph of their own, for the engine to search. A vertex that several
// of them share has a copy in each, so no search strays from one block into the next.
#pragma once

#include <cycle_enum/cycle_record.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/graph/blocks.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

class Patchwork {
 public:
  /// `is_required` is by the graph's vertex, and empty unless a cycle must visit one of them.
  explicit Patchwork(const std::vector<bool>& is_required) : is_required_(is_required) {}

  /// Leaves out the links that are on no cycle of `max_length` hops. For each, `shortest_cycles`
  /// has a lower bound, unless it is empty.
  void add(const Skeleton& block, Index max_length,
           std::span<const std::int64_t> shortest_cycles = {});
  /// Keeps only the first and last inner vertices of each chain, which is enough to tell all cycles
  /// apart. The block must outlive this.
  void add_shortened(const Skeleton& block);

  /// If not, it must not be searched.
  [[nodiscard]] bool may_have_cycles() const {
    return !sources_.empty() && (is_required_.empty() || !through_.empty());
  }
  template <class Exec>
  [[nodiscard]] GraphOn<Exec> graph_on(const Exec& exec) const {
    return graph_from_edges(exec, std::ssize(originals),
                            readable_on(exec, "cycle_enum::sources", std::span(sources_)),
                            readable_on(exec, "cycle_enum::targets", std::span(targets_)));
  }
  /// The same question about this graph, without the cycles of two hops.
  [[nodiscard]] Query translated(Query query) const;

  /// The record of the graph's cycle for which one of this graph stands.
  void restore(Cycle cycle, std::vector<Index>& record) const;

  /// The graph's vertex for each of its own.
  std::vector<Vertex> originals;

 private:
  /// Links of more than `most_hops` are shortened.
  void add_links(const Skeleton& block, std::span<const Index> links, Index most_hops);
  Vertex copy(Vertex original, std::span<const Vertex> skipped = {});

  const std::vector<bool>& is_required_;
  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
  /// Those that stand for a required vertex.
  std::vector<Vertex> through_;
  /// What is left out between vertex v and v + 1. It may be shorter than `originals`.
  std::vector<std::span<const Vertex>> skipped_;
};

}  // namespace cycle_enum::detail
