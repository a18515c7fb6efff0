// What a breadth-first search looks for, and how. Free of Kokkos, like the serial reference.
#pragma once

#include <cycle_enum/types.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace cycle_enum {

/// A number of edges.
using Distance = std::int32_t;

/// Both the distance and the parent of a vertex that a search did not reach.
inline constexpr Distance unreached = -1;
inline constexpr Distance unbounded_depth = std::numeric_limits<Distance>::max();

enum class BfsAlgorithm {
  automatic,  ///< Chooses top-down or bottom-up for each level.
  top_down,   ///< The frontier claims its neighbours in a bitmap.
  bottom_up,  ///< Every unreached vertex looks for a neighbour in the frontier.
  dawn        ///< Top-down, and a vertex is claimed by one minimum on its distance.
};

/// Settings that change the speed and never a distance. Unset ones take the measured default.
struct BfsTuning {
  /// A level is bottom-up if its frontier has more than 1 / switch_ratio of the unexplored edges.
  std::optional<int> switch_ratio = {};
  /// One team runs level after level in one launch while the frontier has at most this many edges.
  std::optional<int> resident_edges = {};
  /// A top-down level with more edges than this needs no atomic operations: it writes distances,
  /// and a scan of all vertices finds them.
  std::optional<int> scan_edges = {};
  /// How many neighbours a workspace compares to guess a vertex's parent. 0 guesses nothing.
  std::optional<int> parent_candidates = {};
  /// Whether bottom-up levels keep the state of the hubs in team scratch.
  std::optional<bool> hub_cache = {};
  /// Whether vertices of high degree are shared among many threads.
  bool degree_classes = true;
};

struct BfsOptions {
  BfsAlgorithm algorithm = BfsAlgorithm::automatic;
  /// Follow edges backward, which gives distances to the sources.
  bool reverse = false;
  /// Vertices further away than this stay unreached.
  Distance max_depth = unbounded_depth;
  /// Whether bfs() and bfs_batch() return parents. A workspace fills the Views that it is given.
  bool parents = false;
  BfsTuning tuning = {};
};

/// Throws std::invalid_argument, naming the field, unless `options` can be used.
void validate(const BfsOptions& options);

/// Throws std::invalid_argument unless every source is a vertex.
void validate_sources(std::span<const Vertex> sources, Vertex vertex_count);

}  // namespace cycle_enum
