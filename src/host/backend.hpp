// Where the work is done, chosen at run time. Plain C++, like all headers of this folder.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cycle_enum::host {

enum class Backend {
  automatic,
  sequential,  ///< The serial reference, which does without Kokkos.
  cpu,         ///< Kokkos's default host execution space.
  gpu          ///< Kokkos's default execution space, where that is another.
};

/// "auto", "sequential", or Kokkos's name for the space in lower case, such as "openmp" or "cuda".
std::string name_of(Backend backend);
/// Nothing if this build has no backend of that name.
std::optional<Backend> backend_named(std::string_view name);
/// Those that this build has: `cpu`, and perhaps `gpu`.
std::vector<Backend> kokkos_backends();

/// A Kokkos that was built for a GPU starts on none of its backends without one.
std::optional<std::string> why_kokkos_cannot_start();

/// What `automatic` stands for: `sequential` unless Kokkos runs.
Backend fastest_backend();

/// A Query::memory_limit for each of so many processes that work on this machine at once.
std::size_t memory_limit_among(int processes, Backend backend);

struct SessionOptions {
  /// The graphs' backend. `sequential` leaves Kokkos alone, and so does `automatic` if it must.
  Backend backend = Backend::automatic;
  /// For reading, too. Fewer are used if OpenMP or Kokkos cannot give so many.
  std::optional<int> threads = {};
  /// By default, Kokkos deals the GPUs out to the MPI ranks of a machine.
  std::optional<int> device = {};
  /// Such as --kokkos-tools-libs=FILE.
  std::vector<std::string> kokkos_arguments = {};
};

/// The threads that a session will read with. Throws std::invalid_argument for less than one.
int thread_count_for(const SessionOptions& options);

/// Keeps Kokkos running for a program that does not use it otherwise, and outlives the graphs.
/// Where Kokkos runs already, it is left as it is. A process can start Kokkos only once.
class Session {
 public:
  /// Throws std::invalid_argument for a backend, device or argument that cannot be used.
  explicit Session(const SessionOptions& options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

 private:
  bool started_kokkos_ = false;
};

}  // namespace cycle_enum::host
