// The command line of the breadth-first search benchmark.
#include "settings.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <exception>

int main(int argc, char** argv) try {
  using namespace cycle_enum;
  bfs_benchmark::Settings settings;
  bool parts = false;
  std::vector<int> switch_ratios;
  std::vector<int> resident_edges;

  CLI::App app("Times breadth-first search on each backend, beside any peers, and prints CSV.");
  app.add_option("graphs", settings.graphs, "Files, kronecker:SCALE, uniform:SCALE or grid:SIDE")
      ->required();
  app.add_option("--sources", settings.sources, "Sources for each graph")->check(CLI::Range(1, 64));
  app.add_option("--repeats", settings.repeats, "Timed searches from each source")
      ->check(CLI::PositiveNumber);
  app.add_option("--host-peer", settings.host_peers, "NAME COMMAND: a peer of the host backend");
  app.add_option("--device-peer", settings.device_peers, "NAME COMMAND: a peer of the GPU backend");
  app.add_flag("--skip-batch", settings.skip_batch, "Time single searches only");
  app.add_flag("--parts", parts, "Also time the search with each part of its design changed");
  app.add_option("--switch-ratio", switch_ratios, "Also time these values");
  app.add_option("--resident-edges", resident_edges, "Also time these values");
  CLI11_PARSE(app, argc, argv);

  auto& variants = settings.variants;
  if (parts) {
    variants.insert(variants.end(), {{"with parents", {.parents = true}},
                                     {"top-down", {.algorithm = BfsAlgorithm::top_down}},
                                     {"dawn", {.algorithm = BfsAlgorithm::dawn}},
                                     {"no degree classes", {.tuning = {.degree_classes = false}}},
                                     {"no resident team", {.tuning = {.resident_edges = 0}}},
                                     {"no scans", {.tuning = {.scan_edges = max_events}}},
                                     {"no likely parents", {.tuning = {.parent_candidates = 0}}},
                                     {"hub cache", {.tuning = {.hub_cache = true}}}});
  }
  for (const int ratio : switch_ratios) {
    const BfsOptions options{.tuning = {.switch_ratio = ratio}};
    variants.push_back({fmt::format("switch ratio {}", ratio), options});
    settings.batch_variants.push_back({fmt::format("batch switch ratio {}", ratio), options});
  }
  for (const int edges : resident_edges) {
    variants.push_back(
        {fmt::format("resident edges {}", edges), {.tuning = {.resident_edges = edges}}});
  }
  return bfs_benchmark::run(settings) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "perf_bfs: %s\n", error.what());
  return 1;
}
