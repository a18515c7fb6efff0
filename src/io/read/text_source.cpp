#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/text_source.hpp>

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace cycle_enum::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Loops over so many bytes, with sums that are one byte wide, vectorise well.
constexpr std::size_t stride = 192;

/// 1 if the byte at `at` is zero, or cannot follow the three before it by the table in RFC 3629.
inline unsigned char breaks_utf8(const unsigned char* at) {
  const unsigned char byte = at[0];
  const unsigned char last = at[-1];
  const bool must_continue = (last >= 0xC0) | (at[-2] >= 0xE0) | (at[-3] >= 0xF0);
  const bool never_occurs = (byte == 0) | (byte == 0xC0) | (byte == 0xC1) | (byte > 0xF4);
  const bool out_of_range = ((last == 0xE0) & (byte < 0xA0)) | ((last == 0xED) & (byte > 0x9F)) |
                            ((last == 0xF0) & (byte < 0x90)) | ((last == 0xF4) & (byte > 0x8F));
  return (must_continue != ((byte & 0xC0) == 0x80)) | never_occurs | out_of_range;
}

/// What one pass over whole lines finds.
struct Census {
  std::int64_t newlines = 0;
  bool has_lone_return = false;
  bool is_ascii = true;
};

/// Looks at the byte after `text` too, so that must be part of a std::string.
Census take_census(std::string_view text) {
  Census census;
  const auto add = [&](const char* at, std::size_t size) {
    unsigned char newlines = 0;
    unsigned char lone_returns = 0;
    unsigned char ascii = 0;
    for (std::size_t i = 0; i < size; ++i) {
      newlines += at[i] == '\n' ? 1 : 0;
      lone_returns += static_cast<int>(at[i] == '\r') & static_cast<int>(at[i + 1] != '\n');
      ascii += static_cast<signed char>(at[i]) > 0 ? 1 : 0;
    }
    census.newlines += newlines;
    census.has_lone_return = census.has_lone_return || lone_returns > 0;
    census.is_ascii = census.is_ascii && ascii == size;
  };
  for (; text.size() >= stride; text.remove_prefix(stride)) add(text.data(), stride);
  add(text.data(), text.size());
  return census;
}

/// The length of the whole lines. More CRs and an LF may still follow a CR at the very end.
std::size_t whole_lines(std::string_view text) {
  return text.substr(0, text.find_last_not_of('\r') + 1).find_last_of("\r\n") + 1;
}

/// Makes an LF of each CR that ends a line by itself. Python on Windows ends lines with CR CR LF.
void mend_line_ends(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; (at = text.find('\r', at)) < end;) {
    const std::size_t after = std::min(text.find_first_not_of('\r', at), text.size());
    if (text[after] != '\n') std::fill(&text[at], &text[after], '\n');
    at = after;
  }
}

std::shared_ptr<void> open_decoder(const std::string& encoding) {
  if (encoding.empty()) return nullptr;
  iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
    throw UsageError(fmt::format("--encoding: {} is none of those that iconv -l lists, such as {}",
                                 excerpt(encoding), "windows-1252 or utf-16"));
  }
  return {decoder, iconv_close};
}

}  // namespace

// iconv could tell this too, but would take longer than all the rest of reading.
std::size_t find_non_text(std::string_view bytes) {
  constexpr std::size_t behind = 3;
  for (std::size_t start = 0; start <= bytes.size(); start += stride) {
    // Line breaks stand in for what is before the first byte and after the last.
    std::array<unsigned char, behind + stride> window;
    window.fill('\n');
    const std::size_t known = std::min(start, behind);
    bytes.copy(reinterpret_cast<char*>(&window[behind - known]), known + stride, start - known);
    unsigned char faults = 0;
    for (std::size_t i = 0; i < stride; ++i) faults += breaks_utf8(&window[behind + i]);
    for (std::size_t i = 0; faults > 0; ++i) {
      if (breaks_utf8(&window[behind + i]) != 0) return std::min(start + i, bytes.size() - 1);
    }
  }
  return npos;
}

TextSource::TextSource(const std::string& path, const ReadOptions& options)
    : bytes_(open_bytes(path, options.as_stream)),
      chunk_bytes_(options.chunk_bytes),
      is_stream_(options.as_stream),
      encoding_(options.encoding),
      decoder_(open_decoder(encoding_)) {
  skip_lines(options.skip_lines);
}

std::string_view TextSource::first_bytes(std::size_t count) {
  append_bytes(count - std::min(count, text_.size()));
  return std::string_view(text_).substr(0, count);
}

std::int64_t TextSource::line_of(std::size_t at) const {
  std::string before = text_.substr(0, at);
  mend_line_ends(before, 0, before.size());
  return first_line_ + take_census(before).newlines;
}

void TextSource::refuse_encoding(std::size_t at) const {
  throw FileError(fmt::format(
      "{}, line {}: this is not {} text. Name the encoding with --encoding: on Windows it is often "
      "windows-1252 or UTF-16",
      name(), line_of(at), encoding_.empty() ? "UTF-8" : encoding_));
}

