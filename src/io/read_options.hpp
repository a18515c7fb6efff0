// What a user, or a task, tells the reader.
#pragma once

#include <cycle_enum/io/date.hpp>
#include <cycle_enum/io/text_source.hpp>

#include <string>
#include <vector>

namespace cycle_enum::io {

struct ReadOptions {
  /// Without it the time column is not even looked at.
  bool times = false;
  /// Keep each event's line number.
  bool lines = false;
  bool undirected = false;
  /// Source, target and perhaps time, by name or by number from 1. Empty: find them.
  std::vector<std::string> columns = {};
  DateOrder date_order = DateOrder::unknown;
  /// Changes the speed, and how many rows show the file's layout.
  std::size_t chunk_bytes = default_chunk_bytes;
};

}  // namespace cycle_enum::io
