#include "build.hpp"

#include <cycle_enum/system/huge_pages.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <stdexcept>

namespace cycle_enum::tables {
namespace {

using detail::for_each_interruptibly;

template <class Offset, class BytesAt>
Chunk with_offsets(std::size_t length, const BytesAt& bytes_at) {
  std::size_t size = 0;
  Chunk chunk = generated<Offset>(
      length + 1, [&](std::size_t i) { return size += i == 0 ? 0 : bytes_at(i - 1).size(); });
  if (size > std::size_t{std::numeric_limits<Offset>::max()})
    throw std::length_error("the ids are too long for Arrow's string type: give large_string");
  char* next = static_cast<char*>(allocate(chunk, size));
  chunk.length = std::int64_t(length);
  chunk.buffers.push_back(next);
  for_each_interruptibly(length,
                         [&](std::size_t i) { next = std::ranges::copy(bytes_at(i), next).out; });
  return chunk;
}

template <class T>
Chunk taken_as(const Chunk& from, std::span<const Index> positions) {
  const T* values = static_cast<const T*>(from.buffers[1]);
  return generated<T>(positions.size(), [&](std::size_t i) { return values[positions[i]]; });
}

template <class Offset>
Chunk taken_with_offsets(const Chunk& from, std::span<const Index> positions) {
  const auto* offsets = static_cast<const Offset*>(from.buffers[1]);
  const auto* text = static_cast<const char*>(from.buffers[2]);
  return with_offsets<Offset>(positions.size(), [&](std::size_t i) {
    return std::string_view(text + offsets[positions[i]], text + offsets[positions[i] + 1]);
  });
}

template <class T>
Chunk scattered(std::size_t length, const std::vector<Index>& positions,
                const std::vector<Count>& not_zero) {
  return filled<T>(length, [&](T* values) {
    for_each_interruptibly(length, [&](std::size_t i) { values[i] = {}; });
    for_each_interruptibly(positions.size(), [&](std::size_t i) {
      std::memcpy(&values[positions[i]], &not_zero[i], std::min(sizeof(T), sizeof(Count)));
    });
  });
}

}  // namespace

void* allocate(Chunk& chunk, std::size_t bytes) {
  // Writing a table is mostly page faults, unless its columns begin and end on huge pages.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= huge_page ? huge_page : 64;
  const std::size_t size = (bytes / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  chunk.owners.push_back(std::shared_ptr<void>(memory, std::free));
  detail::prefer_huge_pages(memory, size);
  return memory;
}

Chunk of_bytes(const Type& type, std::size_t length,
               const std::function<std::string_view(std::size_t)>& bytes_at) {
  if (type.layout == Layout::offsets) {
    return type.width == 4 ? with_offsets<std::int32_t>(length, bytes_at)
                           : with_offsets<std::int64_t>(length, bytes_at);
  }
  Chunk chunk = filled<char>(length * type.width, [&](char* next) {
    for_each_interruptibly(length,
                           [&](std::size_t i) { next += bytes_at(i).copy(next, type.width); });
  });
  chunk.length = std::int64_t(length);
  return chunk;
}

Chunk taken(const Type& type, const Chunk& from, std::span<const Index> positions) {
  if (type.layout == Layout::offsets) {
    return type.width == 4 ? taken_with_offsets<std::int32_t>(from, positions)
                           : taken_with_offsets<std::int64_t>(from, positions);
  }
  if (type.width == 4) return taken_as<std::int32_t>(from, positions);
  if (type.width == 8) return taken_as<std::int64_t>(from, positions);
  return of_bytes(type, positions.size(),
                  [&](std::size_t i) { return Value(type, from, positions[i]).bytes(); });
}

void set_nulls(Chunk& chunk, const std::function<bool(std::size_t)>& is_null) {
  const auto length = static_cast<std::size_t>(chunk.length);
  auto* valid = static_cast<std::uint8_t*>(allocate(chunk, length / 8 + 1));
  std::fill_n(valid, length / 8 + 1, 0);
  for (std::size_t i = 0; i < length; ++i) valid[i / 8] |= is_null(i) ? 0 : 1 << i % 8;
  chunk.buffers[0] = valid;
}

Column counts(std::string name, std::size_t length, const std::vector<Index>& positions,
              const std::vector<Count>& not_zero) {
  const Count most = not_zero.empty() ? 0 : std::ranges::max(not_zero);
  if (most <= Count{std::numeric_limits<std::int64_t>::max()})
    return {std::move(name), Type("l"), {scattered<std::int64_t>(length, positions, not_zero)}};
  if (most < Count(io::power_of_ten(38)))
    return {std::move(name), Type("d:38,0"), {scattered<Count>(length, positions, not_zero)}};
  return {std::move(name),
          Type("d:39,0,256"),
          {scattered<std::array<Count, 2>>(length, positions, not_zero)}};
}

}  // namespace cycle_enum::tables
