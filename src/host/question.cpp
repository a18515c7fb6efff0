#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/error.hpp>

#include <algorithm>

namespace cycle_enum::host {

UnknownVertex::UnknownVertex(const std::string& its_name)
    : std::out_of_range("the graph has no vertex " + io::excerpt(its_name)), name(its_name) {}

std::vector<Vertex> find_vertices(const io::VertexNames& names,
                                  std::span<const std::string> wanted) {
  std::vector<Vertex> found;
  for (const std::string& name : wanted) {
    const std::optional<Vertex> vertex = names.find(name);
    if (!vertex) throw UnknownVertex(name);
    found.push_back(*vertex);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Query to_query(const Question& question, const io::VertexNames& names,
               const io::TimeFormat& times) {
  Query query = question.query;
  query.through = find_vertices(names, question.through);
  const auto unit = question.time_unit.value_or(std::chrono::seconds(1));
  query.window = question.window ? question.window->in_steps(unit, times.places) : unbounded_window;
  return query;
}

}  // namespace cycle_enum::host
