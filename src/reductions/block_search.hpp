// The engine's answers about some blocks of a graph, in that graph's numbers.
#pragma once

#include <cycle_enum/graph/host_rows.hpp>
#include <cycle_enum/reductions/direct.hpp>
#include <cycle_enum/reductions/patchwork.hpp>
#include <cycle_enum/reductions/split.hpp>

namespace cycle_enum::detail {

template <class Exec>
class BlockSearch {
 public:
  /// For the cycles of up to `max_length` hops, of which it takes this `shard`.
  BlockSearch(const Exec& exec, const Split& split, Index max_length, Shard shard = {});

  /// The block must outlive this. For each of its links, `shortest_cycles` has a lower bound on
  /// the cycles that matter, unless it is empty.
  void add(const Skeleton& block, std::span<const std::int64_t> shortest_cycles = {});
  /// Those that all shards of the query have a share of.
  static BlockSearch of_shared(const Exec& exec, const Split& split, const Query& query);

  // Call just one of these. They leave out the cycles of two hops.

  /// The cells are in no order, and have repeats. `whole` has the graph's edges, if they are to be
  /// credited. With a rival there may be only one block.
  CreditTable count(const Query& query, std::optional<Credit> credit, HostRows whole,
                    const Rival& rival = {});
  bool list(const Query& query, const ConsumerOn<Exec>& consume);

 private:
  /// Calls `search(patchwork, graph, lengths, query)` for each, until it returns false.
  template <class Search>
  bool for_each_patchwork(const Query& query, const Search& search);

  Exec exec_;
  Index max_length_;
  Shard shard_;
  /// The second contracts chains.
  std::array<Patchwork, 2> patchworks_;
};

}  // namespace cycle_enum::detail
