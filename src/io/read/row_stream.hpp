// Reads rows as they come, from a pipe or a file, with the parser of read_edge_list. It never waits
// while it holds a row, and a bad row does not end it.
#pragma once

#include <cycle_enum/io/read/chunks.hpp>

#include <optional>

namespace cycle_enum::io {

class RowStream {
 public:
  /// Rows are read with times and lines, and self-loops are kept. As soon as `stop_descriptor` can
  /// be read, next() stops waiting.
  RowStream(const std::string& path, ReadOptions options, int stop_descriptor = -1);

  /// Waits for a line, and gives all that have arrived, up to about `most_rows`. The list has names
  /// of its own, and may be empty. Nothing at the end, or after a stop. Throws FileError or
  /// UsageError if the first lines do not show the columns.
  std::optional<ParsedChunks> next(std::size_t most_rows);

  [[nodiscard]] const std::string& name() const { return source_.name(); }

 private:
  bool wait_for_layout();

  ReadOptions options_;
  TextSource source_;
  int stop_descriptor_;
  std::optional<Layout> layout_;
  Chunk first_;
};

}  // namespace cycle_enum::io
