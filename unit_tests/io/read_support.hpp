// Reads a graph from a string, and says in a string what came of it.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/error.hpp>
#include <support/folder.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <zlib.h>

namespace cycle_enum::io::read_support {

inline const ReadOptions timed = {.times = true};

/// As in "a>b@5 b>a@6" or, with an amount and a kind, "a>b@5$0.8/EUR".
inline std::string describe(const EdgeList& list) {
  std::vector<std::string> events;
  for (const Event& event : list.events()) {
    events.push_back(fmt::format("{}>{}", list.names[event.source], list.names[event.target]));
    if (list.timed) events.back() += '@' + list.time_format.to_string(event.time);
    if (list.has_amounts) events.back() += fmt::format("${}", event.amount);
    if (list.has_kinds) events.back() += fmt::format("/{}", list.kind_names[event.kind]);
  }
  return fmt::to_string(fmt::join(events, " "));
}

inline EdgeList read(std::string_view text, const ReadOptions& options = {}) {
  return read_edge_list(test::Folder().write("graph", text), options);
}

/// The events, or the error.
inline std::string outcome(std::string_view text, const ReadOptions& options = {}) {
  try {
    return describe(read(text, options));
  } catch (const std::runtime_error& error) {
    return std::string("error: ") + error.what();
  }
}

inline std::string gzipped(std::string_view text) {
  const test::Folder folder;
  gzFile file = gzopen(folder.path("z").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return folder.read("z");
}

/// The message without the file's name, whose letters could match by chance.
inline std::string refusal(std::string_view text, const ReadOptions& options = {}) {
  const std::string result = outcome(text, options);
  if (!result.starts_with("error: ")) return "read as " + std::to_string(result.size()) + " bytes";
  const std::size_t name = result.find("/graph");
  return name == std::string::npos ? result : result.substr(name + 6);
}

}  // namespace cycle_enum::io::read_support
