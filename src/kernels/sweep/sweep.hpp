// The frontier method (Kawahara, Inoue, Iwashita and Minato 2017) for one block. It decides link
// after link whether a cycle takes it, and counts as one all choices so far that leave the same
// pattern on the frontier. The work is exponential in the width of the frontier, and does not
// depend on the number of cycles.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/kernels/meter.hpp>
#include <cycle_enum/kernels/sweep/plan.hpp>
#include <cycle_enum/kernels/sweep/shares.hpp>

#include <memory>
#include <optional>

namespace cycle_enum::detail {

/// Its functions throw std::bad_alloc where they would need more than `memory` bytes, and give up
/// where `meter` ends them. After either it is of no further use, but for `cycles`.
template <class Exec>
class Sweep {
 public:
  /// If it `will_share_out`, it keeps what it can of its levels for that.
  Sweep(const Exec& exec, const SweepPlan& plan, std::size_t memory, Meter& meter,
        bool will_share_out = false);
  ~Sweep();

  [[nodiscard]] bool is_done() const;
  /// Takes the next step. Throws CountOverflow once it is plain that the cycles are too many.
  bool advance();
  /// Those that are closed so far.
  [[nodiscard]] Histogram cycles() const;
  /// Once it is done: goes back through all steps, and calls `passed` after each.
  std::optional<Shares> share_out(const std::function<void()>& passed);

  /// The effort of the steps that are left, judged by how those so far compare with the plan.
  [[nodiscard]] double forecast() const;
  [[nodiscard]] double forecast_of_next_step() const;
  [[nodiscard]] std::uint64_t states() const;

 private:
  struct Levels;
  std::unique_ptr<Levels> levels_;
};

}  // namespace cycle_enum::detail
