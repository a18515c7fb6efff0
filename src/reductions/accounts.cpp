#include <cycle_enum/reductions/accounts.hpp>

#include <algorithm>

namespace cycle_enum::detail {

void Accounts::add(const CreditTable& part) {
  table.histogram += part.histogram;
  table.cells.insert(table.cells.end(), part.cells.begin(), part.cells.end());
}

void Accounts::add_cycles(const Skeleton& block, const Histogram& cycles) {
  table.histogram += cycles;
  if (block.is_two_way() && !is_undirected_) table.histogram += cycles;
}

void Accounts::add_ring(const Skeleton& ring) {
  const Histogram one{{{ring.vertex_count(), 1}}};
  add_cycles(ring, one);
  if (!credit_) return;
  Shares shares(1, one);
  shares.of(0, ring.links[0].leaves[0] ? 0 : 1)[0] = 1;
  add_shares(ring, shares);
}

void Accounts::add_pairs(std::span<const std::array<Vertex, 2>> pairs) {
  table.histogram.add(2, pairs.size());
  if (!credit_) return;
  for (const auto& pair : pairs) {
    for (const int end : {0, 1}) {
      const Index index =
          credit_ == Credit::vertex ? pair[end] : graph_.between(pair[end], pair[1 - end]);
      table.cells.push_back({index, 2, 1});
    }
  }
}

void Accounts::credit(Index index, std::span<const int> lengths, std::span<const Count> cycles,
                      int times) {
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (cycles[i] != 0) table.cells.push_back({index, lengths[i], cycles[i] * times});
  }
}

void Accounts::add_shares(const Skeleton& block, const Shares& shares) {
  const bool is_two_way = block.is_two_way();
  const int times = is_two_way && !is_undirected_ ? 2 : 1;
  const std::span<const int> lengths = shares.lengths();
  if (credit_ == Credit::vertex) credit_junctions(block, shares, times);
  std::vector<Count> both(lengths.size());
  for (Index index = 0; index < block.link_count(); ++index) {
    const Link& link = block.links[index];
    const std::span<const Count> onward = shares.of(index, 0);
    const std::span<const Count> back = shares.of(index, 1);
    if (credit_ == Credit::vertex) {
      std::ranges::transform(onward, back, both.begin(), std::plus<>());
      for (const Vertex vertex : block.inside(link)) credit(vertex, lengths, both, times);
      continue;
    }
    for (Index hop = 0; hop < link.length; ++hop) {
      const Vertex tail = block.along(link, hop);
      const Vertex head = block.along(link, hop + 1);
      if (link.leaves[0]) credit(graph_.between(tail, head), lengths, onward, 1);
      if (link.leaves[1])
        credit(graph_.between(head, tail), lengths, is_two_way ? onward : back, 1);
    }
  }
}

/// A cycle through a junction takes two of its arms. Their halves are summed, with the odd ones
/// apart, since the whole sum might overflow.
void Accounts::credit_junctions(const Skeleton& block, const Shares& shares, int times) {
  const Arms arms(block);
  std::vector<Count> cycles(shares.lengths().size());
  for (Vertex junction = 0; junction < block.junction_count(); ++junction) {
    for (std::size_t i = 0; i < cycles.size(); ++i) {
      Count halves = 0;
      Count odd = 0;
      for (const Arm& arm : arms.of(junction)) {
        const Count on_link = shares.of(arm.link, 0)[i] + shares.of(arm.link, 1)[i];
        halves += on_link / 2;
        odd += on_link % 2;
      }
      cycles[i] = halves + odd / 2;
    }
    credit(block.junctions[junction], shares.lengths(), cycles, times);
  }
}

}  // namespace cycle_enum::detail
