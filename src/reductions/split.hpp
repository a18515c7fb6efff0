// The parts of a graph that hold the cycles of a query in simple mode, in the graph's own numbers.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/graph/blocks.hpp>
#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/query.hpp>

#include <optional>

namespace cycle_enum::detail {

struct Split {
  /// The cycles of two hops, which need no block.
  std::vector<std::array<Vertex, 2>> pairs;
  /// Those that may hold a longer cycle of the query.
  std::vector<Skeleton> blocks;
  /// By vertex. Empty unless a cycle must visit one of some vertices.
  std::vector<bool> is_required;

  /// By link: whether it visits a required vertex. Empty if `is_required` is.
  [[nodiscard]] std::vector<bool> marked_links(const Skeleton& block) const;
};

/// Nothing if the graph has more junctions than `most_junctions`, which shows early. Some blocks
/// are missing if `goes_on` returns false.
template <class Exec>
std::optional<Split> split_graph(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                                 const std::function<bool()>& goes_on,
                                 Vertex most_junctions = max_vertices);

/// A shard is a set of the whole graph's starts, which blocks know nothing of. And a cycle that
/// exists in several kinds lies in several blocks.
inline bool suits_blocks(const Query& query) {
  return query.mode == Mode::simple && query.shard.count == 1 && query.max_length > 2 &&
         !(query.distinct && query.same_kind);
}

/// Whether a search might have to follow long chains, for which it takes a step of its own at each
/// vertex. A vertex inside one has at most two edges.
template <class Space>
bool may_have_long_chains(const Graph<Space>& graph, const Query& query) {
  return std::min(graph.vertex_count(), query.max_length) >= threshold::long_chain &&
         graph.edge_count() / graph.vertex_count() <= 2;
}

}  // namespace cycle_enum::detail
