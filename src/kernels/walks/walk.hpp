// One random walk, and the cycles that it stands for.
//
// Walks that never turn straight back can be counted for the whole graph at once, a hop at a time.
// From these counts a walk is drawn, one hop short of a cycle, with a chance that is known. If it
// is simple and keeps the rules, one look-up gives the ways to close it, and these divided by the
// chance are on average the number of cycles.
#pragma once

#include <cycle_enum/kernels/plan/draw_thresholds.hpp>
#include <cycle_enum/kernels/walks/arcs.hpp>

#include <Kokkos_Random.hpp>

namespace cycle_enum::detail {

/// Running sums of weights, in fixed point: differences are exact, and the same on every backend.
struct Weights {
  const std::uint64_t* sums = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t of(Span span) const {
    return sums[span.end] - sums[span.begin];
  }
  /// The item that holds this much of the weight of `span`.
  [[nodiscard]] KOKKOS_FUNCTION Index at(Span span, std::uint64_t weight) const {
    const std::uint64_t target = sums[span.begin] + weight;
    return bisect_wide(span, [&](Index i) { return sums[i + 1] <= target; });
  }
};

struct WalkCounts {
  /// By layer and arc.
  const Sequel* sequels = nullptr;
  /// Row r, by layer and arc: the walks of r more hops, each weighted by the ways on from its end.
  Kokkos::Array<Weights, threshold::longest_walk - 2> rows = {};
};

template <class Exec>
struct WalkDrawer {
  using Random = Kokkos::Random_XorShift64<Exec>;

  WalkArcs arcs;
  WalkCounts tables;
  VertexSet through;
  int length;

  /// The cycles of a walk from `start`, divided by the weight with which it was drawn.
  [[nodiscard]] KOKKOS_FUNCTION double draw(Index start, Random& random) const {
    Walk walk{arcs.layer_of(start) * arcs.count, arcs.window_of(start), arcs.arc_of(start)};
    walk.vertices[0] = arcs.tail_of(start);
    walk.vertices[1] = arcs.head(walk.last);
    for (int hop = 2; hop < length - 1; ++hop) {
      if (!extend(walk, hop, random)) return 0;
    }
    // Whether it closes is most of the variance, and trying another last hop is cheap.
    const int endings = length == 2 ? 1 : threshold::endings_per_hop * (length - 2);
    const Index before = walk.last;
    double cycles = 0;
    for (int i = 0; i < endings; ++i, walk.last = before) {
      if (length == 2 || extend(walk, length - 1, random)) cycles += close(walk);
    }
    return cycles == 0 ? 0 : cycles / endings / arcs.ways_into(walk.vertices[0], walk.window);
  }

 private:
  struct Walk {
    /// Where its layer begins in the counts.
    Index layer;
    Span window;
    Index last;
    Kokkos::Array<Vertex, threshold::longest_walk> vertices = {};
  };

  /// Draws vertex number `hop`. False if no cycle begins like that.
  KOKKOS_FUNCTION bool extend(Walk& walk, int hop, Random& random) const {
    auto& [layer, window, last, vertices] = walk;
    const Weights row{tables.rows[length - 1 - hop].sums + layer};
    const Index next = choose(tables.sequels[layer + last].arcs, row, vertices[hop - 2], random);
    vertices[hop] = arcs.head(next);
    bool is_new = true;
    for (int i = 0; i < hop - 2; ++i) is_new &= vertices[i] != vertices[hop];
    const bool is_allowed = is_new && arcs.allows(last, vertices[hop - 1], next, window);
    last = next;
    return is_allowed;
  }

  [[nodiscard]] KOKKOS_FUNCTION double close(const Walk& walk) const {
    const auto& [layer, window, last, vertices] = walk;
    const Index closings = arcs.closings(last, vertices[length - 1], vertices[0], window);
    if (closings == 0) return 0;
    int required = through.size == 0 ? length : 0;
    for (int i = 0; through.size > 0 && i < length; ++i)
      required += through.has(vertices[i]) ? 1 : 0;
    if (required == 0) return 0;
    // In simple mode, each edge that leaves a required vertex starts the cycle.
    const double starts = arcs.is_timed() ? 1 : required;
    return closings / starts / arcs.ways_on(last, tables.sequels[layer + last]);
  }

  /// One of `some` by its weight, but none that leads to `banned`. There is one.
  KOKKOS_FUNCTION Index choose(Span some, Weights row, Vertex banned, Random& random) const {
    constexpr int tries = 4;
    for (int i = 0; i < tries; ++i) {
      const Index arc = row.at(some, below(row.of(some), random));
      if (arcs.head(arc) != banned) return arc;
    }
    const auto weight_of = [&](Index arc) {
      return arcs.head(arc) == banned ? 0 : row.of(Span{arc, arc + 1});
    };
    std::uint64_t total = 0;
    for (Index arc = some.begin; arc < some.end; ++arc) total += weight_of(arc);
    Index arc = some.begin;
    for (std::uint64_t left = below(total, random); left >= weight_of(arc); ++arc)
      left -= weight_of(arc);
    return arc;
  }

  static KOKKOS_FUNCTION std::uint64_t below(std::uint64_t limit, Random& random) {
    return std::uint64_t(Count{random.urand64()} * limit >> 64);
  }
};

}  // namespace cycle_enum::detail
