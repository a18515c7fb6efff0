// The walker that visits every vertex cycle of a problem, under a pruning policy. Unless each
// choice of events is to be listed, it takes an edge's events as one bundle and counts the choices.
#pragma once

#include <cycle_enum/kernels/pruning.hpp>
#include <cycle_enum/kernels/records.hpp>

namespace cycle_enum::detail {

template <class Exec, bool Ordered, template <bool> class Pruning>
class EnumeratingWalker {
 public:
  /// A step is too small to share, so each thread has a stack.
  using Team = detail::Team<Exec, true>;
  static constexpr Solver solver = Solver::enumerate;

  struct Memory {
    bool* on_path;
    /// For an arc of a bundle on the path: the choices of events that arrive by it or earlier.
    Tally* ways;
    Pruning<Ordered> pruning;

    KOKKOS_FUNCTION Memory(Carver& carver, const Extent& extent)
        : on_path(carver.take<bool>(extent.vertices)),
          ways(carver.take<Tally>(Ordered ? extent.arcs : 0)),
          pruning(carver, extent) {}
  };

  std::int64_t steps = 0;

  KOKKOS_FUNCTION EnumeratingWalker(const Team& team, const Task& task, const Memory& memory,
                                    Frame* frames, const Output& output)
      : team_(team.id()), task_(task), memory_(memory), frames_(frames), output_(output) {}

  KOKKOS_FUNCTION void attach(Problem& problem, Index depth) {
    trail_ = {tables_of<BundleTables>(problem, task_),
              problem.vertices(),
              problem.arcs(),
              problem.vertex_count,
              Kokkos::min(task_.max_hops, problem.vertex_count),
              problem.is_bounded(task_),
              memory_.on_path};
    problem_ = &problem;
    if (depth >= 0) return;
    for (Vertex v = 0; v < problem.vertex_count; ++v) trail_.on_path[v] = false;
    memory_.pruning.reset(trail_);
    steps += problem.vertex_count / 8;
  }

  KOKKOS_FUNCTION Span enter(Index depth, Index b) {
    Frame& frame = frames_[depth];
    const Vertex vertex = b < 0 ? local_head : trail_.bundles[b].head;
    frame.arc = b;
    frame.vertex = vertex;
    frame.after = 0;
    if (Ordered && b >= 0) {
      frame.note = trail_.arrival(trail_.bundles[b], frames_[depth - 1].after);
      frame.after = trail_.after[frame.note];
      count_ways(depth - 1, b, frame.note);
    }
    trail_.on_path[vertex] = true;
    return trail_.bundles_from(vertex);
  }

  KOKKOS_FUNCTION void leave(Index depth) {
    const Vertex vertex = frames_[depth].vertex;
    trail_.on_path[vertex] = false;
    if (depth > 0) memory_.pruning.leave(trail_, depth, vertex, steps);
  }

  KOKKOS_FUNCTION Move examine(Index depth, Span& untried) {
    const Index hops_left = trail_.max_hops - depth - 1;
    const Index earliest = Ordered ? frames_[depth].after : 0;
    for (; untried.size() > 0; ++untried.begin, ++steps) {
      const Index b = untried.begin;
      const auto bundle = trail_.bundles[b];
      if (bundle.hops > hops_left || trail_.on_path[bundle.head]) continue;
      const Index arc = trail_.arrival(bundle, earliest);
      if (arc < 0) continue;
      if (bundle.head == local_root) {
        if (depth + 1 >= task_.min_hops && !report(depth, b, arc)) return Move::stall;
      } else if (memory_.pruning.admits(
                     trail_, {depth, b, bundle.head, trail_.earliest_after(arc), hops_left},
                     steps)) {
        ++untried.begin;
        return Move::descend;
      }
    }
    return Move::stay;
  }

  KOKKOS_FUNCTION void finish() const { end_chunk(); }

