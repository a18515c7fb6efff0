// Which cycles are there?
#pragma once

#include <cycle_enum/cycle.hpp>
#include <cycle_enum/graph.hpp>
#include <cycle_enum/query.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum {

/// Hands every cycle that `query` selects to `consume`, in batches of bounded size and in no fixed
/// order. Returns false if `consume` or the progress hook ended the listing.
template <class ExecutionSpace>
bool for_each_batch(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                    const Query& query,
                    const BatchConsumer<typename ExecutionSpace::memory_space>& consume);

namespace detail {

/// Turns a callback for one cycle, which runs on `exec`, into a consumer of batches.
template <class ExecutionSpace, class Callback>
struct CallForEachCycle {
  using Batch = CycleBatch<typename ExecutionSpace::memory_space>;

  struct Kernel {
    Batch batch;
    Callback callback;
    KOKKOS_FUNCTION void operator()(Index i) const { callback(batch[i]); }
  };

  ExecutionSpace exec;
  Callback callback;

  bool operator()(const Batch& batch) const {
    Kokkos::parallel_for("cycle_enum::for_each_cycle", Kokkos::RangePolicy(exec, 0, batch.size()),
                         Kernel{batch, callback});
    exec.fence("cycle_enum::for_each_cycle");
    return true;
  }
};

}  // namespace detail

/// Calls `callback(Cycle)` on `exec`, from many threads at once, for every selected cycle.
/// Returns false if the progress hook ended the listing.
template <class ExecutionSpace, class Callback>
bool for_each_cycle(const ExecutionSpace& exec, const GraphOn<ExecutionSpace>& graph,
                    const Query& query, const Callback& callback) {
  return for_each_batch(exec, graph, query,
                        detail::CallForEachCycle<ExecutionSpace, Callback>{exec, callback});
}

}  // namespace cycle_enum
