#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/read/records.hpp>

namespace cycle_enum::io {

void append_id_part(std::string& id, std::string_view part) {
  if (!id.empty()) id += '+';
  for (const char c : part) {
    if (c == '+' || c == '\\') id += '\\';
    id += c;
  }
}

std::vector<std::string> split_id(std::string_view id) {
  std::vector<std::string> parts(1);
  for (std::size_t i = 0; i < id.size(); ++i) {
    if (id[i] == '+')
      parts.emplace_back();
    else
      parts.back() += id[i] == '\\' && i + 1 < id.size() ? id[++i] : id[i];
  }
  std::string again;
  for (const std::string& part : parts) {
    // A file's fields are trimmed.
    if (part.empty() || trimmed(part) != part) return {};
    append_id_part(again, part);
  }
  return again == id ? parts : std::vector<std::string>();
}

}  // namespace cycle_enum::io
