#include <cycle_enum/watch/outbox.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::detail {

bool Outbox::offer(std::span<const Index> hops) {
  constexpr std::size_t most_words = std::size_t{1} << 24;
  const std::pair key(hops.back(), static_cast<int>(hops.size()));
  const auto cell = std::partition_point(wanted_.begin(), wanted_.end(), [&](const Cell& other) {
    return std::pair(other.index, other.length) < key;
  });
  if (cell == wanted_.end() || std::pair(cell->index, cell->length) != key || cell->cycles == 0)
    return false;
  --cell->cycles;
  positions_.push_back(static_cast<Index>(words_.size()));
  words_.insert(words_.end(), {key.first, key.second});
  words_.insert(words_.end(), hops.begin(), hops.end() - 1);
  if (words_.size() >= most_words) flush();
  return true;
}

void Outbox::flush() {
  const auto end_of = [](const Index* record) { return record + 1 + record[1]; };
  std::sort(positions_.begin(), positions_.end(), [&](Index a, Index b) {
    return std::lexicographical_compare(&std::as_const(words_)[a], end_of(&words_[a]),
                                        &std::as_const(words_)[b], end_of(&words_[b]));
  });
  std::vector<WatchedRow> hops;
  for (const Index position : positions_) {
    const Index* record = &words_[position];
    hops.clear();
    for (const Index* row = record + 2; row != end_of(record); ++row)
      hops.push_back(rows_.original(*row));
    hops.push_back(rows_.original(record[0]));
    on_closed_(hops);
  }
  positions_.clear();
  words_.clear();
}

}  // namespace cycle_enum::detail
