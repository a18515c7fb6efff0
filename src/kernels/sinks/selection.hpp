// A sink in front of another, which passes on those timed cycles that `through` and `distinct`
// select. That shows only on a whole cycle.
#pragma once

#include <cycle_enum/kernels/sinks/collector.hpp>
#include <cycle_enum/kernels/sinks/distinct.hpp>
#include <cycle_enum/parallel/compact.hpp>

namespace cycle_enum::detail {

/// Writes each cycle's position, or -1. For a count it adds the cycle to the bins.
template <class Exec>
struct SelectCycles {
  VertexSet through;
  bool distinct;
  DistinctRule rule;
  Records<Exec> records = {};
  Bins<Exec> bins = {};
  Index* positions = nullptr;
  /// Each worker takes every so many cycles, and has a ChoiceMemory of these sizes.
  Index workers = 0;
  std::byte* memory = nullptr;
  Index longest = 0;
  Index most_events = 0;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    const auto own = lay_out<ChoiceMemory>(
        memory + worker * bytes_of<ChoiceMemory>(longest, most_events), longest, most_events);
    for (std::int64_t i = worker; i < records.count; i += workers) {
      const auto cycle = records[Index(i)];
      bool visits = through.size == 0;
      for (int hop = 0; hop < cycle.length() && !visits; ++hop)
        visits = through.has(cycle.vertex(hop));
      const bool is_selected = visits && (!distinct || DistinctJudge(rule, own, cycle).is_first());
      positions[i] = is_selected ? records.positions[i] : -1;
      if (is_selected && bins.is_open())
        bins.add(static_cast<int>(worker / 64), cycle.length() - 1, {1});
    }
  }
};

template <class Exec>
struct LongestRecord {
  Records<Exec> records;
  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& most) const {
    most = Kokkos::max(most, records[Index(i)].length());
  }
};

struct BusiestEdge {
  const Index* offsets;
  KOKKOS_FUNCTION void operator()(std::int64_t edge, Index& most) const {
    most = Kokkos::max(most, offsets[edge + 1] - offsets[edge]);
  }
};

struct IsPosition {
  KOKKOS_FUNCTION bool operator()(Index position) const { return position >= 0; }
};

template <class Exec>
class SelectingSink final : public Sink<Exec> {
 public:
  /// A sink of totals needs `distinct`, where each cycle counts once. The task has one start hop.
  SelectingSink(const Exec& exec, const Settings& settings, const Task& task,
                const SelectCycles<Exec>& selection, Index edge_count, Sink<Exec>& next)
      : exec_(exec),
        settings_(settings),
        selection_(selection),
        next_(next),
        counter_(exec, settings) {
    counter_.connect(task, next);
    if (selection.distinct && selection.rule.follow.has_rules())
      busiest_edge_ = largest(edge_count, BusiestEdge{selection.rule.events.edge_offsets});
  }

  [[nodiscard]] Detail detail() const override {
    return selection_.distinct ? Detail::vertex_cycles : next_.detail();
  }

  bool take(const Records<Exec>& records) override {
    SelectCycles<Exec> kernel = selection_;
    kernel.records = records;
    kernel.workers = records.count;
    kernel.positions = positions_.reserve(exec_, std::bit_ceil(2 * std::size_t(records.count)));
    const bool counts = next_.detail() == Detail::totals;
    const Index longest =
        selection_.distinct ? largest(records.count, LongestRecord<Exec>{records}) : 0;
    if (counts) kernel.bins = counter_.open(64, longest).bins;
    if (busiest_edge_ > 0) provide_memory(kernel, longest);
    Kokkos::parallel_for("cycle_enum::select_cycles", indices_below(exec_, kernel.workers), kernel);
    if (counts) {
      counter_.close();
      return true;
    }
    Index* packed = kernel.positions + records.count;
    const Index kept = pack<IsPosition>(exec_, kernel.positions, records.count, packed);
    return kept == 0 || next_.take({packed, kept, records.words, records.word_count});
  }

 private:
  template <class Measure>
  Index largest(Index count, const Measure& measure) const {
    Index most = 0;
    Kokkos::parallel_reduce("cycle_enum::measure_cycles", indices_below(exec_, count), measure,
                            Kokkos::Max<Index>(most));
    return std::max(most, 0);
  }

  void provide_memory(SelectCycles<Exec>& kernel, Index longest) {
    kernel.longest = longest;
    kernel.most_events = Index(std::min<std::int64_t>(std::int64_t{longest} * busiest_edge_,
                                                      kernel.rule.follow.event_count));
    const std::size_t bytes = bytes_of<ChoiceMemory>(longest, kernel.most_events);
    kernel.workers =
        Index(std::clamp<std::size_t>(settings_.for_extra_table() / bytes, 1,
                                      std::min(kernel.workers, 4 * resident_threads(exec_))));
    kernel.memory = memory_.reserve(exec_, kernel.workers * bytes);
    zero_fill(exec_, kernel.memory, kernel.workers * bytes);
  }

  Exec exec_;
  const Settings& settings_;
  SelectCycles<Exec> selection_;
  Sink<Exec>& next_;
  Collector<Exec> counter_;
  /// The most events on one edge, where the search for a choice of them backtracks.
  Index busiest_edge_ = 0;
  Buffer<Index, Exec> positions_{"cycle_enum::selected_cycles"};
  Buffer<std::byte, Exec> memory_{"cycle_enum::choices"};
};

}  // namespace cycle_enum::detail
