// A problem: one start's cycle union, renumbered from 0. It asks for the simple paths from its head
// to its root, and knows nothing of the graph or the rule that it came from.
#pragma once

#include <cycle_enum/kernels/task.hpp>
#include <cycle_enum/parallel/team.hpp>

namespace cycle_enum::detail {

/// No arc enters the head or leaves the root. A start that is a vertex is both.
inline constexpr Vertex local_head = 0;
inline constexpr Vertex local_root = 1;

struct LocalVertex {
  Vertex vertex;
  /// At most the hops to the root. Infinite once it is known to be on no path.
  Index hops;
  /// Its place in a set of the vertices that a path could enter twice, or -1.
  Index bit;
};

struct LocalArc {
  Vertex tail;
  Vertex head;
  /// In a problem that `has_lengths`, the hops that the arc stands for instead.
  Index event;

  /// In the problem whose paths are this one's, read from the root to the head.
  [[nodiscard]] KOKKOS_FUNCTION LocalArc reversed() const {
    const auto mirrored = [](Vertex v) { return v > local_root ? v : local_root - v; };
    return {mirrored(head), mirrored(tail), event};
  }
};

/// The header of a problem in the queue. The solver's tables follow, then the vertices and arcs.
struct alignas(16) Problem {
  /// Start::id.
  Index start;
  Index vertex_count;
  Index arc_count;
  Solver solver = Solver::automatic;
  /// Which compiled form of the solver takes it: a power of two.
  int variant = 0;
  std::size_t table_bytes = 0;
  /// The bits of the solver's own Plan.
  Index plan_bits = 0;
  /// Where arcs stand for chains, no path within the bound has more hops. Otherwise 0.
  Index chained_hops = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool has_lengths() const { return chained_hops > 0; }
  [[nodiscard]] KOKKOS_FUNCTION Index most_hops() const {
    return has_lengths() ? chained_hops : vertex_count - 1;
  }

  template <class Plan>
  [[nodiscard]] KOKKOS_FUNCTION Plan plan() const {
    return Kokkos::bit_cast<Plan>(plan_bits);
  }

  template <class Tables, class Plan>
  KOKKOS_FUNCTION void make_room_for(const Plan& chosen, const Task& task) {
    plan_bits = Kokkos::bit_cast<Index>(chosen);
    table_bytes = bytes_of<Tables>(*this, task);
  }

  template <class Tables>
  [[nodiscard]] KOKKOS_FUNCTION Tables tables(const Task& task) {
    KOKKOS_ASSERT(bytes_of<Tables>(*this, task) <= table_bytes)
    return lay_out<Tables>(this + 1, *this, task);
  }
  [[nodiscard]] KOKKOS_FUNCTION Carved<LocalVertex> vertices() {
    return {reinterpret_cast<LocalVertex*>(reinterpret_cast<std::byte*>(this + 1) + table_bytes),
            std::size_t(vertex_count)};
  }
  [[nodiscard]] KOKKOS_FUNCTION Carved<LocalArc> arcs() {
    return {reinterpret_cast<LocalArc*>(vertices().data() + vertex_count), std::size_t(arc_count)};
  }
  /// The size of it all, in headers.
  [[nodiscard]] KOKKOS_FUNCTION std::size_t cells() const {
    return 2 + (table_bytes + vertex_count * sizeof(LocalVertex) + arc_count * sizeof(LocalArc)) /
                   sizeof(Problem);
  }
  /// Whether some simple path may be too long for `task`.
  [[nodiscard]] KOKKOS_FUNCTION bool is_bounded(const Task& task) const {
    return task.max_hops < most_hops();
  }
};

/// What one solver must provide for.
struct Demand {
  Index problems = 0;
  /// The most that one of them has.
  Index vertices = 0;
  Index arcs = 0;
  /// A bit for each Problem::variant that occurs.
  int variants = 0;
  /// Not 0 if they have lengths.
  Index chained_hops = 0;

  [[nodiscard]] Index most_hops(const Task& task) const {
    return std::min(task.max_hops, std::max(vertices, chained_hops));
  }
};

/// The problems in the queue, whichever solver they wait for.
struct Problems {
  Problem** items = nullptr;
  Index count = 0;
};

template <class Exec, class Body>
struct VisitProblems {
  Problems problems;
  Index per_team;
  Body body;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const Index first = team.id() * per_team;
    for (Index i = first; i < Kokkos::min(first + per_team, problems.count); ++i)
      body(team, *problems.items[i]);
  }
};

/// Calls `body(team, problem)` for each of them.
template <class Exec, class Body>
void for_each_problem(const char* label, const Exec& exec, Problems problems, int team_size,
                      const Body& body) {
  const Index per_team = 1 + problems.count / (64 * resident_teams(exec, team_size));
  launch_teams(label, exec, (problems.count + per_team - 1) / per_team, team_size,
               VisitProblems<Exec, Body>{problems, per_team, body});
}

}  // namespace cycle_enum::detail
