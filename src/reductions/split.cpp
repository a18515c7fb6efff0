#include <cycle_enum/reductions/split.hpp>

#include <cycle_enum/graph/chains.hpp>
#include <cycle_enum/graph/distances.hpp>
#include <cycle_enum/graph/subgraph.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/shards.hpp>
#include <cycle_enum/reductions/transfer.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace cycle_enum::detail {
namespace {

/// Where chains are long, as on roads, a length bound rules many of them out, and the block may
/// fall into narrow ones.
std::vector<Skeleton> within_bound(std::vector<Skeleton> blocks, Index max_length,
                                   const std::function<bool()>& goes_on) {
  std::vector<Skeleton> parts;
  for (Skeleton& block : blocks) {
    if (block.vertex_count() > max_length &&
        block.vertex_count() / block.junction_count() >= threshold::vertices_per_junction &&
        goes_on()) {
      drop_remote_links(block, max_length, threshold::visits_around_link);
      std::ranges::move(find_blocks(std::move(block), goes_on), std::back_inserter(parts));
    } else {
      parts.push_back(std::move(block));
    }
  }
  return parts;
}

void drop_unwanted(Split& split, const Query& query, Vertex vertex_count) {
  std::erase_if(split.blocks,
                [&](const Skeleton& block) { return block.vertex_count() < query.min_length; });
  if (query.through.empty()) return;
  split.is_required.resize(vertex_count);
  for (const Vertex vertex : query.through) split.is_required[vertex] = true;
  const auto is_required = [&](Vertex v) { return bool(split.is_required[v]); };
  std::erase_if(split.pairs,
                [&](const auto& pair) { return std::ranges::none_of(pair, is_required); });
  std::erase_if(split.blocks, [&](const Skeleton& block) {
    return std::ranges::none_of(block.junctions, is_required) &&
           std::ranges::none_of(block.inner, is_required);
  });
}

}  // namespace

std::vector<bool> Split::marked_links(const Skeleton& block) const {
  std::vector<bool> marked(is_required.empty() ? 0 : block.links.size());
  for (std::size_t link = 0; link < marked.size(); ++link) {
    for (Index hops = 0; hops <= block.links[link].length; ++hops)
      marked[link] = marked[link] || is_required[block.along(block.links[link], hops)];
  }
  return marked;
}

template <class Exec>
std::optional<Split> split_graph(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                                 const std::function<bool()>& goes_on, Vertex most_junctions) {
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::blocks");
  const auto chosen = subgraph_for(exec, graph, query);
  const HostCopy out(exec, chosen.graph.out());
  const HostCopy in(exec, chosen.graph.in());
  Skeleton whole = contract_chains(out.rows(), in.rows());
  if (whole.junction_count() > most_junctions) return std::nullopt;
  Split split;
  if (query.min_length <= 2 && !query.undirected)
    split.pairs = two_way_edges(out.rows(), in.rows());

  if (const std::vector<std::uint64_t> by_kind = to_host(exec, chosen.pairs); !by_kind.empty()) {
    const auto rename = [origins = Origins{by_kind.data()}](std::span<Vertex> vertices) {
      for (Vertex& vertex : vertices) vertex = origins.of_vertex(vertex);
    };
    rename(whole.junctions);
    rename(whole.inner);
    std::ranges::for_each(split.pairs, rename);
  }
  split.blocks = within_bound(find_blocks(std::move(whole), goes_on), query.max_length, goes_on);
  drop_unwanted(split, query, graph.vertex_count());
  if (query.shard.count > 1) deal_out(split, query, goes_on);
  return split;
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                         \
  template std::optional<Split> split_graph(const Exec&, const GraphOn<Exec>&, const Query&, \
                                            const std::function<bool()>&, Vertex);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
