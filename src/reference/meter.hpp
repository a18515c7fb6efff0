// Calls the progress hook at short intervals of work, and ends a run that the hook cancels.
#pragma once

#include <cycle_enum/query.hpp>

#include <cstddef>

namespace cycle_enum::reference {

/// Unwinds a run that is to end early. It never leaves the reference.
struct Stopped {};

class Meter {
 public:
  explicit Meter(const ProgressHook& hook) : hook_(&hook) {}

  void set_done(std::size_t starts, std::size_t of) {
    done_ = static_cast<double>(starts) / static_cast<double>(of);
  }

  /// Notes some steps of work. Throws Stopped.
  void tick(std::size_t steps = 1) {
    steps_ += steps;
    if (steps_ < interval) return;
    steps_ = 0;
    if (*hook_ && !(*hook_)(done_)) throw Stopped();
  }

 private:
  static constexpr std::size_t interval = 1U << 16U;

  const ProgressHook* hook_;
  std::size_t steps_ = interval;
  double done_ = 0;
};

}  // namespace cycle_enum::reference
