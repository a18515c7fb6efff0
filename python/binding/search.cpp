#include "search.hpp"

#include "runtime.hpp"

#include <cycle_enum/system/interruption.hpp>

#include <chrono>
#include <exception>
#include <utility>

namespace cycle_enum::python {
namespace {

using Clock = std::chrono::steady_clock;

/// Taking the GIL from a busy thread costs 5 ms.
constexpr std::chrono::milliseconds report_interval(100);

/// Takes the place of Python's exception on the way out of the library, where there is no GIL.
struct Interrupted {};

class Search {
 public:
  explicit Search(const Supervision& supervision)
      : supervision_(supervision), outer_(std::exchange(current, this)) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() { current = outer_; }

  bool goes_on() {
    const Clock::time_point now = Clock::now();
    if (!raised_ && now - last_report_ >= report_interval) {
      in_python([&] { report(); });
      last_report_ = Clock::now();
    }
    const std::optional<double>& limit = supervision_.time_limit;
    return !raised_ && !(limit && std::chrono::duration<double>(now - start_).count() >= *limit);
  }

  void check_for_interruption() {
    if (!goes_on() && raised_) throw Interrupted();
  }

  void rethrow() const {
    if (raised_) std::rethrow_exception(raised_);
  }

  static inline thread_local Search* current = nullptr;
  double done = 0;

 private:
  void report() {
    try {
      check_signals(0);
      if (!supervision_.progress.is_none()) supervision_.progress(done);
    } catch (const nanobind::python_error&) {
      raised_ = std::current_exception();
    }
  }

  const Supervision& supervision_;
  /// A progress function may search too.
  Search* outer_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_report_ = start_;
  std::exception_ptr raised_;
};

}  // namespace

void search(const Supervision& supervision, const std::function<void()>& work) {
  Search running(supervision);
  try {
    in_library([&] {
      const Interruptions interruptions([&] { running.check_for_interruption(); });
      work();
    });
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the cause is rethrown below.
  }
  running.rethrow();
}

void until_interrupted(const std::function<void()>& work) { search({}, work); }

void check_signals(std::size_t step) {
  if (step % detail::steps_between_checks == 0 && PyErr_CheckSignals() != 0)
    throw nanobind::python_error();
}

std::function<void()> signal_checker() {
  return [last = Clock::now()]() mutable {
    if (Clock::now() - last < report_interval) return;
    with_gil([] { check_signals(0); });
    last = Clock::now();
  };
}

bool report_progress(double done) {
  Search::current->done = done;
  return search_goes_on();
}

bool search_goes_on() { return Search::current->goes_on(); }

}  // namespace cycle_enum::python
