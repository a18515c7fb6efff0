// Lets a caller end long work that has no progress hook, such as reading and building a graph.
//
// That work calls check_for_interruption() every few milliseconds, or between launches, and only
// where it could as well run out of memory. So an exception from there leaves objects as
// std::bad_alloc would.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <utility>

namespace cycle_enum {

/// While it lives, the library calls `check` now and then on this thread. What that throws comes
/// out of the library's call. With an empty `check`, nothing is interrupted.
class Interruptions {
 public:
  explicit Interruptions(std::function<void()> check)
      : check_(std::move(check)), outer_(std::exchange(current, this)) {}
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;
  ~Interruptions() { current = outer_; }

  /// What this thread has now, or an empty function.
  static std::function<void()> present() { return current == nullptr ? nullptr : current->check_; }
  static void check() {
    if (current != nullptr && current->check_) current->check_();
  }

 private:
  static inline thread_local const Interruptions* current = nullptr;
  std::function<void()> check_;
  const Interruptions* outer_;
};

namespace detail {

/// For something outside, between two checks.
inline constexpr std::chrono::milliseconds longest_wait(50);

inline void check_for_interruption() { Interruptions::check(); }

inline constexpr std::size_t steps_between_checks = 1 << 14;

/// For step number `step` of a loop whose steps are small.
inline void check_for_interruption(std::size_t step) {
  if (step % steps_between_checks == steps_between_checks - 1) check_for_interruption();
}

/// Calls step(0) to step(count - 1). The checks stay out of the inner loop.
template <class Step>
void for_each_interruptibly(std::size_t count, const Step& step) {
  for (std::size_t begin = 0; begin < count; begin += steps_between_checks) {
    if (begin > 0) check_for_interruption();
    const std::size_t end = std::min(count, begin + steps_between_checks);
    for (std::size_t i = begin; i < end; ++i) step(i);
  }
}

/// The same order, for a long sort. `steps` counts the comparisons.
template <class Less>
auto interruptible(Less less, std::size_t& steps) {
  return [less, &steps](const auto& a, const auto& b) {
    check_for_interruption(steps++);
    return less(a, b);
  };
}

}  // namespace detail
}  // namespace cycle_enum
