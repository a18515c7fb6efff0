// Decides which starts a round of random paths visits, and how often.
//
// A few starts may own nearly all cycles. The variance is least if a start's visits are in
// proportion to its *need*: the root of its visits' mean square over their steps (Neyman, 1934).
// That is known only from earlier rounds, so a part of each round explores. And heavy starts come
// in runs, so each start also gets some of the need of those around it.
#pragma once

#include <cycle_enum/kernels/sinks/samples.hpp>
#include <cycle_enum/parallel/buffer.hpp>

namespace cycle_enum::detail {

template <class Exec>
class Allotment {
 public:
  Allotment(const Exec& exec, Index starts);

  struct Round {
    /// Its `visits` are null if no start has a union.
    Lottery lottery = {};
    double expected_steps = 0;
  };

  /// Of at most about so many steps. The one before must have been finished.
  Round next_round(double steps, std::uint64_t seed);

  [[nodiscard]] StartRecord* records() const { return records_.data(); }

 private:
  Exec exec_;
  ArrayOn<Exec, StartRecord> records_;
  ArrayOn<Exec, float> visits_;
  Lottery last_;
};

}  // namespace cycle_enum::detail
