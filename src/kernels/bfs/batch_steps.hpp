// The steps of up to 64 searches that advance together, as in DAWN (Feng et al., ICS 2024): bit s
// of a vertex's word says that search s has reached it.
//
// A level reads `seen` and adds to `next`; committing a vertex records the difference and makes
// the two equal again.
#pragma once

#include <cycle_enum/kernels/bfs/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

/// The distances of a batch are the largest thing it touches, so each is written once. The first
/// levels, which are all of them in a small-world graph, are kept as bit planes: plane p holds bit
/// p of level + 1 for all 64 searches.
inline constexpr int plane_count = 4;
inline constexpr Distance deepest_in_planes = (1 << plane_count) - 2;

struct alignas(32) Planes {
  Word bits[plane_count];
};

struct BatchState {
  static constexpr bool commits = true;

  Word* seen;
  Word* next;
  Planes* planes;
  /// A row of `vertex_count` for each search.
  Distance* distances;
  Vertex vertex_count;
  /// The level in which each search begins (delays.hpp).
  const Distance* delays;

  [[nodiscard]] KOKKOS_FUNCTION const void* address_of(Vertex v) const { return next + v; }

  /// The top-down claim. Only the first search to arrive in a level queues the vertex.
  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Worker& /*worker*/, Vertex from, Vertex to,
                                              Distance /*depth*/) const {
    const Word arriving = seen[from];
    return (arriving & ~peek(next[to])) != 0 && Worker::fetch_or(next + to, arriving) == seen[to];
  }

  /// Returns the searches that have just reached v.
  KOKKOS_FORCEINLINE_FUNCTION Word commit(Vertex v, Distance depth) const {
    const Word fresh = next[v] ^ seen[v];
    if (fresh == 0) return 0;
    seen[v] |= fresh;
    if (depth > deepest_in_planes) {
      for_each_set_bit(fresh, [&](int search) {
        distances[std::int64_t{search} * vertex_count + v] = depth - delays[search];
      });
    } else {
      Planes vertex = planes[v];
      for (int p = 0; p < plane_count; ++p) vertex.bits[p] |= fresh * (((depth + 1) >> p) & 1);
      planes[v] = vertex;
    }
    return fresh;
  }

  /// Fills the first `search_count` rows of the distances from the planes.
  template <class Worker>
  KOKKOS_FUNCTION void expand_planes(const Worker& worker, int search_count) const {
    constexpr int block = Worker::on_host ? 1024 : 1;
    worker.for_each_block(vertex_count, block, [&](Vertex begin, Vertex end) {
      for (int first = 0; first < search_count; first += 32) {
        // Half words, side by side, are what vector instructions want.
        std::uint32_t halves[plane_count][block];
        for (int i = 0; i < end - begin; ++i) {
          for (int p = 0; p < plane_count; ++p)
            halves[p][i] = static_cast<std::uint32_t>(planes[begin + i].bits[p] >> first);
        }
        for (int bit = 0; bit < Kokkos::min(32, search_count - first); ++bit) {
          Distance* const row = distances + std::int64_t{first + bit} * vertex_count + begin;
          const Distance delay = delays[first + bit];
          for (int i = 0; i < end - begin; ++i) {
            std::uint32_t code = 0;
            for (int p = 0; p < plane_count; ++p) code |= ((halves[p][i] >> bit) & 1) << p;
            row[i] = Kokkos::max(static_cast<Distance>(code) - 1 - delay, +unreached);
          }
        }
      }
    });
  }

  /// `reached`, plus the searches that have seen a neighbour. Stops once it has all of `active`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word gather(const Vertex* neighbors, Slice edges,
                                                        Word reached, Word active) const {
    const Index last = edges.end - 1;
    for (Index edge = edges.begin; edge <= last && (active & ~reached) != 0;
         edge += 4 * edges.stride) {
      for (int k = 0; k < 4; ++k)
        reached |= seen[neighbors[Kokkos::min(edge + k * edges.stride, last)]];
    }
    return reached;
  }
};

struct BatchBottomUp {
  static constexpr int scratch_words = 0;

  BatchState state;
  /// The searches that may still be running. One that has ended must not keep every scan going.
  Word active;
  NeighborRows rows;
  Index lane_edges;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, Collector<Worker>& long_lists,
                                              LevelTally& tally, const Scratch& /*scratch*/) const {
    worker.for_each(state.vertex_count, 1024, [&](Vertex v) {
      if (Worker::on_host && v + 16 < state.vertex_count && (active & ~state.seen[v + 16]) != 0) {
        Worker::prefetch(rows.neighbors + rows.offsets[v + 16]);
      }
      const Word seen = state.seen[v];
      if ((active & ~seen) == 0) return;
      const Index begin = rows.offsets[v];
      const Index degree = rows.degree(v);
      const Word reached = state.gather(
          rows.neighbors, {begin, begin + Kokkos::min(degree, lane_edges), 1}, seen, active);
      if (reached != seen) state.next[v] = reached;
      if ((active & ~reached) == 0) return;
      tally.unexplored += degree;
      if (degree > lane_edges) long_lists.add(v);
    });
  }
};

struct BatchLongLists {
  BatchState state;
  Word active;
  ClassQueues queues;
  ClassSizes sizes;
  NeighborRows rows;
  Index lane_edges;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker) const {
    queues.serve(worker, sizes, rows, lane_edges, [&](Vertex v, Slice edges) {
      const Word reached = state.gather(rows.neighbors, edges, peek(state.next[v]), active);
      if ((reached & ~peek(state.next[v])) != 0) Worker::fetch_or(state.next + v, reached);
    });
  }
};

/// Commits every vertex, and queues those that changed.
struct BatchSweep {
  static constexpr int scratch_words = 0;

  BatchState state;
  Distance depth;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, Collector<Worker>& collector,
                                              LevelTally& tally, const Scratch& /*scratch*/) const {
    worker.for_each(state.vertex_count, 1024, [&](Vertex v) {
      const Word fresh = state.commit(v, depth);
      tally.active |= fresh;
      if (fresh != 0) collector.add(v);
    });
  }
};

}  // namespace cycle_enum::detail
