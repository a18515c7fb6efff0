#include "arrow.hpp"

#include <cerrno>
#include <new>
#include <utility>

namespace cycle_enum::tables {
namespace {

/// What an exported schema or array points to. A consumer may move a child out, and keep it longer.
template <class Struct, class Content>
struct Held {
  Content content;
  std::vector<Struct> children = {};
  std::vector<Struct*> pointers = {};
  Struct dictionary = {};

  ~Held() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
    if (dictionary.release != nullptr) dictionary.release(&dictionary);
  }
};

template <class Struct, class Content>
Struct handed_over(Struct exported, std::unique_ptr<Held<Struct, Content>> held) {
  for (Struct& child : held->children) held->pointers.push_back(&child);
  exported.n_children = std::ssize(held->pointers);
  exported.children = held->pointers.data();
  exported.dictionary = held->dictionary.release == nullptr ? nullptr : &held->dictionary;
  exported.private_data = held.release();
  exported.release = [](Struct* released) {
    delete static_cast<Held<Struct, Content>*>(released->private_data);
    released->release = nullptr;
  };
  return exported;
}

ArrowSchema schema_of(const Column& column, const Table& fields = {}) {
  constexpr std::int64_t nullable = 2;
  auto held = std::make_unique<Held<ArrowSchema, std::pair<std::string, std::string>>>();
  held->content = {column.index_type.value_or(column.type).format, column.name};
  for (const Column& field : fields) held->children.push_back(schema_of(field));
  if (column.index_type) held->dictionary = schema_of({"", column.type});
  ArrowSchema schema{};
  schema.format = held->content.first.c_str();
  schema.name = held->content.second.c_str();
  schema.flags = nullable;
  return handed_over(schema, std::move(held));
}

ArrowArray array_of(const Chunk& chunk, const std::vector<const Chunk*>& fields = {}) {
  constexpr std::int64_t not_counted = -1;
  auto held = std::make_unique<Held<ArrowArray, Chunk>>();
  held->content = chunk;
  for (const Chunk* field : fields) held->children.push_back(array_of(*field));
  if (chunk.dictionary) held->dictionary = array_of(*chunk.dictionary);
  ArrowArray array{};
  array.length = chunk.length;
  array.null_count = chunk.buffers[0] == nullptr ? 0 : not_counted;
  array.offset = chunk.offset;
  array.n_buffers = std::ssize(chunk.buffers);
  array.buffers = held->content.buffers.data();
  return handed_over(array, std::move(held));
}

struct Cursor {
  Table table;
  std::size_t next = 0;

  ArrowArray next_batch() {
    if (next == table[0].chunks.size()) return {};
    std::vector<const Chunk*> fields;
    for (const Column& column : table) fields.push_back(&column.chunks[next]);
    ++next;
    return array_of({.length = fields[0]->length, .buffers = {nullptr}}, fields);
  }
};

Cursor& cursor_of(ArrowArrayStream* stream) { return *static_cast<Cursor*>(stream->private_data); }

int get_schema(ArrowArrayStream* stream, ArrowSchema* schema) try {
  *schema = schema_of({"", Type("+s")}, cursor_of(stream).table);
  return 0;
} catch (const std::bad_alloc&) {
  return ENOMEM;
}

int get_next(ArrowArrayStream* stream, ArrowArray* array) try {
  *array = cursor_of(stream).next_batch();
  return 0;
} catch (const std::bad_alloc&) {
  return ENOMEM;
}

const char* get_last_error(ArrowArrayStream* /*stream*/) { return nullptr; }

void release(ArrowArrayStream* stream) {
  delete &cursor_of(stream);
  stream->release = nullptr;
}

}  // namespace

ArrowArrayStream export_table(Table table) {
  return {get_schema, get_next, get_last_error, release, new Cursor{std::move(table)}};
}

}  // namespace cycle_enum::tables
