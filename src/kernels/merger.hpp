// Counts the paths of many problems by merging equal states, a level at a time.
//
// A level too large for the cache is taken a few problems at a time, and one too large for the
// memory a part at a time, each part followed to its end first. That merges less and counts the
// same.
#pragma once

#include <cycle_enum/kernels/merge_kernels.hpp>
#include <cycle_enum/kernels/run.hpp>

#include <vector>

namespace cycle_enum::detail {

template <class Exec>
class Merger {
 public:
  using Run = detail::Run<typename Exec::memory_space>;

  Merger(const Exec& exec, const Settings& settings);

  /// Solves the problems for Solver::merge.
  void solve(const Problems& problems, Run& run);

 private:
  struct Level {
    Buffer<std::byte, Exec> memory{"cycle_enum::merge::states"};
    StateSlot* slots = nullptr;
    std::byte* states = nullptr;
    /// The states that are still to be expanded.
    Span waiting = {};
    Index hops = 0;
  };

  template <class States>
  void solve_as(const Problems& problems, Run& run, const Bins& bins);
  Level new_level(Index states, std::size_t state_bytes, Index hops);
  [[nodiscard]] std::size_t stacked_bytes() const;
  Brood::Size next_brood(const Level& level, const Problems& problems, std::size_t state_bytes);

  Exec exec_;
  Settings settings_;
  int team_size_;
  std::vector<Level> stack_;
  std::vector<Level> spare_;
  Buffer<std::byte, Exec> brood_memory_{"cycle_enum::merge::table"};
  Brood brood_ = {};
  Index brood_capacity_ = 0;
  BinStorage<Exec> bins_;
};

}  // namespace cycle_enum::detail
