#include "vocabulary.hpp"

#include "build.hpp"
#include "times.hpp"

namespace cycle_enum::tables {

Vocabulary::Vocabulary(const io::EdgeList& list, const Types& types)
    : list_(&list),
      ids_(id_column(list.names, types.id.type)),
      is_dictionary_(types.id.is_dictionary),
      time_type_(time_type(list.time_format, types.time)) {}

Column Vocabulary::ids(std::string name, std::span<const Vertex> vertices) const {
  if (!is_dictionary_)
    return {std::move(name), ids_.type, {taken(ids_.type, ids_.chunks[0], vertices)}};
  Chunk numbers = generated<Vertex>(vertices.size(), [&](std::size_t i) { return vertices[i]; });
  numbers.dictionary = std::make_shared<Chunk>(ids_.chunks[0]);
  return {std::move(name), ids_.type, {numbers}, Type("i")};
}

Column Vocabulary::times(std::span<const Index> events) const {
  return {"time", time_type_, {time_chunk(time_type_, *list_, events)}};
}

}  // namespace cycle_enum::tables
