// Where a head reaches few of a window's vertices, most starts have no cycle, and the others few.
// One pass over the events, in time order, serves 512 starts: each vertex has a bit for each start
// whose head has reached it, and an event hands the bits of its source to its target.
//
// A start whose root has no bit is done. The others walk back from the root, over the vertices that
// have their bit. The bits know nothing of ties, rules or lengths, and vertices may share them, so
// they only say where not to look. The walk tests everything.
#pragma once

#include <cycle_enum/kernels/join/findings.hpp>
#include <cycle_enum/kernels/starts/timed.hpp>
#include <cycle_enum/parallel/lanes.hpp>

namespace cycle_enum::detail {

class ReachSearch {
 public:
  static constexpr double least_gain = threshold::least_gain_of_reach;
  std::int64_t steps = 0;
  /// Those of them that a whole claim would have shared, and a sample has not.
  std::int64_t setup_steps = 0;

  static Index per_claim(Index events, int threads) {
    return std::clamp(events / threads / threshold::reach_claims_per_thread, 4 * lanes,
                      +threshold::largest_reach_claim);
  }

  KOKKOS_FUNCTION ReachSearch(Carver& carver, const TimedRule& rule, const Task& task)
      : rule_(rule),
        max_hops_(task.max_hops),
        bits_(carver.take<Bits>(most_rows)),
        row_by_hash_(carver.take<Row>(hashes)),
        ends_(
            carver.take<Ends>(threshold::largest_reach_claim + threshold::longest_reached_window)),
        arrivals_(carver.take<Arrivals>(ends_.size())),
        last_arrival_(carver.take<Index>(most_rows)),
        starts_(carver.take<TimedRule::Start>(lanes)) {}

  /// Calls `visit(start)` for each of these events for which `open(event)` gives one. It may then
  /// `search` that start.
  template <class Open, class Visit>
  KOKKOS_FUNCTION void for_each_start(Span claim, const Open& open, const Visit& visit) {
    numbered_ = {};
    for (Index event = claim.begin; event < claim.end;) {
      for (count_ = 0; event < claim.end && count_ < lanes; ++event) {
        starts_[count_] = open(event);
        count_ += starts_[count_].id >= 0 ? 1 : 0;
      }
      has_begun_pass_ = false;
      for (lane_ = 0; lane_ < count_; ++lane_) visit(starts_[lane_]);
    }
  }
  /// Likewise for a sample.
  template <class Open, class Visit>
  KOKKOS_FUNCTION void for_starts_near(Index event, const Open& open, const Visit& visit) {
    // A short pass is cheap to begin, and more samples see more of a history.
    const Index events =
        Kokkos::clamp((rule_.follow.window_end(event) - event) / 8, lanes / 4, 4 * lanes);
    for_each_start({event, event + Kokkos::min(events, rule_.arc_count - event)}, open, visit);
  }

  /// False if it gives up.
  KOKKOS_FORCEINLINE_FUNCTION bool search(const TimedRule::Start& start, Findings& found) {
    if (start.window.end - start.id > threshold::longest_reached_window) return false;
    if (!has_begun_pass_) begin_pass();
    pass_until(start.window.end);
    ++steps;
    return !has_reached(ends_of(start.id)[forward]) || walk_back(start, found);
  }

 private:
  /// A cache line.
  using Bits = Lanes<Word, 8>;
  static constexpr Index lanes = 8 * sizeof(Bits);
  /// A vertex's place among the bits. Vertices with one hash share it, as do those past the most.
  using Row = std::uint16_t;
  using Ends = Kokkos::Array<Row, 2>;
  /// The last event before this one into each of its two rows. A walk back follows these chains,
  /// which are in the cache, as the graph's lists are not.
  using Arrivals = Kokkos::Array<Index, 2>;
  static constexpr Index most_rows = 1 << 15;
  static constexpr Index hashes = 1 << 17;
  static constexpr Row no_row = 0xffff;

