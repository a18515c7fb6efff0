#include <cycle_enum/reductions/shards.hpp>

#include <cycle_enum/kernels/sweep/order.hpp>
#include <cycle_enum/reductions/paths.hpp>

#include <utility>

namespace cycle_enum::detail {
namespace {

/// A sweep cannot be divided, but may end long before a search that is.
bool needs_sweep(const Skeleton& block, Index max_length, const std::function<bool()>& goes_on) {
  if (most_search_hops(block, max_length) < threshold::hops_for_shards) return false;
  const double hops = estimate_search_hops(block, max_length);
  const double search = with_shortcuts(block, max_length, hops);
  if (search < threshold::hops_for_shards) return false;
  OrderSearch orders(block);
  while (orders.attempts() < threshold::attempts_for_shards && !orders.is_in_vain() && goes_on())
    orders.improve(goes_on);
  const double states =
      max_length < block.vertex_count()
          ? std::min(orders.best().states, block.link_count() * likely_states(block, hops))
          : orders.best().states;
  return orders.has_whole_order() && states * threshold::shared_hops_per_state < search;
}

}  // namespace

void deal_out(Split& split, const Query& query, const std::function<bool()>& goes_on) {
  auto takes_next = [&, turn = 0]() mutable {
    return std::exchange(turn, (turn + 1) % query.shard.count) == query.shard.index;
  };
  for (Skeleton& block : std::exchange(split.blocks, {})) {
    if (!block.is_ring() && !needs_sweep(block, query.max_length, goes_on)) {
      split.shared_blocks.push_back(std::move(block));
    } else if (takes_next()) {
      split.blocks.push_back(std::move(block));
    }
  }
  for (const auto& pair : std::exchange(split.pairs, {})) {
    if (takes_next()) split.pairs.push_back(pair);
  }
}

}  // namespace cycle_enum::detail
