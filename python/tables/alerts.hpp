// The cycles of a watch as one table. They come in blocks that each have names of their own.
#pragma once

#include "rows.hpp"

#include <cycle_enum/io/write/cycle_writer.hpp>

namespace cycle_enum::tables {

class Alerts {
 public:
  /// `columns` has no names, and says what an empty table looks like.
  explicit Alerts(const io::Legend& columns);

  void add(const io::EdgeList& hops, const io::CycleBlock& cycles);
  [[nodiscard]] std::int64_t size() const { return std::ssize(positions_); }
  /// Its cycles are numbered after so many `earlier` ones.
  [[nodiscard]] Table table(const Types& types, std::int64_t earlier) const;

 private:
  io::EdgeList hops_;
  std::vector<Index> positions_;
  std::vector<Index> words_;
};

}  // namespace cycle_enum::tables
