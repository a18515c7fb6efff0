// A file or a pipe as UTF-8 text, cut into chunks of whole records that parse independently.
#pragma once

#include <cycle_enum/io/read/byte_source.hpp>
#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace cycle_enum::io {

inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

/// Where the first byte is that is zero or no UTF-8, or npos.
std::size_t find_non_text(std::string_view bytes);

struct Chunk {
  /// Ends with a newline.
  std::string text;
  std::int64_t first_line = 1;
  std::size_t lines = 0;
  /// The file ends here, and that newline is not its own.
  bool ends_abruptly = false;

  [[nodiscard]] Lines view() const { return {text, first_line}; }
};

class TextSource {
 public:
  /// Of the options it takes the encoding, the lines to skip and the size of a chunk. As a stream,
  /// it reads only what has arrived, and leaves it to the parser to find lines that are no text.
  explicit TextSource(const std::string& path, const ReadOptions& options = {});

  /// Up to `count` bytes from the start, which need not be text. Only before the calls below.
  std::string_view first_bytes(std::size_t count);
  /// Reads a chunk's worth more, and shows all the lines that next() has not handed out.
  Lines look_ahead();
  /// Overwrites `chunk`, reusing its memory. Returns false at the end, or if no more of a stream
  /// has arrived. The separator tells the quotes that open a field from stray ones.
  bool next(Chunk& chunk, const Separator& separator = ',');

  /// Waits until more of a stream has arrived. Returns false as soon as `stop_descriptor` can be
  /// read.
  bool wait(int stop_descriptor) { return bytes_->has_arrived(stop_descriptor); }

  /// Whether the file has no more than look_ahead() has shown and next() has handed out.
  [[nodiscard]] bool at_end() const { return at_end_; }
  [[nodiscard]] const std::string& name() const { return bytes_->name(); }

 private:
  void append_bytes(std::size_t count);
  std::string_view next_block();
  void skip_lines(std::int64_t count);
  void check_new_lines();
  void cut_long_line();
  /// The number of the line that holds text_[at].
  [[nodiscard]] std::int64_t line_of(std::size_t at) const;
  [[noreturn]] void refuse_encoding(std::size_t at) const;

  std::unique_ptr<ByteSource> bytes_;
  std::size_t chunk_bytes_;
  bool is_stream_;
  std::string encoding_;
  /// iconv's state, unless the file is UTF-8 already.
  std::shared_ptr<void> decoder_;
  /// The decoder's input, where half a character waits for the next block, and its output.
  std::string encoded_;
  std::string decoded_;
  /// The end of the last block, which is not in `text_` yet.
  std::string_view pending_;

  /// What has not been handed out. It begins with `checked_` bytes of whole lines.
  std::string text_;
  std::size_t checked_ = 0;
  std::int64_t checked_lines_ = 0;
  std::int64_t first_line_ = 1;
  bool at_end_ = false;
  bool end_is_checked_ = false;
  bool ends_abruptly_ = false;
};

}  // namespace cycle_enum::io
