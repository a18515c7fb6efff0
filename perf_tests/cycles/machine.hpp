// Everything that the cycle benchmarks need Kokkos for.
#pragma once

#include <apps/backend.hpp>
#include <apps/console.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace cycle_enum::benchmark {

struct Rows {
  Vertex vertex_count = 0;
  std::vector<Event> events = {};
};

class Machine {
 public:
  /// Starts Kokkos. No names mean each of its backends; 0 threads mean its default.
  Machine(const std::vector<std::string>& backend_names, int threads);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  std::vector<std::unique_ptr<app::Backend>> backends;
};

int host_threads();

/// kronecker:SCALE:DEGREE, uniform:VERTICES:DEGREE, grid:SIDE or transactions:EVENTS.
/// Returns nothing for other text.
std::optional<Rows> generate(const std::string& model);

/// Of all Views, in every memory space.
std::int64_t live_bytes();
/// The most that live_bytes() has been since the last call.
std::int64_t take_peak_bytes();

}  // namespace cycle_enum::benchmark
