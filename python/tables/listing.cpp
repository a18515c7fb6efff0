#include "listing.hpp"

#include "build.hpp"

#include <cycle_enum/io/parallel.hpp>

namespace cycle_enum::tables {
namespace {

/// Enough to fill huge pages, and few enough to be written between two looks for Ctrl-C.
constexpr std::size_t most_hops = std::size_t{1} << 21;

}  // namespace

Listing::Listing(const Vocabulary& vocabulary, bool timed, ListingOptions options)
    : vocabulary_(vocabulary),
      timed_(timed),
      options_(std::move(options)),
      flushed_(options_.earlier) {}

void Listing::add(const io::CycleBlock& block) {
  for (const Index position : block.positions) {
    const Cycle cycle(&block.words[position]);
    const int length = cycle.length();
    if (hops_ + length > most_hops) flush();
    const std::size_t first = hops_;
    hops_ += length;
    if (hops_ > sources_.size()) resize(std::max(hops_, std::min(2 * hops_, most_hops)));
    lengths_.push_back(length);
    Vertex* const sources = &sources_[first];
    Vertex* const targets = &targets_[first];
    Vertex tail = cycle.vertex(0);
    for (int hop = 1; hop < length; ++hop) {
      sources[hop - 1] = tail;
      targets[hop - 1] = tail = cycle.vertex(hop);
    }
    sources[length - 1] = tail;
    targets[length - 1] = cycle.vertex(0);
    for (int hop = 0; timed_ && hop < length; ++hop) {
      const Index event = cycle.event(hop);
      events_.push_back(block.event_rows.empty() ? event : block.event_rows[event]);
    }
    if (lengths_.size() == options_.batch_size) flush();
  }
}

void Listing::resize(std::size_t hops) {
  sources_.resize(hops);
  targets_.resize(hops);
}

void Listing::flush() {
  if (lengths_.empty()) return;
  resize(std::exchange(hops_, 0));
  Table table = waiting();
  flushed_ += std::ssize(lengths_);
  lengths_.clear();
  resize(0);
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
    std::int64_t number = flushed_;
    for (const int length : lengths_) {
      for (int hop = 0; hop < length; ++hop) next[hop] = value_of_hop(number, length, hop);
      next += length;
      ++number;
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
