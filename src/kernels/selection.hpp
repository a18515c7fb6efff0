// Keeps those listed timed cycles that a query's `through` and `distinct` select.
#pragma once

#include <cycle_enum/cycle.hpp>
#include <cycle_enum/graph/compact.hpp>
#include <cycle_enum/kernels/buffer.hpp>
#include <cycle_enum/kernels/timed_rule.hpp>
#include <cycle_enum/query.hpp>

namespace cycle_enum::detail {

struct Selector {
  TimedRule<false> events;
  VertexSet through;
  bool distinct;
  bool ordered;

  [[nodiscard]] KOKKOS_FUNCTION bool selects(const Cycle& cycle) const {
    bool visits = through.size == 0;
    for (int i = 0; i < cycle.length() && !visits; ++i) visits = through.has(cycle.vertex(i));
    return visits && !(distinct && has_earlier_start(cycle));
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Span events_of(const Cycle& cycle, int hop) const {
    return events.events_between(cycle.vertex(hop), cycle.vertex((hop + 1) % cycle.length()));
  }

  /// The start's own edge comes first and its latest events first, so that the starts on an edge
  /// together look at each event about once.
  [[nodiscard]] KOKKOS_FUNCTION bool has_earlier_start(const Cycle& cycle) const {
    for (int hop = 0; hop < cycle.length(); ++hop) {
      const Span all = events_of(cycle, hop);
      Index at = bisect(all, [&](Index i) { return events.by_edge[i] < cycle.event(0); });
      while (at > all.begin) {
        if (can_start(cycle, hop, events.by_edge[--at])) return true;
      }
    }
    return false;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool can_start(const Cycle& cycle, int first_hop,
                                               Index start) const {
    Index last = start;
    for (int i = 1; i < cycle.length(); ++i) {
      const Span all = events_of(cycle, (first_hop + i) % cycle.length());
      const Index next = bisect(all, [&](Index at) {
        return ordered ? events.times[events.by_edge[at]] <= events.times[last]
                       : events.by_edge[at] < start;
      });
      if (next == all.end || !events.in_reach(start, events.by_edge[next])) return false;
      last = events.by_edge[next];
    }
    return true;
  }
};

template <class Space>
struct SelectCycles {
  Selector selector;
  CycleBatch<Space> batch;
  Index* positions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    positions[i] = selector.selects(batch[static_cast<Index>(i)]) ? batch.positions(i) : -1;
  }
};

struct IsPosition {
  KOKKOS_FUNCTION bool operator()(Index position) const { return position >= 0; }
};

template <class Exec>
class Selection {
  using Space = typename Exec::memory_space;

 public:
  Selection(const Graph<Space>& graph, const Query& query, VertexSet through)
      : selects_all_(query.mode == Mode::simple || (!query.distinct && through.size == 0)),
        selector_{TimedRule<false>(graph, query.window), through, query.distinct,
                  query.mode == Mode::temporal} {}

  CycleBatch<Space> select(const Exec& exec, const CycleBatch<Space>& batch) {
    if (selects_all_) return batch;
    Index* selected = positions_.reserve(exec, std::bit_ceil(2 * batch.positions.size()));
    Index* packed = selected + batch.size();
    Kokkos::parallel_for("cycle_enum::select_cycles", indices_below(exec, batch.size()),
                         SelectCycles<Space>{selector_, batch, selected});
    const Index kept = pack<IsPosition>(exec, selected, batch.size(), packed);
    return {Kokkos::View<const Index*, Space>(packed, kept), batch.words};
  }

 private:
  bool selects_all_;
  Selector selector_;
  Buffer<Index, Exec> positions_{"cycle_enum::selected_cycles"};
};

}  // namespace cycle_enum::detail
