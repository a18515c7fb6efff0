// Finds a file's header, in a row or in a comment, and where its rows begin.
#pragma once

#include <cycle_enum/io/read/banner.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/sample.hpp>

namespace cycle_enum::io {

/// What is known of a file before its header and its columns are.
struct FileTop {
  const std::string& file;
  const ReadOptions& options;
  /// The columns that the user gave by name.
  std::vector<std::string> names;
  Banner banner;
};

/// `top` is of the file's first lines, and has a row. Sets the header, the first line of data, the
/// width and the kind of comments.
void find_header(const FileTop& known, const Sample& top, Layout& layout);

}  // namespace cycle_enum::io
