// Which flags go together. Every refusal names the fix.
#include "options.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/tables.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

namespace cycle_enum::app {
namespace {

using Flags = std::initializer_list<const char*>;

const Flags tables = {"--per-vertex", "--per-edge", "--per-row", "--per-closing-row"};

void require(bool holds, const std::string& message) {
  if (!holds) throw io::UsageError(message);
}

/// Unless `allowed`, refuses the first of `flags` that was given.
void only_if(bool allowed, const Options& options, Flags flags, std::string_view why) {
  for (const char* flag : flags) {
    require(allowed || !options.given.contains(flag), fmt::format("{} {}", flag, why));
  }
}

void check_task(const Options& o) {
  const bool count = o.task == Task::count;
  const bool list = o.task == Task::list;
  const bool update = o.task == Task::update;
  const bool watch = o.task == Task::watch;
  const bool bfs = o.task == Task::bfs;
  const Flags generated = {"--deletes", "--inserts", "--batch-seed", "--batch-locality"};
  only_if(count, o, {"--per-vertex", "--per-edge", "--per-row", "--plot"}, "needs --task count");
  only_if(count || watch, o, {"--per-closing-row"}, "needs --task count or --task watch");
  only_if(list, o, {"--sort"}, "needs --task list");
  only_if(list || watch, o, {"--limit"}, "needs --task list or --task watch");
  only_if(count || list, o, {"--distinct", "--shard"}, "needs --task count or --task list");
  only_if(count || list || watch, o, {"--through", "--through-file"},
          "needs --task count, list or watch");
  only_if(watch, o, {"--lateness", "--since"}, "needs --task watch");
  only_if(update, o, {"--changes", "--histogram", "--output-graph", "--compare-recompute"},
          "needs --task update");
  only_if(update, o, generated, "needs --task update");
  only_if(o.changes.empty(), o, generated,
          "makes a random batch: leave out either it or --changes");
  only_if(!update, o, {"--output"},
          "does not apply to --task update: use --output-graph for the graph");
  only_if(bfs, o, {"--source", "--max-depth", "--reverse"}, "needs --task bfs");
  only_if(!bfs, o,
          {"--time-window", "--max-cycle-length", "--min-cycle-length", "--cuda-scheduler",
           "--memory-limit", "--solver", "--explain", "--same", "--max-gap", "--amount-ratio",
           "--ties"},
          "does not apply to --task bfs: leave it out");
  require(!bfs || o.query.mode == Mode::simple, "--task bfs ignores times: leave out --mode");
  require(!bfs || !o.sources.empty(), "--task bfs needs --source VERTEX");
  require(list || watch || o.format != io::Format::dot, "--format dot needs --task list");
}

void check_watch(const Options& o) {
  if (o.task != Task::watch) return;
  require(o.query.mode == Mode::temporal,
          "--task watch needs --mode temporal, in which a cycle has a last row");
  only_if(o.query.max_length <= io::longest_fixed_column, o, {"--per-closing-row"},
          fmt::format("writes its header first in a watch, so it needs a --max-cycle-length of at "
                      "most {}",
                      io::longest_fixed_column));
}

void check_estimate(const Options& o) {
  only_if(o.task == Task::count, o, {"--estimate"}, "needs --task count");
  only_if(o.estimate, o, {"--tolerance", "--seed"}, "needs --estimate");
  require(
      o.estimate || (o.query.solver != Solver::draw_walks && o.query.solver != Solver::draw_paths),
      fmt::format("--solver {} needs --estimate", name_of(o.query.solver)));
  constexpr std::string_view why = "needs an exact count: leave out either it or --estimate";
  only_if(!o.estimate, o, tables, why);
  only_if(!o.estimate, o, {"--distinct", "--shard"}, why);
  require(o.sampling.tolerance < 1, "--tolerance is a share of the estimate, such as 0.05 for 5%");
}

void check_question(const Options& o) {
  const bool timed = o.query.mode != Mode::simple;
  only_if(timed, o, {"--time-window", "--time-unit", "--date-order"},
          "needs --mode simple-time-window or --mode temporal");
  only_if(timed || o.query.same_kind, o, {"--distinct"},
          "needs --mode simple-time-window, --mode temporal or --same");
  only_if(o.query.mode == Mode::temporal, o,
          {"--max-gap", "--amount-ratio", "--ties", "--per-row", "--per-closing-row"},
          "needs --mode temporal, in which a cycle's hops have an order");
  only_if(!o.read.amount.empty(), o, {"--amount-ratio", "--min-amount"},
          "needs --amount COLUMN, by name or number");
  require(!timed || !o.windows.empty(),
          fmt::format("--mode {} needs --time-window, such as 3600, 7d or all", o.mode_name));
  require(o.windows.size() <= 1 || o.task == Task::count, "several windows need --task count");
  only_if(o.windows.size() <= 1, o, tables, "takes one --time-window at a time");
  require(o.query.min_length <= o.query.max_length,
          "--min-cycle-length, which is 2 unless given, must not exceed --max-cycle-length");
  only_if(!o.read.undirected, o, {"--both-directions"},
          "is another reading than --undirected: give one of them");
}

void check_algorithm(const Options& o) {
  const bool for_bfs = o.bfs.algorithm != BfsAlgorithm::automatic;
  require(!for_bfs || o.task == Task::bfs,
          fmt::format("--algorithm {} needs --task bfs", o.algorithm_name));
  require(
      for_bfs || o.task != Task::bfs || (o.query.algorithm == Algorithm::automatic && !o.spgemm),
      "with --task bfs, --algorithm is auto, top-down, bottom-up or dawn");
  if (!o.spgemm) return;
#ifndef CYCLE_ENUM_HAS_KERNELS
  require(false, "--algorithm spgemm needs a build with Kokkos Kernels; use --algorithm auto");
#endif
  require(
      o.task == Task::count && o.query.mode == Mode::simple && o.query.max_length <= 4,
      "--algorithm spgemm needs --task count, --mode simple and a --max-cycle-length of at most 4");
  only_if(false, o,
          {"--through", "--through-file", "--distinct", "--shard", "--per-vertex", "--per-edge",
           "--solver", "--explain", "--estimate"},
          "needs another --algorithm than spgemm");
}

void check_backend(const Options& o) {
  const host::Backend backend = o.session.backend;
  if (backend != host::Backend::sequential) {
    const bool may_use_gpu = backend != host::Backend::cpu && host::kokkos_backends().size() > 1;
    only_if(may_use_gpu, o, {"--cuda-device"}, "needs the cuda backend: leave it out");
    return;
  }
  constexpr std::string_view why =
      "does not apply to the sequential backend: leave it out, or use --backend openmp or cuda";
  only_if(false, o,
          {"--cuda-device", "--cuda-scheduler", "--memory-limit", "--solver", "--explain",
           "--estimate"},
          why);
  for (const std::string& argument : o.session.kokkos_arguments)
    require(false, fmt::format("{} {}", argument, why));
  require(!o.spgemm && o.bfs.algorithm != BfsAlgorithm::bottom_up &&
              o.bfs.algorithm != BfsAlgorithm::dawn,
          fmt::format("--algorithm {} {}", o.algorithm_name, why));
}

void check_files(const Options& o) {
  const bool swallowed = o.through.size() > 1 || o.exclude.size() > 1 || o.sources.size() > 1;
  require(!o.input.empty(), swallowed
                                ? "no input file: put it before --through, --exclude or --source"
                                : "no input file: use cycle-enum FILE, or see cycle-enum --help");
  const std::array inputs = {o.input, o.changes, o.histogram, o.through_file, o.exclude_file};
  require(std::ranges::count(inputs, "-") <= 1,
          "only one of FILE, --changes, --histogram and the files of names can be -");
  require(o.plot.empty() || o.plot.ends_with(".svg") || o.plot.ends_with(".SVG"),
          "--plot writes SVG: give a name that ends with .svg");
}

/// An update may replace its graph. Whether that loses anything shows once it is read.
void check_nothing_is_replaced(const Options& o) {
  const auto refuse = [](const std::string& output, const std::string& other, const char* what) {
    require(other == "-" || !io::would_replace(output, other),
            fmt::format("{} is {}: choose another name", output, what));
  };
  const std::vector<std::string> outputs = o.outputs();
  for (const std::string& output : outputs) {
    refuse(output, "/dev/stdin", "the file behind standard input");
    if (output != o.output) refuse(output, "/dev/stdout", "the file behind standard output");
    if (output != o.output_graph) refuse(output, o.input, "the input");
    refuse(output, o.changes, "the file of changes");
    refuse(output, o.histogram, "the histogram");
    for (const std::string& names : {o.through_file, o.exclude_file})
      refuse(output, names, "a file of names");
    for (const std::string& other : outputs) {
      if (&other != &output) refuse(output, other, "given for two outputs");
    }
  }
}

}  // namespace

void check_options(const Options& options) {
  check_files(options);
  check_task(options);
  check_watch(options);
  check_estimate(options);
  check_nothing_is_replaced(options);
  check_question(options);
  check_algorithm(options);
  check_backend(options);
}

}  // namespace cycle_enum::app
