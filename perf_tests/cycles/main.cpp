// The command line of the cycle benchmarks.
#include "benchmark.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>

namespace cycle_enum::benchmark {
namespace {

CLI::Option* add_list(CLI::App* command, const std::string& flag, auto& values,
                      const std::string& help) {
  return command->add_option(flag, values, help)->delimiter(',');
}

void add_case_options(CLI::App* command, Settings& settings) {
  auto* table =
      command
          ->add_option("--table", settings.table, "Tab-separated name, tier, file, flags and peer")
          ->check(CLI::ExistingFile);
  add_list(command, "--tier", settings.tiers, "Only these tiers of the table")->needs(table);
  auto* graph =
      command
          ->add_option("--graph", settings.graph,
                       "One case: a file, kronecker:SCALE:DEGREE, "
                       "uniform:VERTICES:DEGREE, grid:SIDE, transactions:EVENTS or payments:EVENTS")
          ->excludes(table);
  command->add_option("--flags", settings.flags, "Its query, as flags of cycle-enum")->needs(graph);
}

void add_count_options(CLI::App* command, Settings& settings) {
  add_list(command, "--tuning", settings.tunings,
           "Also time these, such as team_size=64+teams=2048");
  add_list(command, "--tables", settings.tables, "Also time these, where the mode has them")
      ->check(CLI::IsMember({"per-vertex", "per-edge", "per-row", "per-closing-row"}));
  const auto add_peer = [&](const std::string& flag, std::string& path, const std::string& help) {
    command->add_option(flag, path, help)->check(CLI::ExistingFile);
  };
  add_peer("--spaa", settings.spaa, "The executable of the SPAA 2022 baseline");
  add_peer("--cegpu", settings.cegpu, "The executable of CycleEnumeration-GPU");
  add_peer("--sketch", settings.sketch, "An executable that takes FILE MODE BOUND-OR-WINDOW");
  add_list(command, "--spaa-algorithm", settings.spaa_algorithms, "Default: both")
      ->check(CLI::IsMember({"johnson", "read-tarjan"}));
  command->add_flag("--cold", settings.cold, "Give the repeats no workspace");
  command->add_flag("--all-peers", settings.all_peers, "Not just the peer that the table names");
  command->add_option("--peer-time-limit", settings.peer_time_limit, "Seconds")
      ->capture_default_str();
  command->add_option("--plot", settings.plot, "Write an SVG picture of the times");
}

void add_estimate_options(CLI::App* command, Settings& settings) {
  command->add_option("--seeds", settings.seeds, "Runs of each case")->check(CLI::PositiveNumber);
  command->add_option("--first-seed", settings.sampling.seed);
  command->add_option("--tolerance", settings.sampling.tolerance)->capture_default_str();
  command->add_flag("!--no-exact", settings.sampling.tries_exact, "Sample every length");
  command
      ->add_option("--count-time-limit", settings.peer_time_limit,
                   "Seconds for the truth, where the table has none")
      ->capture_default_str();
}

int run(int argc, char** argv) {
  Settings settings;
  CLI::App app(
      "Times cycle-enum on each backend and prints CSV. Fails if one of its results is wrong.");
  app.require_subcommand(1);
  std::function<bool(const Settings&, const Machine&)> chosen;
  const auto add_command = [&](const std::string& name, const std::string& help, auto benchmark,
                               const std::vector<Index>& sizes = {}, double time_limit = 60) {
    CLI::App* command = app.add_subcommand(name, help);
    command->preparse_callback([=, &chosen, &settings](std::size_t) {
      chosen = benchmark;
      settings.sizes = sizes;
      settings.time_limit = time_limit;
    });
    add_list(command, "--backend", settings.backends,
             "Default: each of Kokkos's; sequential is the reference");
    command->add_option("--threads", settings.threads, "For the peers too")
        ->check(CLI::PositiveNumber);
    command->add_option("--time-limit", settings.time_limit, "Seconds for each run")
        ->check(CLI::PositiveNumber)
        ->default_str(CLI::detail::to_string(time_limit));
    command->add_option("--memory-limit", settings.memory_limit, "Such as 256M")
        ->transform(CLI::AsSizeValue(false));
    if (!sizes.empty()) {
      add_list(command, "--sizes", settings.sizes,
               "Events in a graph, or changes or rows in a batch")
          ->check(CLI::PositiveNumber)
          ->default_str(CLI::detail::join(sizes));
    }
    return command;
  };
  auto* count = add_command("count", "Counting, beside any peers", run_count);
  auto* estimate =
      add_command("estimate", "The widths and the coverage of intervals", run_estimate, {}, 10);
  add_estimate_options(estimate, settings);
  auto* list = add_command("list", "Cycles listed in a second", run_list);
  auto* update = add_command("update", "Batches against recounts", run_update,
                             {1, 10, 100, 1000, 10'000, 100'000}, 10);
  auto* watch = add_command("watch", "A stream of rows, in batches of each size", run_watch,
                            {1, 128, 2048}, 5);
  watch
      ->add_option("--rounds", settings.rounds,
                   "Also pipe the rows into --program so many times, with new names")
      ->check(CLI::PositiveNumber);
  auto* scale = add_command("scale", "Ever more events", run_scale, {10'000'000, 100'000'000});
  auto* shapes =
      add_command("shapes", "Every task on awkward graphs", run_shapes, {100'000, 1'000'000}, 2);
  auto* write = app.add_subcommand("write", "A generated graph as a file");
  write->preparse_callback([&](std::size_t) { chosen = run_write; });
  write->add_option("--graph", settings.graph, "Such as payments:5000000")->required();
  write->add_option("--output", settings.output, "Its name chooses the format")->required();

  for (auto* command : {count, estimate, list, update, watch}) add_case_options(command, settings);
  for (auto* command : {count, estimate, list, update, watch, shapes}) {
    command->add_option("--case", settings.filter,
                        "A regular expression for part of a case's name");
  }
  for (auto* command : {count, list, update, watch, scale}) {
    command->add_option("--repeats", settings.repeats, "Timed runs after the warm-up")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
  }
  for (auto* command : {count, list, watch, shapes}) {
    command->add_option("--program", settings.program, "Also time this cycle-enum")
        ->check(CLI::ExistingFile);
  }
  add_list(count, "--algorithm", settings.algorithms, "Default: auto")
      ->check(CLI::IsMember({"auto", "johnson", "read-tarjan", "brute-force", "spgemm"}));
  add_list(list, "--algorithm", settings.algorithms, "Default: auto")
      ->check(CLI::IsMember({"auto", "johnson", "read-tarjan", "brute-force"}));
  add_count_options(count, settings);
  add_list(update, "--locality", settings.localities,
           "Consecutive vertices that a batch stays within")
      ->check(CLI::PositiveNumber);
  update->add_option("--batches", settings.batches, "Batches of size 1")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  // A run that is cut short keeps its rows.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return chosen(settings, Machine(settings.backends, settings.threads)) ? 0 : 1;
}

}  // namespace
}  // namespace cycle_enum::benchmark

int main(int argc, char** argv) try {
  return cycle_enum::benchmark::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "perf_cycles: %s\n", error.what());
  return 1;
}
