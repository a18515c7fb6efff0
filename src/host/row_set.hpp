// Which rows a changing graph has, by their hashes, in 8 bytes for each. Not for users.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_set>
#include <utility>
#include <vector>

namespace cycle_enum::host {

class RowSet {
 public:
  explicit RowSet(std::vector<std::uint64_t> rows) : first_(std::move(rows)) {
    std::ranges::sort(first_);
  }

  /// Returns whether that changed anything.
  bool set(std::uint64_t row, bool present) {
    if (std::ranges::binary_search(first_, row) == present) return changed_.erase(row) > 0;
    return changed_.insert(row).second;
  }

 private:
  std::vector<std::uint64_t> first_;
  /// Those that have since come or gone.
  std::unordered_set<std::uint64_t> changed_;
};

}  // namespace cycle_enum::host