 private:
  /// Extends the choices of events of the path up to `depth` by a bundle, from its arc `first` on.
  KOKKOS_FUNCTION Tally count_ways(Index depth, Index b, Index first) {
    Tally* ways = memory_.ways;
    const Span before =
        depth == 0 ? Span{}
                   : Span{frames_[depth].note, trail_.bundles[frames_[depth].arc].arcs.end};
    const Index end = trail_.bundles[b].arcs.end;
    Tally sum;
    for (Index arc = first, last = before.begin; arc < end; ++arc) {
      while (last + 1 < before.end && trail_.after[last + 1] <= trail_.arcs[arc].event) ++last;
      sum += depth == 0 ? Tally{1} : ways[last];
      ways[arc] = sum;
    }
    steps += end - first;
    return sum;
  }

  /// Hands in the cycle that bundle `b` closes. False if there is no room for it.
  KOKKOS_FUNCTION bool report(Index depth, Index b, Index arc) {
    if (task_.goal == Goal::histogram) {
      if constexpr (Ordered) {
        output_.bins.template add_alone<Exec>(team_, depth + 1, count_ways(depth, b, arc));
      } else {
        output_.bins.template add_one<Exec>(team_, depth + 1);
      }
      return true;
    }
    const Index length = task_.start_hops + depth + 1;
    Index* record = claim(record_words(task_, length));
    if (record == nullptr) return false;
    record[0] = length;
    write_vertices(record + 1, length);
    if (task_.timed) {
      Index* events = record + 1 + length;
      events[0] = problem_->start;
      for (Index d = 1; d <= depth; ++d) {
        events[d] = trail_.arcs[Ordered ? frames_[d].note : frames_[d].arc].event;
      }
      events[depth + 1] = trail_.arcs[arc].event;
    }
    if (Ordered && task_.goal == Goal::bundled_cycles) {
      Tally weight = count_ways(depth, b, arc);
      if (depth == 0) weight.low += problem_->unread_replies;
      store_weight(record, weight);
    }
    steps += length / 4;
    return true;
  }

  KOKKOS_FUNCTION void write_vertices(Vertex* vertices, Index length) const {
    const auto vertex = [&](Index i) {
      return trail_
          .vertices[i < task_.start_hops ? local_root : frames_[i - task_.start_hops].vertex]
          .vertex;
    };
    Index first = 0;
    if (!task_.timed) {
      for (Index i = 1; i < length; ++i) first = vertex(i) < vertex(first) ? i : first;
    }
    for (Index i = 0; i < length; ++i)
      vertices[i < first ? i - first + length : i - first] = vertex(i);
  }

  /// Room for a record, and for the zero that ends a chunk.
  KOKKOS_FUNCTION Index* claim(Index words) {
    if (chunk_.size() <= words) {
      const Index wanted = words / output_.chunk_words + 1;
      const std::int64_t first =
          Kokkos::atomic_fetch_add(&output_.status->chunks, std::int64_t{wanted});
      const bool fits = first + wanted <= output_.chunk_count;
      for (auto chunk = first; chunk < first + wanted && chunk < output_.chunk_count; ++chunk) {
        output_.begins_records[chunk] = fits && chunk == first ? 1 : 0;
      }
      if (!fits) {
        Kokkos::atomic_store(&output_.status->stalled, 1);
        return nullptr;
      }
      end_chunk();
      const auto begin = static_cast<Index>(first) * output_.chunk_words;
      chunk_ = {begin, begin + wanted * output_.chunk_words};
    }
    chunk_.begin += words;
    return output_.words + chunk_.begin - words;
  }

  KOKKOS_FUNCTION void end_chunk() const {
    if (chunk_.size() > 0) output_.words[chunk_.begin] = 0;
  }

  int team_;
  const Task& task_;
  Memory memory_;
  /// A frame's note is the first arc of its bundle that time allows, and `after` what may follow.
  Frame* frames_;
  const Output& output_;
  Trail<Ordered> trail_;
  const Problem* problem_ = nullptr;
  Span chunk_ = {};
};

}  // namespace cycle_enum::detail
