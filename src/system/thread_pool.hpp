// Kokkos divides a kernel among all threads of its pool. If OpenMP then starts fewer, the kernel
// hangs, or leaves work out without a word.
#pragma once

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include <limits>
#include <stdexcept>
#include <string>

namespace cycle_enum::detail {

/// What OMP_THREAD_LIMIT and OMP_MAX_ACTIVE_LEVELS allow. A running program cannot raise the first.
inline int most_openmp_threads() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_max_active_levels() == 0 ? 1 : omp_get_thread_limit();
#else
  return std::numeric_limits<int>::max();
#endif
}

/// While it lives, the kernels that this thread launches get the whole pool. Every entry point of
/// the library holds one.
template <class ExecutionSpace>
class WholePool {
 public:
  explicit WholePool(const ExecutionSpace& /*exec*/) {}
};

#ifdef KOKKOS_ENABLE_OPENMP
template <>
class WholePool<Kokkos::OpenMP> {
 public:
  explicit WholePool(const Kokkos::OpenMP& exec) {
    if (exec.concurrency() > most_openmp_threads()) {
      throw std::runtime_error("cycle_enum: Kokkos was started with " +
                               std::to_string(exec.concurrency()) +
                               " threads, but OMP_THREAD_LIMIT or OMP_MAX_ACTIVE_LEVELS allows " +
                               std::to_string(most_openmp_threads()) + ": lower OMP_NUM_THREADS");
    }
    omp_set_dynamic(0);
  }
  WholePool(const WholePool&) = delete;
  WholePool& operator=(const WholePool&) = delete;
  ~WholePool() { omp_set_dynamic(was_dynamic_); }

 private:
  /// OMP_DYNAMIC lets OpenMP start fewer threads on a busy machine.
  int was_dynamic_ = omp_get_dynamic();
};
#endif

}  // namespace cycle_enum::detail
