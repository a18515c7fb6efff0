// The cycles that a batch has closed, on their way out: how many of each row and length are still
// wanted, and those that wait to be put in order.
#pragma once

#include <cycle_enum/watch/recent_rows.hpp>

namespace cycle_enum::detail {

class Outbox {
 public:
  /// The index of a cell of `wanted` is a recent row.
  Outbox(const RecentRows& rows, std::vector<Cell> wanted, const ClosedCycle& on_closed)
      : rows_(rows), wanted_(std::move(wanted)), on_closed_(on_closed) {}

  [[nodiscard]] std::span<const Cell> wanted() const { return wanted_; }
  /// Takes the cycle of these recent rows, and returns true, if it is still wanted.
  bool offer(std::span<const Index> hops);
  void flush();

 private:
  const RecentRows& rows_;
  std::vector<Cell> wanted_;
  const ClosedCycle& on_closed_;
  /// For each cycle: its closing row, its length and its other rows, so that these sort it.
  std::vector<Index> words_;
  std::vector<Index> positions_;
};

}  // namespace cycle_enum::detail
