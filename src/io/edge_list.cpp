#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/system/interruption.hpp>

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
  has_rounded_amounts = has_rounded_amounts || later.has_rounded_amounts;
  return *this;
}

std::vector<Event> EdgeList::events() const {
  std::vector<Event> all;
  all.reserve(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    detail::check_for_interruption(i);
    all.push_back(event(i));
  }
  return all;
}

void EdgeList::resize(std::size_t events) {
  sources.resize(events);
  targets.resize(events);
  times.resize(timed ? events : 0);
  amounts.resize(has_amounts ? events : 0);
  kinds.resize(has_kinds ? events : 0);
}

EdgeList make_edge_list(std::span<const Event> events, const Legend& legend) {
  const VertexNames& names = legend.names;
  Numbering numbering;
  Array<Numbering::Key> keys(names.size());
  for_each_range(keys.size(), [&](std::size_t begin, std::size_t end) {
    Numbering::Batch batch;
    for (std::size_t v = begin; v < end; ++v) batch.push_back(Id(names[Vertex(v)]));
    std::ranges::copy(numbering.add(std::move(batch)), &keys[begin]);
  });

  EdgeList list;
  static_cast<Legend&>(list) = legend;
  list.names = numbering.finish();
  list.resize(events.size());
  for_each_range(events.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Event& event = events[i];
      list.sources[i] = numbering.number(keys[event.source]);
      list.targets[i] = numbering.number(keys[event.target]);
      if (list.timed) list.times[i] = event.time;
      if (list.has_amounts) list.amounts[i] = event.amount;
      if (list.has_kinds) list.kinds[i] = event.kind;
    }
  });
  return list;
}

std::string what_else_was_in_the_file(const EdgeList& list) {
  std::vector<std::string> things;
  const auto add = [&](std::int64_t count, std::string_view one, std::string_view many) {
    if (count > 0) things.push_back(counted(count, one, many));
  };
  const RowCounts& counts = list.counts;
  add(list.keeps_loops ? 0 : counts.self_loops, "self-loop", "self-loops");
  add(counts.without_an_end, "row without an end", "rows without an end");
  add(counts.with_remarks, "remark", "remarks");
  add(counts.comments, "comment", "comments");
  add(list.leading_lines - (list.header.empty() ? 0 : 1), "line above the rows",
      "lines above the rows");
  if (list.has_unread_columns) things.emplace_back("other columns");
  if (counts.has_rounded_amounts) things.emplace_back("longest amounts' last digits");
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
    detail::check_for_interruption(v);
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

std::int64_t count_tied_rows(const EdgeList& list, std::span<const Time> sorted_times) {
  const std::size_t step = list.events_per_row();
  std::int64_t tied = 0;
  bool ties_with_last = false;
  for (std::size_t i = 0; i < sorted_times.size(); i += step) {
    const bool ties_with_next =
        i + step < sorted_times.size() && sorted_times[i + step] == sorted_times[i];
    tied += ties_with_last || ties_with_next ? 1 : 0;
    ties_with_last = ties_with_next;
  }
  return tied;
}

std::string summarize(const EdgeList& list, std::int64_t edges, std::int64_t tied_rows) {
  const RowCounts& counts = list.counts;
  std::string line = "read " + counted(counts.rows, "row", "rows");
  if (list.leading_lines > 0) line += fmt::format(" from line {} on", list.leading_lines + 1);
  if (list.symmetric) line += list.undirected ? ", undirected" : ", each both ways";
  line += fmt::format(": {}, {}", counted(list.names.size(), "vertex", "vertices"),
                      counted(list.undirected ? edges / 2 : edges, "edge", "edges"));
  if (!list.times.empty()) {
    const auto [first, last] = std::ranges::minmax(list.times);
    line += fmt::format(", times from {} to {}", list.time_format.to_string(first),
                        list.time_format.to_string(last));
  }
  std::vector<std::string> left_out;
  const std::string loops = counted(counts.self_loops, "self-loop", "self-loops");
  if (list.keeps_loops)
    line += ", " + loops;
  else
    left_out.push_back(loops);
  if (counts.without_an_end > 0) {
    left_out.push_back(fmt::format("{} with an empty source or target (first on line {})",
                                   counted(counts.without_an_end, "row", "rows"),
                                   counts.first_line_without_an_end));
  }
  if (counts.repeated_headers > 0)
    left_out.push_back(counted(counts.repeated_headers, "repeated header", "repeated headers"));
  if (counts.comments > 0)
    left_out.push_back(counted(counts.comments, "comment", "comments") + " among the rows");
  if (!left_out.empty()) line += fmt::format("; left out {}", fmt::join(left_out, ", "));
  if (tied_rows > 0) {
    const std::int64_t percent = (100 * tied_rows + counts.rows / 2) / counts.rows;
    line += fmt::format("; {}% of the rows share a time (see --ties)",
                        percent > 0 ? std::to_string(percent) : "under 1");
  }
  return line;
}

}  // namespace cycle_enum::io
