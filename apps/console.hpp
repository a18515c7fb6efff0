// What the program says on standard error: notes, timings and the progress bar.
#pragma once

#include <cycle_enum/query.hpp>

#include <chrono>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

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

/// For --explain.
std::string to_line(const SolverReport& report);

/// Follows one search at a time. Draws nothing unless standard error is a terminal and a second has
/// passed.
class ProgressBar {
 public:
  /// A search that looks endless gets the hint, once, if there is one.
  ProgressBar(std::string hint, bool may_draw);

  /// Calls `search()`. `label` stands before the bar meanwhile.
  template <class Search>
  auto during(std::string label, const Search& search) {
    struct Ending {
      ProgressBar& bar;
      ~Ending() { bar.end(); }
    } const ending{*this};
    begin(std::move(label));
    return search();
  }

  /// `done` is from 0 to 1. Does nothing between searches.
  void update(double done);
  /// Makes room for a line.
  void erase();

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  void begin(std::string label);
  void end();

  std::string label_;
  std::string hint_;
  bool draws_;
  bool visible_ = false;
  double next_update_ = never;
  Stopwatch clock_;
};

}  // namespace cycle_enum::app
