// Parses one chunk of a file into events. Chunks are independent, so threads take one each.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/text_source.hpp>
#include <cycle_enum/io/read/verify.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cycle_enum::io {

struct Rows {
  /// A source and a target for each event.
  std::vector<Numbering::Key> ends;
  std::vector<Time> times;
  std::vector<double> amounts;
  std::vector<Numbering::Key> kinds;
  std::vector<std::int64_t> lines;
  std::vector<std::int64_t> lines_left_out;
  /// With the decimal places that this chunk needs, and the first line that needs them.
  TimeFormat time_format;
  std::int64_t finest_line = 0;
  RowCounts counts;
  std::vector<RowLikeComment> comments;
  /// Of a stream: what is wrong with each bad row.
  std::vector<std::string> refusals;
};

/// What the threads of one file share.
struct Numberings {
  Numbering vertices;
  Numbering kinds;
};

/// Throws FileError at the first bad row, unless the chunk is of a stream.
Rows parse_rows(const Chunk& chunk, const Layout& layout, const std::string& file,
                const ReadOptions& options, Numberings& numberings);

}  // namespace cycle_enum::io
