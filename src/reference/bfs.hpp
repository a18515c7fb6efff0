// Breadth-first search with one queue: the serial reference of <cycle_enum/bfs.hpp>.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/types.hpp>

#include <span>
#include <vector>

namespace cycle_enum::reference {

struct BfsTree {
  std::vector<Distance> distances;
  std::vector<Vertex> parents;
};

/// One search from a set of sources, over the edges that `rows` lists. Of the options, `reverse`
/// and `max_depth` apply; parents are always returned.
BfsTree bfs(Vertex vertex_count, std::span<const Event> rows, std::span<const Vertex> sources,
            const BfsOptions& options = {});

/// The same over compressed rows, which are followed as they are whatever `reverse` says.
BfsTree bfs(std::span<const Index> offsets, std::span<const Vertex> neighbors,
            std::span<const Vertex> sources, const BfsOptions& options = {});

}  // namespace cycle_enum::reference
