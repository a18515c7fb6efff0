// A stable, parallel, least-significant-digit radix sort of records by an unsigned key.
//
// The records are cut into contiguous chunks. In each pass a worker counts the digits of its
// chunk, one scan over (digit, chunk) places every run, and the worker moves its chunk in order.
#pragma once

#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace cycle_enum::detail {

/// The bits of a key that takes the values from 0 to count - 1.
constexpr int bits_for(std::int64_t count) {
  return count < 2 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

template <class ExecutionSpace, class Record, class Key>
struct RadixPass {
  // A worker's counters and open cache lines should stay in its share of the cache.
  static constexpr int max_digit_bits = runs_on_host<ExecutionSpace> ? 12 : 8;
  static constexpr int max_digits = 1 << max_digit_bits;
  static constexpr std::int64_t min_chunk = runs_on_host<ExecutionSpace> ? 8192 : 32;

  struct Count {};
  struct Place {};
  struct Move {};

  ArrayOn<ExecutionSpace, Record> from;
  ArrayOn<ExecutionSpace, Record> to;
  /// Element digit * chunks + chunk: first the size of that run, then its position.
  ArrayOn<ExecutionSpace, Index> runs;
  Key key;
  int chunks;
  int digits;
  int shift;

  [[nodiscard]] KOKKOS_FUNCTION Index begin_of(int chunk) const {
    return static_cast<Index>(static_cast<std::int64_t>(from.size()) * chunk / chunks);
  }

  [[nodiscard]] KOKKOS_FUNCTION int digit_of(const Record& record) const {
    return static_cast<int>((key(record) >> shift) & (digits - 1));
  }

  KOKKOS_FUNCTION void operator()(Count /*tag*/, int chunk) const {
    Index sizes[max_digits];
    for (int digit = 0; digit < digits; ++digit) sizes[digit] = 0;
    const Index end = begin_of(chunk + 1);
    for (Index i = begin_of(chunk); i < end; ++i) ++sizes[digit_of(from(i))];
    for (int digit = 0; digit < digits; ++digit) runs(digit * chunks + chunk) = sizes[digit];
  }

  KOKKOS_FUNCTION void operator()(Place /*tag*/, int run, Index& position, bool final) const {
    const Index size = runs(run);
    if (final) runs(run) = position;
    position += size;
  }

  KOKKOS_FUNCTION void operator()(Move /*tag*/, int chunk) const {
    constexpr Index line_of_records = 64 / sizeof(Record) + 1;
    const auto last = static_cast<Index>(to.size() - 1);
    Index next[max_digits];
    for (int digit = 0; digit < digits; ++digit) next[digit] = runs(digit * chunks + chunk);
    const Index end = begin_of(chunk + 1);
    for (Index i = begin_of(chunk); i < end; ++i) {
      const Record record = from(i);
      const Index place = next[digit_of(record)]++;
      to(place) = record;
      // A CPU does not follow so many streams by itself.
      prefetch(&to(Kokkos::min(place + line_of_records, last)));
    }
  }
};

/// Sorts `records` by key(record), which must be below 2^key_bits; equal keys keep their order.
/// `spare` is a work array of the same size, and the two Views may be exchanged.
template <class ExecutionSpace, class Record, class Key>
void radix_sort(const ExecutionSpace& exec, ArrayOn<ExecutionSpace, Record>& records,
                ArrayOn<ExecutionSpace, Record>& spare, int key_bits, const Key& key) {
  using Pass = RadixPass<ExecutionSpace, Record, Key>;
  const auto size = static_cast<std::int64_t>(records.size());
  if (size < 2 || key_bits == 0) return;

  // A full GPU has more cache lines open than its cache holds, and is half as fast.
  const int workers = runs_on_host<ExecutionSpace> ? exec.concurrency() : exec.concurrency() / 8;
  const int chunks = static_cast<int>(std::clamp<std::int64_t>(size / Pass::min_chunk, 1, workers));
  const int widest = std::clamp(bits_for(size / chunks), 4, int{Pass::max_digit_bits});
  const int passes = (key_bits + widest - 1) / widest;
  const int digit_bits = (key_bits + passes - 1) / passes;
  const int digits = 1 << digit_bits;
  const int run_count = digits * chunks;
  const auto runs = uninitialized_array<Index>(exec, "cycle_enum::radix_sort::runs", run_count);

  for (int shift = 0; shift < key_bits; shift += digit_bits) {
    const Pass pass{records, spare, runs, key, chunks, digits, shift};
    check_for_interruption();
    Kokkos::parallel_for("cycle_enum::radix_sort::count",
                         Kokkos::RangePolicy<ExecutionSpace, typename Pass::Count>(exec, 0, chunks),
                         pass);
    Kokkos::parallel_scan(
        "cycle_enum::radix_sort::place",
        Kokkos::RangePolicy<ExecutionSpace, typename Pass::Place>(exec, 0, run_count), pass);
    Kokkos::parallel_for("cycle_enum::radix_sort::move",
                         Kokkos::RangePolicy<ExecutionSpace, typename Pass::Move>(exec, 0, chunks),
                         pass);
    std::swap(records, spare);
  }
}

}  // namespace cycle_enum::detail
