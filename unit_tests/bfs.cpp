// Breadth-first search against the serial reference. Parents are checked by their properties.
#include <cycle_enum/bfs.hpp>
#include <cycle_enum/reference/bfs.hpp>
#include <support/spaces.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace cycle_enum {
namespace {

struct Input {
  Vertex vertices;
  std::vector<Event> rows = {};
};

/// A `skew` above 1 makes hubs of the low vertex numbers.
Input random_graph(Vertex vertices, int edges, double skew = 1) {
  std::mt19937 random(edges);
  std::uniform_real_distribution<double> unit;
  const auto vertex = [&] { return static_cast<Vertex>(std::pow(unit(random), skew) * vertices); };
  Input input{vertices};
  for (int i = 0; i < edges; ++i) input.rows.push_back({vertex(), vertex()});
  return input;
}

Input path(Vertex vertices) {
  Input input{vertices};
  for (Vertex v = 1; v < vertices; ++v) input.rows.push_back({v - 1, v});
  return input;
}

/// Every leaf leads to hub 0, which leads to hub 1, which leads to every leaf.
Input star(Vertex vertices) {
  Input input{vertices, {{0, 1}}};
  for (Vertex leaf = 2; leaf < vertices; ++leaf)
    input.rows.insert(input.rows.end(), {{leaf, 0}, {1, leaf}});
  return input;
}

/// Each algorithm, and tunings under which small graphs take the paths of large ones.
const std::vector<BfsOptions>& variants() {
  static const std::vector<BfsOptions> all{
      {},
      {.algorithm = BfsAlgorithm::top_down},
      {.algorithm = BfsAlgorithm::bottom_up},
      {.algorithm = BfsAlgorithm::top_down, .tuning = {.scan_edges = 5}},
      {.algorithm = BfsAlgorithm::dawn},
      {.algorithm = BfsAlgorithm::dawn, .tuning = {.resident_edges = 0}},
      {.tuning =
           {.switch_ratio = 2, .resident_edges = 0, .scan_edges = max_events, .hub_cache = true}},
      {.tuning = {.switch_ratio = 60, .resident_edges = 30, .parent_candidates = 4}},
      {.algorithm = BfsAlgorithm::bottom_up,
       .tuning = {.parent_candidates = 32, .hub_cache = true}},
      {.tuning = {.resident_edges = 100, .degree_classes = false}}};
  return all;
}

template <class View>
std::vector<std::int32_t> download(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  return {host.data(), host.data() + host.size()};
}

void expect_tree(const Input& input, std::span<const Vertex> sources, const BfsOptions& options,
                 std::span<const Distance> distances, std::span<const Vertex> parents) {
  const auto expected = reference::bfs(input.vertices, input.rows, sources, options).distances;
  ASSERT_TRUE(std::ranges::equal(distances, expected));
  ASSERT_EQ(std::ssize(parents), input.vertices);
  std::vector<bool> has_parent_edge(input.vertices);
  for (Event row : input.rows) {
    if (options.reverse) std::swap(row.source, row.target);
    if (parents[row.target] == row.source) has_parent_edge[row.target] = true;
  }
  for (Vertex v = 0; v < input.vertices; ++v) {
    const bool right = distances[v] > 0
                           ? has_parent_edge[v] && distances[parents[v]] == distances[v] - 1
                           : parents[v] == (distances[v] == 0 ? v : unreached);
    ASSERT_TRUE(right) << "vertex " << v << " has parent " << parents[v];
  }
}

template <class Exec>
class Bfs : public testing::Test {
 public:
  using TestGraph = Graph<typename Exec::memory_space>;

  static TestGraph build(const Input& input) {
    return graph_from_edges(Exec{}, input.vertices, input.rows);
  }

  static void check_search(const Input& input, const TestGraph& graph,
                           const std::vector<Vertex>& sources, BfsOptions options) {
    options.parents = true;
    const auto tree = bfs(Exec{}, graph, sources, options);
    expect_tree(input, sources, options, download(tree.distances), download(tree.parents));
  }

