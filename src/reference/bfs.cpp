#include <cycle_enum/reference/bfs.hpp>

#include <numeric>
#include <queue>

namespace cycle_enum::reference {

BfsTree bfs(std::span<const Index> offsets, std::span<const Vertex> neighbors,
            std::span<const Vertex> sources, const BfsOptions& options) {
  const auto vertex_count = static_cast<Vertex>(offsets.empty() ? 0 : offsets.size() - 1);
  validate(options);
  validate_sources(sources, vertex_count);

  BfsTree tree{std::vector<Distance>(vertex_count, unreached),
               std::vector<Vertex>(vertex_count, unreached)};
  std::queue<Vertex> queue;
  const auto reach = [&](Vertex vertex, Vertex parent, Distance distance) {
    if (tree.distances[vertex] != unreached) return;
    tree.distances[vertex] = distance;
    tree.parents[vertex] = parent;
    queue.push(vertex);
  };
  for (const Vertex source : sources) reach(source, source, 0);
  for (; !queue.empty(); queue.pop()) {
    const Vertex vertex = queue.front();
    if (tree.distances[vertex] == options.max_depth) break;
    for (Index edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
      reach(neighbors[edge], vertex, tree.distances[vertex] + 1);
    }
  }
  return tree;
}

BfsTree bfs(Vertex vertex_count, std::span<const Event> rows, std::span<const Vertex> sources,
            const BfsOptions& options) {
  const auto from = options.reverse ? &Event::target : &Event::source;
  const auto to = options.reverse ? &Event::source : &Event::target;
  std::vector<Index> offsets(vertex_count + std::size_t{1});
  for (const Event& row : rows) ++offsets[row.*from];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Vertex> neighbors(rows.size());
  for (const Event& row : rows) neighbors[--offsets[row.*from]] = row.*to;
  return bfs(offsets, neighbors, sources, options);
}

}  // namespace cycle_enum::reference
