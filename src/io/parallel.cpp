#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace cycle_enum::io {

int thread_count() { return omp_get_max_threads(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::exception_ptr> errors(count);
  // Only the caller hears of an interruption, and tells the other threads.
  std::atomic<bool> is_interrupted = false;
  std::exception_ptr interruption;
  const std::function<void()> callers_check = Interruptions::present();
  const std::thread::id caller = std::this_thread::get_id();
  const auto check = [&] {
    if (is_interrupted) std::rethrow_exception(interruption);
    if (std::this_thread::get_id() != caller || !callers_check) return;
    try {
      callers_check();
    } catch (...) {
      interruption = std::current_exception();
      is_interrupted = true;
      throw;
    }
  };
  std::atomic<std::size_t> taken = 0;
#pragma omp parallel if (count > 1)
  {
    const Interruptions interruptions(check);
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    // So the caller always has a share.
    for (auto i = static_cast<std::size_t>(omp_get_thread_num()); i < count && !is_interrupted;
         i = threads + taken++) {
      try {
        check();
        body(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  }
  if (is_interrupted) std::rethrow_exception(interruption);
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

void for_each_range(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  // Enough to be worth waking a thread for.
  constexpr std::size_t items = 1 << 13;
  parallel_for((count + items - 1) / items, [&](std::size_t range) {
    body(range * items, std::min(count, (range + 1) * items));
  });
}

}  // namespace cycle_enum::io
