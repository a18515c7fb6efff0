// Blocks laid side by side as a graph of their own, for the engine to search. A vertex that several
// of them share has a copy in each, so no search strays from one block into the next.
//
// If it contracts chains, each becomes an edge with a length. A few inner vertices stay: one that a
// cycle must visit, and those without which two links would have the same ends.
#pragma once

#include <cycle_enum/cycle_record.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/graph/blocks.hpp>
#include <cycle_enum/graph/host_rows.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

class Patchwork {
 public:
  /// `is_required` is by the graph's vertex, and empty unless a cycle must visit one of them.
  Patchwork(const std::vector<bool>& is_required, bool contracts)
      : is_required_(is_required), contracts_(contracts) {}

  /// Some links of a block, which must outlive this.
  void add(const Skeleton& block, std::vector<Index> links);

  /// If not, it must not be searched.
  [[nodiscard]] bool may_have_cycles() const {
    return !sources_.empty() && (is_required_.empty() || !through_.empty());
  }
  template <class Exec>
  [[nodiscard]] GraphOn<Exec> graph_on(const Exec& exec) const {
    return graph_from_edges(exec, std::ssize(originals_),
                            readable_on(exec, "cycle_enum::sources", std::span(sources_)),
                            readable_on(exec, "cycle_enum::targets", std::span(targets_)));
  }
  /// The same question about this graph, without the cycles of two hops.
  [[nodiscard]] Query translated(Query query) const;

  /// Call it once before the following, with the edges of that graph. They must outlive this.
  void number_edges(HostRows out);
  /// By side, as ChainRule takes them. Empty unless it contracts.
  [[nodiscard]] std::vector<Index> lengths() const;
  /// The record of the graph's cycle for which one of this graph stands.
  void restore(Cycle cycle, std::vector<Index>& record) const;
  /// What it must be asked for, to tell this.
  [[nodiscard]] Credit credit_for(Credit wanted) const {
    return contracts_ ? Credit::edge : wanted;
  }
  /// The graph's cells for those, in no order. `whole` has its edges, if they are wanted.
  [[nodiscard]] std::vector<Cell> restore(std::vector<Cell> cells, Credit wanted,
                                          HostRows whole) const;

 private:
  /// The graph's vertices that an edge passes.
  struct Way {
    std::span<const Vertex> inner;
    bool is_reversed;
  };

  /// Its first `kept` inner vertices stay. `first` is the copy of the block's first junction.
  void add_link(const Skeleton& block, const Link& link, Vertex first, Index kept);
  Vertex copy(Vertex original);
  [[nodiscard]] bool is_required(Vertex original) const {
    return !is_required_.empty() && is_required_[original];
  }
  void append_inner(Index edge, std::vector<Vertex>& path) const;

  const std::vector<bool>& is_required_;
  bool contracts_;
  /// The graph's vertex for each of its own.
  std::vector<Vertex> originals_;
  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
  /// Those that stand for a required vertex.
  std::vector<Vertex> through_;
  /// If it contracts: in the order of `sources_` at first, and then by edge.
  std::vector<Way> ways_;
  HostRows edges_;
};

}  // namespace cycle_enum::detail
