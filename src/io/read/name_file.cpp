#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/name_file.hpp>
#include <cycle_enum/io/read/text_source.hpp>

namespace cycle_enum::io {

std::vector<std::string> read_names(const std::string& path, const std::string& encoding) {
  // No text has this byte, so a line is one field.
  const Separator none('\0');
  TextSource source(path, {.encoding = encoding});
  std::vector<std::string> names;
  Record record;
  try {
    for (Chunk chunk; source.next(chunk, none);) {
      for (RecordReader reader(chunk.view(), none, Comments::none); reader.next(record);)
        names.emplace_back(record[0]);
    }
  } catch (const BadValue& error) {
    throw error_at(source.name(), record.line, record.text, error.what());
  }
  return names;
}

}  // namespace cycle_enum::io
