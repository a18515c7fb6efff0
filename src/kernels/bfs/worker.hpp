// One thread's place among those of a launch, and its share of a loop.
//
// On a GPU neighbouring threads take neighbouring elements; on a CPU a thread takes a contiguous
// block. That difference lives here, so that the search steps are written once.
#pragma once

#include <cycle_enum/parallel/words.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

/// Compressed rows as bare pointers, which keep a kernel's arguments small.
struct NeighborRows {
  const Index* offsets = nullptr;
  const Vertex* neighbors = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION Index degree(Vertex v) const { return offsets[v + 1] - offsets[v]; }
  /// A vertex under its degree, so that the greatest word names the vertex of highest degree.
  [[nodiscard]] KOKKOS_FUNCTION Word ranked(Vertex v) const {
    return static_cast<Word>(degree(v)) << 32 | static_cast<Word>(v);
  }
};

/// The positions begin, begin + stride, ... below end.
struct Slice {
  Index begin;
  Index end;
  Index stride;
};

/// `Alone` promises that no other thread runs, which makes atomic operations plain ones.
template <bool OnHost, bool Alone>
struct SearchWorker {
  static constexpr bool on_host = OnHost;
  static constexpr bool alone = Alone;

  int rank;
  int count;

  /// Calls visit(begin, end) for this worker's blocks of the positions below `size`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_block(Index size, Index largest_block,
                                                  const Visit& visit) const {
    const std::int64_t block = OnHost ? Kokkos::min(largest_block, size / count + 1) : 1;
    for (std::int64_t begin = rank * block; begin < size; begin += count * block) {
      visit(
          static_cast<Index>(begin),
          static_cast<Index>(OnHost ? Kokkos::min<std::int64_t>(begin + block, size) : begin + 1));
    }
  }

  /// Calls visit(i) for each position in those blocks.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Index size, Index largest_block,
                                            const Visit& visit) const {
    for_each_block(size, largest_block, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) visit(i);
    });
  }

  /// What lane `lane` of `width` takes of a vertex's edges, less the first `skipped`.
  KOKKOS_FORCEINLINE_FUNCTION static Slice slice(NeighborRows rows, Vertex v, Index skipped,
                                                 int lane, int width) {
    const Index begin = rows.offsets[v] + skipped;
    const Index end = rows.offsets[v + 1];
    if (!OnHost) return {begin + lane, end, width};
    if (width == 1) return {begin, end, 1};
    const std::int64_t degree = end - begin;
    return {begin + static_cast<Index>(degree * lane / width),
            begin + static_cast<Index>(degree * (lane + 1) / width), 1};
  }

  /// A CPU thread has few misses in flight unless it asks early. A GPU hides them with threads.
  KOKKOS_FORCEINLINE_FUNCTION static void prefetch([[maybe_unused]] const void* address) {
    KOKKOS_IF_ON_HOST((__builtin_prefetch(address);))
  }

  KOKKOS_FORCEINLINE_FUNCTION static void prefetch_to_write([[maybe_unused]] const void* address) {
    KOKKOS_IF_ON_HOST((__builtin_prefetch(address, 1);))
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T fetch_add(T* address, T value) {
    return Alone ? replace(address, *address + value) : Kokkos::atomic_fetch_add(address, value);
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T fetch_or(T* address, T value) {
    return Alone ? replace(address, *address | value) : Kokkos::atomic_fetch_or(address, value);
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T fetch_min(T* address, T value) {
    return Alone ? replace(address, Kokkos::min(*address, value))
                 : Kokkos::atomic_fetch_min(address, value);
  }

  /// Sets a vertex's bit, and tells whether this call was the one that did.
  KOKKOS_FORCEINLINE_FUNCTION static bool claim_bit(Word* bitmap, Vertex v) {
    Word* const word = bitmap + (v >> 6);
    const Word bit = Word{1} << (v & 63);
    return (peek(*word) & bit) == 0 && (fetch_or(word, bit) & bit) == 0;
  }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T replace(T* address, T value) {
    const T old = *address;
    *address = value;
    return old;
  }
};

}  // namespace cycle_enum::detail
