// A query in the input's own terms: vertices by name, and a window such as "7d".
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/time/span_of_time.hpp>
#include <cycle_enum/io/vertex_names.hpp>
#include <cycle_enum/query.hpp>

#include <chrono>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace cycle_enum::host {

struct Question {
  /// All but its `window`, `max_gap`, `through` and `exclude`, and what the input settles:
  /// `undirected` and `paired_rows`.
  Query query = {};
  /// None is no bound.
  std::optional<io::SpanOfTime> window = {};
  /// What 1 means among numeric times. Without it they are seconds, unless they look otherwise.
  std::optional<std::chrono::nanoseconds> time_unit = {};
  std::vector<std::string> through = {};
  /// More of those, which the graph need not have. If it has none, no cycle is wanted.
  std::vector<std::string> watchlist = {};
  /// Names that the graph lacks are passed over, until a change brings them.
  std::vector<std::string> exclude = {};
  std::optional<io::SpanOfTime> max_gap = {};
};

struct UnknownVertex : std::out_of_range {
  explicit UnknownVertex(const std::string& its_name);
  std::string name;
};

/// Ascending, and each once. Throws UnknownVertex.
std::vector<Vertex> find_vertices(const io::VertexNames& names,
                                  std::span<const std::string> wanted);

/// Those of `wanted` that are no vertex.
std::vector<std::string> unknown_among(const io::VertexNames& names,
                                       std::span<const std::string> wanted);

/// Throws io::UsageError where the unit of the times would be a guess, a row could follow itself,
/// or the mode has no undirected cycles. Reads all times.
void check_question(const Question& question, const io::EdgeList& list);

/// For a graph with this legend. Throws UnknownVertex.
Query to_query(const Question& question, const io::Legend& legend);

}  // namespace cycle_enum::host
