// Which column is what: decided once, from a file's beginning and the user's options.
#pragma once

#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/time_format.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// What a Matrix Market file promises.
struct MatrixSize {
  std::int64_t order = 0;
  std::int64_t entries = 0;
};

struct Layout {
  char separator = blanks;
  /// Lines before this one are titles, comments or the header.
  std::int64_t first_data_line = 1;
  /// Columns from 0. There is no time column unless times are wanted.
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> time = {};
  /// The fields of the header or the first row. More than that are an error, unless `ragged`.
  std::size_t width = 2;
  bool ragged = false;
  /// The header's names for the ends, if there is a header.
  std::string source_name = {};
  std::string target_name = {};
  /// Each row stands for both directions.
  bool symmetric = false;
  TimeFormat time_format = {};
  std::optional<MatrixSize> matrix = {};
};

/// `text` is the beginning of `file`. Throws where the layout is ambiguous, or lacks a wanted time.
Layout find_layout(std::string_view text, const std::string& file, const ReadOptions& options);

}  // namespace cycle_enum::io
