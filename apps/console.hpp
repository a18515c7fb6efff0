// What the program says on standard error: notes, timings and the progress bar.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace cycle_enum::app {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A line for scripts, as it is.
void print_line(std::string_view line);
/// A line for people, after the program's name.
void print_note(std::string_view note);

/// Follows one search. Draws nothing unless standard error is a terminal and a second has passed.
class ProgressBar {
 public:
  /// `label` stands before the bar. Without `has_bound`, a long search gets a hint, once.
  ProgressBar(std::string label, bool has_bound, bool may_draw);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `done` is from 0 to 1.
  void update(double done);

 private:
  void erase();

  std::string label_;
  bool has_bound_;
  bool draws_;
  bool visible_ = false;
  double next_update_ = 1;
  Stopwatch clock_;
};

}  // namespace cycle_enum::app
