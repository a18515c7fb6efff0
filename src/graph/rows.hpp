// Between a sorted sequence of row numbers and the offsets of compressed rows.
#pragma once

#include <cycle_enum/parallel/bisect.hpp>
#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace cycle_enum::detail {

template <class Records, class RowOf>
struct FindRowOffsets {
  Records records;
  RowOf row_of;
  Vertex row_count;
  std::int64_t block;
  Index* offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    auto row = static_cast<Vertex>(b * block);
    const auto last = Kokkos::min<std::int64_t>(row + block - 1, row_count);
    const auto size = static_cast<Index>(records.size());
    const auto before = [&](Index i) { return static_cast<Vertex>(row_of(records(i))) < row; };
    Index position = bisect({0, size}, before);
    for (; row <= last; ++row) offsets[row] = position = gallop({position, size}, before);
  }
};

/// The offsets of `row_count` rows over records that are sorted by row_of(record). The work is
/// shared out by row and searches, so neither a hub nor a run of empty rows holds up a worker.
template <class ExecutionSpace, class Records, class RowOf>
ArrayOn<ExecutionSpace, Index> row_offsets(const ExecutionSpace& exec, const std::string& label,
                                           Vertex row_count, const Records& records,
                                           const RowOf& row_of) {
  constexpr std::int64_t block = runs_on_host<ExecutionSpace> ? 256 : 1;
  auto offsets = uninitialized_array<Index>(exec, label, row_count + std::size_t{1});
  Kokkos::parallel_for(
      "cycle_enum::graph::row_offsets", indices_below(exec, row_count / block + 1),
      FindRowOffsets<Records, RowOf>{records, row_of, row_count, block, offsets.data()});
  return offsets;
}

template <class Offsets>
struct FindEntryRows {
  Offsets offsets;
  Index entry_count;
  std::int64_t block;
  Vertex* rows;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    auto entry = static_cast<Index>(b * block);
    const auto end = Kokkos::min<std::int64_t>(entry + block, entry_count);
    const Vertex row_count = static_cast<Vertex>(offsets.size()) - 1;
    const auto before = [&](Vertex v) { return offsets(v + 1) <= entry; };
    Vertex row = bisect({0, row_count}, before);
    for (; entry < end; ++entry) rows[entry] = row = gallop({row, row_count}, before);
  }
};

/// The row that each of the `entry_count` entries of compressed rows belongs to.
template <class ExecutionSpace, class Offsets>
ArrayOn<ExecutionSpace, Vertex> entry_rows(const ExecutionSpace& exec, const Offsets& offsets,
                                           Index entry_count) {
  constexpr std::int64_t block = runs_on_host<ExecutionSpace> ? 256 : 4;
  auto rows = uninitialized_array<Vertex>(exec, "cycle_enum::graph::entry_rows", entry_count);
  Kokkos::parallel_for("cycle_enum::graph::entry_rows",
                       indices_below(exec, (entry_count + block - 1) / block),
                       FindEntryRows<Offsets>{offsets, entry_count, block, rows.data()});
  return rows;
}

}  // namespace cycle_enum::detail
