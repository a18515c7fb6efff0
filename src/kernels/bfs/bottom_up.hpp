// A bottom-up level of one search: each unreached vertex looks for a reached neighbour.
//
// No frontier is needed, because a neighbour that was reached before this level can only be in it.
// The level reads the bitmap `before` and writes `after`.
#pragma once

#include <cycle_enum/kernels/bfs/launch.hpp>
#include <cycle_enum/kernels/bfs/marks.hpp>

#include <Kokkos_Core.hpp>

namespace cycle_enum::detail {

/// The hub cache has one slot for each remainder of a vertex number.
inline constexpr int hub_slots = 2048;

template <bool CacheHubs>
struct BottomUp {
  static constexpr int scratch_words = CacheHubs ? hub_slots : 0;

  const Word* before;
  Word* after;
  Index word_count;
  /// The vertices that have an edge into them.
  const Word* enterable;
  /// For each of those, the neighbour of highest degree: the one most likely to be reached first.
  /// Most vertices need no other, and then their neighbour lists are never read. May be null.
  const Vertex* likely_parents;
  /// For each slot, the degree of its largest hub in the high half and the hub in the low.
  const Word* hubs;
  NeighborRows rows;
  Index lane_edges;
  Marks marks;
  Distance depth;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, Collector<Worker>& long_lists,
                                              LevelTally& tally, const Scratch& scratch) const {
    if constexpr (CacheHubs) fill_cache(scratch);
    const auto is_reached = [&](Vertex v) {
      return (CacheHubs && scratch.words[v & (hub_slots - 1)] == v) || has_bit(before, v);
    };
    using Part = BitmapPart<Worker>;
    constexpr int part_bits = 8 * sizeof(Part);
    worker.for_each(word_count * (word_bits / part_bits), 32, [&](Index part) {
      const Vertex base = part * part_bits;
      const Word reached = reinterpret_cast<const Part*>(before)[part];
      const Word open = reinterpret_cast<const Part*>(enterable)[part] & ~reached;
      Word found = 0;
      if (likely_parents != nullptr) {
        for_each_set_bit(
            open, [&](int bit) { found |= Word{is_reached(likely_parents[base + bit])} << bit; });
      }
      if (Worker::on_host) {
        for_each_set_bit(open & ~found, [&](int bit) {
          Worker::prefetch(rows.neighbors + rows.offsets[base + bit]);
        });
      }
      for_each_set_bit(found,
                       [&](int bit) { marks.set(base + bit, likely_parents[base + bit], depth); });
      for_each_set_bit(open & ~found, [&](int bit) {
        const Vertex v = base + bit;
        const Index degree = rows.degree(v);
        const Vertex parent = first_reached(rows.neighbors + rows.offsets[v],
                                            Kokkos::min(degree, lane_edges), is_reached);
        if (parent != unreached) {
          found |= Word{1} << bit;
          marks.set(v, parent, depth);
        } else {
          ++tally.open;
          tally.unexplored += degree;
          if (degree > lane_edges) long_lists.add(v);
        }
      });
      reinterpret_cast<Part*>(after)[part] = static_cast<Part>(reached | found);
      tally.reached += Kokkos::Experimental::popcount_builtin(found);
    });
  }

 private:
  template <class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void fill_cache(const Scratch& scratch) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(scratch.team, int{hub_slots}), [&](int slot) {
      const auto hub = static_cast<Vertex>(hubs[slot]);
      scratch.words[slot] = has_bit(before, hub) ? hub : -1;
    });
    scratch.team.team_barrier();
  }

  template <class IsReached>
  KOKKOS_FORCEINLINE_FUNCTION static Vertex first_reached(const Vertex* neighbors, Index count,
                                                          const IsReached& is_reached) {
    for (Index i = 0; i < count; ++i) {
      if (is_reached(neighbors[i])) return neighbors[i];
    }
    return unreached;
  }
};

/// The rest of that level: the long lists, each shared among a group of threads.
struct BottomUpLongLists {
  static constexpr int scratch_words = 0;

  const Word* before;
  Word* after;
  ClassQueues queues;
  ClassSizes sizes;
  NeighborRows rows;
  Index lane_edges;
  Marks marks;
  Distance depth;

  template <class Worker, class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker,
                                              Collector<Worker>& /*collector*/, LevelTally& tally,
                                              const Scratch& /*scratch*/) const {
    queues.serve(worker, sizes, rows, lane_edges, [&](Vertex v, Slice edges) {
      for (Index edge = edges.begin; edge < edges.end; edge += edges.stride) {
        const Vertex neighbor = rows.neighbors[edge];
        if (!has_bit(before, neighbor)) continue;
        if (Worker::claim_bit(after, v)) {
          marks.set(v, neighbor, depth);
          ++tally.reached;
          --tally.open;
          tally.unexplored -= rows.degree(v);
        }
        return;
      }
    });
  }
};

}  // namespace cycle_enum::detail
