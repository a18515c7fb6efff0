// One start's temporal paths, grown event by event from the head and from the root, the cheaper
// side first. The arcs of each new level are looked up among the other side's longest paths, so the
// cycles of n hops are found when the two depths come to add up to n.
//
// This merges nothing, so it gives up once many paths end at the same vertices.
#pragma once

#include <cycle_enum/kernels/join/limits.hpp>
#include <cycle_enum/kernels/join/onward.hpp>
#include <cycle_enum/kernels/join/replies.hpp>
#include <cycle_enum/kernels/join/space.hpp>
#include <cycle_enum/kernels/unions/frontier.hpp>

namespace cycle_enum::detail {

template <class Team, int Buckets>
class PathJoin {
 public:
  static constexpr Index most_hops = threshold::most_joined_hops;
  std::int64_t steps = 0;

  KOKKOS_FUNCTION PathJoin(const Team& team, const TimedRule& rule, const Task& task,
                           const JoinLimits& limits, const OnwardArcs& onward,
                           const PathSpace& space, PathTable<Buckets>& table)
      : team_(team),
        rule_(rule),
        follow_(rule.follow),
        task_(task),
        limits_(limits),
        onward_(onward),
        space_(space),
        table_(table) {
    team.for_each(2 * Buckets, [&](Index i) { table.buckets[i % 2][i / 2] = {}; });
  }

