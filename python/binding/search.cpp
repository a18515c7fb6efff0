#include "search.hpp"

#include "runtime.hpp"

#include <chrono>
#include <exception>
#include <utility>

namespace cycle_enum::python {
namespace {

using Clock = std::chrono::steady_clock;

/// Taking the GIL from a busy thread costs 5 ms.
constexpr std::chrono::milliseconds report_interval(100);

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

  void rethrow() const {
    if (raised_) std::rethrow_exception(raised_);
  }

  static inline thread_local Search* current = nullptr;
  double done = 0;

 private:
  void report() {
    try {
      if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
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
  in_library(work);
  running.rethrow();
}

bool report_progress(double done) {
  Search::current->done = done;
  return search_goes_on();
}

bool search_goes_on() { return Search::current->goes_on(); }

}  // namespace cycle_enum::python
