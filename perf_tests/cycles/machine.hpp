// Everything that the cycle benchmarks need Kokkos for.
#pragma once

#include <apps/console.hpp>
#include <cycle_enum/host/graph.hpp>

#include <cstdint>
#include <optional>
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

  std::vector<host::Backend> backends;

 private:
  host::Session session_;
};

int host_threads();

/// kronecker:SCALE:DEGREE, uniform:VERTICES:DEGREE, grid:SIDE, transactions:EVENTS or
/// payments:EVENTS. Returns nothing for other text.
std::optional<Rows> generate(const std::string& model);

/// Of all Views, in every memory space.
std::int64_t live_bytes();
/// The most that live_bytes() has been since the last call.
std::int64_t take_peak_bytes();

}  // namespace cycle_enum::benchmark
