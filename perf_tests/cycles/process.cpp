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
#include <utility>

namespace cycle_enum::benchmark {
namespace {

/// Returns the child, once `redirect(actions)` has said where its streams lead.
template <class Redirect>
pid_t spawn(std::vector<std::string> command, const Redirect& redirect) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions);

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

Conversation::Conversation(const std::vector<std::string>& command) {
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  child_ = spawn(command, [&](posix_spawn_file_actions_t* actions) {
    posix_spawn_file_actions_adddup2(actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(actions, out[1], STDOUT_FILENO);
  });
  close(in[0]);
  close(out[1]);
  input_ = in[1];
  output_ = fdopen(out[0], "r");
}

Conversation::~Conversation() {
  hang_up();
  std::fclose(output_);
  waitpid(child_, nullptr, 0);
}

void Conversation::say(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = write(input_, text.data(), text.size());
    if (written < 0) throw std::system_error(errno, std::generic_category(), "write");
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

void Conversation::hang_up() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

std::string_view Conversation::listen() {
  return std::fgets(line_.data(), static_cast<int>(line_.size()), output_) != nullptr ? line_.data()
                                                                                      : "";
}

std::int64_t Conversation::peak_kib() const {
  std::ifstream status(fmt::format("/proc/{}/status", child_));
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  std::int64_t kib = 0;
  status >> kib;
  return kib;
}

Scratch::Scratch(const io::EdgeList& list) {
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

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Finished Scratch::run(std::vector<std::string> command, const std::vector<std::string>& flags,
                      double time_limit) const {
  command.insert(command.begin(),
                 {"timeout", "--foreground", "--kill-after=5", std::to_string(time_limit)});
  command.insert(command.end(), flags.begin(), flags.end());
  const std::string log = folder_ / "log";
  const app::Stopwatch clock;
  int status = 0;
  const auto into_log = [&](posix_spawn_file_actions_t* actions) {
    posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
  };
  waitpid(spawn(std::move(command), into_log), &status, 0);
  const double seconds = clock.seconds();
  std::ostringstream text;
  text << std::ifstream(log).rdbuf();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, seconds, text.str()};
}

Finished Scratch::run_program(const Settings& settings, const std::string& backend,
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
