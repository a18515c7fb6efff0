// An id of several columns is their fields with + between them, as in 10+8000EBD30. A + or a
// backslash within a field gets a backslash in front, so different fields never give one id.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cycle_enum::io {

/// `part` is not empty.
void append_id_part(std::string& id, std::string_view part);

/// The parts that give `id`. None if there are no such parts.
std::vector<std::string> split_id(std::string_view id);

}  // namespace cycle_enum::io
