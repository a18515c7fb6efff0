// Users' text, made safe for each output format.
#pragma once

#include <cycle_enum/io/vertex_names.hpp>

#include <string>
#include <string_view>

namespace cycle_enum::io {

enum class Format { text, csv, json, dot };

/// In quotes, but in text only where it has spaces, quotes or control characters. In CSV, what a
/// spreadsheet would run as a formula gets `guard` in front.
std::string quote(std::string_view text, Format format, char guard = '\'');

/// quote() for every vertex.
StringTable quote_all(const VertexNames& names, Format format, char guard = '\'');

std::string escape_xml(std::string_view text);

}  // namespace cycle_enum::io
