#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/text_source.hpp>

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <string_view>

namespace cycle_enum::io {
namespace {

/// std::count with byte-wide sums, which vectorises several times better.
std::int64_t occurrences(std::string_view text, char wanted) {
  constexpr std::size_t stride = 192;
  std::int64_t total = 0;
  for (; text.size() >= stride; text.remove_prefix(stride)) {
    unsigned char found = 0;
    for (std::size_t i = 0; i < stride; ++i) found += text[i] == wanted ? 1 : 0;
    total += found;
  }
  return total + std::ranges::count(text, wanted);
}

/// The length of the longest run of whole lines with an even number of quotes, or 0.
std::size_t balanced_prefix(std::string_view text) {
  std::size_t end = text.rfind('\n') + 1;
  std::int64_t quotes = occurrences(text.substr(0, end), '"');
  while (quotes % 2 != 0) {
    const std::size_t line = text.substr(0, end - 1).rfind('\n') + 1;
    quotes -= occurrences(text.substr(line, end - line), '"');
    end = line;
  }
  return end;
}

}  // namespace

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

TextSource::TextSource(const std::string& path, std::size_t chunk_bytes)
    : name_(display_name(path)),
      chunk_bytes_(chunk_bytes),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) throw system_error("open", name_);
  gzbuffer(file_.get(), 1U << 16);
}

void TextSource::append_block(std::string& text) {
  const std::size_t before = text.size();
  // In steps, so that a small file does not pay for clearing a whole chunk.
  const auto step = static_cast<unsigned>(std::min(chunk_bytes_, std::size_t{1} << 17));
  while (!at_end_ && text.size() < before + chunk_bytes_) {
    const std::size_t filled = text.size();
    text.resize(filled + step);
    const int read = gzread(file_.get(), &text[filled], step);
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) throw system_error("read", name_);
    if (status != Z_OK) {
      throw FileError(fmt::format("{}: the gzip data is {}; download or compress it again", name_,
                                  status == Z_BUF_ERROR ? "truncated" : "corrupt"));
    }
    text.resize(filled + static_cast<std::size_t>(read));
    at_end_ = static_cast<unsigned>(read) < step;
  }
  if (text.find('\0', before) != std::string::npos) {
    throw FileError(name_ + " is not UTF-8 text (UTF-16, a spreadsheet or an archive, perhaps): " +
                    "save it as CSV in UTF-8, plain or gzipped");
  }
  if (next_line_ == 1 && text.find('\n') == std::string::npos) {
    lines_end_with_cr_ = lines_end_with_cr_ || text.find('\r') < text.size() - 1;
  }
  if (lines_end_with_cr_) std::ranges::replace(text, '\r', '\n');
}

bool TextSource::next(Chunk& chunk) {
  std::string& text = chunk.text;
  text.assign(rest_);
  std::size_t end = 0;
  while (end == 0 && !at_end_) {
    append_block(text);
    end = balanced_prefix(text);
    if (end == 0 && text.size() > max_line_bytes) {
      // A quote that stays open for so long is a stray one, as in 5" or in a comment.
      end = text.rfind('\n') + 1;
      if (end == 0) {
        throw error_at(name_, next_line_, text,
                       fmt::format("the line is longer than {} MiB", max_line_bytes >> 20));
      }
    }
  }
  if (at_end_) {
    if (!text.empty() && text.back() != '\n') text += '\n';
    end = text.size();
  }
  rest_.assign(text, end);
  text.resize(end);
  chunk.first_line = next_line_;
  const std::int64_t lines = occurrences(text, '\n');
  chunk.lines = static_cast<std::size_t>(lines);
  next_line_ += lines;
  return !text.empty();
}

}  // namespace cycle_enum::io
