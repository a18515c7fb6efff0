#include <cycle_enum/reductions/block_search.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/transfer.hpp>
#include <cycle_enum/reductions/undirected.hpp>

namespace cycle_enum::detail {

template <class Exec>
BlockSearch<Exec>::BlockSearch(const Exec& exec, const Split& split, Index max_length, Shard shard)
    : exec_(exec),
      max_length_(max_length),
      shard_(shard),
      patchworks_{Patchwork(split.is_required, false), Patchwork(split.is_required, true)} {}

template <class Exec>
void BlockSearch<Exec>::add(const Skeleton& block, std::span<const std::int64_t> shortest_cycles) {
  std::vector<Index> links;
  for (Index link = 0; link < block.link_count(); ++link) {
    if ((shortest_cycles.empty() ? block.links[link].length : shortest_cycles[link]) <= max_length_)
      links.push_back(link);
  }
  patchworks_[is_searched_by_links(block, max_length_) ? 1 : 0].add(block, std::move(links));
}

template <class Exec>
auto BlockSearch<Exec>::of_shared(const Exec& exec, const Split& split, const Query& query)
    -> BlockSearch {
  BlockSearch search(exec, split, query.max_length, query.shard);
  for (const Skeleton& block : split.shared_blocks) search.add(block);
  return search;
}

template <class Exec>
template <class Search>
bool BlockSearch<Exec>::for_each_patchwork(const Query& query, const Search& search) {
  Relay relay(query);
  bool goes_on = true;
  auto left = std::ranges::count_if(patchworks_, &Patchwork::may_have_cycles);
  for (Patchwork& patchwork : patchworks_) {
    if (!goes_on || !patchwork.may_have_cycles()) continue;
    const GraphOn<Exec> graph = patchwork.graph_on(exec_);
    const HostCopy out(exec_, graph.out());
    patchwork.number_edges(out.rows());
    const std::vector<Index> on_host = patchwork.lengths();
    const auto both = readable_on(exec_, "cycle_enum::lengths", std::span(on_host));
    ChainLengths lengths = {};
    if (!on_host.empty()) lengths = {both.data(), both.data() + graph.edge_count()};
    Query part = patchwork.translated(relay.part(1 / double(left--)));
    part.shard = shard_;
    goes_on = search(patchwork, graph, lengths, part);
  }
  relay.explain();
  return goes_on;
}

template <class Exec>
CreditTable BlockSearch<Exec>::count(const Query& query, std::optional<Credit> credit,
                                     HostRows whole, const Rival& rival) {
  CreditTable table;
  table.histogram.complete =
      for_each_patchwork(query, [&](const Patchwork& patchwork, const GraphOn<Exec>& graph,
                                    ChainLengths lengths, const Query& part) {
        const auto asked = credit ? std::optional(patchwork.credit_for(*credit)) : std::nullopt;
        const CountsOn<Exec> counts = count_either_way(exec_, graph, part, asked, rival, lengths);
        table.histogram += counts.histogram;
        if (!credit) return counts.histogram.complete;
        std::vector<Cell> cells = patchwork.restore(to_host(exec_, counts.cells), *credit, whole);
        // An edge has the cycles that take it either way, so a vertex has had each of them twice.
        if (query.undirected && asked != credit) {
          put_in_order(cells);
          for (Cell& cell : cells) cell.cycles /= 2;
        }
        table.cells.insert(table.cells.end(), cells.begin(), cells.end());
        return counts.histogram.complete;
      });
  return table;
}

template <class Exec>
bool BlockSearch<Exec>::list(const Query& query, const ConsumerOn<Exec>& consume) {
  const HostConsumer hand_on = uploading(exec_, consume);
  std::vector<Index> record;
  return for_each_patchwork(query, [&](const Patchwork& patchwork, const GraphOn<Exec>& graph,
                                       ChainLengths lengths, const Query& part) {
    Batcher batcher(hand_on);
    const HostConsumer restore = [&](HostCycles cycles) {
      for (const Index position : cycles.positions) {
        patchwork.restore(Cycle(&cycles.words[position]), record);
        if (!batcher.add(record)) return false;
      }
      return batcher.flush();
    };
    return list_directly(exec_, graph, part, downloading(exec_, restore), lengths);
  });
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class BlockSearch<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
