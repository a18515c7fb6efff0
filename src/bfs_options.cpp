#include <cycle_enum/bfs_options.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace cycle_enum {

void validate(const BfsOptions& options) {
  if (options.max_depth < 0)
    throw std::invalid_argument("cycle_enum: max_depth must not be negative");
  const BfsTuning& tuning = options.tuning;
  if (std::min({tuning.switch_ratio.value_or(0), tuning.resident_edges.value_or(0),
                tuning.scan_edges.value_or(0), tuning.parent_candidates.value_or(0)}) < 0) {
    throw std::invalid_argument("cycle_enum: tuning values must not be negative");
  }
}

void validate_sources(std::span<const Vertex> sources, Vertex vertex_count) {
  for (const Vertex source : sources) {
    if (source < 0 || source >= vertex_count) {
      throw std::invalid_argument("cycle_enum: source " + std::to_string(source) +
                                  " is out of range for a graph of " +
                                  std::to_string(vertex_count) + " vertices");
    }
  }
}

}  // namespace cycle_enum
