// Listed cycles as tables with a row for each hop, and the columns of the program's CSV listing.
#pragma once

#include "vocabulary.hpp"

#include <cycle_enum/io/write/cycle_writer.hpp>

#include <functional>

namespace cycle_enum::tables {

struct ListingOptions {
  /// Cycles are numbered after so many others.
  std::int64_t earlier = 0;
  /// Gets the cycles in batches, in place of one table.
  std::function<void(Table)> consume = {};
  /// A batch has so many cycles, or fewer if it is the last or they are very long.
  std::size_t batch_size = no_limit;
};

class Listing {
 public:
  Listing(const Vocabulary& vocabulary, bool timed, ListingOptions options);

  void add(const io::CycleBlock& block);
  /// The cycles that have not been consumed.
  Table finish();

 private:
  [[nodiscard]] std::size_t waiting_cycles() const { return offsets_.size() - 1; }
  /// Copies the hops of the cycles that were added last, each to its place in `offsets`.
  void gather(const io::CycleBlock& block, const Index* offsets);
  void flush();
  [[nodiscard]] Table waiting() const;
  template <class T, class ValueOfHop>
  Chunk for_each_hop(const ValueOfHop& value_of_hop) const;
  [[nodiscard]] Column column(std::size_t position) const;

  const Vocabulary& vocabulary_;
  bool timed_;
  ListingOptions options_;
  Table table_;
  std::int64_t flushed_;
  /// Where the hops of each cycle that waits begin in the arrays below, and where the last ends.
  io::Array<Index> offsets_ = {0};
  io::Array<Vertex> sources_;
  io::Array<Vertex> targets_;
  io::Array<Index> events_;
};

}  // namespace cycle_enum::tables
