// A local problem: one start's cycle union, renumbered from 0. It asks for the simple paths from
// its head to its root, and knows nothing of the graph or the rule that it came from.
#pragma once

#include <cycle_enum/kernels/buffer.hpp>
#include <cycle_enum/kernels/ranges.hpp>
#include <cycle_enum/query.hpp>

#include <cstddef>
#include <cstdint>

namespace cycle_enum::detail {

/// No arc enters the head or leaves the root. A start that is a vertex is both.
inline constexpr Vertex local_head = 0;
inline constexpr Vertex local_root = 1;

enum class Goal {
  histogram,
  cycles,          ///< A record for each cycle.
  bundled_cycles,  ///< A record for each vertex cycle of a start, with its number of event choices.
  unions           ///< The problems themselves.
};

/// What a run asks of all its problems.
struct Task {
  Goal goal = Goal::histogram;
  Algorithm algorithm = Algorithm::automatic;
  /// Arcs are events, and a path takes them in the order of their times.
  bool ordered = false;
  /// Records hold events.
  bool timed = false;
  /// The hops of a cycle that its start stands for: 1 for an edge or an event, 0 for a vertex.
  int start_hops = 0;
  /// Bounds on the hops from head to root.
  Index min_hops = 1;
  Index max_hops = infinite;
  /// If not empty, a union without one of these vertices is dropped.
  VertexSet required = {};
  /// The events' times, ascending, where `ordered`.
  const Time* times = nullptr;
  Index event_count = 0;

  /// The first event that is strictly later than `event`.
  [[nodiscard]] KOKKOS_FUNCTION Index after(Index event) const {
    return gallop({event + 1, event_count}, [&](Index e) { return times[e] == times[event]; });
  }
};

/// The kernel that solves a problem.
enum class Solver { none, merge, closing, enumerate };

struct LocalVertex {
  Vertex vertex;
  /// At most the hops to the root.
  Index hops;
  /// Its place in the bit sets of merged states, or -1 if it has none.
  Index bit;
};

struct LocalArc {
  Vertex tail;
  Vertex head;
  Index event;
};

/// The header of a problem's record. The solver's tables follow it, then the vertices and the arcs.
struct alignas(16) Problem {
  Solver solver;
  Index start;
  Index vertex_count;
  Index arc_count;
  /// Merge: how many vertices have a bit. Closing: the columns of the pair table, if it has one.
  Index width;
  /// Merge: the words of a bit set.
  int words;
  std::size_t table_bytes;
  /// Arcs from the head to the root that were counted but not read.
  Index unread_replies = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::byte* tables() {
    return reinterpret_cast<std::byte*>(this + 1);
  }
  [[nodiscard]] KOKKOS_FUNCTION LocalVertex* vertices() {
    return reinterpret_cast<LocalVertex*>(tables() + table_bytes);
  }
  [[nodiscard]] KOKKOS_FUNCTION LocalArc* arcs() {
    return reinterpret_cast<LocalArc*>(vertices() + vertex_count);
  }
  /// The record's size, in headers.
  [[nodiscard]] KOKKOS_FUNCTION std::size_t cells() const {
    return 2 + (table_bytes + vertex_count * sizeof(LocalVertex) + arc_count * sizeof(LocalArc)) /
                   sizeof(Problem);
  }
  /// Whether some simple path may be too long for `task`.
  [[nodiscard]] KOKKOS_FUNCTION bool is_bounded(const Task& task) const {
    return task.max_hops < vertex_count - 1;
  }
};

/// The largest of the problems that wait for one solver.
struct Extent {
  Index vertices = 0;
  Index arcs = 0;
};

/// What the solvers must provide for.
struct Demand {
  Extent merge;
  Extent closing;
  Extent enumerate;
  /// The sum of the distinct values of Problem::words.
  int widths = 0;
};

/// The problems that wait in the work queue.
struct Problems {
  Problem** items = nullptr;
  Index count = 0;
  Demand demand;
};

}  // namespace cycle_enum::detail
