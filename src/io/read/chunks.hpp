// Parses chunks on all threads, and joins them into one list.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/read/rows.hpp>

#include <functional>

namespace cycle_enum::io {

struct ParsedChunks {
  EdgeList list;
  /// As in Rows.
  std::vector<RowLikeComment> comments;
  std::vector<std::string> refusals;
};

/// Overwrites a chunk with the next, or returns false. One thread at a time calls it.
using NextChunk = std::function<bool(Chunk&)>;

/// Throws FileError at the first bad row, unless they are of a stream.
ParsedChunks parse_chunks(const NextChunk& next, int threads, const Layout& layout,
                          const std::string& file, const ReadOptions& options);

}  // namespace cycle_enum::io
