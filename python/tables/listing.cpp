#include "listing.hpp"

#include "build.hpp"

#include <cycle_enum/io/parallel.hpp>

namespace cycle_enum::tables {
namespace {

/// Enough to fill huge pages, and few enough to be written between two looks for Ctrl-C.
constexpr Index most_hops = 1 << 21;

}  // namespace

Listing::Listing(const Vocabulary& vocabulary, bool timed, ListingOptions options)
    : vocabulary_(vocabulary),
      timed_(timed),
      options_(std::move(options)),
      flushed_(options_.earlier) {}

void Listing::add(const io::CycleBlock& block) {
  for (std::span<const Index> rest = block.positions; !rest.empty();) {
    const std::size_t first = waiting_cycles();
    const std::size_t most = std::min(rest.size(), options_.batch_size - first);
    offsets_.resize(first + most + 1);
    Index* const offsets = &offsets_[first];
    std::size_t taken = 0;
    for (Index hops = offsets[0]; taken < most && hops < most_hops; offsets[++taken] = hops)
      hops += Cycle(&block.words[rest[taken]]).length();
    offsets_.resize(first + taken + 1);
    gather({rest.first(taken), block.words, block.event_rows}, offsets);
    rest = rest.subspan(taken);
    if (offsets_.back() >= most_hops || waiting_cycles() == options_.batch_size) flush();
  }
}

void Listing::gather(const io::CycleBlock& block, const Index* offsets) {
  sources_.resize(offsets_.back());
  targets_.resize(offsets_.back());
  events_.resize(timed_ ? offsets_.back() : 0);
  io::for_each_range(block.positions.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Cycle cycle(&block.words[block.positions[i]]);
      const int length = cycle.length();
      const Index first = offsets[i];
      for (int hop = 0; hop < length; ++hop) {
        sources_[first + hop] = cycle.vertex(hop);
        targets_[first + hop] = cycle.next_vertex(hop);
      }
      for (int hop = 0; timed_ && hop < length; ++hop) {
        const Index event = cycle.event(hop);
        events_[first + hop] = block.event_rows.empty() ? event : block.event_rows[event];
      }
    }
  });
}

void Listing::flush() {
  if (waiting_cycles() == 0) return;
  Table table = waiting();
  flushed_ += std::int64_t(waiting_cycles());
  offsets_.resize(1);
  sources_.clear();
  targets_.clear();
  events_.clear();
  if (options_.consume) return options_.consume(std::move(table));
  if (table_.empty()) return table_.swap(table);
  for (std::size_t i = 0; i < table.size(); ++i) table_[i].chunks.push_back(table[i].chunks[0]);
}

Table Listing::finish() {
  flush();
  return table_.empty() ? waiting() : std::move(table_);
}

Table Listing::waiting() const {
  Table table(!timed_ ? 5 : vocabulary_.list().has_amounts ? 8 : 7, Column{"", Type()});
  io::parallel_for(table.size(), [&](std::size_t position) { table[position] = column(position); });
  return table;
}

template <class T, class ValueOfHop>
Chunk Listing::for_each_hop(const ValueOfHop& value_of_hop) const {
  return filled<T>(sources_.size(), [&](T* next) {
    for (std::size_t i = 0; i < waiting_cycles(); ++i) {
      const std::int64_t number = flushed_ + std::int64_t(i);
      const int length = offsets_[i + 1] - offsets_[i];
      for (int hop = 0; hop < length; ++hop) next[hop] = value_of_hop(number, length, hop);
      next += length;
    }
  });
}

Column Listing::column(std::size_t position) const {
  const io::EdgeList& list = vocabulary_.list();
  const auto row = [&](std::size_t hop) { return row_of(list, events_[hop]); };
  const auto amount = [&](std::size_t hop) { return list.amounts[events_[hop]]; };
  const auto number = [](std::int64_t cycle, int /*length*/, int /*hop*/) { return cycle + 1; };
  const auto size = [](std::int64_t /*cycle*/, int length, int /*hop*/) { return length; };
  const auto step = [](std::int64_t /*cycle*/, int /*length*/, int hop) { return hop + 1; };
  switch (position) {
    case 0:
      return {"cycle", Type("l"), {for_each_hop<std::int64_t>(number)}};
    case 1:
      return {"length", Type("i"), {for_each_hop<int>(size)}};
    case 2:
      return {"hop", Type("i"), {for_each_hop<int>(step)}};
    case 3:
      return vocabulary_.ids("source", sources_);
    case 4:
      return vocabulary_.ids("target", targets_);
    case 5:
      return vocabulary_.times(events_);
    case 6:
      return {"row", Type("l"), {generated<std::int64_t>(events_.size(), row)}};
    default:
      return {"amount", Type("g"), {generated<double>(events_.size(), amount)}};
  }
}

}  // namespace cycle_enum::tables
