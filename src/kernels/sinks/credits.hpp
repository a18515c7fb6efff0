// The table of cycles by vertex, edge or row, as kernels add to it.
//
// A count comes first. It settles the lengths that occur, and shows that no cell passes 2^128 - 1.
// So arithmetic on credits may wrap, and subtract: the result is exact.
#pragma once

#include <cycle_enum/graph/lists.hpp>
#include <cycle_enum/graph/subgraph.hpp>
#include <cycle_enum/parallel/tally.hpp>
#include <cycle_enum/parallel/words.hpp>

namespace cycle_enum::detail {

/// The lengths that have a cycle, each with a column.
struct Columns {
  /// Ascending.
  const int* lengths = nullptr;
  /// For each length up to `longest` + 1, how many columns are shorter.
  const Index* shorter = nullptr;
  int longest = 0;
  /// `shorter` in the memory of the host.
  const Index* shorter_on_host = nullptr;

  /// On the host: the columns of the lengths from `first` to just before `end`.
  [[nodiscard]] Span between(int first, int end) const {
    if (shorter_on_host == nullptr) return {};
    return {shorter_on_host[std::min({first, end, longest + 1})],
            shorter_on_host[std::min(end, longest + 1)]};
  }

  [[nodiscard]] KOKKOS_FUNCTION Index shorter_than(int length) const {
    return shorter[Kokkos::min(length, longest + 1)];
  }
  /// Or -1.
  [[nodiscard]] KOKKOS_FUNCTION Index of(int length) const {
    return length <= longest && shorter[length + 1] > shorter[length] ? shorter[length] : -1;
  }
};

struct Credits {
  Credit credit = Credit::vertex;
  Columns columns = {};
  Index width = 0;
  /// Kernels name vertices and events of a subgraph. The edges and rows are the whole graph's.
  Origins origins = {};
  EdgeLists edges = {};
  const Index* rows = nullptr;
  /// Cell index * width + column is at that place, unless few can be in use: then this is a hash
  /// table, and each key is a cell's number plus one.
  Count* counts = nullptr;
  std::uint64_t* keys = nullptr;
  Index slots = 0;
  bool subtracts = false;

  [[nodiscard]] KOKKOS_FUNCTION bool is_by_row() const {
    return credit == Credit::row || credit == Credit::closing_row;
  }

  /// What a hop is credited to.
  [[nodiscard]] KOKKOS_FUNCTION Index index_of(Vertex tail, Vertex head, Index event) const {
    if (is_by_row()) return rows[origins.of_event(event)];
    tail = origins.of_vertex(tail);
    return credit == Credit::vertex ? tail : edges.between(tail, origins.of_vertex(head));
  }
  /// Whether a hop is credited at all.
  [[nodiscard]] KOKKOS_FUNCTION bool takes(bool is_last_hop) const {
    return is_last_hop || credit != Credit::closing_row;
  }

  KOKKOS_FUNCTION void add(Index index, Index column, Count cycles) const {
    KOKKOS_ASSERT(index >= 0 && column >= 0 && column < width)
    const std::uint64_t cell = std::uint64_t(index) * width + column;
    atomic_add(counts[keys == nullptr ? cell : slot_of(cell + 1)], subtracts ? -cycles : cycles);
  }
  /// So many cycles of this length take this hop. Lengths that were not asked for are dropped.
  KOKKOS_FUNCTION void add(Vertex tail, Vertex head, Index event, int length, Count cycles) const {
    const Index column = columns.of(length);
    if (cycles != 0 && column >= 0) add(index_of(tail, head, event), column, cycles);
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t slot_of(std::uint64_t key) const {
    for (auto at = Index((scramble(key) >> 32) * slots >> 32);; at = at + 1 == slots ? 0 : at + 1) {
      std::uint64_t held = peek(keys[at]);
      if (held == 0) held = Kokkos::atomic_compare_exchange(&keys[at], std::uint64_t{0}, key);
      if (held == 0 || held == key) return at;
    }
  }
};

}  // namespace cycle_enum::detail
