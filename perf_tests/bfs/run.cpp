// Times every search from the same sources, and reports no time whose distances are wrong.
#include <cycle_enum/bfs.hpp>
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/reference/bfs.hpp>
#include <perf_tests/generators.hpp>

#include "peer.hpp"
#include "settings.hpp"

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>

namespace cycle_enum::bfs_benchmark {
namespace {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
using HostGraph = Graph<Kokkos::HostSpace>;

constexpr int batch_size = 64;

Graph<Device::memory_space> load(const std::string& name) {
  const auto generated = [](const auto& model) {
    return generators::to_graph(Device{}, generators::generate(Device{}, model));
  };
  const auto size = [&] { return std::stoi(name.substr(name.find(':') + 1)); };
  if (name.starts_with("kronecker:"))
    return generated(generators::Kronecker{.scale = size(), .symmetric = true});
  if (name.starts_with("uniform:")) {
    if (size() < 0 || size() > 30) throw std::invalid_argument("a scale must be from 0 to 30");
    return generated(generators::Uniform{.vertices = Vertex{1} << size(), .symmetric = true});
  }
  if (name.starts_with("grid:")) return generated(generators::Grid{size(), size()});
  const io::EdgeList list = io::read_edge_list(name, {});
  return graph_from_edges(Device{}, static_cast<std::int64_t>(list.names.size()), list.events());
}

template <class MemorySpace>
HostGraph on_host(const Graph<MemorySpace>& graph) {
  if constexpr (std::is_same_v<MemorySpace, Kokkos::HostSpace>) {
    return graph;
  } else {
    const auto copy = [](const auto& view) {
      auto host = detail::uninitialized_array<Index>(Host{}, view.label(), view.size());
      Kokkos::deep_copy(host, view);
      return host;
    };
    detail::GraphArrays<Kokkos::HostSpace> arrays;
    arrays.vertex_count = graph.vertex_count();
    arrays.out = {copy(graph.out().offsets), copy(graph.out().neighbors)};
    arrays.in = {copy(graph.in().offsets), copy(graph.in().neighbors)};
    return HostGraph(arrays);
  }
}

HostRows rows_of(const Adjacency<Kokkos::HostSpace>& rows) {
  return {{rows.offsets.data(), rows.offsets.size()},
          {rows.neighbors.data(), rows.neighbors.size()}};
}

/// Random vertices that have an edge to follow, as in Graph500.
std::vector<Vertex> pick_sources(const HostGraph& graph) {
  if (graph.edge_count() == 0) throw std::invalid_argument("the graph has no edges");
  std::mt19937_64 random(1);
  std::vector<Vertex> sources;
  while (sources.size() < batch_size) {
    const auto v = static_cast<Vertex>(random() % graph.vertex_count());
    if (graph.out().offsets(v + 1) > graph.out().offsets(v)) sources.push_back(v);
  }
  return sources;
}

KOKKOS_FUNCTION std::uint64_t checksum_term(std::int64_t v, Distance distance) {
  return static_cast<std::uint64_t>((v + 1) * (distance + 1));
}

template <class Exec>
std::uint64_t checksum(const Exec& exec, const Distance* distances, Vertex vertices) {
  std::uint64_t sum = 0;
  Kokkos::parallel_reduce(
      "checksum", detail::indices_below(exec, vertices),
      KOKKOS_LAMBDA(std::int64_t v, std::uint64_t & part) {
        part += checksum_term(v, distances[v]);
      },
      sum);
  return sum;
}

std::vector<std::uint64_t> reference_checksums(HostRows rows, std::span<const Vertex> sources) {
  std::vector<std::uint64_t> sums(sources.size());
  Kokkos::parallel_for(
      "reference", detail::indices_below(Host{}, sources.size()), [&](std::int64_t s) {
        const auto distances =
            reference::bfs(rows.offsets, rows.neighbors, sources.subspan(s, 1)).distances;
        for (std::int64_t v = 0; v < std::ssize(distances); ++v)
          sums[s] += checksum_term(v, distances[v]);
      });
  Host{}.fence();
  return sums;
}

/// The median, after one run to warm up.
template <class Action>
double seconds_of(int repeats, const Action& action) {
  action();
  std::vector<double> times(repeats);
  for (double& time : times) {
    const Kokkos::Timer timer;
    action();
    time = timer.seconds();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// The searches of one graph.
class Comparison {
 public:
  Comparison(const Settings& settings, std::string name, const HostGraph& graph)
      : settings_(settings),
        name_(std::move(name)),
        batch_sources_(pick_sources(graph)),
        sources_(batch_sources_.begin(), batch_sources_.begin() + settings.sources),
        expected_(reference_checksums(rows_of(graph.out()), sources_)) {
    if (!settings.host_peers.empty() || !settings.device_peers.empty())
      file_.emplace(rows_of(graph.out()), rows_of(graph.in()));
  }

  [[nodiscard]] bool all_right() const { return all_right_; }

  template <class Exec>
  void run(const Exec& exec, const Graph<typename Exec::memory_space>& graph,
           const std::vector<Peer>& peers) {
    backend_ = Exec::name();
    default_seconds_.reset();
    for (const Variant& variant : settings_.variants) time_searches(exec, graph, variant);
    if (!settings_.skip_batch) time_batches(exec, graph);
    for (const auto& [name, command] : peers)
      report(name, 0, file_->run(command, sources_), expected_);
  }

 private:
  template <class Exec>
  void time_searches(const Exec& exec, const Graph<typename Exec::memory_space>& graph,
                     const Variant& variant) {
    const auto tree = bfs(exec, graph, sources_[0], variant.options);
    const Kokkos::Timer timer;
    BfsWorkspace workspace(exec, graph, variant.options);
    exec.fence();
    const double preparation = timer.seconds();
    std::vector<Result> results;
    for (const Vertex source : sources_) {
      const double seconds = seconds_of(settings_.repeats, [&] { workspace.search(source, tree); });
      results.push_back({seconds, checksum(exec, tree.distances.data(), graph.vertex_count())});
    }
    report(variant.name, preparation, results, expected_);
  }

  /// A batch is checked and timed against the same 64 searches one by one.
  template <class Exec>
  void time_batches(const Exec& exec, const Graph<typename Exec::memory_space>& graph) {
    const Vertex vertices = graph.vertex_count();
    const auto tree = bfs(exec, graph, sources_[0]);
    BfsWorkspace single(exec, graph);
    std::vector<Result> results;
    std::vector<std::uint64_t> expected = expected_;
    for (const Vertex source : batch_sources_) {
      const Kokkos::Timer timer;
      single.search(source, tree);
      results.push_back({timer.seconds(), checksum(exec, tree.distances.data(), vertices)});
      if (results.size() > expected.size()) expected.push_back(results.back().checksum);
    }
    report("one by one", 0, results, expected);

    const auto trees = bfs_batch(exec, graph, batch_sources_, {.max_depth = 0});
    for (const Variant& variant : settings_.batch_variants) {
      const Kokkos::Timer timer;
      BfsBatchWorkspace workspace(exec, graph, variant.options);
      const double preparation = timer.seconds();
      const double seconds =
          seconds_of(settings_.repeats, [&] { workspace.search(batch_sources_, trees); });
      for (std::int64_t s = 0; s < batch_size; ++s) {
        results[s] = {seconds / batch_size,
                      checksum(exec, trees.distances.data() + s * vertices, vertices)};
      }
      report(variant.name, preparation, results, expected);
    }
  }

  void report(const std::string& search, double preparation, const std::vector<Result>& results,
              const std::vector<std::uint64_t>& expected) {
    std::ostringstream row;
    row << csv(name_) << ',' << backend_ << ',' << csv(search) << ',';
    if (std::ranges::equal(results, expected, {}, &Result::checksum)) {
      double seconds = 0;
      for (const Result& result : results)
        seconds += result.seconds / static_cast<double>(results.size());
      if (!default_seconds_) default_seconds_ = seconds;
      row << std::setprecision(4) << 1e3 * preparation << ',' << 1e3 * seconds << ','
          << seconds / *default_seconds_ << ",right";
    } else {
      row << ",,,wrong";
      all_right_ = false;
    }
    std::cout << row.str() << std::endl;
  }

  static std::string csv(const std::string& text) {
    std::ostringstream field;
    field << std::quoted(text, '"', '"');
    return field.str();
  }

  const Settings& settings_;
  std::string name_;
  std::vector<Vertex> batch_sources_;
  std::vector<Vertex> sources_;
  std::vector<std::uint64_t> expected_;
  std::optional<GraphFile> file_;
  std::string backend_;
  std::optional<double> default_seconds_;
  bool all_right_ = true;
};

}  // namespace

bool run(const Settings& settings) {
  constexpr bool has_device = !std::is_same_v<Device, Host>;
  if (!has_device && !settings.device_peers.empty())
    throw std::invalid_argument("--device-peer needs a build with a GPU backend");
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  std::cout << "graph,backend,search,preparation_ms,ms_per_search,relative_to_default,distances\n";
  bool all_right = true;
  for (const std::string& name : settings.graphs) {
    const Kokkos::Timer timer;
    const auto graph = load(name);
    Device{}.fence();
    std::cerr << name << ": " << graph.vertex_count() << " vertices, " << graph.edge_count()
              << " edges, loaded and built in " << timer.seconds() << " s\n";
    const HostGraph host_graph = on_host(graph);
    Comparison comparison(settings, name, host_graph);
    if (has_device) comparison.run(Device{}, graph, settings.device_peers);
    comparison.run(Host{}, host_graph, settings.host_peers);
    all_right = all_right && comparison.all_right();
  }
  return all_right;
}

}  // namespace cycle_enum::bfs_benchmark
