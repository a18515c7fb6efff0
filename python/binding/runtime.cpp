#include "runtime.hpp"

#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <Python.h>
#include <cxxabi.h>
#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <condition_variable>
#include <future>
#include <mutex>
#include <stdexcept>
#include <utility>

namespace cycle_enum::python {
namespace {

/// A lock that serves threads in the order in which they came.
class Turn {
 public:
  void lock() {
    std::unique_lock guard(mutex_);
    const std::uint64_t ticket = tickets_++;
    served_.wait(guard, [&] { return serving_ == ticket; });
  }
  void unlock() {
    const std::scoped_lock guard(mutex_);
    ++serving_;
    served_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable served_;
  std::uint64_t tickets_ = 0;
  std::uint64_t serving_ = 0;
};

/// Never destroyed: daemon threads may wait for it until the process ends. It guards what follows.
Turn* turn = new Turn;
host::Session* session = nullptr;
int threads = 0;
bool uses_gpu = false;
/// A GPU's runtime does not survive a fork, and Kokkos asks it even about host memory.
bool lost_gpu = false;

/// Of a thread that has given up the GIL.
thread_local PyThreadState* python_state = nullptr;

template <class Action>
struct AtEndOfScope {
  Action action;

  explicit AtEndOfScope(Action its_action) : action(std::move(its_action)) {}
  AtEndOfScope(const AtEndOfScope&) = delete;
  AtEndOfScope& operator=(const AtEndOfScope&) = delete;
  ~AtEndOfScope() { action(); }
};

/// At its exit, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding its
/// stack, which would abort the process from the first destructor. Later ones let it sleep.
template <class Call>
void sleep_if_python_exits(const Call& call) {
  try {
    call();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

void give_gil() { python_state = PyEval_SaveThread(); }

void take_gil() {
  sleep_if_python_exits([] { PyEval_RestoreThread(python_state); });
}

/// OpenMP keeps a number of threads for each caller. On a thread of its own, Kokkos neither takes
/// nor changes the one that PyTorch or NumPy has set.
void start_kokkos(const host::SessionOptions& options) {
  std::async(std::launch::async, [&] {
    session = new host::Session(options);
    threads = io::thread_count();
    uses_gpu = host::fastest_backend() == host::Backend::gpu;
  }).get();
}

}  // namespace

void prepare_for_fork_and_exit() {
  const auto before = [] {
    turn->lock();
    // The child would wait for ever for this thread's OpenMP team, which it does not inherit.
    omp_pause_resource_all(omp_pause_soft);
  };
  const auto in_parent = [] { turn->unlock(); };
  const auto in_child = [] {
    turn = new Turn;
    lost_gpu = uses_gpu;
  };
  pthread_atfork(before, in_parent, in_child);
  // This runs after Python has destroyed its objects, and keeps the turn from any daemon thread.
  Py_AtExit([] {
    turn->lock();
    if (!lost_gpu) delete session;
  });
}

void configure(const host::SessionOptions& options) {
  without_gil([&] {
    const std::scoped_lock mine(*turn);
    if (session != nullptr)
      throw std::runtime_error("configure() must come before the process builds its first graph");
    start_kokkos(options);
  });
}

void without_gil(const std::function<void()>& work) {
  give_gil();
  const AtEndOfScope back(take_gil);
  sleep_if_python_exits(work);
}

void in_library(const std::function<void()>& work) {
  without_gil([&] {
    // By then this may be a forked child, with a turn of its own.
    const AtEndOfScope pass_on([] { turn->unlock(); });
    turn->lock();
    if (lost_gpu) {
      throw std::runtime_error(
          "this process was forked from one that uses the GPU: start it with multiprocessing's "
          "'spawn' or 'forkserver'");
    }
    if (session == nullptr) start_kokkos({});
    const AtEndOfScope restore([callers = io::thread_count()] { io::set_thread_count(callers); });
    io::set_thread_count(threads);
    work();
  });
}

void with_gil(const std::function<void()>& work) {
  take_gil();
  const AtEndOfScope back(give_gil);
  // A signal's handler or a progress function may call the library, on its own account.
  const Interruptions none({});
  sleep_if_python_exits(work);
}

void in_python(const std::function<void()>& work) {
  turn->unlock();
  const AtEndOfScope back([] { turn->lock(); });
  with_gil(work);
}

void destroy_in_library(const std::function<void()>& destroy) {
  if (!lost_gpu) in_library(destroy);
}

}  // namespace cycle_enum::python
