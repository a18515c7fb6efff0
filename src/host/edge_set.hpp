// Which edges a changing graph has, in 8 bytes for each. Not for users.
#pragma once

#include <cycle_enum/types.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

namespace cycle_enum::host {

class EdgeSet {
 public:
  explicit EdgeSet(std::span<const Event> edges) : first_(edges.size()) {
    std::ranges::transform(edges, first_.begin(), key);
    std::ranges::sort(first_);
  }

  /// Returns whether that changed anything.
  bool set(const Event& edge, bool present) {
    if (std::ranges::binary_search(first_, key(edge)) == present)
      return changed_.erase(key(edge)) > 0;
    return changed_.insert(key(edge)).second;
  }

 private:
  static std::uint64_t key(const Event& edge) {
    return std::uint64_t(edge.source) << 32 | std::uint64_t(edge.target);
  }

  std::vector<std::uint64_t> first_;
  /// Those that have since come or gone.
  std::unordered_set<std::uint64_t> changed_;
};

}  // namespace cycle_enum::host
