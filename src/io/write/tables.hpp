// The CSV files with a line for each vertex, edge or row.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/vertex_names.hpp>
#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/query.hpp>

#include <span>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// The cycles through each vertex or edge, zeros included.
struct LocalTable {
  Histogram histogram;
  /// Row i is about vertex sources[i] or, if there are targets, the edge from it to targets[i].
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  /// A row has a count for each of `lengths`.
  std::vector<int> lengths;
  std::vector<Count> counts;
};

/// Most cycles first; equal vertices, or edges, stay in their order.
void write_vertex_ranking(const std::string& path, const CreditTable& table,
                          const VertexNames& names);
/// Edge i leads from sources[i] to targets[i].
void write_edge_ranking(const std::string& path, const CreditTable& table,
                        std::span<const Vertex> sources, std::span<const Vertex> targets,
                        const VertexNames& names);

/// A line for each row of the file, in its order. `list` must have its lines. Under a small length
/// bound each length of `query` has a column, so that the tables of two files have the same ones.
void write_row_table(const std::string& path, const CreditTable& table, const EdgeList& list,
                     const Query& query);

/// Up to this length bound, a table of rows also has the lengths without a cycle.
inline constexpr int longest_fixed_column = 64;

/// The same table, a few lines at a time.
class GrowingRowTable {
 public:
  /// Writes the header. The length bound is at most longest_fixed_column.
  GrowingRowTable(const std::string& path, const Query& query);

  /// A cell's index is a place in `lines`.
  void write(std::span<const std::int64_t> lines, std::span<const Cell> cells);
  void commit() { output_.commit(); }

 private:
  std::vector<int> lengths_;
  Output output_;
};

/// The reached vertices, nearest first. A negative distance means not reached.
void write_distances(const std::string& path, std::span<const std::int32_t> distances,
                     std::span<const Vertex> parents, const VertexNames& names);

}  // namespace cycle_enum::io
