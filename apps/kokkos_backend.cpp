// Chooses the backend, and starts Kokkos for those that need it.
#include "backend.hpp"
#include "console.hpp"
#include "kokkos_graph.hpp"

#include <cycle_enum/io/error.hpp>

#include <Kokkos_Core.hpp>

#include <cstdlib>
#include <optional>

namespace cycle_enum::app {
namespace {

using io::UsageError;

#ifdef KOKKOS_ENABLE_OPENMP
constexpr const char* host_name = "openmp";
#else
constexpr const char* host_name = "serial";
#endif

#ifdef KOKKOS_ENABLE_CUDA
constexpr bool has_cuda = true;

/// Kokkos would abort on these.
std::optional<std::string> why_kokkos_cannot_start(const Options& options) {
  // Loading kernels on first use would count as search time.
  setenv("CUDA_MODULE_LOADING", "EAGER", /*replace=*/0);
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess) {
    return std::string("this build needs a CUDA GPU, and none is usable (") +
           cudaGetErrorString(status) + ")";
  }
  if (options.device >= devices) {
    throw UsageError("--cuda-device must be below " + std::to_string(devices) +
                     ", the number of GPUs");
  }
  return std::nullopt;
}
#else
constexpr bool has_cuda = false;

std::optional<std::string> why_kokkos_cannot_start(const Options& /*options*/) {
  return std::nullopt;
}
#endif

class KokkosSession {
 public:
  explicit KokkosSession(const Options& options) {
    std::vector<std::string> arguments = {"cycle-enum", "--kokkos-disable-warnings"};
    if (options.threads)
      arguments.push_back("--kokkos-num-threads=" + std::to_string(*options.threads));
    // Without it, Kokkos deals the devices out to the MPI ranks of a machine.
    if (options.device)
      arguments.push_back("--kokkos-device-id=" + std::to_string(*options.device));
    arguments.insert(arguments.end(), options.kokkos_arguments.begin(),
                     options.kokkos_arguments.end());
    std::vector<char*> argv(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
    int argc = static_cast<int>(arguments.size());
    guard_ = std::make_unique<Kokkos::ScopeGuard>(argc, argv.data());
    if (argc > 1)
      throw UsageError("Kokkos has no flag " + io::excerpt(argv[1]) + "; see --kokkos-help");
  }

 private:
  std::unique_ptr<Kokkos::ScopeGuard> guard_;
};

template <class ExecutionSpace>
class KokkosBackend final : public Backend {
 public:
  explicit KokkosBackend(const Options& options) : session_(options) {}

  [[nodiscard]] std::string name() const override {
    return detail::runs_on_host<ExecutionSpace> ? host_name : "cuda";
  }
  [[nodiscard]] std::unique_ptr<LoadedGraph> load(const io::EdgeList& list) const override {
    return std::make_unique<KokkosGraph<ExecutionSpace>>(list);
  }

 private:
  KokkosSession session_;
};

}  // namespace

std::unique_ptr<Backend> start_backend(const Options& options) {
  const std::string& wanted = options.backend;
  if (wanted == "sequential") return start_reference_backend(options);
  const bool on_device = wanted == "cuda" || (wanted == "auto" && has_cuda);
  if (on_device ? !has_cuda : wanted != "auto" && wanted != host_name) {
    throw UsageError("this build has no " + wanted +
                     " backend: use --backend auto, or build against a Kokkos that has it");
  }
  if (options.device && !on_device)
    throw UsageError("--cuda-device needs the cuda backend: leave it out");
  if (const auto why = why_kokkos_cannot_start(options)) {
    const std::string fix = "; for all cores, build against a Kokkos without CUDA";
    if (wanted != "auto") throw UsageError(*why + ": use --backend sequential" + fix);
    print_note(*why + ", so the slow sequential backend runs" + fix);
    return start_reference_backend(options);
  }
  if (on_device) return std::make_unique<KokkosBackend<Kokkos::DefaultExecutionSpace>>(options);
  return std::make_unique<KokkosBackend<Kokkos::DefaultHostExecutionSpace>>(options);
}

}  // namespace cycle_enum::app
