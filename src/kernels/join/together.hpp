// A join repeats for each start much of what it did for the one before. On a CPU, two searches
// share that work: reach.hpp among starts that are close in time, and rooted.hpp among those that
// leave one vertex. Both find cycles one by one, so they suit a long history of sparse windows.
//
// Each is tried on a sample, beside the join. The first that is clearly cheaper takes all starts,
// and leaves to the join those that it gives up.
#pragma once

#include <cycle_enum/kernels/join/onward.hpp>
#include <cycle_enum/kernels/run.hpp>
#include <cycle_enum/kernels/starts/temporal.hpp>

namespace cycle_enum::detail {

struct SharedStarts {
  /// Valid until the next call.
  EventMarks left;
  bool has_left_any = true;
  Index solved = 0;
  std::int64_t steps = 0;
};

template <class Exec>
class SharedSearch {
 public:
  /// Adds the starts that have a cycle to `fruitful`. For records, that is all it does.
  SharedStarts solve(const Run<Exec>& run, const EventStarts<TemporalRule>& starts, Shard shard,
                     const OnwardArcs& onward, EventMarks fruitful);

 private:
  Buffer<std::byte, Exec> memory_{"cycle_enum::shared_search::threads"};
  Buffer<std::uint32_t, Exec> left_{"cycle_enum::shared_search::left"};
};

}  // namespace cycle_enum::detail
