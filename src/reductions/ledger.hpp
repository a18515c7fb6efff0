// Sums what the blocks contribute to one answer, in the numbers of the whole graph.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/graph/blocks.hpp>

#include <optional>

namespace cycle_enum::detail {

/// Sorted compressed rows in host memory.
struct HostRows {
  std::span<const Index> offsets;
  std::span<const Vertex> neighbors;

  /// The edge must exist.
  [[nodiscard]] Index between(Vertex tail, Vertex head) const;
  [[nodiscard]] Vertex tail_of(Index edge) const;
};

class Ledger {
 public:
  Ledger(HostRows graph, std::optional<Credit> credit, bool is_undirected)
      : graph_(graph), credit_(credit), is_undirected_(is_undirected) {}

  /// The answer for a graph whose vertex v stands for originals[v].
  void add_part(const CreditTable& part, HostRows its_graph, std::span<const Vertex> originals);

  /// A block's cycles as a sweep counts them: if all its links are two-way, once for both
  /// directions.
  void add_cycles(const Skeleton& block, const Histogram& cycles);

  /// For each link and end, the cycles that take the link from there, counted in the same way. If
  /// all links are two-way, only end 0 has any.
  using Shares = std::vector<std::array<Histogram, 2>>;
  void add_shares(const Skeleton& block, const Shares& shares);

  /// The cells are in no order, and have repeats.
  CreditTable table;

 private:
  void credit(Index index, const Histogram& cycles, int times);
  void credit_junctions(const Skeleton& block, const Shares& shares, int times);

  HostRows graph_;
  std::optional<Credit> credit_;
  bool is_undirected_;
};

}  // namespace cycle_enum::detail
