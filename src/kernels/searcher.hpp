// Launches the depth-first search (search.hpp) until its problems are solved, and hands on the
// records of each launch.
#pragma once

#include <cycle_enum/kernels/run.hpp>
#include <cycle_enum/kernels/search.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Searcher {
 public:
  using Run = detail::Run<typename Exec::memory_space>;

  Searcher(const Exec& exec, const Settings& settings) : exec_(exec), settings_(settings) {}

  /// Solves the problems for Solver::closing.
  void close(const Problems& problems, Run& run);
  /// Solves the problems for Solver::enumerate.
  void enumerate(const Problems& problems, Run& run);

 private:
  template <template <bool> class Pruning>
  void enumerate_with(const Problems& problems, Run& run);
  template <class Walker>
  void search(const Problems& problems, const Extent& extent, Run& run);
  Output open_output(const Task& task, int teams, Index most_hops);
  void hand_on(const Output& output, Index chunks, Run& run);

  Exec exec_;
  Settings settings_;
  Buffer<std::byte, Exec> stacks_{"cycle_enum::search::stacks"};
  Buffer<Index, Exec> records_{"cycle_enum::search::records"};
  BinStorage<Exec> bins_;
};

}  // namespace cycle_enum::detail
