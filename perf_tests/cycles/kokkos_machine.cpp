#include "machine.hpp"

#include <perf_tests/generators.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace cycle_enum::benchmark {
namespace {

std::int64_t live = 0;
std::int64_t peak = 0;

template <class Model>
Rows rows_of(const Model& model) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const auto rows = generators::generate(exec, model);
  return {rows.vertex_count, generators::to_events(exec, rows)};
}

}  // namespace

Machine::Machine(const std::vector<std::string>& backend_names, int threads)
    : session_({.backend = host::Backend::cpu,
                .threads = threads > 0 ? std::optional(threads) : std::nullopt}) {
  for (const std::string& name : backend_names) {
    const std::optional<host::Backend> backend = host::backend_named(name);
    if (!backend) throw std::invalid_argument("--backend names one that this build does not have");
    backends.push_back(*backend);
  }
  if (backends.empty()) backends = host::kokkos_backends();

  if (std::getenv("KOKKOS_TOOLS_LIBS") != nullptr) return;  // A profiler keeps its callbacks.
  using Kokkos::Tools::SpaceHandle;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        live += static_cast<std::int64_t>(bytes);
        peak = std::max(peak, live);
      });
  Kokkos::Tools::Experimental::set_deallocate_data_callback(
      [](SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        live -= static_cast<std::int64_t>(bytes);
      });
}

int host_threads() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

std::optional<Rows> generate(const std::string& model) {
  std::istringstream fields(model);
  std::string name;
  int size = 0;
  int degree = 0;
  std::getline(fields, name, ':');
  if (!(fields >> size)) return std::nullopt;
  if (name == "grid") return rows_of(generators::Grid{size, size});
  if (name == "transactions") return rows_of(generators::Transactions{.events = size});
  if (name == "payments") return rows_of(generators::payments(size));
  if (!(fields.ignore() >> degree)) return std::nullopt;
  if (name == "kronecker") return rows_of(generators::Kronecker{size, degree});
  if (name == "uniform") return rows_of(generators::Uniform{size, degree});
  return std::nullopt;
}

std::int64_t live_bytes() { return live; }

std::int64_t take_peak_bytes() { return std::exchange(peak, live); }

}  // namespace cycle_enum::benchmark