  [[nodiscard]] KOKKOS_FUNCTION Ends ends_of(Index event) const {
    return ends_[event - numbered_.begin];
  }
  [[nodiscard]] KOKKOS_FUNCTION bool has_reached(Row row) const {
    return (bits_[row][lane_ / word_bits] >> lane_ % word_bits & 1) != 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION Row row_of(Vertex vertex) {
    Row& row = row_by_hash_[vertex & (hashes - 1)];
    if (row != no_row) return row;
    if (rows_ == most_rows) return row = Row(vertex & (most_rows - 1));
    bits_[rows_] = {};
    last_arrival_[rows_] = no_event;
    return row = Row(rows_++);
  }

  KOKKOS_FUNCTION void begin_pass() {
    has_begun_pass_ = true;
    passed_ = starts_[0].id;
    if (numbered_.size() == 0) {
      numbered_ = {passed_, passed_};
      rows_ = 0;
      for (Index i = 0; i < Kokkos::min(+hashes, rule_.vertex_count); ++i) row_by_hash_[i] = no_row;
    }
    for (Index row = 0; row < rows_; ++row) bits_[row] = {};
    steps += rows_;
    for (Index lane = 0; lane < count_; ++lane) {
      pass_until(starts_[lane].id + 1);
      bits_[ends_of(starts_[lane].id)[backward]].values[lane / word_bits] |= Word{1}
                                                                             << lane % word_bits;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void pass_until(Index end) {
    const Index setup = threshold::steps_per_numbered_event * Kokkos::max(end - numbered_.end, 0);
    steps += setup;
    setup_steps += setup;
    for (; numbered_.end < end; ++numbered_.end) {
      const Row from = row_of(rule_.events.sources[numbered_.end]);
      const Row to = row_of(rule_.events.targets[numbered_.end]);
      ends_[numbered_.size()] = {from, to};
      arrivals_[numbered_.size()] = {last_arrival_[from], last_arrival_[to]};
      last_arrival_[to] = numbered_.end;
    }
    if (passed_ >= end) return;
    // Copies, so that no store makes the compiler load them again.
    const Carved<Bits> bits = bits_;
    const Carved<Ends> ends = ends_.from(passed_ - numbered_.begin);
    const Index count = end - passed_;
    for (Index i = 0; i < count; ++i) {
      const Ends step = ends[i];
      bits[step[backward]] = bits[step[backward]] | bits[step[forward]];
    }
    steps += count;
    passed_ = end;
  }

  /// The first arc of a path to the root, and the latest arrival before it that is still to be
  /// read.
  struct Level {
    Incidence first;
    Index unread;
  };

  KOKKOS_FUNCTION bool walk_back(const TimedRule::Start& start, Findings& found) {
    const FollowRule& follow = rule_.follow;
    const std::int64_t most_steps = steps + threshold::most_steps_back;
    Kokkos::Array<Level, threshold::most_joined_hops> path;
    path[0] = {{start.window.end, start.root}, last_arrival_[ends_of(start.id)[forward]]};
    for (Index depth = 0; depth >= 0;) {
      Level& level = path[depth];
      const Index event = level.unread;
      if (event < start.window.begin) {
        --depth;
        continue;
      }
      if ((steps += threshold::steps_per_arc_back) > most_steps) return false;
      const Arrivals earlier = arrivals_[event - numbered_.begin];
      level.unread = earlier[backward];
      if (!has_reached(ends_of(event)[forward]) || event >= level.first.event ||
          rule_.events.targets[event] != level.first.neighbor)
        continue;
      const Incidence arc{event, rule_.events.sources[event]};
      if (depth > 0 && !follow.may_follow(arc.event, level.first.event)) continue;
      if (arc.neighbor == start.head) {
        if (!follow.may_follow(start.id, arc.event)) continue;
        found.add(depth + 1, depth == 0 ? arc.event : path[1].first.event, [&](const auto& visit) {
          visit(start.id);
          if (depth > 0) visit(arc.event);
          for (Index i = 2; i <= depth; ++i) visit(path[i].first.event);
        });
        continue;
      }
      bool is_barred = depth + 2 > max_hops_ || rule_.banned.has(arc.neighbor);
      for (Index i = 0; i <= depth; ++i) is_barred |= path[i].first.neighbor == arc.neighbor;
      if (is_barred) continue;
      if (++depth == threshold::most_joined_hops) return false;
      path[depth] = {arc, earlier[forward]};
    }
    return true;
  }

  const TimedRule& rule_;
  Index max_hops_;
  Carved<Bits> bits_;
  Carved<Row> row_by_hash_;
  /// Of the events that are `numbered_`.
  Carved<Ends> ends_;
  Carved<Arrivals> arrivals_;
  /// By row.
  Carved<Index> last_arrival_;
  Carved<TimedRule::Start> starts_;
  Span numbered_;
  Index rows_ = 0;

  // Of the present pass.
  Index count_ = 0;
  Index lane_ = 0;
  bool has_begun_pass_ = false;
  /// The events before this one have handed their bits on.
  Index passed_ = 0;
};

}  // namespace cycle_enum::detail
