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
  /// Rows with a remark at their end, or with more fields than there are columns.
  std::int64_t with_remarks = 0;
  /// Below the header or the first row.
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
  /// The skipped lines, titles, comments and header above the first row.
  std::int64_t leading_lines = 0;
  /// The columns' names, if a row of the file gives them.
  std::vector<std::string> header;
  /// What the header, or a comment in its place, calls the times.
  std::string time_column;

  [[nodiscard]] std::vector<Event> events() const;
};

/// Reads `path`, or standard input for "-", on all threads. Throws FileError or UsageError.
EdgeList read_edge_list(const std::string& path, const ReadOptions& options);

/// The list that reading a file of these events would give. `names` may be in any order.
EdgeList make_edge_list(std::span<const Event> events, const VertexNames& names, bool timed,
                        const TimeFormat& time_format);

/// What the file held besides the events and one header, as in "2 self-loops, other columns". A
/// file that is written from the events would lose that. Empty if there is nothing.
std::string what_else_was_in_the_file(const EdgeList& list);

/// A warning about ids that a data-frame library or a spreadsheet has probably spoiled.
std::optional<std::string> doubt_about(const VertexNames& names);

/// One line on what was read.
std::string summarize(const EdgeList& list, std::int64_t edges);

}  // namespace cycle_enum::io
