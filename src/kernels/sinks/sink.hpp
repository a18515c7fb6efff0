// Where cycles go. A sink says how much it must be told, and is then called on the host, between
// launches. It knows nothing of solvers, and they know of it only its Detail.
#pragma once

#include <cycle_enum/cycle.hpp>
#include <cycle_enum/kernels/task.hpp>
#include <cycle_enum/parallel/tally.hpp>

#include <cstring>

namespace cycle_enum::detail {

/// Some cycles, each of which may stand for many choices of events.
template <class Exec>
struct Records {
  /// That number lies in the words before the cycle's record.
  static constexpr Index weight_words = sizeof(Tally) / sizeof(Index);

  CycleBatch<typename Exec::memory_space> cycles;
  bool has_weights;

  static KOKKOS_FUNCTION void set_weight(Index* record, const Tally& weight) {
    memcpy(record - weight_words, &weight, sizeof(Tally));
  }
  [[nodiscard]] KOKKOS_FUNCTION Tally weight(Index i) const {
    Tally weight{1};
    if (has_weights)
      memcpy(static_cast<void*>(&weight), &cycles.words(cycles.positions(i) - weight_words),
             sizeof(Tally));
    return weight;
  }
};

template <class Exec>
class Sink {
 public:
  virtual ~Sink() = default;
  [[nodiscard]] virtual Detail detail() const = 0;
  /// For Detail::totals: so many more cycles of this length.
  virtual void add(int /*length*/, Count /*cycles*/) {}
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
  bool take(const Records<Exec>& records) override { return consume(records.cycles); }
};

}  // namespace cycle_enum::detail
