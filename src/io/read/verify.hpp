// Holds what was guessed from a file's beginning against all that was read.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/read/layout.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace cycle_enum::io {

/// A comment that splits into as many fields as a row.
struct RowLikeComment {
  std::string text;
  std::int64_t line = 0;
};

/// Throws FileError if rows are missing, if a line that was passed over may be an edge, or if the
/// graph does not bear out the columns that were guessed. `comments` are those among the rows.
void verify(const EdgeList& list, const Layout& layout, Lines beginning,
            std::span<const RowLikeComment> comments, const std::string& file);

}  // namespace cycle_enum::io
