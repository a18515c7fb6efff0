// Where starts have hundreds of paths, those that leave one vertex share half of them: the paths
// back to that root. They are taken in time order. As their windows move on, each new return to the
// root adds its paths of up to half the hops to one table, and nothing is ever taken out: a path
// that is too early can follow no path from the head.
//
// A start then grows only the other half of the hops, and looks its last arcs up in the table.
#pragma once

#include <cycle_enum/kernels/join/findings.hpp>
#include <cycle_enum/kernels/join/onward.hpp>

namespace cycle_enum::detail {

class RootedSearch {
 public:
  static constexpr double least_gain = threshold::least_gain_of_roots;
  std::int64_t steps = 0;
  static constexpr std::int64_t setup_steps = 0;

  /// Few, since the first events of a period stand for all its starts.
  static Index per_claim(Index /*events*/, int /*threads*/) { return 32; }

  /// Each side has a hop of its own to grow, and a bound.
  static KOKKOS_FUNCTION bool is_able(const Task& task) {
    return task.max_hops >= 3 && task.max_hops <= threshold::most_joined_hops;
  }

  /// A root's table serves its starts within one `period`, which is a number of events.
  KOKKOS_FUNCTION RootedSearch(Carver& carver, const TimedRule& rule, const Task& task,
                               const OnwardArcs& onward, Index period)
      : rule_(rule),
        onward_(onward),
        period_(period),
        depths_{task.max_hops / 2, task.max_hops - task.max_hops / 2},
        buckets_(carver.take<Bucket>(bucket_count)),
        paths_{carver.take<Path>(threshold::most_paths_of_level),
               carver.take<Path>(threshold::most_paths_to_root)},
        lists_(carver.take<Span>(threshold::most_paths_of_level)),
        meetings_(carver.take<Meeting>(2 * most_meetings)) {}

  /// Calls `visit(start)` for each event for which `open(event)` gives one, if the first of its
  /// root and period is in the claim. It may then `search` that start.
  template <class Open, class Visit>
  KOKKOS_FUNCTION void for_each_start(Span claim, const Open& open, const Visit& visit) {
    for (Index event = claim.begin; event < claim.end; ++event) {
      const Span out = departures_beside(event);
      if (departure(out.begin) == event) for_each_departure(out, open, visit);
    }
  }
  /// Likewise for a sample.
  template <class Open, class Visit>
  KOKKOS_FUNCTION void for_starts_near(Index event, const Open& open, const Visit& visit) {
    const Span out = departures_beside(event);
    const Index most = threshold::fewest_tried_starts / 4;
    for_each_departure({out.begin, out.begin + Kokkos::min(out.size(), most)}, open, visit);
  }

  /// False if it gives up.
  KOKKOS_FORCEINLINE_FUNCTION bool search(const TimedRule::Start& start, Findings& found) {
    // The paths of earlier starts may have filled the table.
    if (!has_table_ || !add_returns(start)) {
      if (is_too_busy_) return false;
      begin_table(start);
      is_too_busy_ = !add_returns(start);
      has_table_ = !is_too_busy_;
      if (is_too_busy_) return false;
    }
    return last_return_ < start.window.begin || grow_ahead(start, found);
  }

 private:
  /// Some paths to the root whose vertices have one hash.
  struct Bucket {
    /// The latest key of their events. Keys rise from one table to the next, which saves clearing.
    std::uint32_t latest;
    Index newest;
  };

  struct Path {
    /// Its last arc, as it grows.
    Index event;
    Vertex vertex;
    /// Or -1.
    Index parent;
    /// The bucket as it was before this path.
    Bucket older;
  };

  /// A path from the head, one more arc, and a path of the table that may follow it.
  struct Meeting {
    Incidence arc;
    Index ahead;
    Index behind;
  };

  static constexpr Index most_meetings = 256;
  static constexpr Index arcs_per_line = 8;
  static constexpr Index bucket_count = 1 << 15;
  static constexpr std::uint32_t last_first_key = 1U << 31;

  [[nodiscard]] KOKKOS_FUNCTION Index departure(Index at) const {
    return rule_.events.entries[forward][at].event;
  }
  /// The positions of the events with this one's source and period.
  [[nodiscard]] KOKKOS_FUNCTION Span departures_beside(Index event) const {
    const Index first = event - event % period_;
    return rule_.events.within(forward, rule_.events.sources[event],
                               {first, first + Kokkos::min(period_, rule_.arc_count - first)});
  }
  template <class Open, class Visit>
  KOKKOS_FUNCTION void for_each_departure(Span out, const Open& open, const Visit& visit) {
    has_table_ = is_too_busy_ = false;
    for (Index at = out.begin; at < out.end; ++at) {
      steps += threshold::steps_per_rooted_start;
      if (const TimedRule::Start start = open(departure(at)); start.id >= 0) visit(start);
    }
  }

