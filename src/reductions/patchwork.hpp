// Blocks laid side by side as a graph of their own, for the engine to search. A vertex that several
// of them share has a copy in each, so no search strays from one block into the next.
#pragma once

#include <cycle_enum/cycle_record.hpp>
#include <cycle_enum/graph/blocks.hpp>

namespace cycle_enum::detail {

class Patchwork {
 public:
  /// `is_required` is by the graph's vertex, and empty unless a cycle must visit one of them.
  explicit Patchwork(const std::vector<bool>& is_required) : is_required_(is_required) {}

  void add(const Skeleton& block) { add(block, unbounded_length); }
  /// Keeps only the first and last inner vertices of each chain, which is enough to tell all cycles
  /// apart. The block must outlive this.
  void add_shortened(const Skeleton& block) { add(block, 3); }

  /// The record of the graph's cycle for which one of this graph stands.
  void restore(Cycle cycle, std::vector<Index>& record) const;

  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  /// The graph's vertex for each of its own.
  std::vector<Vertex> originals;
  /// Those that stand for a required vertex.
  std::vector<Vertex> through;

 private:
  void add(const Skeleton& block, Index most_hops);
  Vertex copy(Vertex original, std::span<const Vertex> skipped = {});

  const std::vector<bool>& is_required_;
  /// What is left out between vertex v and v + 1. It may be shorter than `originals`.
  std::vector<std::span<const Vertex>> skipped_;
};

}  // namespace cycle_enum::detail
