// Gathers the events of the cycle unions around a timed batch: all that a cycle with a changed
// event may use.
#pragma once

#include <cycle_enum/kernels/unions/event_set.hpp>
#include <cycle_enum/update/starts.hpp>

#include <vector>

namespace cycle_enum::detail {

/// An event is known by the position of its out-arc.
struct GatherNeighborhood {
  ChangedEventRule rule;
  EventSetView set;
  Vertex* sources;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Problem& problem) const {
    const StoreView& store = rule.store;
    team.for_each(problem.arc_count, [&](Index i) {
      const LocalArc arc = problem.arcs()[i];
      insert(problem.vertices()[arc.tail].vertex, problem.vertices()[arc.head].vertex, arc.event);
    });
    // A union leaves out the events on its start's own edge. Both ends have them, and one may be a
    // hub.
    const Start start = rule.start_at(problem.start);
    const Span out = rule.list(start, forward, start.root, -1).positions;
    const Span in = rule.list(start, backward, start.head, -1).positions;
    const bool reads_out = out.size() <= in.size();
    const Span near = reads_out ? out : in;
    team.for_each(near.size(), [&](Index i) {
      if (store.pool[near.begin + i].neighbor == (reads_out ? start.head : start.root))
        insert(start.root, start.head, near.begin + i);
    });
  }

  /// `position` is that of either arc of the event.
  KOKKOS_FUNCTION void insert(Vertex source, Vertex target, Index position) const {
    const StoreView& store = rule.store;
    if (store.pool[position].copies == 0) return;
    const Span out = store.lists[list_at(source, forward)];
    if (position < out.begin || position >= out.end)
      position = store.place_of(StoredArc{store.pool[position].time, target, 0}, out);
    if (const Index place = set.insert(position); place >= 0) sources[place] = source;
  }
};

struct DescribeEvents {
  StoreView store;
  const Index* positions;
  const Vertex* sources;
  Change* described;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const StoredArc arc = store.pool[positions[i]];
    described[i] = {{sources[i], arc.neighbor, arc.time},
                    {store.copies(arc, before_batch), store.copies(arc, after_deletions),
                     store.copies(arc, after_batch)}};
  }
};

template <class Exec>
class Neighborhood {
 public:
  void reset(const Exec& exec, Index pool_size) {
    positions_.reset(exec, pool_size);
    sources_.reserve(exec, pool_size);
  }

  void add(const Exec& exec, const ChangedEventRule& rule, const Problems& unions) {
    for_each_problem("cycle_enum::update::gather", exec, unions,
                     team_size_for(exec, 0, 4 * warp_size),
                     GatherNeighborhood{rule, positions_.view(), sources_.data()});
  }

  [[nodiscard]] std::size_t size(const Exec& exec) const { return positions_.size(exec); }

  std::vector<Change> to_host(const Exec& exec, const StoreView& store) {
    std::vector<Change> events(size(exec));
    Change* described = described_.reserve(exec, std::bit_ceil(events.size()));
    Kokkos::parallel_for("cycle_enum::update::describe", indices_below(exec, events.size()),
                         DescribeEvents{store, positions_.events(), sources_.data(), described});
    download(exec, described, events.data(), events.size());
    return events;
  }

 private:
  EventSet<Exec> positions_;
  Buffer<Vertex, Exec> sources_{"cycle_enum::update::near_sources"};
  Buffer<Change, Exec> described_{"cycle_enum::update::near_events"};
};

}  // namespace cycle_enum::detail
