#include <cycle_enum/io/parallel.hpp>

#include <omp.h>

#include <algorithm>
#include <exception>
#include <vector>

namespace cycle_enum::io {

int thread_count() { return omp_get_max_threads(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::exception_ptr> errors(count);
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      body(i);
    } catch (...) {
      errors[i] = std::current_exception();
    }
  }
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
