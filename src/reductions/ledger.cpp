#include <cycle_enum/reductions/ledger.hpp>

#include <algorithm>

namespace cycle_enum::detail {

Index HostRows::between(Vertex tail, Vertex head) const {
  const auto first = neighbors.begin();
  return Index(std::lower_bound(first + offsets[tail], first + offsets[tail + 1], head) - first);
}

Vertex HostRows::tail_of(Index edge) const {
  return Vertex(std::ranges::upper_bound(offsets, edge) - offsets.begin() - 1);
}

void Ledger::add_part(const CreditTable& part, HostRows its_graph,
                      std::span<const Vertex> originals) {
  table.histogram += part.histogram;
  for (Cell cell : part.cells) {
    cell.index = credit_ == Credit::vertex
                     ? originals[cell.index]
                     : graph_.between(originals[its_graph.tail_of(cell.index)],
                                      originals[its_graph.neighbors[cell.index]]);
    table.cells.push_back(cell);
  }
}

void Ledger::add_cycles(const Skeleton& block, const Histogram& cycles) {
  table.histogram += cycles;
  if (block.is_two_way() && !is_undirected_) table.histogram += cycles;
}

void Ledger::credit(Index index, const Histogram& cycles, int times) {
  for (const auto& [length, count] : cycles.by_length)
    table.cells.push_back({index, length, count * times});
}

void Ledger::add_shares(const Skeleton& block, const Shares& shares) {
  const bool is_two_way = block.is_two_way();
  const int times = is_two_way && !is_undirected_ ? 2 : 1;
  if (credit_ == Credit::vertex) credit_junctions(block, shares, times);
  for (Index index = 0; index < block.link_count(); ++index) {
    const Link& link = block.links[index];
    const auto& [onward, back] = shares[index];
    for (Index hop = 0; hop < link.length; ++hop) {
      const Vertex tail = block.along(link, hop);
      const Vertex head = block.along(link, hop + 1);
      if (credit_ == Credit::edge) {
        if (link.leaves[0]) credit(graph_.between(tail, head), onward, 1);
        if (link.leaves[1]) credit(graph_.between(head, tail), is_two_way ? onward : back, 1);
      } else if (hop > 0) {
        credit(tail, onward, times);
        credit(tail, back, times);
      }
    }
  }
}

/// A cycle through a junction takes two of its arms. Their halves are summed, with the odd ones
/// apart, since the whole sum might overflow.
void Ledger::credit_junctions(const Skeleton& block, const Shares& shares, int times) {
  const Arms arms(block);
  for (Vertex junction = 0; junction < block.junction_count(); ++junction) {
    Histogram cycles;
    Histogram odd;
    for (const Arm& arm : arms.of(junction)) {
      for (const Histogram& share : shares[arm.link]) {
        for (const auto& [length, count] : share.by_length) {
          cycles.add(length, count / 2);
          odd.add(length, count % 2);
        }
      }
    }
    for (const auto& [length, count] : odd.by_length) cycles.add(length, count / 2);
    credit(block.junctions[junction], cycles, times);
  }
}

}  // namespace cycle_enum::detail
