// A batch of changes to a graph, and what it does to the histogram.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/types.hpp>

#include <cstddef>
#include <stdexcept>
#include <vector>

namespace cycle_enum {

/// Deletions apply first. In simple mode times are ignored, and a deletion removes the whole edge.
/// An insertion may name a new vertex. Self-loops are left out.
struct Changes {
  std::vector<Event> deletions = {};
  std::vector<Event> insertions = {};
};

/// The new histogram is the old one, less `lost`, plus `gained`. No length is in both.
struct HistogramChange {
  Histogram lost;
  Histogram gained;
};

/// Refuses a batch that deletes what is absent. Nothing was changed.
struct AbsentDeletion : std::invalid_argument {
  explicit AbsentDeletion(std::size_t deletion)
      : std::invalid_argument("a deletion names an edge or event that the graph does not have"),
        position(deletion) {}

  /// Its place in Changes::deletions.
  std::size_t position;
};

/// Refuses a batch that shows a given histogram not to be the graph's. Nothing was changed.
struct ForeignHistogram : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

}  // namespace cycle_enum
