// Runs other programs, cycle-enum among them, on a case's graph.
#pragma once

#include "cases.hpp"

#include <array>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::benchmark {

struct Finished {
  /// 124 if it ran out of time.
  int status = 0;
  double seconds = 0;
  /// Standard output and standard error.
  std::string text;

  /// The number that follows `label` in the text.
  [[nodiscard]] std::optional<double> number_after(const std::string& label) const;
  /// The histogram in the text, in the form that cycle-enum shares with its peers.
  [[nodiscard]] std::optional<Histogram> histogram() const;
};

/// A program that is written to and read from while it runs.
class Conversation {
 public:
  explicit Conversation(const std::vector<std::string>& command);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  void say(std::string_view text) const;
  void hang_up();
  /// The next line, valid until the next call. Empty at the end.
  std::string_view listen();
  /// Its most resident memory so far.
  [[nodiscard]] std::int64_t peak_kib() const;

 private:
  int child_ = 0;
  int input_ = -1;
  std::FILE* output_ = nullptr;
  std::array<char, 4096> line_ = {};
};

/// A temporary folder that holds a graph as plain rows of three whole numbers.
class Scratch {
 public:
  explicit Scratch(const io::EdgeList& list);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string graph_file() const { return folder_ / "graph.txt"; }
  [[nodiscard]] std::string result_file() const { return folder_ / "result"; }

  /// Runs `command` with `flags` after it.
  [[nodiscard]] Finished run(std::vector<std::string> command,
                             const std::vector<std::string>& flags, double time_limit) const;
  /// Runs cycle-enum on the graph, with --report-timing.
  [[nodiscard]] Finished run_program(const Settings& settings, const std::string& backend,
                                     const Query& query, std::vector<std::string> flags) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace cycle_enum::benchmark
