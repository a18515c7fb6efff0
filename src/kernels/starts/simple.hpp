// Simple mode. A start is a vertex, and owns the cycles on which it ranks highest.
#pragma once

#include <cycle_enum/kernels/starts/screen.hpp>

namespace cycle_enum::detail {

struct SimpleRule : RuleBase {
  using Start = detail::Start;

  EdgeLists edges;
  /// By vertex. Where it is null, those of `chosen` rank above the rest, in their order.
  const std::uint32_t* ranks = nullptr;
  VertexSet chosen = {};

  template <class Space>
  explicit SimpleRule(const Graph<Space>& graph)
      : RuleBase{graph.vertex_count(), graph.edge_count()}, edges(graph) {}

  [[nodiscard]] KOKKOS_FUNCTION ArcList list(const Start& /*start*/, int side, Vertex vertex,
                                             Index /*guess*/) const {
    return {edges.of(side, vertex)};
  }
  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int side, const Start& /*start*/,
                                              const ArcList& /*list*/, Index position) const {
    return {no_event, edges.entries[side][position]};
  }
  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    if (ranks == nullptr) return !VertexSet{chosen.vertices, start.id}.has(arc.neighbor);
    const auto order = [&](Vertex v) { return std::uint64_t{ranks[v]} << 32 | std::uint32_t(v); };
    const bool is_below = order(arc.neighbor) <= order(start.root);
    return may_join(arc.neighbor, start.root) & is_below;
  }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int side, Vertex vertex, int stage) const {
    const Index* offset = edges.offsets[side] + vertex;
    detail::prefetch(stage == 0 ? offset : edges.entries[side] + *offset);
  }
};

/// On a graph whose edges stand for chains of hops. Two opposite edges are one chain, and no cycle.
struct ChainRule : SimpleRule {
  /// By side, and position in its lists.
  Kokkos::Array<const Index*, 2> lengths;
};

/// Hubs rank highest, so that they leave every other search. Ties fall at random, or the roots
/// along a path would each search all of it.
struct RankVertices {
  /// For a vertex that lacks in- or out-edges: no search enters it.
  static constexpr std::uint32_t on_no_cycle = 0xffffffff;
  EdgeLists edges;
  std::uint32_t* ranks;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto v = static_cast<Vertex>(index);
    const float walks = float(edges.of(forward, v).size()) * float(edges.of(backward, v).size());
    constexpr std::uint32_t tie_bits = (1 << 19) - 1;
    ranks[v] = walks == 0 ? on_no_cycle
                          : (Kokkos::bit_cast<std::uint32_t>(walks) & ~tie_bits) |
                                (scramble(v) & tie_bits);
  }
};

/// Each vertex that has a rank, or each chosen one.
struct VertexStarts {
  SimpleRule rule;
  Index count;

  [[nodiscard]] KOKKOS_FUNCTION Start screen(Index i, Index& /*cursor*/) const {
    if (rule.ranks == nullptr) return {i, rule.chosen.vertices[i], rule.chosen.vertices[i]};
    return rule.ranks[i] == RankVertices::on_no_cycle ? Start{} : Start{i, i, i};
  }
};

struct ChainStarts {
  ChainRule rule;
  Index count;

  [[nodiscard]] KOKKOS_FUNCTION Start screen(Index i, Index& cursor) const {
    return VertexStarts{rule, count}.screen(i, cursor);
  }
};

}  // namespace cycle_enum::detail
