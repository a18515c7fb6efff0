// The walker for short cycles. It stops two or three hops before the root, reads the walks that are
// left from tables, and takes away those that touch the path. The team shares the arcs of that
// step.
//
// For credits, the search knows the cycles below each arc that it takes. That covers the first half
// of a cycle's hops, and the same search on the reversed problem covers the rest.
#pragma once

#include <cycle_enum/kernels/closing/tables.hpp>
#include <cycle_enum/kernels/search/kernel.hpp>

namespace cycle_enum::detail {

template <class Exec, bool Crediting>
class ClosingWalker {
 public:
  using Team = detail::Team<Exec>;
  static constexpr Solver solver = Solver::closing;

  struct Place {
    Vertex vertex;
    /// As in ClosingTables::Walks.
    Index column;
    Index walks_of_two_hops;
  };

  struct Memory {
    /// By vertex. Bit 0: it is on the path. Bit d: it has an arc to the path's vertex at depth d.
    Carved<std::uint32_t> marks;
    KOKKOS_FUNCTION Memory(Carver& carver, const Demand& demand, const Task& /*task*/)
        : marks(carver.take<std::uint32_t>(demand.vertices)) {}
  };

  std::int64_t steps = 0;

  KOKKOS_FUNCTION ClosingWalker(const Team& team, const Task& task, const Memory& memory,
                                Carved<Frame<Place>> frames, const Outlet<Exec>& outlet)
      : team_(team), task_(task), marks_(memory.marks), frames_(frames), bins_(outlet.bins) {}

  KOKKOS_FUNCTION void attach(Problem& problem, Index depth) {
    tables_ = problem.tables<ClosingTables>(task_);
    vertex_count_ = problem.vertex_count;
    has_pairs_ = tables_.pairs.size() > 0;
    // The tables must leave the first half of the hops to the search.
    table_hops_ = Kokkos::min(has_pairs_ ? 3 : 2, Crediting ? task_.max_hops / 2 : 3);
    if (Crediting) middle_hop_ = *tables_.is_reversed ? 0 : 1;
    closers_ = 0;
    for (Index d = 1; d <= depth; ++d) closers_ |= at(d).column >= 0 ? 1U << d : 0;
    if (depth >= 0) return;
    team_.for_each(vertex_count_, [&](Vertex v) { marks_[v] = 0; });
    steps += vertex_count_ / (16 * team_.size());
  }

  KOKKOS_FUNCTION Span enter(Index depth, Index arc) {
    const Vertex vertex = arc < 0 ? local_head : tables_.heads[arc];
    const auto walks = tables_.walks[vertex];
    if (team_.leads()) {
      frames_[depth].arc = arc;
      frames_[depth].place = {vertex, walks.column, walks.of_two_hops};
    }
    toggle(depth, vertex, walks.column);
    return {tables_.out_offsets[vertex], tables_.out_offsets[vertex + 1]};
  }

  KOKKOS_FUNCTION void leave(Index depth) {
    team_.sync();
    if (Crediting && is_in_half(depth, task_.max_hops)) credit_path();
    toggle(depth, at(depth).vertex, at(depth).column);
  }

  KOKKOS_FUNCTION Move examine(Index depth, Span& arcs) {
    const Index left = task_.max_hops - depth - 1;
    if (left <= table_hops_) {
      const Index size = Kokkos::min(arcs.size(), 256 * team_.size());
      const Span block{arcs.begin, arcs.begin + size};
      left == 3 ? close<3>(block) : left == 2 ? close<2>(block) : close<1>(block);
      closed_at_ = depth;
      arcs.begin += size;
      steps += size / team_.size();
      return Move::stay;
    }
    const Vertex next = tables_.heads[arcs.begin++];
    if (next == local_root) {
      if (team_.leads())
        Crediting ? credit_direct(depth, arcs.begin - 1) : bins_.add_one(team_.id(), depth + 1);
      return Move::stay;
    }
    return (marks_[next] & 1) == 0 && tables_.walks[next].hops <= left ? Move::descend : Move::stay;
  }

