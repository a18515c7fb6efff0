// What a user, or a task, tells the reader.
#pragma once

#include <cycle_enum/io/time/date.hpp>
#include <cycle_enum/types.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::io {

inline constexpr std::size_t default_chunk_bytes = std::size_t{1} << 20;

/// A stretch of a history: the rows from `first` to `last`. Of their cycles, those that start after
/// `last_start` are the next slice's.
struct TimeSlice {
  /// Of the whole file's times.
  int places = 0;
  Time first = 0;
  Time last_start = 0;
  Time last = 0;
  /// These are vertices even if none of those rows has them.
  std::vector<std::string> ids = {};
};

struct ReadOptions {
  /// Without it the time column is not even looked at.
  bool times = false;
  /// Keep each event's line number.
  bool lines = false;
  /// Either reads each row both ways. With the second, even a file that declares itself undirected
  /// is a directed graph.
  bool undirected = false;
  bool both_directions = false;
  /// Keep the self-loops as events.
  bool loops = false;
  /// Source, target and perhaps time, by name or by number from 1. Empty: find them. The ends may
  /// be several columns each, as in "2+3".
  std::vector<std::string> columns = {};
  /// The columns of the amounts and of the kinds, likewise. Empty: they are not read.
  std::string amount = {};
  std::string kind = {};
  /// What stands between fields; a space means any run of spaces and tabs. Empty: find it.
  std::string separator = {};
  /// Lines at the top of the file that are not looked at.
  std::int64_t skip_lines = 0;
  /// A name that iconv knows. Empty: UTF-8.
  std::string encoding = {};
  DateOrder date_order = DateOrder::unknown;
  /// Other rows are checked, and not kept.
  std::optional<TimeSlice> slice = {};
  /// For a RowStream: nothing waits for more of a pipe, a row is one line, and a bad one is only
  /// noted.
  bool as_stream = false;
  /// Changes the speed, and how many rows show the file's layout.
  std::size_t chunk_bytes = default_chunk_bytes;
};

}  // namespace cycle_enum::io
