// cycle-enum: parses the flags, reads the graph, runs the task, and turns errors into a status.
#include "job.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cycle_enum::app {
namespace {

/// Building a graph frees and allocates arrays of its size many times over. Left alone, glibc gives
/// each back to the kernel, and clearing fresh pages then takes a third of the time.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_ARENA_MAX, 1);
#endif
}

void share_the_machine(Options& options, const Cluster& cluster) {
  if (options.task != Task::count || options.spgemm || options.estimate) {
    throw io::UsageError(
        "several MPI ranks only share the search for a count: run this without mpirun");
  }
  if (options.given.contains("--shard"))
    throw io::UsageError("MPI gives each rank its shard: leave out --shard");
  if (options.input == "-" || options.through_file == "-" || options.exclude_file == "-")
    throw io::UsageError("each MPI rank reads the input: give a file, not -");

  options.query.shard = {cluster.rank(), cluster.size()};
  if (!options.session.threads && std::getenv("OMP_NUM_THREADS") == nullptr) {
    const int fair_share =
        static_cast<int>(std::thread::hardware_concurrency()) / cluster.local_size();
    options.session.threads = std::clamp(fair_share, 1, io::thread_count());
  }
}

/// Where a build for a GPU finds none, only the sequential backend is left.
void do_without_a_missing_gpu(Options& options) {
  host::Backend& backend = options.session.backend;
  if (backend == host::Backend::sequential) return;
  const std::optional<std::string> why = host::why_kokkos_cannot_start();
  if (!why) return;
  const std::string fix = "; for all cores, build against a Kokkos without CUDA";
  if (backend != host::Backend::automatic)
    throw io::UsageError(*why + ": use --backend sequential" + fix);
  print_note(*why + ", so the slow sequential backend runs" + fix);
  backend = host::Backend::sequential;
  check_options(options);
}

template <class Start>
auto blaming_the_flags(const Start& start) try {
  return start();
} catch (const std::invalid_argument& error) {
  throw io::UsageError(error.what());
}

host::Session start_session(const Options& options) {
  return blaming_the_flags([&] { return host::Session(options.session); });
}

ExitStatus run(int argc, char** argv, Cluster& cluster) {
  std::optional<Options> parsed = parse_options(argc, argv);
  if (!parsed) return success;
  Options& options = *parsed;
  if (std::ranges::count(options.session.kokkos_arguments, "--kokkos-help") > 0) {
    start_session(options);
    return success;
  }
  check_options(options);
  if (cluster.size() > 1) share_the_machine(options, cluster);
  for (const std::string& path : options.outputs()) {
    if (!path.empty() && cluster.is_first()) io::check_writable(path);
  }
  // An estimate keeps its own time, which begins once the graph is built.
  if (!options.estimate) start_time_limit(options.time_limit);
  std::future<Input> input;
  if (options.task != Task::watch)
    input = blaming_the_flags([&] { return start_reading(options); });
  do_without_a_missing_gpu(options);
  const host::Session session = start_session(options);

  if (options.task == Task::watch) return run_watch(options);
  Job job(options, input.get(), cluster);
  switch (options.task) {
    case Task::list:
      return run_list(job);
    case Task::update:
      return run_update(job);
    case Task::bfs:
      return run_bfs(job);
    default:
      return options.estimate ? run_estimate(job) : run_count(job);
  }
}

ExitStatus run_or_say_why_not(int argc, char** argv, Cluster& cluster) {
  const auto fail = [&](ExitStatus status, const char* why) {
    if (cluster.fail(status)) print_note(why);
    return status;
  };
  try {
    return cluster.worst(run(argc, argv, cluster));
  } catch (const FailureElsewhere& other) {
    return other.status;
  } catch (const io::UsageError& error) {
    return fail(bad_usage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failure, "out of memory; a lower --memory-limit leaves more of it for the graph");
  } catch (const std::exception& error) {
    return fail(failure, error.what());
  }
}

}  // namespace
}  // namespace cycle_enum::app

int main(int argc, char** argv) {
  using namespace cycle_enum::app;
  keep_freed_memory();
  Cluster cluster;
  install_signal_handlers();
  const ExitStatus status = run_or_say_why_not(argc, argv, cluster);
  // Once one rank has failed, mpirun signals those that are still on their way out.
  defer_stops();
  return status;
}
