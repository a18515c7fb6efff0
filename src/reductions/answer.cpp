#include <cycle_enum/reductions/answer.hpp>

#include <cycle_enum/common/loops.hpp>
#include <cycle_enum/common/shortest_first.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/block_count.hpp>
#include <cycle_enum/reductions/block_listing.hpp>
#include <cycle_enum/reductions/transfer.hpp>
#include <cycle_enum/reductions/undirected.hpp>

namespace cycle_enum::detail {

template <class Exec>
CountsOn<Exec> count_all(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                         std::optional<Credit> credit) {
  check_direction(exec, graph, query);
  const std::optional<Query> rest = without_loops(query);
  CountsOn<Exec> counts = rest ? count_by_blocks(exec, graph, *rest, credit) : CountsOn<Exec>{};
  if (query.min_length > 1) return counts;
  CreditTable table{counts.histogram, to_host(exec, counts.cells)};
  add_loops(to_host(exec, graph.loops()), query, credit, graph.edge_count(), table);
  return uploaded(exec, std::move(table));
}

template <class Exec>
bool list_all(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
              const ConsumerOn<Exec>& consume) {
  check_direction(exec, graph, query);
  BlockListing<Exec> blocks(exec, graph, query);
  const auto list_in_any_order = [&](const Query& band, const ConsumerOn<Exec>& take) {
    if (band.min_length == 1 &&
        !list_loops(to_host(exec, graph.loops()), band, graph.event_count(), uploading(exec, take)))
      return false;
    const std::optional<Query> rest = without_loops(band);
    if (!rest || !query.undirected) return !rest || blocks.list(*rest, take);
    if (query.limit == no_limit) return blocks.list(*rest, one_way_round(exec, take));
    return blocks.list(*rest, downloading(exec, evenly_one_way_round(uploading(exec, take))));
  };
  if (query.limit == no_limit && !query.sorted) return list_in_any_order(query, consume);
  const auto list = [&](const Query& band, const HostConsumer& take) {
    return list_in_any_order(band, downloading(exec, take));
  };
  return list_shortest_first(query, graph.vertex_count(), list, uploading(exec, consume),
                             [&](int length) { return blocks.next_length(length); });
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                 \
  template CountsOn<Exec> count_all(const Exec&, const GraphOn<Exec>&, const Query&, \
                                    std::optional<Credit>);                          \
  template bool list_all(const Exec&, const GraphOn<Exec>&, const Query&, const ConsumerOn<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
