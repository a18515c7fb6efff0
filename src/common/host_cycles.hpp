// Listed cycles in host memory.
#pragma once

#include <cycle_enum/cycle_record.hpp>

#include <functional>
#include <span>
#include <vector>

namespace cycle_enum::detail {

/// Cycle i's record begins at words[positions[i]].
struct HostCycles {
  std::span<const Index> positions;
  std::span<const Index> words;
};

/// Returning false ends the listing.
using HostConsumer = std::function<bool(HostCycles)>;

/// Collects records, and hands them on in batches.
class Batcher {
 public:
  explicit Batcher(const HostConsumer& consume) : consume_(consume) {}

  /// Both return false if the consumer has had enough.
  bool add(std::span<const Index> record) {
    constexpr std::size_t batch_words = 1 << 20;
    positions_.push_back(static_cast<Index>(words_.size()));
    words_.insert(words_.end(), record.begin(), record.end());
    return words_.size() < batch_words || flush();
  }
  bool flush() {
    const bool goes_on = positions_.empty() || consume_({positions_, words_});
    positions_.clear();
    words_.clear();
    return goes_on;
  }

 private:
  const HostConsumer& consume_;
  std::vector<Index> positions_;
  std::vector<Index> words_;
};

}  // namespace cycle_enum::detail
