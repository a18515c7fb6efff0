// Counting, beside the peers. A ratio is given only between runs with equal histograms.
#include "measurement.hpp"

#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/workspace.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <sstream>

namespace cycle_enum::benchmark {
namespace {

Tuning parse_tuning(const std::string& text) {
  const std::map<std::string, int Tuning::*> fields = {{"team_size", &Tuning::team_size},
                                                       {"teams", &Tuning::teams},
                                                       {"queue_size", &Tuning::queue_size},
                                                       {"table_size", &Tuning::table_size},
                                                       {"round_steps", &Tuning::round_steps}};
  Tuning tuning;
  std::istringstream stream(text);
  for (std::string field; std::getline(stream, field, '='); stream.ignore()) {
    if (!fields.contains(field) || !(stream >> tuning.*fields.at(field))) {
      throw std::invalid_argument("--tuning " + text +
                                  " is not FIELD=NUMBER for a field of Tuning");
    }
  }
  return tuning;
}

const std::map<std::string, Credit> tables = {{"per-vertex", Credit::vertex},
                                              {"per-edge", Credit::edge},
                                              {"per-row", Credit::row},
                                              {"per-closing-row", Credit::closing_row}};

/// Each cycle is credited once for each of its hops, or once.
void check_sums(const CreditTable& table, Credit credit) {
  std::map<int, Count> left;
  for (const auto& [length, cycles] : table.histogram.by_length)
    left[length] = cycles * (credit == Credit::closing_row ? 1 : length);
  for (const Cell& cell : table.cells) left[cell.length] -= cell.cycles;
  if (table.histogram.complete &&
      std::ranges::any_of(left, [](const auto& sum) { return sum.second != 0; }))
    throw std::runtime_error("a table does not sum to its histogram");
}

/// Like compute_seconds, the time includes the copy of the edges to a device.
Measurement measure_library(const Settings& settings, Query query, const host::Graph& graph,
                            Measurement run) {
  query.algorithm = algorithm_named(run.algorithm);
  query.tuning = parse_tuning(run.tuning);
  Workspace workspace;
  if (!settings.cold) query.workspace = &workspace;
  take_peak_bytes();
  const auto count_once = [&] {
    const app::Stopwatch clock;
    const Query timed = limited(query, settings.time_limit);
    const auto credit = tables.find(run.runner);
    const CreditTable table =
        credit != tables.end()
            ? graph.count_per(credit->second, timed)
            : CreditTable{
                  run.algorithm == "spgemm" ? graph.count_by_spgemm(timed) : graph.count(timed),
                  {}};
    const double seconds = clock.seconds();
    if (credit != tables.end()) check_sums(table, credit->second);
    const Histogram& result = table.histogram;
    if (run.histogram && run.histogram->complete && result.complete && result != *run.histogram) {
      throw std::runtime_error("two runs of one count gave different histograms");
    }
    run.histogram = result;
    return seconds;
  };
  run.copy_seconds = graph.upload_seconds();
  run.seconds = graph.upload_seconds() + median_seconds(settings.repeats, count_once);
  if (!run.histogram->complete) run.histogram.reset();
  if (run.backend != "sequential") run.peak_bytes = take_peak_bytes();
  return run;
}

std::vector<Measurement> measure(const Settings& settings, const Machine& machine,
                                 const Case& job) {
  const bool needs_file =
      !(settings.program + settings.spaa + settings.cegpu + settings.sketch).empty();
  const auto scratch = needs_file ? std::make_unique<Scratch>(*job.list) : nullptr;
  std::vector<std::string> tunings = settings.tunings;
  tunings.insert(tunings.begin(), "");
  std::vector<Measurement> runs;
  for (const host::Backend backend : machine.backends) {
    static_cast<void>(host::load(job.list, backend));  // Warms up the copy to the device.
    const auto graph = host::load(job.list, backend);
    for (const std::string& algorithm : settings.algorithms) {
      if (algorithm == "spgemm" && (job.list->timed || job.query.max_length > 4)) continue;
      for (const std::string& tuning : tunings) {
        runs.push_back(measure_library(settings, job.query, *graph,
                                       {"library", host::name_of(backend), algorithm, tuning}));
      }
      for (const std::string& table : settings.tables) {
        if (algorithm == "spgemm" || (table.ends_with("row") && job.query.mode != Mode::temporal))
          continue;
        runs.push_back(measure_library(settings, job.query, *graph,
                                       {table, host::name_of(backend), algorithm}));
      }
      if (settings.program.empty()) continue;
      Measurement run{"program", host::name_of(backend), algorithm};
      run.seconds = median_seconds(settings.repeats, [&] {
        const Finished process =
            scratch->run_program(settings, run.backend, job.query, {"--algorithm", algorithm});
        run.histogram = process.histogram();
        if (!run.histogram) app::print_line(process.text);
        return process.number_after("compute_seconds=").value_or(process.seconds);
      });
      runs.push_back(run);
    }
  }
  if (scratch) std::ranges::copy(measure_peers(settings, job, *scratch), std::back_inserter(runs));
  return runs;
}

/// How many times faster `ours` is than the peer's best run. Our Johnson and Read-Tarjan are held
/// against the peer's same algorithm.
std::optional<double> speedup(const Measurement& ours, const std::string& peer,
                              const std::vector<Measurement>& runs) {
  std::optional<double> best;
  for (const Measurement& theirs : runs) {
    if (!ours.is_ours() || theirs.runner != peer || theirs.seconds == 0) continue;
    if (!ours.histogram || theirs.histogram != ours.histogram) continue;
    if (ours.algorithm != "auto" && theirs.algorithm != ours.algorithm) continue;
    best = std::min(best.value_or(INFINITY), theirs.seconds / ours.seconds);
  }
  return best;
}

/// Holds a run against the expected histogram or, without one, against the case's other runs.
std::string verdict(const Measurement& run, const Case& job, const std::vector<Measurement>& runs) {
  if (!run.histogram) return "unfinished";
  if (job.expected) return run.histogram == job.expected ? "right" : "DIFFERS";
  const auto other = std::ranges::find_if(runs, [&](const Measurement& candidate) {
    return &candidate != &run && candidate.histogram;
  });
  if (other == runs.end()) return "unchecked";
  return run.histogram == other->histogram ? "agrees" : "DIFFERS";
}

}  // namespace

bool run_count(const Settings& settings, const Machine& machine) {
  fmt::print(
      "case,runner,backend,algorithm,tuning,threads,seconds,peak_mib,cycles,result,"
      "times_spaa,times_cegpu,times_sketch,copy_seconds\n");
  bool right = true;
  std::vector<CaseResult> results;
  std::map<std::string, std::vector<double>> speedups;
  for_each_case(settings, "count", [&](const Case& job) {
    const std::vector<Measurement> runs = measure(settings, machine, job);
    results.push_back({job.name});
    for (const Measurement& run : runs) {
      const std::string result = verdict(run, job, runs);
      if (result != "DIFFERS") results.back().measurements.push_back(run);
      right = right && !(run.is_ours() && result == "DIFFERS");
      fmt::print("{},{},{},{},{},{},{:.6f},{},{},{}", io::quote(job.name, io::Format::csv),
                 run.runner, run.backend, run.algorithm, run.tuning, host_threads(), run.seconds,
                 run.peak_bytes ? std::to_string(*run.peak_bytes >> 20) : "",
                 run.histogram ? fmt::to_string(run.histogram->total()) : "", result);
      for (const std::string peer : {"spaa", "cegpu", "sketch"}) {
        const std::optional<double> ratio = speedup(run, peer, runs);
        fmt::print(",{}", ratio ? fmt::format("{:.2f}", *ratio) : "");
        if (ratio) speedups[run.label() + " against " + peer].push_back(*ratio);
      }
      fmt::print(",{}\n", run.copy_seconds ? fmt::format("{:.6f}", *run.copy_seconds) : "");
    }
    if (!settings.plot.empty()) io::write_file(settings.plot, plot_times(results));
  });

  for (const auto& [pair, ratios] : speedups) {
    double log_sum = 0;
    for (const double ratio : ratios) log_sum += std::log(ratio);
    app::print_line(fmt::format("{}: {:.1f}x (geometric mean of {} cases), at worst {:.2f}x", pair,
                                std::exp(log_sum / static_cast<double>(ratios.size())),
                                ratios.size(), std::ranges::min(ratios)));
  }
  return right;
}

}  // namespace cycle_enum::benchmark
