// What the solvers' estimates may ask about a cycle union. Most unions are tiny, so a figure that
// takes a pass over the arcs is worked out only if somebody asks for it. All threads of the team
// call together.
#pragma once

#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/parallel/bit_set.hpp>

namespace cycle_enum::detail {

/// The estimated work of a solver, in a unit that all solvers of one union share.
using Cost = float;
inline constexpr Cost unable = 0x1p120F;

/// Per vertex of a union, while its solver is chosen.
struct VertexNotes {
  /// By side: the marks of other vertices, as the last survey spread them.
  Kokkos::Array<Word, 2> marks;
  /// Its first event out, negated so that both are maxima, and its last event in.
  Index minus_first_departure;
  Index last_arrival;
};

/// A union as its team has found it.
struct LocalGraph {
  Carved<LocalVertex> vertices;
  /// With time order: at most the hops to each vertex. A GPU writes these much faster side by side
  /// than among the notes.
  Carved<Index> hops_from_head;
  Carved<VertexNotes> notes;
  Carved<LocalArc> arcs;
};

template <class Team, bool Ordered, bool HasLengths = false>
class UnionShape {
 public:
  static constexpr bool ordered = Ordered;
  static constexpr bool has_lengths = HasLengths;
  const Task& task;
  const Index vertices;
  const Index arcs;
  /// The most bytes for a table that only makes its problem faster.
  const std::size_t room_for_extras;

  KOKKOS_FUNCTION UnionShape(const Team& team, const Task& asked, const LocalGraph& graph,
                             const Problem& header, std::size_t room)
      : task(asked),
        vertices(header.vertex_count),
        arcs(header.arc_count),
        room_for_extras(room),
        team_(team),
        graph_(graph),
        depth_(HasLengths ? arcs_within_bound() : task.max_hops) {
    constexpr float most_bits = 60;
    const float bits = Ordered ? most_bits : float(depth_) * Kokkos::log2(arcs_per_vertex());
    paths_ =
        Ordered && is_busy() ? probe_paths() : Kokkos::exp2(Kokkos::clamp(bits, 0.0F, +most_bits));
  }

  [[nodiscard]] KOKKOS_FUNCTION float arcs_per_vertex() const {
    return float(arcs) / float(vertices);
  }

  /// The arcs that the bound allows a path. Where they have lengths, that is a guess.
  [[nodiscard]] KOKKOS_FUNCTION Index depth() const { return depth_; }

  /// About how many lengths the paths over one set of vertices have.
  [[nodiscard]] KOKKOS_FUNCTION float lengths_of_a_set() const {
    if constexpr (!HasLengths) return 1;
    Word& seen = notes(local_head).marks[forward];
    team_.once([&] { seen = 0; });
    team_.for_each(arcs, [&](Index i) {
      team_.set_bits(seen, Word{1} << scramble(graph_.arcs[i].event) % word_bits);
    });
    return 1 + float(count_bits(team_.read(seen)) - 1) * float(depth_);
  }

  /// The arcs that leave the head, or enter the root.
  [[nodiscard]] KOKKOS_FUNCTION Index arcs_at(Vertex end) const {
    return Index(team_.sum(
        arcs, [&](Index i) { return graph_.arcs[i].tail == end || graph_.arcs[i].head == end; }));
  }

  /// Whether the vertices of a temporal union have so many events that bundles may pay.
  [[nodiscard]] KOKKOS_FUNCTION bool is_busy() const {
    const Index events = arcs / vertices;
    return task.may_skip_cycles() && events >= threshold::busy_vertex_events &&
           (Team::alone || std::int64_t{events} * arcs >= threshold::fewest_pairs_on_gpu);
  }

  /// About how many paths of vertices a search would visit. Without time order that is the mean
  /// degree to the power of the bound. With it, they are taken to be countless unless it is busy.
  [[nodiscard]] KOKKOS_FUNCTION float paths() const { return paths_; }
  /// The pairs of vertices with an arc, in a union that `is_busy` and has at most 64 vertices.
  [[nodiscard]] KOKKOS_FUNCTION float edges() const { return edges_; }

