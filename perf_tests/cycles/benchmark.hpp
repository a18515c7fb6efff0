// The cycle benchmarks. Each prints CSV, and returns false if a result of ours was wrong.
#pragma once

#include "machine.hpp"

#include <cycle_enum/query.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace cycle_enum::benchmark {

/// An empty path means no such file or program.
struct Settings {
  std::string table;
  std::vector<std::string> tiers;
  std::string graph;
  std::string flags;
  /// A regular expression for part of a case's name.
  std::string filter;

  std::vector<std::string> backends;
  int threads = 0;
  int repeats = 5;
  double time_limit = 60;
  std::size_t memory_limit = 0;
  std::string program;

  std::vector<std::string> algorithms = {"auto"};
  /// Each is FIELD=VALUE, or several joined by +.
  std::vector<std::string> tunings;
  /// Also time these, by the names of their flags: per-vertex and so on.
  std::vector<std::string> tables;
  std::string spaa;
  std::string cegpu;
  std::string sketch;
  std::vector<std::string> spaa_algorithms = {"johnson", "read-tarjan"};
  /// Each repeat allocates its memory anew.
  bool cold = false;
  bool all_peers = false;
  double peer_time_limit = 300;
  std::string plot;
  std::string output;

  std::vector<Index> sizes;
  std::vector<Vertex> localities = {100, 10'000, max_vertices};
  int batches = 2000;
  int rounds = 0;

  /// Its seed is the first of so many.
  Sampling sampling;
  int seeds = 1;
};

bool run_count(const Settings& settings, const Machine& machine);
bool run_estimate(const Settings& settings, const Machine& machine);
bool run_list(const Settings& settings, const Machine& machine);
bool run_update(const Settings& settings, const Machine& machine);
bool run_watch(const Settings& settings, const Machine& machine);
bool run_scale(const Settings& settings, const Machine& machine);
bool run_shapes(const Settings& settings, const Machine& machine);
bool run_write(const Settings& settings, const Machine& machine);

inline double percentile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  return samples.at(static_cast<std::size_t>(share * static_cast<double>(samples.size())));
}

/// `query`, cancelled once `seconds` have passed from now.
inline Query limited(Query query, double seconds) {
  query.prepares_for_stop = false;
  query.progress = [seconds, clock = app::Stopwatch()](double) {
    return clock.seconds() < seconds;
  };
  return query;
}

/// The median of the seconds that `run` returns, after a warm-up. A run of over two seconds has
/// nothing to gain from either, and stands alone.
template <class Run>
double median_seconds(int repeats, const Run& run) {
  constexpr double long_run = 2;
  const double first = run();
  if (first > long_run) return first;
  std::vector<double> samples(repeats);
  std::ranges::generate(samples, run);
  return percentile(samples, 0.5);
}

}  // namespace cycle_enum::benchmark
