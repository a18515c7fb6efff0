#include "process.hpp"

#include <cycle_enum/io/write/output.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>

namespace cycle_enum::benchmark {
namespace {

/// Returns the child, whose output goes to the file `log`.
pid_t spawn(std::vector<std::string> command, const std::string& log) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

  // OpenMP may have bound this thread to one core, and the child would inherit that.
  cpu_set_t bound;
  cpu_set_t all;
  std::memset(&all, 0xff, sizeof all);
  sched_getaffinity(0, sizeof bound, &bound);
  if (std::getenv("OMP_PROC_BIND") != nullptr || std::getenv("OMP_PLACES") != nullptr) {
    sched_setaffinity(0, sizeof all, &all);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  sched_setaffinity(0, sizeof bound, &bound);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
  return child;
}

}  // namespace

std::optional<double> Finished::number_after(const std::string& label) const {
  const std::size_t place = text.find(label);
  if (place == std::string::npos) return std::nullopt;
  return std::stod(text.substr(place + label.size()));
}

std::optional<Histogram> Finished::histogram() const {
  const std::size_t header = text.find("# cycle_size, num_of_cycles\n");
  if (status != 0 || header == std::string::npos) return std::nullopt;
  std::istringstream rows(text.substr(text.find('\n', header)));
  Histogram histogram;
  int length = 0;
  char comma = 0;
  for (std::string digits; rows >> length >> comma >> digits;) {
    Count cycles = 0;
    for (const char digit : digits) cycles = 10 * cycles + (digit - '0');
    histogram.add(length, cycles);
  }
  return histogram;
}

Workspace::Workspace(const io::EdgeList& list) {
  std::string pattern = std::filesystem::temp_directory_path() / "cycle-enum-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  folder_ = pattern;
  // The peers, which do not run on such a graph, take no header.
  const bool is_wide = list.has_amounts || list.has_kinds;
  std::string text = is_wide ? "source target time amount kind\n" : "";
  for (std::size_t i = 0; i < list.sources.size(); ++i) {
    const auto [source, target, time, amount, kind] = list.event(i);
    fmt::format_to(std::back_inserter(text), "{} {} {}", source, target, time);
    text += is_wide ? fmt::format(" {} {}\n", amount, kind) : "\n";
  }
  io::write_file(graph_file(), text);
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Finished Workspace::run(std::vector<std::string> command, const std::vector<std::string>& flags,
                        double time_limit) const {
  command.insert(command.begin(),
                 {"timeout", "--foreground", "--kill-after=5", std::to_string(time_limit)});
  command.insert(command.end(), flags.begin(), flags.end());
  const std::string log = folder_ / "log";
  const app::Stopwatch clock;
  int status = 0;
  waitpid(spawn(std::move(command), log), &status, 0);
  const double seconds = clock.seconds();
  std::ostringstream text;
  text << std::ifstream(log).rdbuf();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, seconds, text.str()};
}

Finished Workspace::run_program(const Settings& settings, const std::string& backend,
                                const Query& query, std::vector<std::string> flags) const {
  flags.insert(flags.begin(),
               {settings.program, graph_file(), "--backend", backend, "--report-timing"});
  if (backend != "sequential") {
    flags.insert(flags.end(), {"--threads", std::to_string(host_threads())});
    if (query.memory_limit != 0) {
      flags.insert(flags.end(), {"--memory-limit", std::to_string(query.memory_limit)});
    }
  }
  return run(flags, flags_of(query), settings.time_limit);
}

}  // namespace cycle_enum::benchmark
