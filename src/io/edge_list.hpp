// A graph as a file gives it: events between numbered vertices, and the way back to the file's
// text.
#pragma once

#include <cycle_enum/io/array.hpp>
#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/time/time_format.hpp>
#include <cycle_enum/io/vertex_names.hpp>
#include <cycle_enum/types.hpp>

#include <cstdint>
#include <functional>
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
  /// An amount has more digits than a double holds.
  bool has_rounded_amounts = false;

  /// `later` is of lines further down.
  RowCounts& operator+=(const RowCounts& later);
};

/// Which columns the rows have, and the way from their numbers back to a file's text.
struct Legend {
  VertexNames names;
  /// The columns that make up one id (joined_id.hpp).
  std::size_t id_parts = 1;
  bool timed = false;
  TimeFormat time_format;
  bool has_amounts = false;
  bool has_kinds = false;
  /// The values of the column of kinds, by their numbers.
  VertexNames kind_names;
  /// Each row gave two events, one each way.
  bool symmetric = false;
  /// And they stand for one edge: the user or the file says so.
  bool undirected = false;
};

/// Events in the file's order, self-loops only on request. Vertices are numbered in their sort
/// order.
struct EdgeList : Legend {
  Array<Vertex> sources;
  Array<Vertex> targets;
  /// These three are empty unless the legend has them.
  Array<Time> times;
  Array<double> amounts;
  Array<Index> kinds;
  /// If they were asked for: each event's line in the file, and those of the rows that gave none.
  Array<std::int64_t> lines;
  std::vector<std::int64_t> lines_left_out;
  /// The self-loops that `counts` has are among the events.
  bool keeps_loops = false;
  bool has_unread_columns = false;
  /// As the chain is in the ids chain+from and chain+to.
  bool reads_a_column_twice = false;
  RowCounts counts;
  /// The skipped lines, titles, comments and header above the first row.
  std::int64_t leading_lines = 0;
  /// The columns' names, if a row of the file gives them.
  std::vector<std::string> header;
  /// What the header, or a comment in its place, calls the times.
  std::string time_column;

  [[nodiscard]] std::size_t events_per_row() const { return symmetric ? 2 : 1; }
  [[nodiscard]] Event event(std::size_t i) const {
    return {sources[i], targets[i], timed ? times[i] : 0, has_amounts ? amounts[i] : 0,
            has_kinds ? kinds[i] : 0};
  }
  [[nodiscard]] std::vector<Event> events() const;
  /// Sizes the arrays that the legend has. New events are not written.
  void resize(std::size_t events);
};

/// Reads `path`, or standard input for "-", on all threads. Throws FileError or UsageError.
EdgeList read_edge_list(const std::string& path, const ReadOptions& options);

/// Hands the file to `visit` a few megabytes at a time, each with names of its own. The guesses
/// about its layout are not verified.
void read_in_pieces(const std::string& path, const ReadOptions& options,
                    const std::function<void(const EdgeList&)>& visit);

/// The list that reading a file of these events would give. The legend's names may be in any order.
EdgeList make_edge_list(std::span<const Event> events, const Legend& legend);

/// What the file held besides the events and one header, as in "2 self-loops, other columns". A
/// file that is written from the events would lose that. Empty if there is nothing.
std::string what_else_was_in_the_file(const EdgeList& list);

/// A warning about ids that a data-frame library or a spreadsheet has probably spoiled.
std::optional<std::string> doubt_about(const VertexNames& names);

/// The rows that have the time of another. `sorted_times` are the list's.
std::int64_t count_tied_rows(const EdgeList& list, std::span<const Time> sorted_times);

/// One line on what was read.
std::string summarize(const EdgeList& list, std::int64_t edges, std::int64_t tied_rows = 0);

}  // namespace cycle_enum::io
