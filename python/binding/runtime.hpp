// How Python's threads share Kokkos, and how long it lives.
//
// The library is called by one thread at a time: the one that has the turn. No thread waits for the
// GIL while it has the turn, so the two cannot deadlock. A search passes the turn on between
// launches, so a long one holds up neither another thread nor a fork.
#pragma once

#include <cycle_enum/host/backend.hpp>

#include <functional>
#include <memory>

namespace cycle_enum::python {

/// Once, as the module is imported.
void prepare_for_fork_and_exit();

/// Starts Kokkos. Throws std::runtime_error if it runs already.
void configure(const host::SessionOptions& options);

/// With the GIL: gives it up while `work` runs.
void without_gil(const std::function<void()>& work);

/// Within without_gil(), and outside the library: takes it back while `work` runs.
void with_gil(const std::function<void()>& work);

/// With the GIL: gives it up while `work` runs in its turn. Starts Kokkos if that is the first.
void in_library(const std::function<void()>& work);

/// Within in_library(): gives up the turn while `work` runs with the GIL.
void in_python(const std::function<void()>& work);

/// With the GIL: runs `destroy` in its turn, unless this process cannot use Kokkos.
void destroy_in_library(const std::function<void()>& destroy);

template <class T>
struct DeleteInLibrary {
  void operator()(T* object) const {
    destroy_in_library([object] { delete object; });
  }
};

/// Holds an object that has Views, for a Python object.
template <class T>
using Owned = std::unique_ptr<T, DeleteInLibrary<T>>;

}  // namespace cycle_enum::python