  /// Finds a start's `cycles`, and returns the most hops that they can have, or -1 if it gives up.
  /// It `credits` them as it goes, so ask that only of a start that it is known to finish.
  KOKKOS_FORCEINLINE_FUNCTION Index join(const TimedRule::Start& start, bool credits) {
    if (task_.max_hops == 1) return look_up_replies(start, credits);
    open(start, credits);
    bool is_within_limits = foreseen() <= most_steps_;
    while (is_within_limits && hops() < task_.max_hops && ahead_.cost() > 0 && behind_.cost() > 0)
      is_within_limits = cost(ahead_) <= cost(behind_) ? advance<forward>() : advance<backward>();
    forget<forward>();
    forget<backward>();
    steps += ahead_.spent + behind_.spent + compared_;
    return is_within_limits ? Kokkos::max(hops(), 1) : -1;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index cycles(Index hops) const { return table_.cycles[hops]; }
  /// The paths that the last start has grown.
  [[nodiscard]] KOKKOS_FUNCTION Index paths() const {
    return task_.max_hops == 1 ? 0 : table_.paths - 2;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool counts_replies() const { return counts_replies_; }

  /// The steps that the start is thought to take at least.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t foreseen() const {
    return ahead_.spent + behind_.spent + Kokkos::min(ahead_.next_cost(), behind_.next_cost()) +
           second_level_;
  }

 private:
  using Bucket = typename PathTable<Buckets>::Bucket;
  struct End : Side {
    /// Its longest paths are `frontier` from this one on.
    Index first;
    /// The events straight from head to root that its first list leaves out: places in `by_edge`.
    Span skipped;
  };

  template <int S>
  KOKKOS_FUNCTION End& end() {
    return S == forward ? ahead_ : behind_;
  }
  static KOKKOS_FUNCTION Index cost(const End& side) {
    return side.spent + (side.volume == Side::unmeasured
                             ? side.frontier * threshold::steps_per_measure
                             : side.volume);
  }
  [[nodiscard]] KOKKOS_FUNCTION Index hops() const { return ahead_.depth + behind_.depth; }
  [[nodiscard]] KOKKOS_FUNCTION Bucket& bucket(int side, Vertex vertex) const {
    return table_.buckets[side][std::uint32_t(vertex) * 0x9e3779b1U / (0xffffffffU / Buckets + 1)];
  }

  /// Four classes to an octave. They rise with the amount, and share a bit every eight octaves.
  static KOKKOS_FUNCTION int class_of(double amount) {
    return int(Kokkos::bit_cast<std::uint64_t>(amount) << 1 >> 51);
  }

  KOKKOS_FUNCTION void open(const TimedRule::Start& start, bool credits) {
    start_ = start;
    credits_ = credits;
    compared_ = 0;
    window_ = start.window;
    second_level_ = 0;
    most_steps_ = limits_.steps;
    ahead_ = {{}, forward, {}};
    behind_ = {{}, backward, {}};
    counts_replies_ = false;
    team_.once([&] {
      table_.paths = 2;
      table_.vertices = table_.gives_up = table_.cycles[1] = 0;
      space_.paths[forward] = {start.id, start.head, -1, 0};
      space_.paths[backward] = {no_event, start.root, -1, 0};
      bucket(forward, start.head) = {forward + 1, ~0U};
      bucket(backward, start.root) = {backward + 1, ~0U};
    });
    ahead_.volume = measure<forward>();
    if (ahead_.volume >= threshold::fewest_repeats) skip_replies();
    // A cycle leaves the head with an event of its list, and ends with one of the root's.
    if (ahead_.volume == 0) return;
    window_.begin =
        rule_.events.entries[forward][space_.slices[forward].list.positions.begin].event;
    behind_.volume = measure<backward>();
    const Span returns = space_.slices[backward].list.positions;
    if (behind_.volume > 0)
      window_.end =
          rule_.events.entries[backward][returns.end + behind_.skipped.size() - 1].event + 1;
    if (!limits_.sums.is_able() || credits) return;
    const Index window = window_.end - start.id;
    most_steps_ = limits_.steps_for(window);
    const std::int64_t degree =
        threshold::reached_per_mean_degree * std::int64_t{window} / rule_.vertex_count;
    const Index fewer = Kokkos::min(ahead_.volume, behind_.volume);
    const Index more = Kokkos::max(ahead_.volume, behind_.volume);
    // Both rules together prune more than a glance can tell.
    if (follow_.has_ratio() && follow_.has_gap()) return;
    second_level_ = task_.max_hops > 2
                        ? fewer * Kokkos::min<std::int64_t>(more, degree)
                        : more + std::int64_t{fewer} * threshold::steps_per_kept_path;
    if (!follow_.has_ratio() || second_level_ <= most_steps_) return;
    second_level_ = std::int64_t(float(second_level_) * share_in_ratio());
  }

  /// Of a few of the head's arcs.
  [[nodiscard]] KOKKOS_FUNCTION float share_in_ratio() const {
    const Span out = space_.slices[forward].list.positions;
    const Index tried = Kokkos::min(out.size(), +threshold::arcs_to_judge_ratio);
    Index kept = 0;
    for (Index at = out.begin; at < out.begin + tried; ++at)
      kept += follow_.keeps_ratio(start_.id, rule_.events.entries[forward][at].event) ? 1 : 0;
    return float(kept) / float(tried);
  }

  KOKKOS_FUNCTION void skip_replies() {
    if (!replies_are_alike()) return;
    const Replies skipped = replies_to_skip(rule_, start_, ahead_.volume);
    const Span replies = skipped.in_gap;
    if (replies.size() == 0) return;
    counts_replies_ = true;
    ahead_.skipped = replies;
    behind_.skipped = skipped.in_window;
    team_.sync();
    ahead_.volume = measure<forward>();
    team_.once([&] { table_.cycles[1] = replies.size(); });
    if (credits_) credit_pair(replies.size());
  }

  [[nodiscard]] KOKKOS_FUNCTION bool replies_are_alike() const {
    return !follow_.has_ratio() && !task_.credits.is_by_row();
  }
  KOKKOS_FUNCTION void credit_pair(Index cycles) const {
    if (!team_.leads()) return;
    task_.credits.add(start_.root, start_.head, no_event, 2, cycles);
    task_.credits.add(start_.head, start_.root, no_event, 2, cycles);
  }

  /// In place of a join, where no longer cycle is wanted.
  KOKKOS_FUNCTION Index look_up_replies(const TimedRule::Start& start, bool credits) {
    start_ = start;
    const Span replies =
        replies_of(rule_, start, rule_.events.between(start.head, start.root)).in_gap;
    const Index read = replies_are_alike() ? 0 : replies.size();
    // What `foreseen` tells, should it give up.
    ahead_ = behind_ = {};
    second_level_ = read;
    counts_replies_ = false;
    steps += threshold::steps_per_measure;
    if (!credits && read > limits_.steps_for(start.window.size())) return -1;
    steps += read;
    const auto kept = Index(team_.sum(read, [&](Index i) {
      const Index reply = rule_.events.by_edge[replies.begin + i];
      if (!follow_.keeps_ratio(start.id, reply)) return 0;
      if (credits) task_.credits.add(start.head, start.root, reply, 2, 1);
      return 1;
    }));
    team_.once([&] { table_.cycles[1] = read > 0 ? kept : replies.size(); });
    if (credits && read == 0) credit_pair(replies.size());
    if (credits && task_.credits.takes(false) && team_.leads())
      task_.credits.add(start.root, start.head, start.id, 2, kept);
    return 1;
  }

  /// The amounts that may lie on side S of this one, or a little more.
  template <int S>
  [[nodiscard]] KOKKOS_FUNCTION Ratio next_to(double amount) const {
    constexpr double huge = Kokkos::Experimental::finite_max_v<double>;
    constexpr double tiny = 1e-290;
    const auto [low, high] = follow_.ratio;
    if (S == forward) return {low * amount, high > huge ? huge : high * amount};
    return {amount < tiny ? 0 : amount / high * (1 - 1e-9),
            low == 0 ? huge : (amount + tiny) / low * (1 + 1e-9)};
  }

  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION PathSlice slice_of(Index slot, const End& own,
                                                               Ratio in_reach) const {
    const PartialPath path = space_.paths[slot];
    const Incidence* list = rule_.events.entries[S];
    Span span;
    if (S == backward && path.event == no_event) {
      span = rule_.events.within(S, path.vertex, window_);
    } else if (span = onward_.template of<S>(rule_, path.event, path.vertex); S == forward) {
      span.end = count_off(span, [&](Index at) { return list[at].event < window_.end; });
    } else {
      span.begin = span.end - count_off({0, span.size()}, [&](Index back) {
                     return list[span.end - 1 - back].event >= window_.begin;
                   });
    }
    const Index skipped = own.depth == 0 ? own.skipped.size() : 0;
    if (follow_.has_ratio() && path.event != no_event) {
      const Ratio next = next_to<S>(follow_.amounts[path.event]);
      in_reach = {Kokkos::max(in_reach.low, next.low), Kokkos::min(in_reach.high, next.high)};
    }
    return {slot, {{span.begin, span.end - skipped}, skipped > 0}, 0, in_reach.low, in_reach.high};
  }

  /// Finds the lists of a side's longest paths, and returns how many arcs they have.
  template <int S>
  KOKKOS_FUNCTION Index measure() {
    const End& own = end<S>();
    // The start's amount bounds that of each later hop, which is all that the root knows.
    Ratio in_reach{0, Kokkos::Experimental::infinity_v<double>};
    if (S == backward && follow_.has_ratio() && follow_.amounts[start_.id] > 1e-100) {
      const auto [low, high] = follow_.ratio;
      in_reach = next_to<forward>(follow_.amounts[start_.id]);
      for (Index hop = 1; hop < Kokkos::min(task_.max_hops - own.depth, +most_hops); ++hop)
        in_reach = {in_reach.low * Kokkos::min(low, 1.0), in_reach.high * Kokkos::max(high, 1.0)};
      if (task_.max_hops > most_hops)
        in_reach = {low < 1 ? 0 : in_reach.low,
                    high > 1 ? Kokkos::Experimental::infinity_v<double> : in_reach.high};
    }
    const Carved<PathSlice> slices = space_.slices.from(own.first);
    team_.for_each(own.frontier,
                   [&](Index i) { slices[i] = slice_of<S>(own.first + i, own, in_reach); });
    // Sizes are cut off where their sum could overflow. Then the start is far past any limit.
    const Index most = infinite / 4 / own.frontier;
    const auto size = [&](Index i) { return Kokkos::min(slices[i].list.positions.size(), most); };
    if (own.frontier == 1) return size(0);
    const Index volume =
        team_.scan(own.frontier, size, [&](Index i, Index sum) { slices[i].offset = sum; });
    const bool is_cut_off =
        volume >= most && team_.sum(own.frontier, [&](Index i) { return size(i) == most; }) > 0;
    return is_cut_off ? infinite / 4 : volume;
  }

  /// Measures the side's next level or, if that is done, reads it. False if it gives up.
  template <int S>
  KOKKOS_FUNCTION bool advance() {
    End& own = end<S>();
    if (own.volume == Side::unmeasured) {
      own.volume = measure<S>();
      return true;
    }
    const Index steps_left = most_steps_ - ahead_.spent - behind_.spent - own.volume;
    if (steps_left < 0 || hops() == most_hops) return false;
    const bool is_last = hops() + 1 == task_.max_hops;
    const Index first = team_.read(table_.paths);
    if (team_.leads() && hops() > 0) table_.cycles[hops() + 1] = 0;
    found_ = 0;
    if (team_.leads()) table_.nearest[S] = S == forward ? -infinite : 0;
    forget<S>();
    is_last ? expand<S, true>(steps_left) : expand<S, false>(steps_left);
    if (found_ > 0) team_.add(table_.cycles[hops() + 1], found_);
    team_.sync();
    own = {{own.depth + 1, Kokkos::min(table_.paths, limits_.capacity) - first, Side::unmeasured,
            own.spent + own.volume},
           first,
           {}};
    // Whatever the other side still reads lies beyond one of these paths.
    if (own.frontier > 0)
      (S == forward ? window_.begin : window_.end) =
          S == forward ? 1 - table_.nearest[S] : table_.nearest[S];
    return team_.read(table_.gives_up) == 0;
  }

  template <int S>
  KOKKOS_FUNCTION void forget() {
    const End& own = end<S>();
    team_.for_each(own.frontier,
                   [&](Index i) { bucket(S, space_.paths[own.first + i].vertex) = {}; });
  }

  template <int S, bool IsLast>
  KOKKOS_FUNCTION void expand(Index steps_left) {
    const End& own = end<S>();
    const double* amounts = follow_.amounts;
    const auto arc_at = [&](const ArcList& list, Index position) {
      return list.omits_repeats ? arc_without(rule_.events, own.skipped, S, position)
                                : rule_.events.entries[S][position];
    };
    const auto passes = [&](const PathSlice& slice, Incidence arc) -> bool {
      const bool is_of_use = S == forward ? arc.event < window_.end : arc.event >= window_.begin;
      const std::uint32_t wanted =
          (IsLast ? bucket(1 - S, arc.neighbor).amounts : ~0U) & -std::uint32_t{is_of_use};
      if (amounts == nullptr) return wanted != 0;
      const double amount = amounts[arc.event];
      return (amount >= slice.least) & (amount <= slice.most) & (wanted >> class_of(amount) % 32);
    };
    const auto take = [&](Index from, Incidence arc) {
      const Index last = space_.paths[from].event;
      // The backward range of amounts is not exact.
      if (S == backward && last != no_event && !follow_.keeps_ratio(arc.event, last)) return;
      if (hops() > 0 || !counts_replies_) meet<S>(from, arc);
      team_.note(table_.gives_up, !credits_ && compared_ > steps_left);
      if (!IsLast) extend<S>(from, arc);
    };
    for_each_passing(team_, space_.slices.from(own.first), own.frontier, own.volume, arc_at, passes,
                     take, [&] { return Team::latest(table_.gives_up) != 0; });
  }

  /// Whether a path, but for its end, holds the vertex.
  [[nodiscard]] KOKKOS_FUNCTION bool holds(Index path, Vertex vertex) const {
    bool found = false;
    for (; path > backward; path = space_.paths[path].parent)
      found |= space_.paths[path].vertex == vertex;
    return found;
  }

  /// Counts the cycles of a path, one more arc, and a path of the other side.
  template <int S>
  KOKKOS_FORCEINLINE_FUNCTION void meet(Index from, Incidence arc) {
    for (Index next = bucket(1 - S, arc.neighbor).first_plus_one; next != 0; ++compared_) {
      const Index slot = next - 1;
      const PartialPath other = space_.paths[slot];
      next = other.next_in_bucket;
      const bool follows =
          other.event == no_event || (S == forward ? follow_.may_follow(arc.event, other.event)
                                                   : follow_.may_follow(other.event, arc.event));
      if (!(follows & (other.vertex == arc.neighbor))) continue;
      bool crosses = false;
      for (Index own = from; own > backward; own = space_.paths[own].parent)
        crosses |= holds(slot, space_.paths[own].vertex);
      found_ += crosses ? 0 : 1;
      if (credits_ && !crosses)
        credit(S == forward ? from : slot, arc.event, S == forward ? slot : from);
    }
  }

  template <int S>
  KOKKOS_FORCEINLINE_FUNCTION void extend(Index from, Incidence arc) {
    if (arc.neighbor == start_.head || arc.neighbor == start_.root || holds(from, arc.neighbor) ||
        !rule_.allows(start_, arc))
      return;
    const Index slot = team_.add(table_.paths, 1);
    const Index most =
        limits_.free_paths + limits_.paths_per_vertex * Team::latest(table_.vertices);
    team_.note(table_.gives_up,
               slot >= limits_.capacity || (!credits_ && slot >= most + team_.size()));
    if (slot >= limits_.capacity) return;
    if constexpr (Team::on_host) {
      onward_.template prefetch<S>(arc.event);
      rule_.prefetch(S, arc.neighbor, /*stage=*/1);
    }
    Bucket& own = bucket(S, arc.neighbor);
    const Index next = team_.exchange(own.first_plus_one, slot + 1);
    space_.paths[slot] = {arc.event, arc.neighbor, from, next};
    team_.raise(table_.nearest[S], S == forward ? -arc.event : arc.event);
    if (next == 0) team_.add(table_.vertices, 1);
    std::uint32_t classes = ~0U;
    if (follow_.has_ratio()) {
      const auto [least, largest] = next_to<S>(follow_.amounts[arc.event]);
      const int width = class_of(largest) - class_of(least);
      const std::uint64_t bits = ((std::uint64_t{2} << Kokkos::clamp(width, 0, 31)) - 1)
                                 << class_of(least) % 32;
      classes = std::uint32_t(bits | bits >> 32);
    }
    team_.set_bits(own.amounts, classes);
  }

  /// Credits the cycle of a path from the head, an event, and a path to the root.
  KOKKOS_FUNCTION void credit(Index ahead, Index event, Index behind) const {
    const Credits& table = task_.credits;
    const auto add = [&](Index hop, bool is_last) {
      if (table.takes(is_last))
        table.add(rule_.events.sources[hop], rule_.events.targets[hop], hop, hops() + 2, 1);
    };
    add(event, behind == backward);
    for (; ahead >= 0; ahead = space_.paths[ahead].parent) add(space_.paths[ahead].event, false);
    for (; behind != backward; behind = space_.paths[behind].parent)
      add(space_.paths[behind].event, space_.paths[behind].parent == backward);
  }

  const Team& team_;
  const TimedRule& rule_;
  const FollowRule& follow_;
  const Task& task_;
  const JoinLimits& limits_;
  const OnwardArcs& onward_;
  PathSpace space_;
  PathTable<Buckets>& table_;
  TimedRule::Start start_ = {};
  /// The events that are still of use.
  Span window_;
  Index most_steps_ = 0;
  /// A guess at the arcs of the second level, where running sums are a choice.
  std::int64_t second_level_ = 0;
  End ahead_ = {};
  End behind_ = {};
  bool credits_ = false;
  bool counts_replies_ = false;
  /// The pairs that this thread has compared.
  Index compared_ = 0;
  /// The cycles that it has found in this level.
  Index found_ = 0;
};

}  // namespace cycle_enum::detail
