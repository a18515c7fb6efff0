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

/// The progress hook of every query: it belongs to the search that this thread is running.
bool report_progress(double done);
/// The same, where there is no news of how much is done.
bool search_goes_on();

}  // namespace cycle_enum::python
