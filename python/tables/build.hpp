// Makes chunks and columns.
#pragma once

#include "column.hpp"

#include <cycle_enum/system/interruption.hpp>
#include <cycle_enum/types.hpp>

#include <cstddef>
#include <functional>
#include <span>

namespace cycle_enum::tables {

/// Memory that is not yet written, and lives as long as `chunk`.
void* allocate(Chunk& chunk, std::size_t bytes);

/// `fill(values)` writes all of them.
template <class T, class Fill>
Chunk filled(std::size_t length, const Fill& fill) {
  Chunk chunk{.length = std::int64_t(length)};
  T* values = static_cast<T*>(allocate(chunk, length * sizeof(T)));
  fill(values);
  chunk.buffers = {nullptr, values};
  return chunk;
}

template <class T, class ValueAt>
Chunk generated(std::size_t length, const ValueAt& value_at) {
  return filled<T>(length, [&](T* values) {
    detail::for_each_interruptibly(length,
                                   [&](std::size_t i) { values[i] = static_cast<T>(value_at(i)); });
  });
}

/// For text or binary data with offsets, and for any type of fixed width.
Chunk of_bytes(const Type& type, std::size_t length,
               const std::function<std::string_view(std::size_t)>& bytes_at);

/// The values at these positions of `from`, which was made here and has no nulls.
Chunk taken(const Type& type, const Chunk& from, std::span<const Index> positions);

void set_nulls(Chunk& chunk, const std::function<bool(std::size_t)>& is_null);

/// In 64 bits or, if a count needs more, as decimals of 128 or 256.
Column counts(std::string name, std::size_t length, const std::vector<Index>& positions,
              const std::vector<Count>& not_zero);

}  // namespace cycle_enum::tables
