// Tarjan's algorithm (SIAM J. Comput. 1972), on one thread: the graphs on which trimming decides
// the time are deep ones, and parallel methods take a launch for each of their levels.
#include <cycle_enum/graph/components.hpp>

#include <algorithm>
#include <limits>

namespace cycle_enum::detail {

std::vector<Index> strong_components(std::span<const Index> offsets,
                                     std::span<const Vertex> neighbors,
                                     const std::function<bool()>& goes_on) {
  struct Call {
    Vertex vertex;
    Index next;
    Index number;
  };
  constexpr Index unseen = -1;
  constexpr Index finished = std::numeric_limits<Index>::max();
  const auto vertex_count = static_cast<Vertex>(offsets.size() - 1);
  std::vector<Index> labels(vertex_count);
  std::vector<Index> lowest(vertex_count, unseen);
  std::vector<Vertex> open;
  std::vector<Call> calls;
  const auto visit = [&](Vertex vertex) {
    lowest[vertex] = static_cast<Index>(open.size());
    calls.push_back({vertex, offsets[vertex], lowest[vertex]});
    open.push_back(vertex);
  };
  constexpr std::uint32_t steps_between_asking = 1 << 19;
  std::uint32_t steps = 0;
  for (Vertex first = 0; first < vertex_count; ++first) {
    if (lowest[first] == unseen) visit(first);
    while (!calls.empty()) {
      if (++steps % steps_between_asking == 0 && !goes_on()) return {};
      auto& [vertex, next, number] = calls.back();
      if (next < offsets[vertex + 1]) {
        const Vertex neighbor = neighbors[next];
        if (lowest[neighbor] == unseen) {
          visit(neighbor);
        } else {
          lowest[vertex] = std::min(lowest[vertex], lowest[neighbor]);
          ++next;
        }
        continue;
      }
      if (lowest[vertex] == number) {
        for (; std::ssize(open) > number; open.pop_back()) {
          labels[open.back()] = vertex;
          lowest[open.back()] = finished;
        }
      }
      calls.pop_back();
    }
  }
  return labels;
}

}  // namespace cycle_enum::detail
