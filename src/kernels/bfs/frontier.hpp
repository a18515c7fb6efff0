// Frontier queues by degree class, after Enterprise (Liu and Huang, SC 2015): how vertices are
// added to them, and how each class is served by a group of threads of matching size.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/kernels/bfs/worker.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace cycle_enum::detail {

/// Served by a lane, a vector of lanes, a team, and many teams.
inline constexpr int degree_class_count = 4;

/// The highest degree in a class. The last class takes the rest.
KOKKOS_FUNCTION constexpr Index class_limit(int c) {
  return c == 0 ? 8 : c == 1 ? 256 : c == 2 ? 4096 : 65536;
}
/// The fewest GPU threads that share a vertex of a class.
KOKKOS_FUNCTION constexpr int class_width(int c) { return c == 0 ? 1 : class_limit(c) / 8; }

/// The most vertices of a class that a CPU thread takes at a time.
KOKKOS_FUNCTION constexpr Index serve_block(int c) { return 2048 / class_limit(c) + 1; }

/// Not a loop, because an array that is indexed at run time cannot stay in a GPU's registers.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_class(const Visit& visit) {
  visit(0);
  visit(1);
  visit(2);
  visit(3);
}

using ClassSizes = Kokkos::Array<Index, degree_class_count>;

/// What the workers of a launch report to the host.
struct LevelTally {
  ClassSizes queued = {};
  /// The edges of the queued vertices.
  Index edges = 0;
  /// Bottom-up: the vertices reached, those that were not, and the edges into the latter.
  Index reached = 0;
  Index open = 0;
  Index unexplored = 0;
  /// Batches: the searches that reached a vertex.
  Word active = 0;

  [[nodiscard]] KOKKOS_FUNCTION Index size() const {
    return queued[0] + queued[1] + queued[2] + queued[3];
  }

  KOKKOS_FUNCTION void add(const LevelTally& other) {
    for (int c = 0; c < degree_class_count; ++c) queued[c] += other.queued[c];
    edges += other.edges;
    reached += other.reached;
    open += other.open;
    unexplored += other.unexplored;
    active |= other.active;
  }
};

/// One queue for each degree class.
struct ClassQueues {
  Kokkos::Array<Vertex*, degree_class_count> items;
  /// If false, every vertex is in the first class and gets one lane.
  bool by_degree;

  [[nodiscard]] KOKKOS_FUNCTION int class_of(Index degree) const {
    return by_degree ? int{degree > class_limit(0)} + int{degree > class_limit(1)} +
                           int{degree > class_limit(2)}
                     : 0;
  }

  /// Calls visit(v) once for each queued vertex, in one of the workers.
  template <class Worker, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Worker& worker, const ClassSizes& sizes,
                                            const Visit& visit) const {
    for_each_class(
        [&](int c) { worker.for_each(sizes[c], 1024, [&](Index i) { visit(items[c][i]); }); });
  }

  /// Calls visit(v, slice) so that the slices of all workers cover the edges of each queued vertex,
  /// less the first `skipped`.
  template <class Worker, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void serve(const Worker& worker, const ClassSizes& sizes,
                                         NeighborRows rows, Index skipped,
                                         const Visit& visit) const {
    for_each_class([&](int c) {
      const Index size = sizes[c];
      if (size == 0) return;
      const Vertex* const queue = items[c];
      const int width = width_of(worker, c, size);
      const Worker group{divide<Worker>(worker.rank, width), divide<Worker>(worker.count, width)};
      if (group.rank >= Kokkos::min(group.count, size)) return;
      const int lane = worker.rank - group.rank * width;
      group.for_each(size, serve_block(c), [&](Index i) {
        if (Worker::on_host && i + 16 < size) {
          Worker::prefetch(rows.offsets + queue[i + 16]);
          Worker::prefetch(rows.neighbors + rows.offsets[queue[i + 8]]);
        }
        visit(queue[i], Worker::slice(rows, queue[i], skipped, lane, width));
      });
    });
  }

 private:
  template <class Worker>
  [[nodiscard]] KOKKOS_FUNCTION int width_of(const Worker& worker, int c, Index size) const {
    if (!by_degree) return 1;
    if (Worker::on_host) return c == degree_class_count - 1 ? worker.count : 1;
    // Threads that would idle shorten the chain of dependent reads in each lane instead.
    const int spare =
        worker.count >> Kokkos::Experimental::bit_width_builtin(static_cast<unsigned>(size - 1));
    const int wanted =
        Kokkos::min(Kokkos::clamp(spare, class_width(c), class_limit(c)), worker.count);
    return static_cast<int>(Kokkos::Experimental::bit_floor_builtin(static_cast<unsigned>(wanted)));
  }

  /// On a GPU a width is a power of two, and a division is slow.
  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION static int divide(int number, int width) {
    return Worker::on_host
               ? number / width
               : number >> Kokkos::Experimental::countr_zero_builtin(static_cast<unsigned>(width));
  }
};

