#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/read/chunks.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <mutex>
#include <set>

namespace cycle_enum::io {
namespace {

class Joiner {
 public:
  Joiner(const NextChunk& next, const Layout& layout, const std::string& file,
         const ReadOptions& options)
      : next_(next), layout_(layout), file_(file), options_(options) {}

  ParsedChunks read(int threads) {
    parallel_for(static_cast<std::size_t>(threads), [this](std::size_t) { take_turns(); });
    ParsedChunks parsed;
    auto& [list, comments, refusals] = parsed;
    list.timed = options_.times;
    list.has_amounts = layout_.amount.has_value();
    list.has_kinds = layout_.kind.has_value();
    list.id_parts = std::max<std::size_t>(layout_.source_parts.size(), 1);
    const std::vector<std::size_t> columns = layout_.columns_read();
    const std::size_t distinct = std::set(columns.begin(), columns.end()).size();
    list.has_unread_columns = layout_.width > distinct;
    list.reads_a_column_twice = columns.size() > distinct;
    list.symmetric = layout_.symmetric;
    list.undirected = layout_.symmetric && !options_.both_directions;
    list.keeps_loops = options_.loops;
    list.time_format = layout_.time_format;
    list.leading_lines = layout_.first_data_line - 1;
    if (layout_.header && layout_.time) list.time_column = layout_.header->names[*layout_.time];
    if (layout_.header && !layout_.header->is_comment) list.header = layout_.header->names;
    for (const Piece& piece : pieces_) {
      if (piece.error) std::rethrow_exception(piece.error);
      list.counts += piece.rows.counts;
      list.lines_left_out.insert(list.lines_left_out.end(), piece.rows.lines_left_out.begin(),
                                 piece.rows.lines_left_out.end());
      comments.insert(comments.end(), piece.rows.comments.begin(), piece.rows.comments.end());
      refusals.insert(refusals.end(), piece.rows.refusals.begin(), piece.rows.refusals.end());
      if (piece.rows.time_format.places > list.time_format.places) {
        list.time_format = piece.rows.time_format;
        finest_line_ = piece.rows.finest_line;
      }
    }
    if (options_.slice) {
      Numbering::Batch ids;
      for (const std::string& id : options_.slice->ids) ids.push_back(Id(id));
      numberings_.vertices.add(std::move(ids));
    }
    list.names = numberings_.vertices.finish();
    list.kind_names = numberings_.kinds.finish();
    join_pieces(list);
    return parsed;
  }

 private:
  struct Piece {
    Rows rows;
    std::exception_ptr error;
  };

  [[nodiscard]] std::size_t events_per_row() const { return layout_.symmetric ? 2 : 1; }

  void take_turns() {
    for (Chunk chunk; Piece* piece = take_piece(chunk);) {
      try {
        piece->rows = parse_rows(chunk, layout_, file_, options_, numberings_);
        if ((events_ += events_of(*piece)) > std::size_t{max_events})
          throw FileError(fmt::format("{} has more than {} events", file_, max_events));
      } catch (...) {
        fail(*piece);
      }
    }
  }

  /// Fetches the next chunk. Null if there is none.
  Piece* take_piece(Chunk& chunk) {
    const auto lock = locked<std::unique_lock<std::timed_mutex>>(mutex_);
    if (failed_) return nullptr;
    Piece& piece = pieces_.emplace_back();
    try {
      if (next_(chunk)) return &piece;
      pieces_.pop_back();
    } catch (...) {
      fail(piece);
    }
    return nullptr;
  }

  void fail(Piece& piece) {
    piece.error = std::current_exception();
    failed_ = true;
  }

  [[nodiscard]] std::size_t events_of(const Piece& piece) const {
    return piece.rows.ends.size() / 2 * events_per_row();
  }

  void join_pieces(EdgeList& list) {
    list.resize(events_);
    list.lines.resize(options_.lines ? list.sources.size() : 0);
    std::vector<std::size_t> offsets = {0};
    for (const Piece& piece : pieces_) offsets.push_back(offsets.back() + events_of(piece));
    parallel_for(pieces_.size(),
                 [&](std::size_t i) { place(std::move(pieces_[i].rows), offsets[i], list); });
  }

  void place(Rows rows, std::size_t at, EdgeList& list) const {
    try {
      rows.time_format.refine(list.time_format.places, rows.times);
    } catch (const BadValue& error) {
      throw FileError(fmt::format("{}, line {}: {}", file_, finest_line_, error.what()));
    }
    const std::size_t copies = events_per_row();
    for (std::size_t i = 0; i < rows.amounts.size() * copies; ++i)
      list.amounts[at + i] = rows.amounts[i / copies];
    for (std::size_t i = 0; i < rows.kinds.size() * copies; ++i)
      list.kinds[at + i] = numberings_.kinds.number(rows.kinds[i / copies]);
    for (std::size_t row = 0; row < rows.ends.size() / 2; ++row) {
      Vertex source = numberings_.vertices.number(rows.ends[2 * row]);
      Vertex target = numberings_.vertices.number(rows.ends[2 * row + 1]);
      for (std::size_t copy = 0; copy < copies; ++copy, ++at, std::swap(source, target)) {
        list.sources[at] = source;
        list.targets[at] = target;
        if (options_.times) list.times[at] = rows.times[row];
        if (options_.lines) list.lines[at] = rows.lines[row];
      }
    }
  }

  const NextChunk& next_;
  const Layout& layout_;
  const std::string& file_;
  const ReadOptions& options_;
  Numberings numberings_;
  /// The line of the time with the most decimal places.
  std::int64_t finest_line_ = 0;

  std::atomic<std::size_t> events_ = 0;
  std::atomic<bool> failed_ = false;
  /// Guards `next_` and `pieces_`.
  std::timed_mutex mutex_;
  /// In the file's order, so that the first bad row is the one reported.
  std::deque<Piece> pieces_;
};

}  // namespace

ParsedChunks parse_chunks(const NextChunk& next, int threads, const Layout& layout,
                          const std::string& file, const ReadOptions& options) {
  return Joiner(next, layout, file, options).read(threads);
}

}  // namespace cycle_enum::io
