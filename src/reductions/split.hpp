// The parts of a graph that hold the cycles of a query in simple mode, in the graph's own numbers.
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/graph/blocks.hpp>
#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/query.hpp>

#include <algorithm>
#include <optional>

namespace cycle_enum::detail {

struct Split {
  /// The cycles of two hops, which need no block.
  std::vector<std::array<Vertex, 2>> pairs;
  /// Those that may hold a longer cycle of the query.
  std::vector<Skeleton> blocks;
  /// With shards, the pairs and blocks above are this one's alone, and it has a share of these.
  std::vector<Skeleton> shared_blocks;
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

/// Whether a search might have to follow chains of this many hops. A vertex inside one has at most
/// two edges.
template <class Space>
bool may_have_chains(const Graph<Space>& graph, const Query& query, Index hops) {
  return std::min(graph.vertex_count(), query.max_length) >= hops &&
         graph.edge_count() / graph.vertex_count() <= 2;
}

template <class Space>
bool is_small_and_sparse(const Graph<Space>& graph) {
  return graph.edge_count() >= threshold::fewest_edges_for_blocks &&
         graph.edge_count() < threshold::few_edges &&
         graph.edge_count() / graph.vertex_count() < threshold::sparse_degree;
}

/// If so, shards must use blocks, since they cannot wait to see how the engine fares and then
/// disagree. A cycle that exists in several kinds lies in several blocks.
template <class Space>
bool suits_blocks(const Graph<Space>& graph, const Query& query) {
  if (query.mode != Mode::simple || query.max_length <= 2 || graph.edge_count() == 0 ||
      (query.distinct && query.same_kind))
    return false;
  return query.shard.count == 1 || may_have_chains(graph, query, threshold::long_bound) ||
         (is_small_and_sparse(graph) && query.max_length >= threshold::long_bound);
}

/// Whether the engine takes each chain of this block in one step.
inline bool is_searched_by_links(const Skeleton& block, Index max_length) {
  if (max_length < threshold::long_bound)
    return std::ssize(block.inner) / block.link_count() >=
           threshold::inner_vertices_against_closing;
  const auto is_long = [&](const Link& link) {
    return link.length >= threshold::long_bound && link.length < max_length;
  };
  return block.vertex_count() / block.junction_count() >= threshold::shrinkage_by_chains ||
         std::ranges::any_of(block.links, is_long);
}

}  // namespace cycle_enum::detail
