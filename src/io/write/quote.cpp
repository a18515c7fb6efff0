#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/write/quote.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cycle_enum::io {
namespace {

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return c > ' ' && c < 127 && c != '"' && c != '\\'; });
}

std::string quote_json(std::string_view text) {
  if (is_plain(text)) return std::string(1, '"').append(text).append(1, '"');
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string quote_csv(std::string_view text, char guard) {
  std::string quoted = "\"";
  if (text.find_first_of("=+-@") == 0 && !parse_decimal(text)) quoted += guard;
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// Graphviz reads backslash escapes and XML entities in a label.
std::string quote_dot(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
    if (c == '&') quoted += "amp;";
  }
  return quoted + '"';
}

}  // namespace

std::string quote(std::string_view text, Format format, char guard) {
  if (format == Format::csv) return quote_csv(text, guard);
  if (format == Format::dot) return quote_dot(text);
  const auto needs_quotes = [](unsigned char c) { return c <= ' ' || c == '"'; };
  if (format == Format::text && std::ranges::none_of(text, needs_quotes)) return std::string(text);
  return quote_json(text);
}

StringTable quote_all(const VertexNames& names, Format format, char guard) {
  StringTable quoted;
  quoted.reserve(static_cast<std::size_t>(names.size()));
  for (Vertex v = 0; v < names.size(); ++v) quoted.push_back(quote(names[v], format, guard));
  return quoted;
}

std::string escape_xml(std::string_view text) {
  // The way through JSON replaces bytes that are not UTF-8.
  const auto valid = nlohmann::json::parse(quote_json(text)).get<std::string>();
  std::string escaped;
  for (const char c : valid) {
    if (c == '&')
      escaped += "&amp;";
    else if (c == '<')
      escaped += "&lt;";
    else if (c == '>')
      escaped += "&gt;";
    else
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

}  // namespace cycle_enum::io
