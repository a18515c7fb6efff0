// Chooses the backend, and starts Kokkos for those that need it.
#include "backend.hpp"
#include "console.hpp"
#include "kokkos_graph.hpp"

#include <cycle_enum/io/error.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <array>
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

/// A search follows a long path one vertex at a time, and a GPU's thread is ten times slower at
/// that.
bool follows_long_paths(const Options& options, const io::EdgeList& list) {
  constexpr int long_path = 10'000;
  const auto vertices = static_cast<std::size_t>(list.names.size());
  const int bound = options.task == Task::bfs ? options.bfs.max_depth : options.query.max_length;
  if (bound < long_path || vertices < long_path || list.sources.size() > vertices / 2 * 3)
    return false;
  std::vector<std::array<Index, 2>> degrees(vertices);
  for (const Vertex source : list.sources) ++degrees[source][0];
  for (const Vertex target : list.targets) ++degrees[target][1];
  return std::size_t(std::ranges::count(degrees, std::array<Index, 2>{1, 1})) > vertices / 10 * 9;
}

class KokkosBackend final : public Backend {
 public:
  KokkosBackend(const Options& options, bool on_device)
      : options_(options), session_(options), on_device_(on_device) {}

  [[nodiscard]] std::string name() const override { return on_device_ ? "cuda" : host_name; }

  void adapt_to(const io::EdgeList& list) override {
    const bool may_choose = options_.backend == "auto" && !options_.device;
    if (on_device_ && may_choose && follows_long_paths(options_, list)) on_device_ = false;
  }

  [[nodiscard]] std::unique_ptr<LoadedGraph> load(const io::EdgeList& list) const override {
    if (on_device_) return std::make_unique<KokkosGraph<Kokkos::DefaultExecutionSpace>>(list);
    return std::make_unique<KokkosGraph<Kokkos::DefaultHostExecutionSpace>>(list);
  }

 private:
  const Options& options_;
  KokkosSession session_;
  bool on_device_;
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
  return std::make_unique<KokkosBackend>(options, on_device);
}

}  // namespace cycle_enum::app
