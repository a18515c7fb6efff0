// One random simple path from a union's head.
//
// Each hop takes an arc to a vertex that is still free, with a chance in proportion to the guide's
// weight. A path that had the chance p of being drawn stands for 1 / p paths, so wherever it can
// close, it adds that many cycles of that length. On average this is their number (Knuth,
// "Estimating the efficiency of backtrack programs", 1975).
//
// The guide aims at the lengths that have most cycles, and may all but shut a way that others need.
// So some paths follow it less closely, and p is the chance under all these *styles* together
// (Veach and Guibas, "Optimally combining sampling techniques", 1995). What any style finds easily
// then has a small term.
#pragma once

#include <cycle_enum/kernels/draw/guide.hpp>

#include <Kokkos_Random.hpp>

namespace cycle_enum::detail {

template <class Exec>
class PathDrawer {
 public:
  /// `words` are this thread's own, with a bit for each vertex.
  KOKKOS_FUNCTION PathDrawer(const Task& task, Problem& problem, Carved<std::uint32_t> words)
      : task_(task),
        guide_(problem.tables<Guide>(task)),
        vertices_(problem.vertices()),
        arcs_(problem.arcs()),
        used_(words.first(problem.vertex_count / 32 + 1)) {}

  /// Calls `close(hops, cycles)`, and returns the sum of those cycles.
  template <class Close>
  KOKKOS_FUNCTION double draw(std::uint64_t seed, const Close& close) {
    Random random(seed);
    for (std::size_t i = 0; i < used_.size(); ++i) used_[i] = 0;
    bool is_wanted = task_.required.size == 0 || is_required(local_head) || is_required(local_root);
    const double pick = random.drand();
    // By style: the chance of taking it, and then this path.
    ByStyle chances{threshold::guided_share, threshold::half_guided_share,
                    1 - threshold::guided_share - threshold::half_guided_share};
    const int style = pick < chances[0] ? 0 : pick < chances[0] + chances[1] ? 1 : 2;
    double cycles = 0;
    for (Index hops = 1, last = none;; ++hops) {
      const Fork fork = choose(last, hops, style, random);
      if (fork.closers > 0 && hops >= task_.min_hops && is_wanted) {
        const double paths = 1 / (chances[0] + chances[1] + chances[2]);
        cycles += paths * fork.closers;
        close(hops, paths * fork.closers);
      }
      if (fork.arc == none) return cycles;
      for (int i = 0; i < styles; ++i) chances[i] *= fork.chances[i];
      last = fork.arc;
      const Vertex next = arcs_[last].head;
      used_[next / 32] |= 1U << next % 32;
      is_wanted = is_wanted || is_required(next);
    }
  }

  /// The arcs that it has read.
  std::uint64_t steps = 0;

 private:
  using Random = Kokkos::Random_XorShift64<Exec>;
  static constexpr Index none = -1;

  /// They go by the weights, by their roots, and by nothing.
  static constexpr int styles = 3;
  using ByStyle = Kokkos::Array<double, styles>;

  struct Fork {
    /// The arcs that lead to the root.
    Index closers = 0;
    Index arc = none;
    ByStyle chances = {};
  };

  [[nodiscard]] KOKKOS_FUNCTION bool is_required(Vertex v) const {
    return task_.required.has(vertices_[v].vertex);
  }

  /// Whether arc `b` may be hop number `hops`, after arc `a`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_open(Index a, Index b, Index hops) const {
    const Vertex v = arcs_[b].head;
    const bool is_free = (used_[v / 32] >> v % 32 & 1) == 0;
    const bool is_near = vertices_[v].hops <= task_.max_hops - hops;
    const bool keeps_ratio = a == none || task_.follow.keeps_ratio(arcs_[a].event, arcs_[b].event);
    return is_free & is_near & keeps_ratio;
  }

  /// The guide does not know the path. That matters most where a vertex has few ways on, which the
  /// path may have used up.
  KOKKOS_FUNCTION double weight_of(Index a, Index hops) {
    const Span onward = guide_.onward[a];
    if (onward.size() > threshold::most_arcs_to_look_ahead) return guide_.to_root[a];
    double walks = 0;
    for (Index b = onward.begin; b < onward.end; ++b)
      walks += is_open(a, b, hops + 1) ? guide_.to_root[b] : 0;
    steps += onward.size();
    return walks * guide_.penalties[arcs_[a].head];
  }

  /// In one pass: an arc that is held when the weights add up to w is still held at W with the
  /// chance w / W, so one random number says when it gives way.
  KOKKOS_FUNCTION Fork choose(Index last, Index hops, int style, Random& random) {
    const Span arcs = last == none ? guide_.arcs_of(local_head) : guide_.onward[last];
    Fork fork;
    ByStyle totals{};
    double held_until = 0;
    for (Index a = arcs.begin; a < arcs.end; ++a) {
      if (!is_open(last, a, hops)) continue;
      if (arcs_[a].head == local_root) {
        ++fork.closers;
        continue;
      }
      const double weight = weight_of(a, hops);
      if (weight == 0) continue;
      const ByStyle weights{weight, Kokkos::sqrt(weight), 1};
      for (int i = 0; i < styles; ++i) totals[i] += weights[i];
      const double total = style == 0 ? totals[0] : style == 1 ? totals[1] : totals[2];
      if (total <= held_until) continue;
      fork.arc = a;
      fork.chances = weights;
      held_until = total / random.drand();
    }
    steps += threshold::steps_per_hop + arcs.size();
    for (int i = 0; i < styles && fork.arc != none; ++i) fork.chances[i] /= totals[i];
    return fork;
  }

  const Task& task_;
  Guide guide_;
  Carved<LocalVertex> vertices_;
  Carved<LocalArc> arcs_;
  Carved<std::uint32_t> used_;
};

}  // namespace cycle_enum::detail
