#include "console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace cycle_enum::app {
namespace {

void print(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string roughly(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", seconds);
  if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return seconds < 48 * 3600 ? fmt::format("{:.0f} h", seconds / 3600) : "days";
}

}  // namespace

void print_line(std::string_view line) { print(fmt::format("{}\n", line)); }

void print_note(std::string_view note) { print(fmt::format("cycle-enum: {}\n", note)); }

std::string to_line(const SolverReport& report) {
  return fmt::format("solver={} problems={} {}={} seconds={:.6f}", name_of(report.solver),
                     report.problems, report.unit, report.work, report.seconds);
}

ProgressBar::ProgressBar(std::string hint, bool may_draw)
    : hint_(std::move(hint)), draws_(may_draw && isatty(STDERR_FILENO) != 0) {}

void ProgressBar::begin(std::string label) {
  label_ = std::move(label);
  next_update_ = 1;
  clock_ = Stopwatch();
}

void ProgressBar::end() {
  erase();
  next_update_ = never;
}

void ProgressBar::erase() {
  if (std::exchange(visible_, false)) print("\r\033[K");
}

void ProgressBar::update(double done) {
  const double elapsed = clock_.seconds();
  if (elapsed < next_update_) return;
  next_update_ = elapsed + 0.1;
  done = std::clamp(done, 0.0, 1.0);
  const double left = done > 0 ? elapsed * (1 - done) / done : never;

  // A few heavy starts can hold most of the work, so the estimate alone is not trusted.
  const bool looks_endless = (elapsed > 5 && left > 600) || elapsed > 30;
  if (looks_endless && !hint_.empty()) {
    erase();
    print_note("this may take very long; " + std::exchange(hint_, ""));
  }
  if (!draws_) return;
  constexpr std::size_t width = 24;
  print(fmt::format("\r{} [{:<{}}] {:4.1f}%  {}{}\033[K", label_,
                    std::string(static_cast<std::size_t>(done * width), '#'), width,
                    std::min(100 * done, 99.9), roughly(elapsed),
                    done > 0 ? fmt::format(", about {} left", roughly(left)) : ""));
  visible_ = true;
}

}  // namespace cycle_enum::app
