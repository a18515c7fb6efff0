// A file or a pipe, gzipped or not, cut into chunks of whole records that parse independently.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

struct gzFile_s;

namespace cycle_enum::io {

inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;
inline constexpr std::size_t default_chunk_bytes = std::size_t{1} << 20;

/// What messages call the file at `path`, where "-" is standard input.
std::string display_name(const std::string& path);

struct Chunk {
  /// Ends with a newline.
  std::string text;
  std::int64_t first_line = 1;
  std::size_t lines = 0;
};

class TextSource {
 public:
  explicit TextSource(const std::string& path, std::size_t chunk_bytes = default_chunk_bytes);

  /// Overwrites `chunk`, reusing its memory. Returns false at the end.
  bool next(Chunk& chunk);
  [[nodiscard]] bool exhausted() const { return at_end_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  void append_block(std::string& text);

  std::string name_;
  std::size_t chunk_bytes_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  /// What the last chunk left over.
  std::string rest_;
  std::int64_t next_line_ = 1;
  bool at_end_ = false;
  bool lines_end_with_cr_ = false;
};

}  // namespace cycle_enum::io
