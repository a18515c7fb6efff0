#include <cycle_enum/reductions/block_listing.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/graph/distances.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/patchwork.hpp>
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
      wants_split_(suits_blocks(query) && may_have_long_chains(graph, query)) {}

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
      graph_.vertex_count() / threshold::vertices_per_junction);
  if (!split_) return;
  girth_ = unbounded_length;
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
  // Under a bound that cuts cycles off, a shortened block would have far too many.
  Patchwork shortened(split_->is_required);
  Patchwork bounded(split_->is_required);
  for (std::size_t i = 0; i < split_->blocks.size(); ++i) {
    const Skeleton& block = split_->blocks[i];
    if (block.vertex_count() < band.min_length || band.max_length < 3) continue;
    if (block.vertex_count() <= band.max_length) {
      shortened.add_shortened(block);
    } else {
      bounded.add(block, band.max_length, shortest_cycles_[i]);
    }
  }
  // The host renames every cycle of a patchwork, which pays if they are few or their search is
  // deep.
  const auto vertices = std::ssize(shortened.originals) + std::ssize(bounded.originals);
  if (query_.limit == no_limit &&
      vertices >= graph_.vertex_count() / threshold::shrinkage_by_chains)
    return list_directly(exec_, graph_, relay.part(1), consume);

  Query any_length = relay.part(bounded.may_have_cycles() ? 0.5 : 1);
  any_length.min_length = 3;
  return (band.min_length > 2 || list_pairs(*split_, uploading(exec_, consume))) &&
         search(shortened, any_length, band.min_length, consume) &&
         search(bounded, relay.part(1), band.min_length, consume);
}

template <class Exec>
bool BlockListing<Exec>::search(const Patchwork& patchwork, const Query& part, int min_length,
                                const ConsumerOn<Exec>& consume) {
  if (!patchwork.may_have_cycles()) return true;
  const HostConsumer hand_on = uploading(exec_, consume);
  std::vector<Index> record;
  const HostConsumer restore = [&](HostCycles cycles) {
    Batcher batcher(hand_on);
    for (const Index position : cycles.positions) {
      patchwork.restore(Cycle(&cycles.words[position]), record);
      if (Cycle(record.data()).length() >= min_length && !batcher.add(record)) return false;
    }
    return batcher.flush();
  };
  return list_directly(exec_, patchwork.graph_on(exec_), patchwork.translated(part),
                       downloading(exec_, restore));
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class BlockListing<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
