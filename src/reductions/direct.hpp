// The engine's own answers, to which the reductions of this folder lead. They know
// nothing of self-loops, `undirected`, `limit` or `sorted`.
#pragma once

#include <cycle_enum/count.hpp>
#include <cycle_enum/cycle.hpp>
#include <cycle_enum/kernels/meter.hpp>

#include <optional>

namespace cycle_enum::detail {

template <class Exec>
using CountsOn = SparseCounts<typename Exec::memory_space>;
template <class Exec>
using ConsumerOn = BatchConsumer<typename Exec::memory_space>;

/// By side and position in a graph's lists, the hops that each edge stands for. Null if all are 1.
using ChainLengths = Kokkos::Array<const Index*, 2>;

/// Another way to the same count, which takes turns with the engine.
struct Rival {
  /// The engine's effort before the rival's first turn.
  double first_turn = forever;
  /// Is told the engine's effort so far. Returns the effort at which it wants its next turn, or 0
  /// to end the engine's run.
  std::function<double(double)> take_turn = {};
};

/// The result has cells only if there is a `credit`, and is incomplete if the rival ends it.
template <class Exec>
CountsOn<Exec> count_directly(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                              std::optional<Credit> credit, const Rival& rival = {},
                              ChainLengths lengths = {});

template <class Exec>
bool list_directly(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                   const ConsumerOn<Exec>& consume, ChainLengths lengths = {});

}  // namespace cycle_enum::detail
