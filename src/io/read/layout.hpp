// Which column is what: decided once, from a file's beginning and the user's options.
#pragma once

#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/time_format.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// Who says which columns are the source and the target.
enum class Basis {
  /// Nobody: they are taken to be the first two. The data has to bear that out.
  position,
  /// A header, or the format that the file declares.
  file,
  user
};

struct Header {
  std::vector<std::string> names;
  std::string text;
  std::int64_t line = 0;
  bool is_comment = false;
  /// Nothing but its names tells it from a row.
  bool looks_like_row = false;
};

/// How many rows a file says that it has.
struct Announcement {
  std::int64_t rows = 0;
  std::int64_t line = 0;
};

struct Layout {
  Separator separator = blanks;
  /// The separator is the user's, so other punctuation is part of the ids.
  bool separator_is_given = false;
  /// Among the rows.
  Comments comments = Comments::all;
  std::optional<Header> header = {};
  /// Lines before this one are titles, comments or the header.
  std::int64_t first_data_line = 1;

  Basis basis = Basis::position;
  /// Columns from 0. There is no time column unless times are wanted.
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> time = {};
  std::optional<std::size_t> amount = {};
  std::optional<std::size_t> kind = {};
  /// Empty unless an id is several columns. `source` and `target` are then the last of these.
  std::vector<std::size_t> source_parts = {};
  std::vector<std::size_t> target_parts = {};
  /// The fields of the header or the first row. More than that are an error, unless `ragged`.
  std::size_t width = 2;
  bool ragged = false;
  /// The first rows have all their fields, so a last one that does not was cut off.
  bool rows_are_full = true;

  /// Each row stands for both directions.
  bool symmetric = false;
  TimeFormat time_format = {};
  std::optional<Announcement> announced = {};
  /// Of a Matrix Market file.
  std::optional<std::int64_t> matrix_order = {};

  [[nodiscard]] bool is_id(std::size_t column) const {
    return !joins_ids() && (column == source || column == target);
  }
  [[nodiscard]] bool joins_ids() const { return !source_parts.empty(); }
  /// Ascending. A column that is read for two ends or purposes is there twice.
  [[nodiscard]] std::vector<std::size_t> columns_read() const;
};

/// Throws where the layout of `file` is ambiguous, or lacks a wanted time.
Layout find_layout(Lines beginning, const std::string& file, const ReadOptions& options);

}  // namespace cycle_enum::io
