// Host parallelism for reading and writing, on the same OpenMP threads that Kokkos uses.
#pragma once

#include <cycle_enum/system/interruption.hpp>

#include <cstddef>
#include <functional>
#include <mutex>

namespace cycle_enum::io {

int thread_count();
void set_thread_count(int threads);

/// Calls body(0) to body(count - 1) on all threads. Rethrows the exception of the lowest index. An
/// interruption of the caller is one of all threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Likewise calls body(begin, end) for ranges that cover `count` small items.
void for_each_range(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

/// A `Lock` of a timed mutex. Whoever holds that may take long, so the wait can be interrupted.
template <class Lock, class Mutex>
Lock locked(Mutex& mutex) {
  Lock lock(mutex, std::try_to_lock);
  while (!lock && !lock.try_lock_for(detail::longest_wait)) detail::check_for_interruption();
  return lock;
}

}  // namespace cycle_enum::io
