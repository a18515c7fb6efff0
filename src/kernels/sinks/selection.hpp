// A sink in front of another, which passes on those timed cycles that `through` and `distinct`
// select. That shows only on a whole cycle, so they are visited even for a count.
#pragma once

#include <cycle_enum/kernels/sinks/collector.hpp>
#include <cycle_enum/parallel/compact.hpp>

namespace cycle_enum::detail {

struct Selector {
  EventLists events;
  FollowRule follow;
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
    return events.between(cycle.vertex(hop), cycle.next_vertex(hop));
  }

  /// The start's own edge comes first and its latest events first, so that the starts on an edge
  /// together look at each event about once.
  [[nodiscard]] KOKKOS_FUNCTION bool has_earlier_start(const Cycle& cycle) const {
    for (int hop = 0; hop < cycle.length(); ++hop) {
      const Span all = events_of(cycle, hop);
      for (Index at = events.since(cycle.event(0), all).begin; at > all.begin;) {
        if (can_start(cycle, hop, events.by_edge[--at])) return true;
      }
    }
    return false;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool can_start(const Cycle& cycle, int first_hop,
                                               Index start) const {
    for (Index i = 1, last = start; i < cycle.length(); ++i) {
      const Span later = events.since(ordered ? follow.first_successor(last) : start,
                                      events_of(cycle, (first_hop + i) % cycle.length()));
      if (later.size() == 0) return false;
      last = events.by_edge[later.begin];
      if (!follow.in_window(start, last)) return false;
    }
    return true;
  }
};

/// Writes each cycle's position, or -1. For a count it adds the cycle to the bins.
template <class Exec>
struct SelectCycles {
  Selector selector;
  CycleBatch<typename Exec::memory_space> cycles;
  Bins<Exec> bins;
  Index* positions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Cycle cycle = cycles[static_cast<Index>(i)];
    const bool is_selected = selector.selects(cycle);
    positions[i] = is_selected ? cycles.positions(i) : -1;
    if (is_selected && bins.stripe_count > 0)
      bins.add(static_cast<int>(i / 64), cycle.length() - 1, {1});
  }
};

struct IsPosition {
  KOKKOS_FUNCTION bool operator()(Index position) const { return position >= 0; }
};

template <class Exec>
class SelectingSink final : public Sink<Exec> {
 public:
  /// A sink of totals needs `distinct`, where each cycle counts once.
  SelectingSink(const Exec& exec, const Settings& settings, const Task& task,
                const Selector& selector, Sink<Exec>& next)
      : exec_(exec),
        most_hops_(task.max_hops),
        selector_(selector),
        next_(next),
        counter_(exec, settings) {
    counter_.connect(task, next);
  }

  [[nodiscard]] Detail detail() const override {
    return selector_.distinct ? Detail::vertex_cycles : next_.detail();
  }

  bool take(const Records<Exec>& records) override {
    const auto& cycles = records.cycles;
    Index* selected = positions_.reserve(exec_, std::bit_ceil(2 * cycles.positions.size()));
    const bool counts = next_.detail() == Detail::totals;
    const Index longest = std::min(most_hops_, Index(cycles.words.size()) / 2);
    const auto bins = counts ? counter_.open(64, longest).bins : Bins<Exec>{};
    Kokkos::parallel_for("cycle_enum::select_cycles", indices_below(exec_, cycles.size()),
                         SelectCycles<Exec>{selector_, cycles, bins, selected});
    if (counts) {
      counter_.close();
      return true;
    }
    Index* packed = selected + cycles.size();
    const Index kept = pack<IsPosition>(exec_, selected, cycles.size(), packed);
    return kept == 0 || next_.take({{ArrayOn<Exec, const Index>(packed, kept), cycles.words},
                                    records.has_weights && !selector_.distinct});
  }

 private:
  Exec exec_;
  Index most_hops_;
  Selector selector_;
  Sink<Exec>& next_;
  Collector<Exec> counter_;
  Buffer<Index, Exec> positions_{"cycle_enum::selected_cycles"};
};

}  // namespace cycle_enum::detail
