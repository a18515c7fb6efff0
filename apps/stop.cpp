#include "stop.hpp"

#include <cycle_enum/io/write/hidden_file.hpp>

#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace cycle_enum::app {
namespace {

std::atomic<bool> stops_deferred = false;
std::atomic<ExitStatus> requested = success;
std::atomic<std::chrono::steady_clock::time_point> first_request;
int stop_event = -1;

void on_stop(int signal) {
  using namespace std::chrono_literals;
  const bool is_timer = signal == SIGALRM;
  const ExitStatus status = is_timer ? out_of_time : static_cast<ExitStatus>(128 + signal);
  const auto now = std::chrono::steady_clock::now();
  if (stops_deferred) {
    ExitStatus none = success;
    if (requested.compare_exchange_strong(none, status)) first_request = now;
    eventfd_write(stop_event, 1);
    // `timeout` signals twice at once; only a user who has waited and insists ends the search.
    if (is_timer || none == success || now - first_request.load() < 500ms) return;
  }
  io::HiddenFile::remove_all();
  const std::string_view message =
      is_timer ? "cycle-enum: stopped by --time-limit\n" : "\ncycle-enum: interrupted\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(status);
}

}  // namespace

void install_signal_handlers() {
  stop_event = eventfd(0, EFD_CLOEXEC);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, on_stop);
  // Under nohup, the run is meant to outlive its terminal.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, on_stop);
}

void start_time_limit(std::optional<std::chrono::microseconds> limit) {
  if (!limit) return;
  const itimerval timer{{}, {limit->count() / 1'000'000, limit->count() % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void defer_stops(bool deferred) { stops_deferred = deferred; }

int stop_descriptor() { return stop_event; }

ExitStatus stop_requested() { return requested; }

}  // namespace cycle_enum::app
