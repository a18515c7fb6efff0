// A start asks for the simple paths from its head back to its root. Its rule says which arcs they
// may use, and has:
//   Start                               a detail::Start with whatever else it needs
//   list(start, side, vertex, guess)    a vertex's arcs. `guess` may be near their first position.
//                                       An `ordered` rule is also told which events are wanted.
//   arc(side, start, list, position)    one of them
//   allows(start, arc)                  a quick test of whether the start may use it
//   prefetch(side, vertex, stage)       hints that `list` will be called: stage 0, later stage 1
// RuleBase has the rest.
#pragma once

#include <cycle_enum/graph/lists.hpp>

namespace cycle_enum::detail {

/// Incidence::event, where a graph has no events or the arc's is not known yet.
inline constexpr Index no_event = -1;

struct Start {
  /// Names it to those who know its rule: it is a vertex's number, an event or a change.
  Index id = -1;
  Vertex head = 0;
  Vertex root = 0;

  /// A path grows forward from its head and backward from its root.
  [[nodiscard]] KOKKOS_FUNCTION Vertex end(int side) const { return side == forward ? head : root; }
};

struct ArcList {
  Span positions;
  /// The rule has left out events that only repeat an edge, so its `arc` reads them another way.
  /// A whole word, because a GPU is slow to write a part of one.
  int omits_repeats = 0;
};

struct RuleBase {
  /// Whether the events of a path must follow each other.
  static constexpr bool ordered = false;

  Vertex vertex_count;
  /// No start reads more arcs than this on one side.
  Index arc_count;
  /// Each vertex's strongly connected component, once the engine has found them worth finding.
  const Index* components = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION bool may_join(Vertex a, Vertex b) const {
    return components == nullptr || components[a] == components[b];
  }

  /// A slower test, for an arc that `side` has read at `from` and is about to keep. It may fill in
  /// the arc's event.
  static KOKKOS_FUNCTION bool confirms(const Start& /*start*/, int /*side*/, Vertex /*from*/,
                                       Incidence& /*arc*/) {
    return true;
  }

  /// Settles the shard of a start's cycles, whatever the sink.
  static KOKKOS_FUNCTION Index shard_key(const Start& start) { return start.id; }
};

/// Most starts end within a hop or two, and would spend that time waiting for memory.
template <class Rule, class Starts>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_ends(const Rule& rule, const Starts& waiting) {
  for (int stage = 0; stage < 2; ++stage) {
    const std::size_t ahead = 3 - 2 * stage;
    if (waiting.size() <= ahead) continue;
    rule.prefetch(forward, waiting[ahead].head, stage);
    rule.prefetch(backward, waiting[ahead].root, stage);
  }
}

}  // namespace cycle_enum::detail
