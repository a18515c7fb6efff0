// Where a kernel puts the cycles that it finds: into bins, or as records into chunks of memory that
// threads claim as they need them.
#pragma once

#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/kernels/sinks/bins.hpp>
#include <cycle_enum/kernels/sinks/sink.hpp>
#include <cycle_enum/parallel/words.hpp>

namespace cycle_enum::detail {

/// A hop of a cycle, in the graph's numbers.
struct Hop {
  Vertex tail;
  Index event;
};

/// A record of length 0 ends a chunk.
template <class Exec>
struct Chunks {
  /// Few atomics on a CPU, and little waste among a GPU's many threads.
  static constexpr Index chunk_words = runs_on_host<Exec> ? 4096 : 256;

  struct Usage {
    std::int64_t claimed;
    /// How many of the chunks this batch may have.
    std::int64_t open;
  };

  Carved<Usage> usage;
  Carved<Index> words;
  /// By chunk: whether records begin there. A long record runs on through the next chunks.
  Carved<bool> begins_records;
  /// For the positions of the records, each of which has at least three words.
  Carved<Index> positions;
  Index count = 0;

  Chunks() = default;
  KOKKOS_FUNCTION Chunks(Carver& carver, Index chunks)
      : usage(carver.take<Usage>(1)),
        words(carver.take<Index>(std::size_t(chunks) * chunk_words)),
        begins_records(carver.take<bool>(chunks)),
        positions(carver.take<Index>(words.size() / 3)),
        count(chunks) {}

  /// Room for a record of `size` words in a thread's `own` chunk or a new one. Null if all are
  /// taken.
  KOKKOS_FUNCTION Index* claim(Index size, Span& own) const {
    if (own.size() <= size) {
      const Index wanted = size / chunk_words + 1;
      const std::int64_t first = Kokkos::atomic_fetch_add(&usage->claimed, std::int64_t{wanted});
      const std::int64_t open = usage->open;
      const bool fits = first + wanted <= open;
      for (auto chunk = first; chunk < first + wanted && chunk < open; ++chunk) {
        begins_records[chunk] = fits && chunk == first;
      }
      if (!fits) return nullptr;
      end(own);
      own = {Index(first) * chunk_words, Index(first + wanted) * chunk_words};
    }
    own.begin += size;
    return &words[own.begin - size];
  }

  KOKKOS_FUNCTION void end(Span own) const {
    if (own.size() > 0) CycleRecord<Index>::begin(&words[own.begin], 0);
  }
};

template <class Exec>
struct Outlet {
  Bins<Exec> bins;
  Chunks<Exec> chunks;

  /// Makes a record of a problem's path from head to root, whose hops are `hop(0)` and on. False if
  /// there is no room for it.
  template <class HopAt>
  KOKKOS_FORCEINLINE_FUNCTION bool record(const Task& task, Problem& problem, Index hops,
                                          const HopAt& hop, Span& own_chunk) const {
    const Index length = task.start_hops + hops;
    Index* words = chunks.claim(Cycle::size_for(length, task.is_timed()), own_chunk);
    if (words == nullptr) return false;
    const auto record = CycleRecord<Index>::begin(words, length);
    if (task.is_timed()) {
      const Index first = task.start_hops;
      if (first > 0) {
        record.set_vertex(0, problem.vertices()[local_root].vertex);
        record.set_event(0, problem.start);
      }
      for (Index i = 0; i < hops; ++i) {
        record.set_vertex(first + i, hop(i).tail);
        record.set_event(first + i, hop(i).event);
      }
      return true;
    }
    // The lowest vertex comes first. Where the start is an edge, the root follows the path.
    const Vertex root = problem.vertices()[local_root].vertex;
    Vertex lowest = root;
    Index first = hops < length ? hops : 0;
    for (Index i = 0; i < hops; ++i) {
      const Vertex tail = hop(i).tail;
      first = tail < lowest ? i : first;
      lowest = Kokkos::min(tail, lowest);
    }
    if (hops < length) record.set_vertex(hops - first, root);
    for (Index i = 0; i < hops; ++i)
      record.set_vertex(i - first + (i < first ? length : 0), hop(i).tail);
    return true;
  }

  /// Some thread has found no room, so the launch should end.
  [[nodiscard]] KOKKOS_FUNCTION bool is_full() const {
    return chunks.count > 0 && peek(chunks.usage->claimed) > chunks.usage->open;
  }
  KOKKOS_FUNCTION void finish(Span own_chunk) const { chunks.end(own_chunk); }
};

}  // namespace cycle_enum::detail
