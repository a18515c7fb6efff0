#include <cycle_enum/reference/bfs.hpp>

#include <cycle_enum/system/interruption.hpp>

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
  for (std::size_t steps = 0; !queue.empty(); queue.pop()) {
    detail::check_for_interruption(steps++);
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
  detail::for_each_interruptibly(rows.size(), [&](std::size_t i) { ++offsets[rows[i].*from]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Vertex> neighbors(rows.size());
  detail::for_each_interruptibly(
      rows.size(), [&](std::size_t i) { neighbors[--offsets[rows[i].*from]] = rows[i].*to; });
  return bfs(offsets, neighbors, sources, options);
}

}  // namespace cycle_enum::reference
