// Counts by vertex, edge or row.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/types.hpp>

#include <vector>

namespace cycle_enum {

/// What a cycle is credited to.
enum class Credit {
  vertex,
  /// Edge e is the one that leads to graph.out().neighbors(e), and edge_count() + v is the
  /// self-loop at v. Both directions of an undirected edge have all of its cycles.
  edge,
  row,         ///< Temporal mode. Row i is element i of the arrays that the graph was built from.
  closing_row  ///< Likewise, but only a cycle's last row.
};

/// So many cycles of one length are credited to one vertex, edge or row.
struct Cell {
  Index index = 0;
  int length = 0;
  Count cycles = 0;

  friend bool operator==(const Cell&, const Cell&) = default;
};

/// Sorts cells by index and then by length, and sums those that agree in both.
void put_in_order(std::vector<Cell>& cells);

/// Counts by vertex, edge or row in host memory.
struct CreditTable {
  Histogram histogram;
  /// Those that are not zero, by index and then by length.
  std::vector<Cell> cells;
};

}  // namespace cycle_enum
