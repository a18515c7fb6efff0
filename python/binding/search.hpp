// A call of the library that reports its progress, and ends at Ctrl-C or at a time limit.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <optional>

namespace cycle_enum::python {

struct Supervision {
  /// Called with the share that is done, ten times a second. What it raises ends the search.
  nanobind::object progress = nanobind::none();
  std::optional<double> time_limit = {};
};

/// With the GIL: runs `work` in the library.
void search(const Supervision& supervision, const std::function<void()>& work);
/// The same for long work that cannot say how much is done.
void until_interrupted(const std::function<void()>& work);

/// With the GIL, for step number `step` of a long loop: throws what a signal's handler raises.
void check_signals(std::size_t step);
/// Within without_gil(), and outside the library: does the same whenever it has been a while.
std::function<void()> signal_checker();

/// The progress hook of every query: it belongs to the search that this thread is running.
bool report_progress(double done);
/// The same, where there is no news of how much is done.
bool search_goes_on();

}  // namespace cycle_enum::python
