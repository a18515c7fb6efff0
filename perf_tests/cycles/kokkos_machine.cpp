#include "machine.hpp"

#include <apps/kokkos_graph.hpp>
#include <perf_tests/generators.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace cycle_enum::benchmark {
namespace {

std::int64_t live = 0;
std::int64_t peak = 0;

template <class ExecutionSpace>
class SpaceBackend final : public app::Backend {
 public:
  [[nodiscard]] std::string name() const override {
    std::string name = ExecutionSpace::name();
    for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
    return name;
  }
  [[nodiscard]] std::unique_ptr<app::LoadedGraph> load(const io::EdgeList& list) const override {
    return std::make_unique<app::KokkosGraph<ExecutionSpace>>(list);
  }
};

template <class Model>
Rows rows_of(const Model& model) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const auto rows = generators::generate(exec, model);
  return {rows.vertex_count, generators::to_events(exec, rows)};
}

}  // namespace

Machine::Machine(const std::vector<std::string>& backend_names, int threads) {
  backends.push_back(std::make_unique<SpaceBackend<Kokkos::DefaultHostExecutionSpace>>());
  if (!std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>) {
    backends.push_back(std::make_unique<SpaceBackend<Kokkos::DefaultExecutionSpace>>());
  }
  if (!backend_names.empty()) {
    backends.push_back(app::start_reference_backend({}));
    std::erase_if(backends, [&](const auto& backend) {
      return std::count(backend_names.begin(), backend_names.end(), backend->name()) == 0;
    });
    if (backends.size() < backend_names.size()) {
      throw std::invalid_argument("--backend names one that this build does not have");
    }
  }

  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (threads > 0) settings.set_num_threads(threads);
  Kokkos::initialize(settings);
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

Machine::~Machine() { Kokkos::finalize(); }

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
  if (!(fields.ignore() >> degree)) return std::nullopt;
  if (name == "kronecker") return rows_of(generators::Kronecker{size, degree});
  if (name == "uniform") return rows_of(generators::Uniform{size, degree});
  return std::nullopt;
}

std::int64_t live_bytes() { return live; }

std::int64_t take_peak_bytes() { return std::exchange(peak, live); }

}  // namespace cycle_enum::benchmark
