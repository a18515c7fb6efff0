// Reads a column on all threads, and blames a bad value on its position.
#pragma once

#include "column.hpp"

#include <cycle_enum/io/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace cycle_enum::tables {

inline std::invalid_argument error_at(const Column& column, std::size_t row, std::string_view why) {
  return std::invalid_argument(
      fmt::format("column {}, position {}: {}", io::excerpt(column.name), row, why));
}

inline std::invalid_argument wrong_type(const Column& column, std::string_view wanted) {
  return std::invalid_argument(fmt::format("column {} has the Arrow type '{}', but {}",
                                           io::excerpt(column.name), column.type.format, wanted));
}

/// One thread's share of a chunk.
struct Slice {
  const Column* column;
  const Chunk* chunk;
  std::int64_t begin;
  std::size_t size;
  std::size_t first_row;

  /// Calls `visit(row, value)`, which may throw io::BadValue.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::size_t i = 0;
    try {
      for (; i < size; ++i)
        visit(first_row + i, value_at(*column, *chunk, begin + std::int64_t(i)));
    } catch (const io::BadValue& error) {
      throw error_at(*column, first_row + i, error.what());
    }
  }
};

inline std::vector<Slice> slices_of(const Column& column) {
  constexpr std::int64_t most_rows = 1 << 15;
  std::vector<Slice> slices;
  std::size_t row = 0;
  for (const Chunk& chunk : column.chunks) {
    for (std::int64_t begin = 0; begin < chunk.length; begin += most_rows) {
      const auto size = static_cast<std::size_t>(std::min(most_rows, chunk.length - begin));
      slices.push_back({&column, &chunk, begin, size, row});
      row += size;
    }
  }
  return slices;
}

}  // namespace cycle_enum::tables
