#include <cycle_enum/reductions/block_listing.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/graph/distances.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/block_search.hpp>
#include <cycle_enum/reductions/transfer.hpp>

namespace cycle_enum::detail {
namespace {

bool list_pairs(const Split& split, const HostConsumer& consume) {
  Batcher batcher(consume);
  for (const auto [lower, higher] : split.pairs) {
    if (!batcher.add(std::array{2, lower, higher})) return false;
  }
  return batcher.flush();
}

}  // namespace

template <class Exec>
BlockListing<Exec>::BlockListing(const Exec& exec, const GraphOn<Exec>& graph, const Query& query)
    : exec_(exec),
      graph_(graph),
      query_(query),
      wants_split_(
          suits_blocks(graph, query) &&
          (query.shard.count > 1 || may_have_chains(graph, query, threshold::long_bound))) {}

template <class Exec>
bool BlockListing<Exec>::list(const Query& band, const ConsumerOn<Exec>& consume) {
  Relay relay(band);
  if (std::exchange(wants_split_, false)) find_blocks(relay);
  if (!split_) return list_directly(exec_, graph_, band, consume);
  const bool is_whole = relay.goes_on() && list_blocks(band, relay, consume);
  relay.explain();
  return is_whole;
}

/// A search for the cycles through a vertex is misled on two-way roads, where the nearest way home
/// is the one that it came by. So it is given only the links that such a cycle can take.
template <class Exec>
void BlockListing<Exec>::find_blocks(Relay& relay) {
  split_ = split_graph(
      exec_, graph_, query_, [&] { return relay.goes_on(); },
      query_.shard.count > 1 ? max_vertices
                             : graph_.vertex_count() / threshold::vertices_per_junction);
  if (!split_) return;
  girth_ = split_->shared_blocks.empty() ? unbounded_length : 0;
  for (const Skeleton& block : split_->blocks) {
    const std::vector<bool> marked = split_->marked_links(block);
    const bool has_few =
        !marked.empty() && std::ranges::count(marked, true) <= threshold::few_marked_links;
    const auto& bounds = shortest_cycles_.emplace_back(has_few ? shortest_cycles_with(block, marked)
                                                               : std::vector<std::int64_t>());
    const std::int64_t shortest = has_few ? std::ranges::min(bounds)
                                          : std::ranges::min(block.links, {}, &Link::length).length;
    girth_ = static_cast<int>(std::min<std::int64_t>(girth_, shortest));
  }
}

template <class Exec>
bool BlockListing<Exec>::list_blocks(const Query& band, Relay& relay,
                                     const ConsumerOn<Exec>& consume) {
  if (band.min_length <= 2 && !list_pairs(*split_, uploading(exec_, consume))) return false;
  if (band.max_length <= 2) return true;
  BlockSearch<Exec> own(exec_, *split_, band.max_length);
  for (std::size_t i = 0; i < split_->blocks.size(); ++i) {
    if (split_->blocks[i].vertex_count() >= band.min_length)
      own.add(split_->blocks[i], shortest_cycles_[i]);
  }
  // Whose a shared cycle is must not depend on the band.
  return own.list(relay.part(split_->shared_blocks.empty() ? 1 : 0.5), consume) &&
         BlockSearch<Exec>::of_shared(exec_, *split_, query_).list(relay.part(1), consume);
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class BlockListing<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
