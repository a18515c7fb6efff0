// Which cycles does each new row of a stream close?
#pragma once

#include <cycle_enum/graph.hpp>
#include <cycle_enum/watch/basic_watcher.hpp>

namespace cycle_enum {
namespace detail {

template <class ExecutionSpace>
std::unique_ptr<Searcher> engine_searcher(const ExecutionSpace& exec, const Query& query);

}  // namespace detail

/// A BasicWatcher that searches on an execution space.
template <class ExecutionSpace>
class Watcher : public BasicWatcher {
 public:
  using memory_space = typename GraphOn<ExecutionSpace>::memory_space;

  Watcher(const ExecutionSpace& exec, const Query& query)
      : BasicWatcher(detail::engine_searcher(exec, query), query) {}
};

}  // namespace cycle_enum
