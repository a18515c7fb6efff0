// Where cycles go. A sink says how much it must be told, and is then called on the host, between
// launches. It knows nothing of solvers, and they know of it only its Detail.
#pragma once

#include <cycle_enum/cycle.hpp>
#include <cycle_enum/kernels/task.hpp>
#include <cycle_enum/parallel/tally.hpp>

namespace cycle_enum::detail {

/// Some cycles, which a sink may rewrite before it passes them on.
template <class Exec>
struct Records {
  const Index* positions;
  Index count;
  Index* words;
  Index word_count;

  KOKKOS_FUNCTION CycleRecord<Index> operator[](Index i) const {
    return CycleRecord<Index>(words + positions[i]);
  }
};

template <class Exec>
class Sink {
 public:
  virtual ~Sink() = default;
  [[nodiscard]] virtual Detail detail() const = 0;
  /// For Detail::totals: so many more cycles of this length.
  virtual void add(int /*length*/, Count /*cycles*/) {}
  /// For Detail::credits: the table that kernels add to.
  [[nodiscard]] virtual Credits credits() const { return {}; }
  /// For Detail::samples: likewise.
  [[nodiscard]] virtual Samples samples() const { return {}; }
  /// Otherwise: some more cycles, valid during the call. Returning false ends the run.
  virtual bool take(const Records<Exec>& /*records*/) { return true; }
};

template <class Exec>
struct HistogramSink final : Sink<Exec> {
  Histogram histogram;

  [[nodiscard]] Detail detail() const override { return Detail::totals; }
  void add(int length, Count cycles) override { histogram.add(length, cycles); }

  /// Throws if the total overflows.
  Histogram result(bool is_complete) {
    [[maybe_unused]] const Count total = histogram.total();
    return {std::move(histogram.by_length), is_complete};
  }
};

template <class Exec>
struct ListingSink final : Sink<Exec> {
  BatchConsumer<typename Exec::memory_space> consume;

  explicit ListingSink(decltype(consume) consumer) : consume(std::move(consumer)) {}
  [[nodiscard]] Detail detail() const override { return Detail::every_cycle; }
  bool take(const Records<Exec>& records) override {
    using Words = ArrayOn<Exec, const Index>;
    return consume(
        {Words(records.positions, records.count), Words(records.words, records.word_count)});
  }
};

}  // namespace cycle_enum::detail
