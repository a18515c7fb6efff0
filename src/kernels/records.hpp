// The words that stand for a cycle in a batch: its length, its vertices, in timed modes its events,
// and for Goal::bundled_cycles the number of event choices that it stands for.
#pragma once

#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/kernels/tally.hpp>

#include <cstring>

namespace cycle_enum::detail {

KOKKOS_INLINE_FUNCTION Index record_words(const Task& task, Index length) {
  return 1 + (task.timed ? 2 : 1) * length +
         (task.goal == Goal::bundled_cycles ? Index{sizeof(Tally) / sizeof(Index)} : 0);
}

KOKKOS_INLINE_FUNCTION void store_weight(Index* record, const Tally& weight) {
  memcpy(record + 1 + 2 * record[0], &weight, sizeof(Tally));
}

KOKKOS_INLINE_FUNCTION Tally load_weight(const Index* record) {
  Tally weight;
  memcpy(static_cast<void*>(&weight), record + 1 + 2 * record[0], sizeof(Tally));
  return weight;
}

}  // namespace cycle_enum::detail
