// All that a task reads before it searches. None of it needs Kokkos, which can start meanwhile.
#pragma once

#include "options.hpp"
#include "slice.hpp"

#include <future>

namespace cycle_enum::app {

struct Input {
  std::shared_ptr<const io::EdgeList> list;
  std::vector<std::string> watchlist;
  std::vector<std::string> excluded;
  std::optional<Slice> slice;
  double seconds = 0;
};

/// Reads files on another thread, since a GPU takes as long to start as most take to read. A pipe
/// is read by whoever asks for the result: an error before that must not wait for its end.
std::future<Input> start_reading(const Options& options);

}  // namespace cycle_enum::app