/// Where a launch puts the vertices that it collects.
struct QueueTarget {
  ClassQueues queues;
  /// The lengths of the queues so far.
  Index* tails;
  /// The degrees that choose the class.
  NeighborRows rows;
  /// If not null, each collected vertex gets `depth` here.
  Distance* distances;
  Distance depth;
};

/// A worker's vertices on their way to the queues. Holding them back shares one atomic operation
/// among many, and lets their degrees be read in a loop whose cache misses overlap.
template <class Worker>
class Collector {
 public:
  static constexpr int capacity = Worker::on_host ? 1024 : 16;
  /// Apart from the collector, so that its other members can stay in registers.
  struct Buffer {
    Vertex vertices[capacity];
    std::uint8_t classes[capacity];
  };

  KOKKOS_FUNCTION Collector(const QueueTarget& target, Buffer& buffer, LevelTally& tally)
      : target_(target), buffer_(buffer), tally_(tally) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(Vertex v) {
    if (target_.distances != nullptr) Worker::prefetch_to_write(target_.distances + v);
    buffer_.vertices[held_] = v;
    if (++held_ == capacity) flush();
  }

  KOKKOS_FORCEINLINE_FUNCTION void flush() {
    if (held_ != 0) place(reserve(target_.tails, classify()));
  }

  /// The last flush of all the threads of a team together, through a counter for each class in
  /// team scratch that starts at zero. A whole GPU would otherwise queue up at the four tails.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void flush(const Team& team, Index* team_tails) {
    ClassSizes starts = reserve(team_tails, classify());
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{degree_class_count}), [&](int c) {
      if (team_tails[c] != 0) team_tails[c] = Worker::fetch_add(target_.tails + c, team_tails[c]);
    });
    team.team_barrier();
    for (int c = 0; c < degree_class_count; ++c) starts[c] += team_tails[c];
    place(starts);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Index count_of(Word counts, int c) {
    return static_cast<Index>((counts >> (16 * c)) & 0xffff);
  }

  /// Returns the number held of each class, in 16 bits each.
  KOKKOS_FORCEINLINE_FUNCTION Word classify() {
    const QueueTarget target = target_;
    Word counts = 0;
    Index edges = 0;
    for (int i = 0; i < held_; ++i) {
      const Vertex v = buffer_.vertices[i];
      if (target.distances != nullptr) target.distances[v] = target.depth;
      const Index degree = target.rows.degree(v);
      const int c = target.queues.class_of(degree);
      buffer_.classes[i] = static_cast<std::uint8_t>(c);
      counts += Word{1} << (16 * c);
      edges += degree;
    }
    tally_.edges += edges;
    for (int c = 0; c < degree_class_count; ++c) tally_.queued[c] += count_of(counts, c);
    return counts;
  }

  KOKKOS_FORCEINLINE_FUNCTION ClassSizes reserve(Index* tails, Word counts) {
    ClassSizes starts = {};
    for (int c = 0; c < degree_class_count; ++c) {
      const Index count = count_of(counts, c);
      if (count != 0) starts[c] = Worker::fetch_add(tails + c, count);
    }
    return starts;
  }

  KOKKOS_FORCEINLINE_FUNCTION void place(const ClassSizes& starts) {
    Kokkos::Array<Vertex*, degree_class_count> next;
    for (int c = 0; c < degree_class_count; ++c) next[c] = target_.queues.items[c] + starts[c];
    for (int i = 0; i < held_; ++i) *next[buffer_.classes[i]]++ = buffer_.vertices[i];
    held_ = 0;
  }

  QueueTarget target_;
  Buffer& buffer_;
  LevelTally& tally_;
  int held_ = 0;
};

}  // namespace cycle_enum::detail
