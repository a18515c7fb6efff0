// What the command line asks of the benchmark.
#pragma once

#include <cycle_enum/bfs_options.hpp>

#include <string>
#include <utility>
#include <vector>

namespace cycle_enum::bfs_benchmark {

struct Variant {
  std::string name;
  BfsOptions options = {};
};

/// A name and a shell command.
using Peer = std::pair<std::string, std::string>;

struct Settings {
  std::vector<std::string> graphs;
  int sources = 8;
  int repeats = 5;
  bool skip_batch = false;
  /// The first is the default, against which the others are reported.
  std::vector<Variant> variants = {{"default"}};
  std::vector<Variant> batch_variants = {{"batch"}};
  std::vector<Peer> host_peers;
  std::vector<Peer> device_peers;
};

/// Prints the results as CSV, and tells whether all of them were right.
bool run(const Settings& settings);

}  // namespace cycle_enum::bfs_benchmark
