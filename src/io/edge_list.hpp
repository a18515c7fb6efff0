// A graph as a file gives it: events between numbered vertices, and the way back to the file's
// text.
#pragma once

#include <cycle_enum/io/array.hpp>
#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/time/time_format.hpp>
#include <cycle_enum/io/vertex_names.hpp>
#include <cycle_enum/types.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// What became of a file's lines.
struct RowCounts {
  /// All rows of data, with those that were left out.
  std::int64_t rows = 0;
  std::int64_t self_loops = 0;
  std::int64_t without_an_end = 0;
  std::int64_t first_line_without_an_end = 0;
  std::int64_t repeated_headers = 0;
  /// Below the first row. They would be rows if ids could begin with # or %.
  std::int64_t comments = 0;

  /// `later` is of lines further down.
  RowCounts& operator+=(const RowCounts& later);
};

/// Events in the file's order, without self-loops. Vertices are numbered in their sort order.
struct EdgeList {
  Array<Vertex> sources;
  Array<Vertex> targets;
  /// Empty unless `timed`.
  Array<Time> times;
  /// Each event's line in the file, if that was asked for.
  Array<std::int64_t> lines;
  VertexNames names;
  bool timed = false;
  TimeFormat time_format;
  /// Each row gave two events, one each way.
  bool symmetric = false;
  bool has_unread_columns = false;
  RowCounts counts;
  /// The titles, comments and header above the first row.
  std::int64_t leading_lines = 0;

  [[nodiscard]] std::vector<Event> events() const;
};

/// Reads `path`, or standard input for "-", on all threads. Throws FileError or UsageError.
EdgeList read_edge_list(const std::string& path, const ReadOptions& options);

/// The list that reading a file of these events would give. `names` may be in any order.
EdgeList make_edge_list(std::span<const Event> events, const VertexNames& names, bool timed,
                        const TimeFormat& time_format);

/// A warning about ids that a data-frame library or a spreadsheet has probably spoiled.
std::optional<std::string> doubt_about(const VertexNames& names);

/// One line on what was read.
std::string summarize(const EdgeList& list, std::int64_t edges);

}  // namespace cycle_enum::io
