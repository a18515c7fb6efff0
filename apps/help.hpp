// What --help and --help-all say around the flags, and how they lay them out.
#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <array>
#include <set>
#include <string>
#include <vector>

namespace cycle_enum::app {

inline constexpr const char* introduction =
    R"(Count and list the directed cycles of a graph, keep the counts up to date, watch a stream, or run a BFS.

Usage: cycle-enum FILE [options]    FILE is an edge list, CSV or Matrix Market, compressed or not

Modes:
  simple                    each cycle of distinct vertices once; times play no part
  simple-time-window        once for each of its events that all other edges follow in the window
  temporal                  once for each choice of events that rise in time within the window)";

inline constexpr const char* examples = R"(
Examples:
  cycle-enum graph.txt --max-cycle-length 6
  cycle-enum transfers.csv -m temporal --time-window 1d,7d --plot cycles.svg
  cycle-enum transfers.csv -m temporal --time-window 7d --task list --through A17 --limit 10
  cycle-enum transfers.csv -m temporal --time-window 7d --amount amount --amount-ratio 0.8:1
  tail -n +1 -f transfers.csv | cycle-enum - --task watch -m temporal --time-window 7d --limit 5
  cycle-enum graph.txt --task update --changes changes.txt --max-cycle-length 6

Exit status: 0 complete, 1 bad input or failed write, 2 bad usage, 3 time limit, 130 Ctrl-C.)";

inline constexpr std::array rare_flags = {
    "--input",      "--separator",         "--skip-lines",   "--encoding",
    "--date-order", "--compare-recompute", "--deletes",      "--inserts",
    "--batch-seed", "--batch-locality",    "--seed",         "--algorithm",
    "--solver",     "--explain",           "--cuda-device",  "--cuda-scheduler",
    "--shard",      "--memory-limit",      "--report-timing"};

/// One line for each flag, under its main name.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "";
  }
  std::string make_positionals(const CLI::App* /*app*/) const override { return ""; }
  std::string make_group(std::string title, bool /*positional*/,
                         std::vector<const CLI::Option*> options) const override {
    std::string text = '\n' + title + ':';
    for (const CLI::Option* option : options) {
      if (shows_all || !rare.contains(option)) text += '\n' + line_for(option);
    }
    return text;
  }

  /// The flags that only --help-all shows.
  std::set<const CLI::Option*> rare;
  bool shows_all = false;

 private:
  static std::string line_for(const CLI::Option* option) {
    const auto& letters = option->get_snames();
    const std::string names =
        fmt::format("{}--{} {}", letters.empty() ? "" : "-" + letters[0] + ", ",
                    option->get_lnames()[0], option->get_option_text());
    return fmt::format("  {:<25} {}", names, option->get_description());
  }
};

}  // namespace cycle_enum::app