  KOKKOS_FUNCTION void begin_table(const TimedRule::Start& start) {
    if (latest_key_ >= last_first_key) {
      for (Index i = 0; i < bucket_count; ++i) buckets_[i] = {};
      latest_key_ = 0;
    }
    key_offset_ = latest_key_ - start.id;
    table_size_ = 0;
    last_return_ = no_event;
    returns_ = rule_.after(start.id, backward, rule_.events.of(backward, start.root));
  }

  /// Whether a path holds the vertex.
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(Index path, Vertex vertex) const {
    bool found = false;
    for (; path >= 0; path = paths_[S][path].parent) found |= paths_[S][path].vertex == vertex;
    return found;
  }
  template <int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_enter(Index path, Vertex vertex) const {
    return !holds<S>(path, vertex) && !rule_.banned.has(vertex);
  }

  /// Calls `take(path, arc)` for the arcs that may extend the paths of a level: those before
  /// `bound` or, backward, from it on. `take` returns false to end it all, and then so does this.
  template <int S, class Take>
  KOKKOS_FORCEINLINE_FUNCTION bool for_each_arc(Span level, Index bound, const Take& take) {
    constexpr Index onward = S == forward ? 1 : -1;
    const Incidence* list = rule_.events.entries[S];
    const Carved<Path> paths = paths_[S].from(level.begin);
    if (std::size_t(level.size()) > lists_.size()) return false;
    // Each loop only asks for what the next one reads, so that the waits for memory overlap.
    for (Index i = 0; i < level.size(); ++i) onward_.template prefetch<S>(paths[i].event);
    for (Index i = 0; i < level.size(); ++i) {
      const Span all = onward_.template of<S>(rule_, paths[i].event, paths[i].vertex);
      lists_[i] = S == forward ? all : Span{all.end - 1, all.begin - 1};
      if (all.size() == 0) continue;
      prefetch(list + lists_[i].begin);
      prefetch(list + lists_[i].begin + onward * Kokkos::min(all.size() - 1, +arcs_per_line));
    }
    const bool has_ratio = rule_.follow.has_ratio();
    const Index steps_per_arc = has_ratio ? threshold::steps_per_compared_amount : 1;
    for (Index i = 0; i < level.size(); ++i) {
      const Index last = paths[i].event;
      const auto [first, stop] = lists_[i];
      Index at = first;
      for (; at != stop && (list[at].event < bound) == (S == forward); at += onward) {
        const Incidence arc = list[at];
        const bool follows =
            !has_ratio || (S == forward ? rule_.follow.keeps_ratio(last, arc.event)
                                        : rule_.follow.keeps_ratio(arc.event, last));
        if (follows && !take(level.begin + i, arc)) return false;
      }
      steps += threshold::steps_per_rooted_list + std::int64_t{at - first} * onward * steps_per_arc;
      if (steps > most_steps_) return false;
    }
    return true;
  }

  /// False if it gives up, and the table is then of no use.
  KOKKOS_FUNCTION bool add_returns(const TimedRule::Start& start) {
    const Carved<Path> paths = paths_[backward];
    const Carved<Bucket> buckets = buckets_;
    const std::uint32_t key_offset = key_offset_;
    most_steps_ = steps + threshold::most_rooted_steps;
    Index size = table_size_;
    const auto insert = [&](Index parent, Incidence arc) {
      if (size == threshold::most_paths_to_root) return false;
      Bucket& bucket = buckets[arc.neighbor & (bucket_count - 1)];
      const Bucket older = bucket;
      paths[size] = {arc.event, arc.neighbor, parent, older};
      bucket = {Kokkos::max(older.latest, key_offset + arc.event), size++};
      return true;
    };
    const auto insert_if_simple = [&](Index parent, Incidence arc) {
      return arc.neighbor == start.root || !may_enter<backward>(parent, arc.neighbor) ||
             insert(parent, arc);
    };
    for (; returns_.size() > 0; ++returns_.begin) {
      const Incidence last = rule_.events.entries[backward][returns_.begin];
      if (last.event >= start.window.end) break;
      if (last.event < start.window.begin || rule_.banned.has(last.neighbor)) continue;
      last_return_ = last.event;
      latest_key_ = key_offset + last.event;
      if (!insert(-1, last)) return false;
      Span level{size - 1, size};
      for (Index depth = 2; depth < depths_[backward]; ++depth, level = {level.end, size}) {
        if (!for_each_arc<backward>(level, start.window.begin, insert_if_simple)) return false;
      }
      // Few of the longest paths are ever met, so they are tested only then.
      if (!for_each_arc<backward>(level, start.window.begin, insert)) return false;
    }
    table_size_ = size;
    return true;
  }

