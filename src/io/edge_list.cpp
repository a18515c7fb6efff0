#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace

RowCounts& RowCounts::operator+=(const RowCounts& later) {
  if (without_an_end == 0) first_line_without_an_end = later.first_line_without_an_end;
  rows += later.rows;
  self_loops += later.self_loops;
  without_an_end += later.without_an_end;
  repeated_headers += later.repeated_headers;
  with_remarks += later.with_remarks;
  comments += later.comments;
  return *this;
}

std::vector<Event> EdgeList::events() const {
  std::vector<Event> all(sources.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = {sources[i], targets[i], timed ? times[i] : 0};
  return all;
}

EdgeList make_edge_list(std::span<const Event> events, const VertexNames& names, bool timed,
                        const TimeFormat& time_format) {
  Numbering::Batch batch;
  for (Vertex v = 0; v < names.size(); ++v) batch.push_back(Id(names[v]));
  Numbering numbering;
  const std::vector<Numbering::Key> keys = numbering.add(std::move(batch));

  EdgeList list;
  list.names = numbering.finish();
  list.timed = timed;
  list.time_format = time_format;
  for (const Event& event : events) {
    list.sources.push_back(numbering.number(keys[static_cast<std::size_t>(event.source)]));
    list.targets.push_back(numbering.number(keys[static_cast<std::size_t>(event.target)]));
    if (timed) list.times.push_back(event.time);
  }
  return list;
}

std::string what_else_was_in_the_file(const EdgeList& list) {
  std::vector<std::string> things;
  const auto add = [&](std::int64_t count, std::string_view one, std::string_view many) {
    if (count > 0) things.push_back(counted(count, one, many));
  };
  const RowCounts& counts = list.counts;
  add(counts.self_loops, "self-loop", "self-loops");
  add(counts.without_an_end, "row without an end", "rows without an end");
  add(counts.with_remarks, "remark", "remarks");
  add(counts.comments, "comment", "comments");
  add(list.leading_lines - (list.header.empty() ? 0 : 1), "line above the rows",
      "lines above the rows");
  if (list.has_unread_columns) things.emplace_back("other columns");
  return fmt::to_string(fmt::join(things, ", "));
}

std::optional<std::string> doubt_about(const VertexNames& names) {
  if (names.numeric()) return std::nullopt;
  for (const char* missing : {"NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"}) {
    if (names.find(missing))
      return fmt::format(
          "'{}' is a vertex like any other; if it marks a missing id, leave the field empty",
          missing);
  }
  for (Vertex v = 0; v < names.size(); ++v) {
    const std::string_view name = names[v];
    if (name.ends_with(".0") && names.find(name.substr(0, name.size() - 2))) {
      return fmt::format("{} and {} are different vertices; if they are one, write them alike",
                         excerpt(name), excerpt(name.substr(0, name.size() - 2)));
    }
    if (name.find("E+") != std::string_view::npos && parse_decimal(name)) {
      return fmt::format(
          "the id {} looks rounded by a spreadsheet, which merges vertices; export ids as text",
          excerpt(name));
    }
  }
  return std::nullopt;
}

std::string summarize(const EdgeList& list, std::int64_t edges) {
  const RowCounts& counts = list.counts;
  std::string line = "read " + counted(counts.rows, "row", "rows");
  if (list.leading_lines > 0) line += fmt::format(" from line {} on", list.leading_lines + 1);
  if (list.symmetric) line += ", each both ways";
  line += fmt::format(": {}, {}", counted(list.names.size(), "vertex", "vertices"),
                      counted(edges, "edge", "edges"));
  if (!list.times.empty()) {
    const auto [first, last] = std::ranges::minmax(list.times);
    line += fmt::format(", times from {} to {}", list.time_format.to_string(first),
                        list.time_format.to_string(last));
  }
  line += "; left out " + counted(counts.self_loops, "self-loop", "self-loops");
  if (counts.without_an_end > 0) {
    line += fmt::format(", {} with an empty source or target (first on line {})",
                        counted(counts.without_an_end, "row", "rows"),
                        counts.first_line_without_an_end);
  }
  if (counts.repeated_headers > 0) {
    line += ", " + counted(counts.repeated_headers, "repeated header", "repeated headers");
  }
  if (counts.comments > 0)
    line += ", " + counted(counts.comments, "comment", "comments") + " among the rows";
  return line;
}

}  // namespace cycle_enum::io
