// read_edge_list, in four steps:
//   1. TextSource turns the file's bytes into lines of UTF-8.
//   2. find_layout decides from the first lines which column is what.
//   3. Threads take turns to fetch a chunk, and parse_rows turns each into events.
//   4. verify holds the guesses of step 2 against all that was read.
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/read/chunks.hpp>
#include <cycle_enum/io/read/other_formats.hpp>

namespace cycle_enum::io {
namespace {

/// A copy of the first chunk, and of more if that has too few rows to show the layout.
Chunk read_beginning(TextSource& source) {
  refuse_other_formats(source.name(), source.first_bytes(telling_bytes));
  Lines lines;
  constexpr std::size_t enough_rows = 50;
  std::size_t rows = 0;
  std::size_t counted = 0;
  do {
    lines = source.look_ahead();
    while (rows < enough_rows && counted < lines.text.size()) {
      const std::size_t end = lines.text.find('\n', counted) + 1;
      const std::string_view line = trimmed(lines.text.substr(counted, end - counted));
      // Below a header, lines like "#1001,a,b" are rows.
      if (!line.empty() && (!is_marked(line) || (rows > 0 && is_marked_word(line)))) ++rows;
      counted = end;
    }
  } while (rows < enough_rows && !source.at_end());
  return {std::string(lines.text), lines.first_line};
}

}  // namespace

EdgeList read_edge_list(const std::string& path, const ReadOptions& options) {
  TextSource source(path, options);
  const Chunk beginning = read_beginning(source);
  Layout layout = find_layout(beginning.view(), source.name(), options);
  if (options.slice) layout.time_format.places = options.slice->places;
  ParsedChunks parsed =
      parse_chunks([&](Chunk& chunk) { return source.next(chunk, layout.separator); },
                   source.at_end() ? 1 : thread_count(), layout, source.name(), options);
  verify(parsed.list, layout, beginning.view(), parsed.comments, source.name());
  return std::move(parsed.list);
}

void read_in_pieces(const std::string& path, const ReadOptions& options,
                    const std::function<void(const EdgeList&)>& visit) {
  // Not by the threads, so that the pieces are the same on every machine.
  constexpr int chunks_per_piece = 8;
  TextSource source(path, options);
  const Chunk beginning = read_beginning(source);
  Layout layout = find_layout(beginning.view(), source.name(), options);
  for (bool has_more = true; has_more;) {
    int chunks = 0;
    const auto next = [&](Chunk& chunk) {
      return chunks++ < chunks_per_piece && (has_more = source.next(chunk, layout.separator));
    };
    const EdgeList piece = parse_chunks(next, thread_count(), layout, source.name(), options).list;
    layout.time_format = piece.time_format;
    visit(piece);
  }
}

}  // namespace cycle_enum::io
