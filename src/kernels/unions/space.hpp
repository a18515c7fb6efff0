// One team's memory for finding a cycle union. Its size does not depend on the graph's, and a
// start leaves it as it found it, so a start costs only what it touches.
#pragma once

#include <cycle_enum/kernels/plan/shape.hpp>
#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/unions/frontier.hpp>

#include <bit>

namespace cycle_enum::detail {

/// A start that needs more than this is tried again by a larger team with more.
struct Capacity {
  Index vertices;
  Index arcs;
  /// Of the hash table. If `direct`, it has one for each vertex of the graph.
  Index slots;
  bool direct;
  /// Each thread may add one vertex after the table has filled.
  int team_size;

  /// Only a thread that works alone has these.
  static constexpr Index guessed_vertices = 2048;
  static constexpr Index sieve_cells = 1 << 15;

  bool operator==(const Capacity&) const = default;
};

/// That of a tier's teams, for a rule's graph.
template <class Exec>
Capacity capacity_of(const Exec& exec, const Settings& settings, int tier, const RuleBase& rule) {
  const std::int64_t size = tier_vertices<Exec>(settings, tier);
  // Rounded up, so that a graph that changes a little keeps its tables.
  const auto rounded = [](std::int64_t n) {
    const std::int64_t step = std::max<std::int64_t>(std::bit_floor(std::uint64_t(n)) / 8, 1);
    return std::min<std::int64_t>((n / step + 1) * step, max_events);
  };
  Capacity capacity{};
  const int wanted = runs_on_host<Exec> || tier == 0 ? settings.tuning.team_size : 0;
  capacity.team_size = team_size_for(exec, wanted, tier_team_size(tier));
  capacity.direct = rule.vertex_count <= by_machine<Exec>(4, 2) * size;
  capacity.slots =
      Index(capacity.direct ? rounded(rule.vertex_count) : 2 * (size + capacity.team_size));
  capacity.vertices = capacity.direct ? capacity.slots + 1 : Index(size);
  capacity.arcs = Index(std::min(by_machine<Exec>(8, 4) * size, rounded(2L * rule.arc_count)));
  return capacity;
}

/// What is known of a vertex. All zero until a start touches it.
struct UnorderedNode {
  Vertex vertex_plus_one;
  /// By side: the hops from that side's end, plus one.
  Kokkos::Array<Index, 2> level;
  /// The last of its arcs in the second search's lists, plus one.
  Index chain;
  /// Its number in the local problem, plus one.
  Index local;
};

struct OrderedNode : UnorderedNode {
  /// By side: how many of the window's events are left after the best way to get here.
  Kokkos::Array<Index, 2> slack;
  /// By side: the event up to which its arcs were read, plus one.
  Kokkos::Array<Index, 2> scanned;
  Index refined_slack;
  /// The last round that put it into a frontier.
  Index queued;
};

/// Whether each side has reached some vertex with these low bits.
struct SieveCell {
  Kokkos::Array<bool, 2> reached;
};

struct CandidateArc {
  /// The slots of the tail and the head. A side takes the arc from ends[side].
  Kokkos::Array<Index, 2> ends;
  Index event;
  /// The earliest hop at which its side can take it.
  Index hop;
  int side;
  Index next_in_chain;
};

/// A team's counters, in its scratch memory.
struct UnionCounters {
  Index touched;
  Index candidates;
  Kokkos::Array<Index, 2> frontier;
  Index vertices;
  Index arcs;
  /// Flags: the two sides have met, and the tables are too small.
  Index met;
  Index overflowed;
};

inline constexpr int neither = -1;

/// How far the search for a union has come.
struct Growth {
  /// Two named members, because an indexed pair would leave the registers.
  Side ahead;
  Side behind;
  /// The side that had nowhere to go, or `neither`.
  int exhausted = neither;
  /// The levels that the refiner has done.
  Index refined = 0;
};

/// Where a team carries on in the next launch, so that no union makes a launch long.
struct Bookmark {
  bool is_set;
  UnionCounters counters;
  Growth growth;
  Index round;
};

template <bool Ordered>
struct UnionSpace {
  using Node = std::conditional_t<Ordered, OrderedNode, UnorderedNode>;
  /// The head and the root have the first two slots, outside the hash table.
  static constexpr Index end_slots = 2;

  Carved<Bookmark> bookmark;
  Carved<Node> nodes;
  /// By side and the low bits of a vertex: where its last slice began. Neighbouring starts have
  /// nearly the same slices.
  Carved<Index> guesses;
  Carved<SieveCell> sieve;
  Carved<Index> touched;
  Kokkos::Array<Carved<Index>, 2> frontier;
  Kokkos::Array<Carved<FrontierSlice>, 2> slices;
  Carved<CandidateArc> candidates;
  LocalGraph local;

  KOKKOS_FUNCTION UnionSpace(Carver& carver, const Capacity& capacity)
      : bookmark(carver.take<Bookmark>(1)),
        nodes(carver.take<Node>(std::size_t(capacity.slots) + end_slots)),
        guesses(carver.take<Index>(capacity.team_size == 1 ? 2 * Capacity::guessed_vertices : 0)),
        sieve(carver.take<SieveCell>(capacity.team_size == 1 ? Capacity::sieve_cells : 0)),
        touched(carver.take<Index>(room(capacity))),
        frontier{carver.take<Index>(room(capacity)), carver.take<Index>(room(capacity))},
        slices{carver.take<FrontierSlice>(room(capacity)),
               carver.take<FrontierSlice>(room(capacity))},
        candidates(carver.take<CandidateArc>(capacity.arcs)),
        local{carver.take<LocalVertex>(room(capacity)), carver.take<Index>(room(capacity)),
              carver.take<VertexNotes>(room(capacity)), carver.take<LocalArc>(capacity.arcs)} {}

  template <class Team>
  KOKKOS_FUNCTION void clear(const Team& team, const Capacity& capacity) const {
    if (team.leads()) bookmark->is_set = false;
    team.for_each(capacity.slots + end_slots, [&](Index i) { nodes[i] = {}; });
    if constexpr (Team::alone) {
      team.for_each(2 * Capacity::guessed_vertices, [&](Index i) { guesses[i] = -1; });
      team.for_each(Capacity::sieve_cells, [&](Index i) { sieve[i] = {}; });
    }
  }

 private:
  static KOKKOS_FUNCTION std::size_t room(const Capacity& capacity) {
    return std::size_t(capacity.vertices) + end_slots + capacity.team_size;
  }
};

}  // namespace cycle_enum::detail
