// Sums what the blocks contribute to one answer, in the numbers of the whole graph.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/graph/blocks.hpp>
#include <cycle_enum/graph/host_rows.hpp>
#include <cycle_enum/kernels/sweep/shares.hpp>

#include <optional>

namespace cycle_enum::detail {

class Accounts {
 public:
  Accounts(HostRows graph, std::optional<Credit> credit, bool is_undirected)
      : graph_(graph), credit_(credit), is_undirected_(is_undirected) {}

  void add(const CreditTable& part);

  /// A block's cycles as a sweep counts them: if all its links are two-way, once for both
  /// directions.
  void add_cycles(const Skeleton& block, const Histogram& cycles);
  void add_shares(const Skeleton& block, const Shares& shares);

  /// These two add both the cycles and their cells.
  void add_ring(const Skeleton& ring);
  void add_pairs(std::span<const std::array<Vertex, 2>> pairs);

  /// The cells are in no order, and have repeats.
  CreditTable table;

 private:
  void credit(Index index, std::span<const int> lengths, std::span<const Count> cycles, int times);
  void credit_junctions(const Skeleton& block, const Shares& shares, int times);

  HostRows graph_;
  std::optional<Credit> credit_;
  bool is_undirected_;
};

}  // namespace cycle_enum::detail