  /// Gives a bit to each vertex that a path could enter twice, and returns their number. Without
  /// time order that is every vertex that peeling leaves.
  KOKKOS_FUNCTION Index assign_bits() {
    Ordered ? note_times() : peel();
    const auto needs_bit = [&](Vertex v) {
      const Index hops = graph_.vertices[v].hops;
      if (v <= local_root || !Ordered) return v > local_root && hops != infinite;
      // Coming back takes time, and at least two hops.
      return time_open(v, v) > 0 && graph_.hops_from_head[v] + hops <= task.max_hops - 2;
    };
    return bits_ = team_.scan(vertices, needs_bit, [&](Vertex v, Index bit) {
      if (needs_bit(v)) graph_.vertices[v].bit = bit;
    });
  }

  /// Drops the vertices whose only way in is their only way out, while that pays.
  KOKKOS_FUNCTION void peel() {
    // A mark is a vertex beside its complement. The two halves have a bit in common as soon as two
    // different marks are laid over each other.
    const auto mark = [](Vertex v) { return Word(v) << 32 | std::uint32_t(~v); };
    for (Index left = is_peeled_ ? 0 : vertices; left > threshold::fewest_peeled;) {
      is_peeled_ = true;
      mark_neighbors([](Vertex v) { return v; }, mark);
      const auto dropped = Index(team_.sum(vertices, [&](Vertex v) {
        const auto& ways = notes(v).marks;
        const Word both = ways[forward] | ways[backward];
        const bool is_dead_end =
            ways[forward] == 0 || ways[backward] == 0 || (both & both >> 32) == 0;
        if (v <= local_root || !keeps(v) || !is_dead_end) return false;
        graph_.vertices[v].hops = infinite;
        return true;
      }));
      left = dropped > left / threshold::fewest_peeled ? left - dropped : 0;
    }
  }

  /// Whether peeling may have left some arcs on no path, and whether it has left this one on one.
  [[nodiscard]] KOKKOS_FUNCTION bool is_peeled() const { return is_peeled_; }
  [[nodiscard]] KOKKOS_FUNCTION bool keeps(const LocalArc& arc) const {
    return keeps(arc.tail) && keeps(arc.head);
  }

  // Call `assign_bits` before the following.

  [[nodiscard]] KOKKOS_FUNCTION Index bits() const { return bits_; }

  /// With time order: whether most vertices can be entered again for half of the window.
  [[nodiscard]] KOKKOS_FUNCTION bool stays_open() const {
    const std::int64_t window = time_open(local_head, local_root);
    const std::int64_t open = team_.sum(
        vertices, [&](Vertex v) { return v > local_root && 2 * time_open(v, v) > window; });
    return open > 0 && float(open) >= threshold::most_vertices * float(vertices - 2);
  }

  /// About how many paths of `hops` hops take the same vertices in different orders. If a share p
  /// of the walks of two hops have a shortcut, each of the hops! orders is a path with chance
  /// p^hops.
  [[nodiscard]] KOKKOS_FUNCTION float orders_of_a_set(Index hops) const {
    const auto mark = [&](Vertex v) { return has_bit(v) ? Word{1} << bit(v) % word_bits : 0; };
    mark_neighbors([](Vertex v) { return v; }, mark);
    const auto next = [&](Vertex v) { return notes(v).marks[forward]; };
    const auto walks =
        sum_over_arcs([&](Vertex u, Vertex v) { return count_bits(next(v) & ~mark(u)); });
    const auto cut =
        sum_over_arcs([&](Vertex u, Vertex v) { return count_bits(next(v) & next(u)); });
    float orders = 1;
    for (Index hop = 1; hop <= Kokkos::min(hops, 16); ++hop) {
      orders *= float(hop) * float(cut) / float(walks + 1);
    }
    return Kokkos::max(orders, 1.0F);
  }

