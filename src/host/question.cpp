#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/time/time_unit.hpp>

#include <algorithm>

namespace cycle_enum::host {

UnknownVertex::UnknownVertex(const std::string& its_name)
    : std::out_of_range("the graph has no vertex " + io::excerpt(its_name)), name(its_name) {}

namespace {

/// `found` and those of `wanted` that are vertices: ascending, and each once.
std::vector<Vertex> with_known(std::vector<Vertex> found, const io::VertexNames& names,
                               std::span<const std::string> wanted) {
  for (const std::string& name : wanted) {
    if (const std::optional<Vertex> vertex = names.find(name)) found.push_back(*vertex);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace

std::vector<std::string> unknown_among(const io::VertexNames& names,
                                       std::span<const std::string> wanted) {
  std::vector<std::string> unknown;
  for (const std::string& name : wanted) {
    if (!names.find(name)) unknown.push_back(name);
  }
  return unknown;
}

std::vector<Vertex> find_vertices(const io::VertexNames& names,
                                  std::span<const std::string> wanted) {
  if (const auto unknown = unknown_among(names, wanted); !unknown.empty())
    throw UnknownVertex(unknown[0]);
  return with_known({}, names, wanted);
}

void check_question(const Question& question, const io::EdgeList& list) {
  if (question.time_unit && list.time_format.dates)
    throw io::UsageError("--time-unit is for numeric times, and these are dates: leave it out");
  for (const auto* span : {&question.window, &question.max_gap}) {
    if (*span) io::check_time_unit(list, **span, question.time_unit);
  }
  const Query& query = question.query;
  if (list.symmetric && query.ties == Ties::row_order && query.min_length <= 2) {
    throw io::UsageError(
        "with --ties row-order, a row that is read both ways would be a round trip by itself: add "
        "--min-cycle-length 3");
  }
  if (list.undirected && query.mode == Mode::time_window) {
    throw io::UsageError(
        "--mode simple-time-window has no undirected cycles: to read each row as two directed "
        "ones, "
        "use --both-directions");
  }
}

Query to_query(const Question& question, const io::Legend& legend) {
  const io::VertexNames& names = legend.names;
  Query query = question.query;
  query.undirected = legend.undirected && query.mode == Mode::simple;
  query.paired_rows = legend.symmetric;
  query.through = with_known(find_vertices(names, question.through), names, question.watchlist);
  query.exclude = with_known({}, names, question.exclude);
  if (query.through.empty() && !question.watchlist.empty() && names.size() > 0) {
    // An empty `through` would ask for every cycle. None passes through a vertex that is left out.
    query.through = query.exclude = {0};
  }
  const auto in_steps = [&](const std::optional<io::SpanOfTime>& span) {
    const auto unit = question.time_unit.value_or(std::chrono::seconds(1));
    return span ? span->in_steps(unit, legend.time_format.places) : unbounded_window;
  };
  query.window = in_steps(question.window);
  query.max_gap = in_steps(question.max_gap);
  return query;
}

}  // namespace cycle_enum::host
