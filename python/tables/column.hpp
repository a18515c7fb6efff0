// Columns in Arrow's memory layout, whether they were lent by another library or made here.
#pragma once

#include "type.hpp"

#include <cycle_enum/io/decimal.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cycle_enum::tables {

/// Consecutive values of a column. Copies share the memory.
struct Chunk {
  std::int64_t length = 0;
  std::int64_t offset = 0;
  /// The first has a bit for each value that is not null, or is itself null.
  std::vector<const void*> buffers = {};
  std::vector<std::shared_ptr<const void>> owners = {};
  std::shared_ptr<const Chunk> dictionary = {};
};

struct Column {
  std::string name;
  Type type;
  std::vector<Chunk> chunks = {};
  /// If it is set, the chunks hold positions in their dictionaries, which hold the values.
  std::optional<Type> index_type = {};

  [[nodiscard]] std::int64_t length() const {
    std::int64_t sum = 0;
    for (const Chunk& chunk : chunks) sum += chunk.length;
    return sum;
  }
};

/// Its columns are cut into chunks alike.
using Table = std::vector<Column>;

/// A value that is not null. Ask for what its type's family has.
class Value {
 public:
  Value(const Type& type, const Chunk& chunk, std::int64_t at)
      : type_(&type), chunk_(&chunk), at_(at) {}

  /// Of an integer, a decimal or a time. Throws io::BadValue past 128 bits.
  [[nodiscard]] io::WideInt integer() const;
  [[nodiscard]] double real() const;
  /// Of text or binary data. Of any other value, those that store it.
  [[nodiscard]] std::string_view bytes() const;

 private:
  const Type* type_;
  const Chunk* chunk_;
  std::int64_t at_;
};

/// Nothing for a null, and for a NaN, which is the null of NumPy and pandas.
std::optional<Value> value_at(const Column& column, const Chunk& chunk, std::int64_t position);

}  // namespace cycle_enum::tables
