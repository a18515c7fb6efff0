// A shard or an MPI rank of a long history holds only its slice of time, and one window more.
#pragma once

#include "options.hpp"

#include <cycle_enum/host/graph.hpp>

namespace cycle_enum::app {

class Slice {
 public:
  /// Reads the input, which is a file, once. Nothing where shares must go by start and hold the
  /// whole graph. `named` are the vertices that the question names.
  static std::optional<Slice> choose(const Options& options, std::span<const std::string> named);

  /// These are of the cycles that the slice owns. `graph` has its rows, and the query no shard.
  [[nodiscard]] Histogram count(const host::Graph& graph, const Query& query) const;
  [[nodiscard]] bool list(const host::Graph& graph, Query query,
                          const host::BlockConsumer& consume) const;

  io::TimeSlice times;
  /// Of the whole input.
  std::size_t hash = 0;
};

}  // namespace cycle_enum::app