  KOKKOS_FUNCTION void finish() {
    if (Crediting) credit_path();
    for (int spare = 0; spare < 4; ++spare) {
      if (!Crediting && spare < task_.max_hops)
        bins_.add(team_.id(), task_.max_hops - spare, {cycles_[spare]});
    }
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION const Place& at(Index depth) const { return frames_[depth].place; }

  /// Puts a vertex on the path or takes it off.
  KOKKOS_FUNCTION void toggle(Index depth, Vertex vertex, Index column) {
    KOKKOS_ASSERT(depth < 32)
    const std::uint32_t bit = 1U << depth;
    if (team_.leads()) marks_[vertex] ^= 1;
    if (depth > 0 && column >= 0) closers_ ^= bit;
    if (column >= 0 || has_pairs_) {
      const Index end = tables_.in_offsets[vertex + 1];
      for (Index i = tables_.in_offsets[vertex] + team_.rank(); i < end; i += team_.size()) {
        marks_[tables_.tails[i]] ^= bit;
      }
    }
    team_.sync();
  }

  /// Counts the ways to the root that take one of these arcs and then at most `Left` hops.
  template <int Left>
  KOKKOS_FORCEINLINE_FUNCTION void close(Span arcs) {
    Kokkos::Array<std::uint64_t, 4> by_hops = {};
    for (Index i = arcs.begin + team_.rank(); i < arcs.end; i += team_.size()) {
      const Vertex next = tables_.heads[i];
      const std::uint32_t marks = marks_[next];
      const auto& walks = tables_.walks[next];
      // All ones, unless `next` is on the path.
      const auto is_free = static_cast<Index>((marks & 1) - 1);
      const Kokkos::Array<Index, 4> ways{
          next == local_root ? 1 : 0, is_free & (walks.column >= 0 ? 1 : 0),
          is_free & (walks.of_two_hops - count_bits(marks & closers_)),
          Left == 3 && (is_free & walks.of_three_hops) != 0 ? three_hops(next, marks, walks) : 0};
      for (int hops = 0; hops <= Left; ++hops) {
        by_hops[hops] += ways[hops];
        if (Crediting) credit(i, task_.max_hops - Left, task_.max_hops - Left + hops, ways[hops]);
      }
    }
    for (int hops = 0; hops <= Left; ++hops) cycles_[Left - hops] += by_hops[hops];
  }

  /// Whether this search credits hop number `hop`, from 1, of the paths of so many hops.
  [[nodiscard]] KOKKOS_FUNCTION bool is_in_half(Index hop, Index hops) const {
    return 2 * hop <= hops + middle_hop_;
  }

  KOKKOS_FUNCTION void credit(Index arc, Index hop, Index hops, std::uint64_t cycles) const {
    if (!is_in_half(hop, hops) || cycles == 0) return;
    const Index column = task_.credits.columns.of(task_.start_hops + hops);
    if (column >= 0) atomic_add(tables_.credits(tables_.arcs_of_heads[arc], column), cycles);
  }

  /// For the one cycle that an arc from the end of the path to the root closes.
  KOKKOS_FUNCTION void credit_direct(Index depth, Index arc) const {
    credit(arc, depth + 1, depth + 1, 1);
    for (Index hop = 1; hop <= depth; ++hop) credit(frames_[hop].arc, hop, depth + 1, 1);
  }

  /// Credits what has been closed to the path. Call it before the path's first half changes.
  KOKKOS_FUNCTION void credit_path() {
    for (int spare = 0; spare <= table_hops_ && closed_at_ > 0; ++spare) {
      const std::uint64_t cycles = team_.total(cycles_[spare]);
      for (Index hop = 1 + team_.rank(); hop <= closed_at_; hop += team_.size())
        credit(frames_[hop].arc, hop, task_.max_hops - spare, cycles);
    }
    cycles_ = {};
    closed_at_ = 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t pair(Vertex from, Index column) const {
    return tables_.pairs[std::size_t(column) * vertex_count_ + from];
  }

  /// The walks next -> x -> y -> root with x and y off the path, which here includes `next`. No arc
  /// is a loop, so x is neither `next` nor y. From all such walks, take away two disjoint kinds:
  ///
  /// 1. y is on the path. It has an arc to the root, so it is `next` or one of `closers_`, and the
  ///    pair table has the walks of two hops from `next` to it.
  /// 2. y is not, but x is. Then `next` has an arc to x, so x is one of its `marks`. Of x's
  ///    walks of two hops, leave out those through a y on the path: through `closers_`, which x's
  ///    marks show, and through `next`, which the pair table shows.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index
  three_hops(Vertex next, std::uint32_t marks, const ClosingTables::Walks& walks) const {
    const bool is_closer = walks.column >= 0;
    std::uint32_t touching = is_closer ? pair(next, walks.column) / 2 : 0;
    for (std::uint32_t depths = closers_; depths != 0; depths &= depths - 1) {
      touching += pair(next, at(lowest_bit(depths)).column) / 2;
    }
    for (std::uint32_t depths = marks; depths != 0; depths &= depths - 1) {
      const Place& x = at(lowest_bit(depths));
      touching += x.walks_of_two_hops - count_bits(marks_[x.vertex] & closers_);
      if (is_closer) touching -= pair(x.vertex, walks.column) % 2;
    }
    KOKKOS_ASSERT(static_cast<Index>(touching) <= walks.of_three_hops)
    return walks.of_three_hops - static_cast<Index>(touching);
  }

  const Team& team_;
  const Task& task_;
  Carved<std::uint32_t> marks_;
  Carved<Frame<Place>> frames_;
  Bins<Exec> bins_;
  ClosingTables tables_;
  Index vertex_count_ = 0;
  bool has_pairs_ = false;
  /// The most hops that are read from tables.
  Index table_hops_ = 0;
  /// For credits: 1 if the middle hop of a path is this search's, and the depth at which `cycles_`
  /// were closed.
  Index middle_hop_ = 0;
  Index closed_at_ = 0;
  /// The depths of the path's vertices that have an arc to the root.
  std::uint32_t closers_ = 0;
  /// By how many hops they fall short of the bound.
  Kokkos::Array<std::uint64_t, 4> cycles_ = {};
};

}  // namespace cycle_enum::detail
