#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/read/other_formats.hpp>
#include <cycle_enum/io/read/row_stream.hpp>
#include <cycle_enum/io/read/sample.hpp>

#include <utility>

namespace cycle_enum::io {
namespace {

ReadOptions for_stream(ReadOptions options) {
  options.times = options.lines = options.loops = options.as_stream = true;
  return options;
}

}  // namespace

RowStream::RowStream(const std::string& path, ReadOptions options, int stop_descriptor)
    : options_(for_stream(std::move(options))),
      source_(path, options_),
      stop_descriptor_(stop_descriptor) {}

/// It takes one row with a time. A first line alone may be a title, or a header that only the row
/// below it shows to be one.
bool RowStream::wait_for_layout() {
  constexpr std::size_t most_rows_without_time = 50;
  while (source_.wait(stop_descriptor_)) {
    const Lines lines = source_.look_ahead();
    refuse_other_formats(name(), lines.text.substr(0, telling_bytes));
    const std::size_t rows = Sample(lines, blanks).rows.size();
    const auto is_too_early = [&] { return rows < 2 && !source_.at_end(); };
    try {
      layout_ = find_layout(lines, name(), options_);
      if (layout_->time_format.settled || source_.at_end() || rows > most_rows_without_time)
        return true;
    } catch (const FileError&) {
      if (!is_too_early()) throw;
    } catch (const UsageError&) {
      if (!is_too_early()) throw;
    }
  }
  layout_.reset();
  return false;
}

std::optional<ParsedChunks> RowStream::next(std::size_t most_rows) {
  if (!layout_ && !wait_for_layout()) return std::nullopt;
  while (!source_.next(first_)) {
    if (source_.at_end() || !source_.wait(stop_descriptor_)) return std::nullopt;
  }
  // A trickle is not worth waking the other threads.
  const int threads = first_.text.size() < options_.chunk_bytes / 32 ? 1 : thread_count();
  std::size_t rows = 0;
  const auto next_chunk = [&](Chunk& chunk) {
    if (rows == 0)
      std::swap(chunk, first_);
    else if (rows >= most_rows || !source_.next(chunk))
      return false;
    rows += chunk.lines;
    return true;
  };
  ParsedChunks parsed = parse_chunks(next_chunk, threads, *layout_, name(), options_);
  layout_->time_format = parsed.list.time_format;
  return parsed;
}

}  // namespace cycle_enum::io
