#include "column.hpp"

#include <cycle_enum/io/error.hpp>

#include <cmath>
#include <cstring>

namespace cycle_enum::tables {
namespace {

/// Buffers that come from files need not be aligned.
template <class T>
T load(const void* buffer, std::int64_t at) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + at * sizeof(T), sizeof(T));
  return value;
}

template <class Signed>
io::WideInt load_integer(const void* buffer, std::int64_t at, bool is_signed) {
  if (is_signed) return load<Signed>(buffer, at);
  return load<std::make_unsigned_t<Signed>>(buffer, at);
}

bool is_valid(const Chunk& chunk, std::int64_t at) {
  return chunk.buffers[0] == nullptr ||
         (load<std::uint8_t>(chunk.buffers[0], at / 8) >> at % 8 & 1) != 0;
}

/// Up to 12 bytes stand in the view itself, after their number.
std::string_view viewed_bytes(const Chunk& chunk, std::int64_t at) {
  const char* view = static_cast<const char*>(chunk.buffers[1]) + 16 * at;
  const std::size_t size = load<std::uint32_t>(view, 0);
  if (size <= 12) return {view + 4, size};
  const auto* buffer = static_cast<const char*>(chunk.buffers[2 + load<std::int32_t>(view, 2)]);
  return {buffer + load<std::int32_t>(view, 3), size};
}

}  // namespace

io::WideInt Value::integer() const {
  const void* values = chunk_->buffers[1];
  switch (type_->width) {
    case 1:
      return load_integer<std::int8_t>(values, at_, type_->is_signed);
    case 2:
      return load_integer<std::int16_t>(values, at_, type_->is_signed);
    case 4:
      return load_integer<std::int32_t>(values, at_, type_->is_signed);
    case 8:
      return load_integer<std::int64_t>(values, at_, type_->is_signed);
    case 16:
      return load<io::WideInt>(values, at_);
    default:
      const auto low = load<io::WideInt>(values, 2 * at_);
      if (load<io::WideInt>(values, 2 * at_ + 1) != (low < 0 ? -1 : 0))
        throw io::BadValue("the number has more than 38 digits: give it as text");
      return low;
  }
}

double Value::real() const {
  const void* values = chunk_->buffers[1];
  return type_->width == 4 ? load<float>(values, at_) : load<double>(values, at_);
}

std::string_view Value::bytes() const {
  const void* values = chunk_->buffers[1];
  if (type_->layout == Layout::views) return viewed_bytes(*chunk_, at_);
  if (type_->layout == Layout::fixed)
    return {static_cast<const char*>(values) + at_ * type_->width, std::size_t(type_->width)};
  const auto offset = [&](std::int64_t at) -> std::int64_t {
    return type_->width == 4 ? load<std::int32_t>(values, at) : load<std::int64_t>(values, at);
  };
  const auto* text = static_cast<const char*>(chunk_->buffers[2]);
  return {text + offset(at_), text + offset(at_ + 1)};
}

std::optional<Value> value_at(const Column& column, const Chunk& chunk, std::int64_t position) {
  const Chunk* values = &chunk;
  std::int64_t at = chunk.offset + position;
  if (column.type.family == Family::nothing || !is_valid(chunk, at)) return std::nullopt;
  if (column.index_type) {
    values = chunk.dictionary.get();
    at = values->offset + static_cast<std::int64_t>(Value(*column.index_type, chunk, at).integer());
    if (!is_valid(*values, at)) return std::nullopt;
  }
  const Value value(column.type, *values, at);
  if (column.type.family == Family::real && std::isnan(value.real())) return std::nullopt;
  return value;
}

}  // namespace cycle_enum::tables
