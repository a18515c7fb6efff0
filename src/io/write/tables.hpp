// The CSV files with a row for each vertex or edge.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/io/vertex_names.hpp>

#include <span>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// The cycles through each vertex or edge.
struct LocalTable {
  Histogram histogram;
  /// Row i is about vertex sources[i] or, if there are targets, the edge from it to targets[i].
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  /// A row has a count for each of `lengths`.
  std::vector<int> lengths;
  std::vector<Count> counts;
};

/// Most cycles first; equal rows stay in their order.
void write_ranking(const std::string& path, const LocalTable& table, bool of_edges,
                   const VertexNames& names);

/// The reached vertices, nearest first. A negative distance means not reached.
void write_distances(const std::string& path, std::span<const std::int32_t> distances,
                     std::span<const Vertex> parents, const VertexNames& names);

}  // namespace cycle_enum::io