  /// Whether few vertices can be entered again, so that a state forgets those behind
  /// it. Spreads a mark from each of up to 64 vertices, and sees how many come back.
  [[nodiscard]] KOKKOS_FUNCTION bool is_nearly_acyclic() const {
    const Index stride = bits_ / word_bits + 1;
    const auto own = [&](Vertex v) {
      return has_bit(v) && bit(v) % stride == 0 ? Word{1} << bit(v) / stride : 0;
    };
    const auto came = [&](Vertex v) -> Word& { return notes(v).marks[backward]; };
    team_.for_each(vertices, [&](Vertex v) { came(v) = 0; });
    for (std::int64_t hop = 0, gains = 1; hop < depth_ && gains > 0; ++hop) {
      gains = sum_over_arcs([&](Vertex tail, Vertex head) {
        const Word fresh = (Team::latest(came(tail)) | own(tail)) & ~Team::latest(came(head));
        if (fresh != 0) team_.set_bits(came(head), fresh);
        return fresh != 0;
      });
      const auto returned = team_.sum(vertices, [&](Vertex v) { return (came(v) & own(v)) != 0; });
      if (float(returned * stride) > threshold::most_revisited * float(bits_)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION VertexNotes& notes(Vertex v) const { return graph_.notes[v]; }
  [[nodiscard]] KOKKOS_FUNCTION Index bit(Vertex v) const { return graph_.vertices[v].bit; }
  [[nodiscard]] KOKKOS_FUNCTION bool has_bit(Vertex v) const { return bit(v) >= 0; }
  [[nodiscard]] KOKKOS_FUNCTION bool keeps(Vertex v) const {
    return graph_.vertices[v].hops != infinite;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index arcs_within_bound() const {
    const std::int64_t hops = team_.sum(arcs, [&](Index i) { return graph_.arcs[i].event; });
    return Index(Kokkos::min<std::int64_t>(std::int64_t{task.max_hops} * arcs / hops, vertices));
  }

  /// Over the arcs between vertices that have a bit.
  template <class Term>
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t sum_over_arcs(const Term& term) const {
    return team_.sum(arcs, [&](Index i) {
      const LocalArc arc = graph_.arcs[i];
      return has_bit(arc.tail) && has_bit(arc.head) ? Index{term(arc.tail, arc.head)} : 0;
    });
  }

  /// Gathers the marks of each vertex's neighbours, by side, in the notes of `row(vertex)`.
  template <class Row, class Mark>
  KOKKOS_FUNCTION void mark_neighbors(const Row& row, const Mark& mark) const {
    team_.for_each(vertices, [&](Vertex v) { notes(v).marks = {}; });
    team_.for_each(arcs, [&](Index i) {
      const LocalArc arc = graph_.arcs[i];
      if (!keeps(arc)) return;
      team_.set_bits(notes(row(arc.tail)).marks[forward], mark(arc.head));
      team_.set_bits(notes(row(arc.head)).marks[backward], mark(arc.tail));
    });
  }

  KOKKOS_FUNCTION void note_times() const {
    team_.for_each(vertices, [&](Vertex v) {
      notes(v).minus_first_departure = -infinite;
      notes(v).last_arrival = 0;
    });
    team_.for_each(arcs, [&](Index i) {
      const LocalArc arc = graph_.arcs[i];
      team_.raise(notes(arc.tail).minus_first_departure, -arc.event);
      team_.raise(notes(arc.head).last_arrival, arc.event);
    });
  }

  /// The events from the first that leaves one vertex to the last that enters the other.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t time_open(Vertex left, Vertex entered) const {
    return notes(entered).last_arrival + notes(left).minus_first_departure;
  }

  /// Knuth's estimate (Math. Comp. 1975) of the size of a search: along a random path, the sum of
  /// the products of the choices so far. Times are ignored, and past 64 vertices several share a
  /// row.
  KOKKOS_FUNCTION float probe_paths() {
    using Set = BitSet<1>;
    const auto row = [](Vertex v) { return v <= local_root ? v : 2 + (v - 2) % (word_bits - 2); };
    mark_neighbors(row, [&](Vertex v) { return Word{1} << row(v); });
    const auto successors = [&](Vertex v) { return Set{{notes(v).marks[forward]}}; };
    edges_ = float(team_.sum(vertices, [&](Vertex v) { return successors(v).size(); }));
    constexpr int probes = 16;
    const std::int64_t total = team_.sum(probes, [&](int probe) {
      Set used = Set::of(local_root);
      std::int64_t ways = 1;
      std::int64_t sum = 1;
      for (Index v = local_head, hop = 1; hop < task.max_hops && sum >> 48 == 0; ++hop) {
        const Set next = successors(v) - used;
        if (next.empty()) break;
        sum += ways *= next.size();
        v = next.nth(static_cast<std::uint32_t>(scramble(probe * word_bits + hop)) % next.size());
        used = used | Set::of(v);
      }
      return sum;
    });
    return float(total) / probes;
  }

  const Team& team_;
  const LocalGraph& graph_;
  Index depth_;
  float paths_ = 0;
  float edges_ = 0;
  Index bits_ = 0;
  bool is_peeled_ = false;
};

}  // namespace cycle_enum::detail
