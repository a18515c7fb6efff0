// A query in the input's own terms: vertices by name, and a window such as "7d".
#pragma once

#include <cycle_enum/io/time/span_of_time.hpp>
#include <cycle_enum/io/time/time_format.hpp>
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
  /// All but its `window` and `through`.
  Query query = {};
  /// None is no bound.
  std::optional<io::SpanOfTime> window = {};
  /// What 1 means among numeric times. Without it they are seconds, unless they look otherwise.
  std::optional<std::chrono::nanoseconds> time_unit = {};
  std::vector<std::string> through = {};
};

struct UnknownVertex : std::out_of_range {
  explicit UnknownVertex(const std::string& its_name);
  std::string name;
};

/// Ascending, and each once. Throws UnknownVertex.
std::vector<Vertex> find_vertices(const io::VertexNames& names,
                                  std::span<const std::string> wanted);

/// For a graph with these names and times. Throws UnknownVertex.
Query to_query(const Question& question, const io::VertexNames& names, const io::TimeFormat& times);

}  // namespace cycle_enum::host
