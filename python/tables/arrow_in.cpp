#include "arrow.hpp"

#include <cycle_enum/system/interruption.hpp>

#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

namespace cycle_enum::tables {
namespace {

/// Takes it over, and releases it with the last copy.
template <class Struct>
std::shared_ptr<Struct> owned(Struct& lent) {
  return {new Struct(std::exchange(lent, {})), [](Struct* held) {
            held->release(held);
            delete held;
          }};
}

bool is_struct(const ArrowSchema& schema) { return std::string_view(schema.format) == "+s"; }

Column empty_column(const ArrowSchema& schema) {
  const char* name = schema.name == nullptr ? "" : schema.name;
  if (schema.dictionary == nullptr) return {name, Type(schema.format)};
  return {name, Type(schema.dictionary->format), {}, Type(schema.format)};
}

Table empty_table(const ArrowSchema& schema) {
  if (!is_struct(schema)) return {empty_column(schema)};
  Table table;
  for (const ArrowSchema* field : std::span(schema.children, schema.n_children))
    table.push_back(empty_column(*field));
  return table;
}

Chunk chunk_of(const ArrowArray& array, const std::shared_ptr<const void>& owner) {
  Chunk chunk{array.length,
              array.offset,
              std::vector(array.buffers, array.buffers + array.n_buffers),
              {owner}};
  if (array.null_count == 0 && array.n_buffers > 0) chunk.buffers[0] = nullptr;
  if (array.dictionary != nullptr)
    chunk.dictionary = std::make_shared<Chunk>(chunk_of(*array.dictionary, owner));
  return chunk;
}

void append(Table& table, const ArrowSchema& schema, ArrowArray& lent) {
  const std::shared_ptr<const ArrowArray> array = owned(lent);
  if (!is_struct(schema)) return table[0].chunks.push_back(chunk_of(*array, array));
  // The fields of a null struct may hold anything.
  if (array->null_count != 0 && array->buffers[0] != nullptr)
    throw std::invalid_argument("whole rows of the table are null: drop them");
  for (std::size_t field = 0; field < table.size(); ++field) {
    Chunk& chunk = table[field].chunks.emplace_back(chunk_of(*array->children[field], array));
    chunk.offset += array->offset;
    chunk.length = array->length;
  }
}

}  // namespace

Table import_table(ArrowArrayStream& stream) {
  const auto check = [&](int error) {
    if (error == 0) return;
    const char* why = stream.get_last_error(&stream);
    throw std::invalid_argument(std::string("cannot read the table: ") +
                                (why == nullptr ? std::strerror(error) : why));
  };
  ArrowSchema lent{};
  check(stream.get_schema(&stream, &lent));
  const auto schema = owned(lent);
  Table table = empty_table(*schema);
  while (true) {
    detail::check_for_interruption();
    ArrowArray array{};
    check(stream.get_next(&stream, &array));
    if (array.release == nullptr) return table;
    append(table, *schema, array);
  }
}

Table import_table(const ArrowSchema& schema, ArrowArray& array) {
  Table table = empty_table(schema);
  append(table, schema, array);
  return table;
}

}  // namespace cycle_enum::tables
