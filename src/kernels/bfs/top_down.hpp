// The top-down levels of one search: two ways to claim a vertex, and a way to do without.
#pragma once

#include <cycle_enum/kernels/bfs/launch.hpp>
#include <cycle_enum/kernels/bfs/marks.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

struct ClaimByBit {
  static constexpr bool commits = false;

  Word* reached;
  Vertex* parents;

  [[nodiscard]] KOKKOS_FUNCTION const void* address_of(Vertex v) const {
    return reached + (v >> 6);
  }

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Worker& /*worker*/, Vertex from, Vertex to,
                                              Distance /*depth*/) const {
    if (!Worker::claim_bit(reached, to)) return false;
    if (parents != nullptr) parents[to] = from;
    return true;
  }
};

/// DAWN's step (Feng et al., ICS 2024): skip finished vertices, and set a distance by one minimum.
struct ClaimByMinimum {
  static constexpr bool commits = false;

  /// Unsigned, which makes `unreached` the largest distance.
  std::uint32_t* distances;
  Vertex* parents;

  [[nodiscard]] KOKKOS_FUNCTION const void* address_of(Vertex v) const { return distances + v; }

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Worker& /*worker*/, Vertex from, Vertex to,
                                              Distance depth) const {
    const auto offered = static_cast<std::uint32_t>(depth);
    if (peek(distances[to]) <= offered || Worker::fetch_min(distances + to, offered) <= offered)
      return false;
    if (parents != nullptr) parents[to] = from;
    return true;
  }
};

/// A wide level claims nothing. It only reads the bitmap, which therefore stays in every cache, and
/// writes distances; QueueAtDepth then finds them, as Enterprise scans its status array.
struct MarkNeighbors {
  const Word* reached;
  ClassQueues frontier;
  ClassSizes sizes;
  NeighborRows rows;
  Marks marks;
  Distance depth;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker) const {
    frontier.serve(worker, sizes, rows, 0, [&](Vertex from, Slice edges) {
      for (Index edge = edges.begin; edge < edges.end; edge += edges.stride) {
        const Vertex to = rows.neighbors[edge];
        if (has_bit(reached, to)) continue;
        // Stores alone would wait for their cache lines one after another.
        Worker::prefetch_to_write(marks.distances + to);
        marks.set_shared(to, from, depth);
      }
    });
  }
};

/// Queues the vertices at `depth`, in order, and adds them to the bitmap.
struct QueueAtDepth {
  static constexpr int scratch_words = 0;

  Word* reached;
  const Distance* distances;
  Vertex vertex_count;
  Distance depth;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, Collector<Worker>& collector,
                                              LevelTally& /*tally*/,
                                              const Scratch& /*scratch*/) const {
    using Part = BitmapPart<Worker>;
    constexpr int part_bits = 8 * sizeof(Part);
    worker.for_each(vertex_count / part_bits + 1, 32, [&](Index part) {
      const Vertex base = part * part_bits;
      const auto among_first = [&](Word count) {
        Word bits = 0;
        for (Word bit = 0; bit < count; ++bit) bits |= Word{distances[base + bit] == depth} << bit;
        return bits;
      };
      // A constant count lets the compiler use vector instructions.
      const Word found = base + part_bits <= vertex_count ? among_first(part_bits)
                                                          : among_first(vertex_count - base);
      if (found != 0) reinterpret_cast<Part*>(reached)[part] |= static_cast<Part>(found);
      for_each_set_bit(found, [&](int bit) { collector.add(base + bit); });
    });
  }
};

/// Queues the vertices that are in `after` and not in `before`.
struct QueueDifference {
  static constexpr int scratch_words = 0;

  const Word* before;
  const Word* after;
  Index word_count;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, Collector<Worker>& collector,
                                              LevelTally& /*tally*/,
                                              const Scratch& /*scratch*/) const {
    using Part = BitmapPart<Worker>;
    constexpr int part_bits = 8 * sizeof(Part);
    worker.for_each(word_count * (word_bits / part_bits), 32, [&](Index part) {
      const Word difference =
          reinterpret_cast<const Part*>(after)[part] ^ reinterpret_cast<const Part*>(before)[part];
      for_each_set_bit(difference, [&](int bit) { collector.add(part * part_bits + bit); });
    });
  }
};

}  // namespace cycle_enum::detail