  KOKKOS_FUNCTION bool grow_ahead(const TimedRule::Start& start, Findings& found) {
    const Carved<Path> paths = paths_[forward];
    const Carved<Bucket> buckets = buckets_;
    const Carved<Meeting> meetings = meetings_;
    const std::uint32_t key_offset = key_offset_;
    const Vertex root = start.root;
    most_steps_ = steps + threshold::most_rooted_steps;
    Index depth = 1;
    Index size = 0;
    Index met = 0;
    const auto close = [&](Index path, Incidence arc) {
      found.add(depth, arc.event, [&](const auto& visit) { visit_events<forward>(path, visit); });
      return true;
    };
    const auto extend = [&](Index path, Incidence arc) {
      if (arc.neighbor == root) return close(path, arc);
      if (may_enter<forward>(path, arc.neighbor))
        paths[size++] = {arc.event, arc.neighbor, path, {}};
      return size < threshold::most_paths_of_level;
    };
    const auto look_up = [&](Index path, Incidence arc) {
      if (arc.neighbor == root) return close(path, arc);
      const Bucket bucket = buckets[arc.neighbor & (bucket_count - 1)];
      meetings[met] = {arc, path, bucket.newest};
      met += bucket.latest > key_offset + arc.event ? 1 : 0;
      if (met < most_meetings) return true;
      met = 0;
      return meet(most_meetings, found);
    };
    paths[size++] = {start.id, start.head, -1, {}};
    Span level{0, size};
    for (; depth < depths_[forward]; ++depth, level = {level.end, size}) {
      if (!for_each_arc<forward>(level, last_return_ + 1, extend)) return false;
    }
    return for_each_arc<forward>(level, last_return_ + 1, look_up) && meet(met, found);
  }

  /// Follows so many meetings down their buckets, all a path at a time and without a branch, so
  /// that the waits for memory overlap. False if it gives up.
  KOKKOS_FUNCTION bool meet(Index count, Findings& found) {
    const Carved<Meeting> matches = meetings_.from(most_meetings);
    while (count > 0 && steps <= most_steps_) {
      Index matched = 0;
      Index left = 0;
      for (Index i = 0; i < count; ++i) {
        const Meeting meeting = meetings_[i];
        const Path& path = paths_[backward][meeting.behind];
        matches[matched] = meeting;
        matched +=
            Index{path.event > meeting.arc.event} & Index{path.vertex == meeting.arc.neighbor};
        meetings_[left] = {meeting.arc, meeting.ahead, path.older.newest};
        left += path.older.latest > key_offset_ + meeting.arc.event ? 1 : 0;
      }
      for (Index i = 0; i < matched; ++i) {
        prefetch(rule_.follow.times + matches[i].arc.event);
        prefetch(rule_.follow.times + paths_[backward][matches[i].behind].event);
      }
      for (Index i = 0; i < matched; ++i) pair(matches[i], found);
      steps += 2 * count + matched * threshold::steps_per_rooted_cycle;
      count = left;
    }
    return count == 0;
  }

  /// Notes the cycle, if it is one.
  KOKKOS_FORCEINLINE_FUNCTION void pair(const Meeting& meeting, Findings& found) const {
    const Carved<Path> paths = paths_[backward];
    const Incidence arc = meeting.arc;
    Index hops = depths_[forward] + 1;
    Index last = meeting.behind;
    bool is_cycle = rule_.follow.may_follow(arc.event, paths[last].event);
    is_cycle &= may_enter<forward>(meeting.ahead, arc.neighbor);
    for (; paths[last].parent >= 0; ++hops) {
      last = paths[last].parent;
      is_cycle &= !holds<forward>(meeting.ahead, paths[last].vertex);
      is_cycle &= paths[last].vertex != arc.neighbor;
    }
    if (!is_cycle) return;
    found.add(hops, paths[last].event, [&](const auto& visit) {
      visit_events<forward>(meeting.ahead, visit);
      visit(arc.event);
      visit_events<backward>(meeting.behind, visit, last);
    });
  }

  template <int S, class Visit>
  KOKKOS_FUNCTION void visit_events(Index path, const Visit& visit, Index until = -1) const {
    for (; path != until; path = paths_[S][path].parent) visit(paths_[S][path].event);
  }

  const TimedRule& rule_;
  OnwardArcs onward_;
  Index period_;
  /// By side, like `paths_`.
  Kokkos::Array<Index, 2> depths_;
  Carved<Bucket> buckets_;
  Kokkos::Array<Carved<Path>, 2> paths_;
  /// Of one level: where each list begins and ends, in the order of reading.
  Carved<Span> lists_;
  /// Those that wait, and then those whose two paths do meet.
  Carved<Meeting> meetings_;
  std::uint32_t latest_key_ = last_first_key;
  std::int64_t most_steps_ = 0;

  // Of the present root.
  bool has_table_ = false;
  /// One start's paths alone are too many.
  bool is_too_busy_ = false;
  /// An event's key is its number plus this, modulo 2^32.
  std::uint32_t key_offset_ = 0;
  Index table_size_ = 0;
  /// The positions of the returns that are not in the table yet, and the last one that is.
  Span returns_;
  Index last_return_ = no_event;
};

}  // namespace cycle_enum::detail