  static void check_batch(const Input& input, const TestGraph& graph,
                          const std::vector<Vertex>& sources, BfsOptions options) {
    options.parents = true;
    const auto trees = bfs_batch(Exec{}, graph, sources, options);
    const auto distances = download(trees.distances);
    const auto parents = download(trees.parents);
    const std::size_t size = input.vertices;
    ASSERT_EQ(distances.size(), sources.size() * size);
    for (std::size_t s = 0; s < sources.size(); ++s) {
      expect_tree(input, {&sources[s], 1}, options, {&distances[s * size], size},
                  {&parents[s * size], size});
    }
  }

  /// The sources as one search and as a batch, both ways, in every variant.
  static void check(const Input& input, const std::vector<Vertex>& sources,
                    Distance max_depth = unbounded_depth) {
    const TestGraph graph = build(input);
    for (std::size_t i = 0; i < 2 * variants().size(); ++i) {
      SCOPED_TRACE(testing::Message() << "variant " << i / 2 << ", reverse " << i % 2);
      BfsOptions options = variants()[i / 2];
      options.reverse = i % 2 == 1;
      options.max_depth = max_depth;
      check_search(input, graph, sources, options);
      check_batch(input, graph, sources, options);
    }
  }
};
TYPED_TEST_SUITE(Bfs, test::Spaces);

TEST(BfsReference, FollowsDirectionSourcesAndDepth) {
  const std::vector<Event> rows{{0, 1}, {1, 2}, {0, 2}, {2, 3}, {4, 3}, {3, 3}};
  const auto search = [&](const std::vector<Vertex>& sources, const BfsOptions& options) {
    return reference::bfs(6, rows, sources, options);
  };
  EXPECT_THAT(search({0}, {}).distances, testing::ElementsAre(0, 1, 1, 2, -1, -1));
  EXPECT_THAT(search({0}, {}).parents, testing::ElementsAre(0, 0, 0, 2, -1, -1));
  EXPECT_THAT(search({0, 4}, {}).distances, testing::ElementsAre(0, 1, 1, 1, 0, -1));
  EXPECT_THAT(search({3}, {.reverse = true}).distances, testing::ElementsAre(2, 2, 1, 0, 1, -1));
  EXPECT_THAT(search({0}, {.max_depth = 1}).distances, testing::ElementsAre(0, 1, 1, -1, -1, -1));
}

TYPED_TEST(Bfs, RandomDirectedGraphs) {
  for (const Vertex vertices : {1, 2, 63, 64, 65, 3000})
    this->check(random_graph(vertices, 4 * vertices), {vertices - 1});
}

TYPED_TEST(Bfs, HubsOfEveryDegreeClass) {
  this->check(random_graph(20'000, 150'000, 5), {19'000, 7});
}

TYPED_TEST(Bfs, DisconnectedGraphs) {
  this->check(random_graph(500, 550), {3, 77, 400, 499});
  this->check({5}, {2});
}

TYPED_TEST(Bfs, Star) { this->check(star(20'000), {19'999}); }

TYPED_TEST(Bfs, DepthPast255) { this->check(path(300), {2, 20}); }

TYPED_TEST(Bfs, MillionVertexPath) {
  const Input input = path(1'000'000);
  const auto graph = this->build(input);
  this->check_search(input, graph, {0}, {});
}

TYPED_TEST(Bfs, ManyLevelsOfSomeThousandEdges) {
  // Each vertex leads a little further on, so that the frontier keeps its size.
  Input input = random_graph(1200, 100'000);
  input.vertices = 26'200;
  for (Index i = 0; i < 100'000; ++i) input.rows[i] = {i / 4, i / 4 + input.rows[i].target};
  this->check(input, {0, 1});
}

/// Sources at every distance from a hub, and some that never reach it.
TYPED_TEST(Bfs, SearchesOfABatchThatBeginInDifferentLevels) {
  Input input = random_graph(3000, 9000, 4);
  for (Vertex v = 3000; v < 3060; ++v) input.rows.push_back({v, v == 3000 ? 5 : v - 1});
  input.rows.push_back({1, 3059});
  input.rows.push_back({3060, 3061});
  input.vertices = 3063;
  std::vector<Vertex> sources{0, 3060, 3062, 2999};
  for (Vertex v = 3000; v < 3060; v += 1 + v % 2) sources.push_back(v);
  const auto graph = this->build(input);
  for (BfsOptions options : variants()) {
    for (const bool reverse : {false, true}) {
      options.reverse = reverse;
      this->check_batch(input, graph, sources, options);
    }
  }
}

TYPED_TEST(Bfs, DepthLimits) {
  for (const Distance depth : {0, 1, 3}) this->check(random_graph(400, 2000), {5, 6}, depth);
  for (const Distance depth : {14, 15, 16}) this->check(path(40), {20}, depth);
}

TYPED_TEST(Bfs, NoSourcesRepeatedSourcesAndSeveralWords) {
  const Input input = random_graph(100, 250);
  std::vector<Vertex> sources;
  this->check(input, sources);
  this->check({0}, sources);
  for (int i = 0; i < 130; ++i) sources.push_back(i * i % 100);
  this->check(input, sources);
}

TYPED_TEST(Bfs, ThousandsOfSourcesInOneSearch) {
  const Input input = random_graph(30'000, 40'000);
  std::vector<Vertex> sources(10'000);
  std::iota(sources.begin(), sources.end(), 5);
  this->check_search(input, this->build(input), sources, {});
}

// Not calls: Kokkos itself asks for zero bytes at each team launch on CUDA.
std::uint64_t allocated_bytes = 0;

TYPED_TEST(Bfs, WorkspacesRepeatTheirResultsWithoutAllocating) {
  const Input input = random_graph(4000, 40'000, 3);
  const auto graph = this->build(input);
  const std::vector<Vertex> sources{3999, 0, 1234};
  const auto tree = bfs(TypeParam{}, graph, 0);
  const auto trees = bfs_batch(TypeParam{}, graph, sources);
  const auto expected = download(trees.distances);
  EXPECT_EQ(tree.parents.size() + trees.parents.size(), 0U);
  BfsWorkspace workspace(TypeParam{}, graph);
  BfsBatchWorkspace batch(TypeParam{}, graph);
  // Kokkos grows its own scratch memory in the first launches.
  workspace.search(0, tree);

  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        allocated_bytes += bytes;
      });
  const int repeats = detail::runs_on_host<TypeParam> ? 30 : 1000;
  for (int i = 0; i < repeats && !this->HasFailure(); ++i) {
    allocated_bytes = 0;
    workspace.search(sources[i % 3], tree);
    batch.search(sources, trees);
    EXPECT_EQ(allocated_bytes, 0U);
    EXPECT_TRUE(std::ranges::equal(download(tree.distances),
                                   std::span(expected).subspan(i % 3 * std::size_t{4000}, 4000)));
    EXPECT_EQ(download(trees.distances), expected);
  }
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
}

TYPED_TEST(Bfs, AWorkspaceServesOnAfterAnInterruptionDeepInAPath) {
  const Input input = path(400'000);
  const auto graph = this->build(input);
  const auto tree = bfs(TypeParam{}, graph, 7, {.parents = true});
  BfsWorkspace workspace(TypeParam{}, graph);
  {
    int checks = 0;
    const Interruptions interruptions([&] {
      if (++checks == 5) throw std::range_error("interrupted");
    });
    EXPECT_THROW(workspace.search(0, tree), std::range_error);
  }
  workspace.search(3, tree);
  expect_tree(input, std::vector<Vertex>{3}, {}, download(tree.distances), download(tree.parents));
}

TYPED_TEST(Bfs, RefusesBadArguments) {
  const TypeParam exec;
  const auto graph = this->build(path(4));
  const auto refuses = [](const char* cause) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause));
  };
  EXPECT_THAT([&] { bfs(exec, graph, 4); }, refuses("source 4 is out of range"));
  EXPECT_THAT([&] { bfs_batch(exec, graph, std::vector<Vertex>{-1}); }, refuses("source -1"));
  EXPECT_THAT([&] { bfs(exec, graph, 0, {.max_depth = -1}); }, refuses("max_depth"));
  EXPECT_THAT([&] { bfs(exec, graph, 0, {.tuning = {.switch_ratio = -1}}); }, refuses("tuning"));
  const auto small = bfs(exec, this->build(path(3)), 0);
  EXPECT_THAT([&] { BfsWorkspace(exec, graph).search(0, small); }, refuses("3 vertices, not 4"));
  EXPECT_THAT([&] { BfsBatchWorkspace(exec, graph).search(std::vector<Vertex>{0}, {}); },
              refuses("0 sources, not 1"));
}

}  // namespace
}  // namespace cycle_enum