std::string_view TextSource::next_block() {
  if (!decoder_) return bytes_->next();
  for (decoded_.clear(); decoded_.empty();) {
    const std::string_view block = bytes_->next();
    if (block.empty() && encoded_.empty()) break;
    encoded_ += block;
    // No byte becomes more than one character, and that has at most four bytes.
    decoded_.resize(4 * encoded_.size());
    char* in = encoded_.data();
    char* out = decoded_.data();
    std::size_t in_left = encoded_.size();
    std::size_t out_left = decoded_.size();
    const bool stopped = iconv(decoder_.get(), &in, &in_left, &out, &out_left) == std::size_t(-1);
    const bool invalid = stopped && errno != E2BIG && (errno != EINVAL || block.empty());
    encoded_.erase(0, encoded_.size() - in_left);
    decoded_.resize(decoded_.size() - out_left);
    if (invalid) refuse_encoding((text_ += decoded_).size());
  }
  return decoded_;
}

void TextSource::append_bytes(std::size_t count) {
  if (!at_end_) text_.reserve(text_.size() + count);
  while (count > 0 && !at_end_) {
    if (is_stream_ && !bytes_->has_arrived()) return;
    if (pending_.empty()) pending_ = next_block();
    at_end_ = pending_.empty();
    // What has been read of a stream must be answered before a stop.
    const std::string_view part = is_stream_ ? pending_ : pending_.substr(0, count);
    text_ += part;
    pending_.remove_prefix(part.size());
    count -= std::min(count, part.size());
  }
}

/// Before any check, so that whatever stands in the way can be skipped.
void TextSource::skip_lines(std::int64_t count) {
  while (first_line_ <= count) {
    if (at_end_) {
      if (!text_.empty()) ++first_line_;
      if (first_line_ > count) return text_.clear();
      throw UsageError(
          fmt::format("--skip-lines {}: {} ends after line {}", count, name(), first_line_ - 1));
    }
    if (is_stream_) wait(-1);
    append_bytes(std::max(chunk_bytes_, text_.size()));
    mend_line_ends(text_, 0, at_end_ ? text_.size() : whole_lines(text_));
    std::size_t skipped = 0;
    for (std::size_t end = 0; first_line_ <= count && (end = text_.find('\n', skipped)) != npos;) {
      skipped = end + 1;
      ++first_line_;
    }
    text_.erase(0, skipped);
  }
}

void TextSource::check_new_lines() {
  if (at_end_ && !text_.empty() && text_.back() != '\n') {
    ends_abruptly_ = text_.back() != '\r';
    text_ += '\n';
  }
  const std::string_view fresh = std::string_view(text_).substr(checked_);
  const std::string_view lines = fresh.substr(0, whole_lines(fresh));
  Census census = take_census(lines);
  if (census.has_lone_return) {
    mend_line_ends(text_, checked_, checked_ + lines.size());
    census = take_census(lines);
  }
  if (const std::size_t at = census.is_ascii || is_stream_ ? npos : find_non_text(lines);
      at != npos)
    refuse_encoding(checked_ + at);
  if (lines.empty() && fresh.size() > max_line_bytes) cut_long_line();
  checked_ += lines.size();
  checked_lines_ += census.newlines;
}

void TextSource::cut_long_line() {
  if (!is_stream_) {
    throw error_at(name(), first_line_ + checked_lines_, std::string_view(text_).substr(checked_),
                   fmt::format("the line is longer than {} MiB", max_line_bytes >> 20));
  }
  // The parser refuses a line with a zero, and shows how it began.
  constexpr std::size_t shown = 200;
  text_.resize(checked_ + shown);
  text_ += '\0';
}

Lines TextSource::look_ahead() {
  append_bytes(chunk_bytes_);
  if (at_end_ && !std::exchange(end_is_checked_, true)) bytes_->check_nothing_follows();
  check_new_lines();
  return {std::string_view(text_).substr(0, checked_), first_line_};
}

bool TextSource::next(Chunk& chunk, const Separator& separator) {
  const auto find_end = [&] {
    const std::size_t end =
        at_end_ || is_stream_ ? checked_ : whole_records({text_.data(), checked_}, separator);
    // A quote that stays open for so long is in a comment, or the parser will report it.
    return end == 0 && checked_ > max_line_bytes ? checked_ : end;
  };
  std::size_t end = find_end();
  while (end == 0 && !end_is_checked_ && (!is_stream_ || at_end_ || bytes_->has_arrived())) {
    look_ahead();
    end = find_end();
  }

  const std::int64_t later_lines = take_census({&text_[end], checked_ - end}).newlines;
  std::swap(chunk.text, text_);
  text_.assign(chunk.text, end);
  chunk.text.resize(end);
  chunk.first_line = first_line_;
  chunk.lines = static_cast<std::size_t>(checked_lines_ - later_lines);
  chunk.ends_abruptly = ends_abruptly_;
  first_line_ += checked_lines_ - later_lines;
  checked_ -= end;
  checked_lines_ = later_lines;
  return end > 0;
}

}  // namespace cycle_enum::io
