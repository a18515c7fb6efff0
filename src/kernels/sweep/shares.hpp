// The cycles of a block on each of its links.
#pragma once

#include <cycle_enum/histogram.hpp>

#include <span>
#include <vector>

namespace cycle_enum::detail {

/// If all links are two-way, a cycle counts once for both directions, as if from each end 0.
class Shares {
 public:
  /// All zero, with a column for each length of `cycles`.
  Shares(Index links, const Histogram& cycles) : counts_(2 * cycles.by_length.size() * links) {
    for (const auto& [length, count] : cycles.by_length) lengths_.push_back(length);
  }

  [[nodiscard]] std::span<const int> lengths() const { return lengths_; }
  /// The cycles that take a link from one of its ends.
  [[nodiscard]] std::span<Count> of(Index link, int end) {
    return std::span(counts_).subspan(first(link, end), lengths_.size());
  }
  [[nodiscard]] std::span<const Count> of(Index link, int end) const {
    return std::span(counts_).subspan(first(link, end), lengths_.size());
  }

 private:
  [[nodiscard]] std::size_t first(Index link, int end) const {
    return (2 * std::size_t(link) + end) * lengths_.size();
  }

  std::vector<int> lengths_;
  std::vector<Count> counts_;
};

}  // namespace cycle_enum::detail
