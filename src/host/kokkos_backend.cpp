#include <cycle_enum/host/backend.hpp>
#include <cycle_enum/host/gpu.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/parallel/device.hpp>
#include <cycle_enum/system/host.hpp>
#include <cycle_enum/system/thread_pool.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <stdexcept>

namespace cycle_enum::host {
namespace {

constexpr std::string_view threads_flag = "--kokkos-num-threads=";

/// Kokkos's OpenMP backend has a table for so many, and writes past its end with more.
constexpr int most_kokkos_threads = 512;

void start_kokkos(const SessionOptions& options, int threads) {
  std::vector<std::string> arguments = {"cycle-enum", "--kokkos-disable-warnings"};
  if (options.device) {
    const std::optional<int> gpus = find_gpus().count;
    if (gpus && (*options.device < 0 || *options.device >= *gpus)) {
      throw std::invalid_argument("the device must be below " + std::to_string(*gpus) +
                                  ", the number of GPUs");
    }
    arguments.push_back("--kokkos-device-id=" + std::to_string(*options.device));
  }
  arguments.insert(arguments.end(), options.kokkos_arguments.begin(),
                   options.kokkos_arguments.end());
  arguments.push_back(std::string(threads_flag) + std::to_string(threads));

  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  int argc = static_cast<int>(arguments.size());
  Kokkos::initialize(argc, argv.data());
  if (argc == 1) return;
  Kokkos::finalize();
  throw std::invalid_argument("Kokkos has no flag '" + std::string(argv[1]) +
                              "'; see --kokkos-help");
}

}  // namespace

std::string name_of(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  if (backend == Backend::sequential) return "sequential";
  std::string name = Cpu::name();
  if (backend == Backend::gpu) name = built_for_gpu ? Gpu::name() : "gpu";
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

std::vector<Backend> kokkos_backends() {
  if (built_for_gpu) return {Backend::cpu, Backend::gpu};
  return {Backend::cpu};
}

std::optional<Backend> backend_named(std::string_view name) {
  std::vector<Backend> backends = kokkos_backends();
  backends.insert(backends.end(), {Backend::automatic, Backend::sequential});
  for (const Backend backend : backends) {
    if (name_of(backend) == name) return backend;
  }
  return std::nullopt;
}

std::optional<std::string> why_kokkos_cannot_start() { return find_gpus().why_unusable; }

Backend fastest_backend() {
  if (!Kokkos::is_initialized()) return Backend::sequential;
  return built_for_gpu ? Backend::gpu : Backend::cpu;
}

std::size_t memory_limit_among(int processes, Backend backend) {
  const bool on_gpu = backend == Backend::gpu;
  const int memories = on_gpu ? find_gpus().count.value_or(1) : 1;
  const int sharers = (processes + memories - 1) / memories;
  const std::size_t available =
      on_gpu ? detail::available_memory(Gpu()) : detail::available_host_memory();
  return std::max<std::size_t>(available / 2 / sharers, 1);
}

/// Of all the ways to ask for threads, the one that Kokkos would heed.
int thread_count_for(const SessionOptions& options) {
  const char* variable = std::getenv("KOKKOS_NUM_THREADS");
  int threads = options.threads.value_or(variable ? std::atoi(variable) : io::thread_count());
  for (const std::string& argument : options.kokkos_arguments) {
    if (argument.starts_with(threads_flag)) threads = std::atoi(&argument[threads_flag.size()]);
  }
  if (threads < 1) throw std::invalid_argument("the number of threads must be at least 1");
  return std::min(threads, most_kokkos_threads);
}

Session::Session(const SessionOptions& options) {
  if (Kokkos::is_initialized()) return;
  const int threads = thread_count_for(options);
  io::set_thread_count(threads);
  if (options.backend == Backend::sequential) return;
  if (const auto why = why_kokkos_cannot_start()) {
    if (options.backend == Backend::automatic) return;
    throw std::invalid_argument(*why);
  }
  start_kokkos(options, std::min(threads, detail::most_openmp_threads()));
  started_kokkos_ = true;
}

Session::~Session() {
  if (started_kokkos_) Kokkos::finalize();
}

}  // namespace cycle_enum::host
