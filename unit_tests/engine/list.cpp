#include "fixture.hpp"

#include <cycle_enum/list.hpp>
#include <cycle_enum/parallel/buffer.hpp>

#include <map>
#include <utility>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Listing : public testing::Test {};
TYPED_TEST_SUITE(Listing, Spaces);

/// The vertices, and the input rows of the events.
using Listed = std::pair<std::vector<Vertex>, std::vector<Index>>;

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
}

std::vector<Listed> expected_list(const Rows& rows, Query query) {
  std::vector<Listed> cycles;
  query.algorithm = Algorithm::brute_force;
  reference::for_each_cycle({rows.vertex_count, rows.events}, query, [&](auto vertices, auto used) {
    cycles.emplace_back(std::vector(vertices.begin(), vertices.end()),
                        std::vector(used.begin(), used.end()));
    return true;
  });
  std::ranges::sort(cycles);
  return cycles;
}

template <class Exec>
std::vector<Listed> list_on(const Rows& rows, const Query& query) {
  const auto graph = graph_on(Exec{}, rows);
  const auto input_rows = on_host(graph.timeline().rows);
  std::vector<Listed> cycles;
  const bool complete = for_each_batch(Exec{}, graph, query, [&](const auto& on_device) {
    const CycleBatch<Kokkos::HostSpace> batch{on_host(on_device.positions),
                                              on_host(on_device.words)};
    for (Index i = 0; i < batch.size(); ++i) {
      auto& [vertices, used] = cycles.emplace_back();
      for (int hop = 0; hop < batch[i].length(); ++hop) {
        vertices.push_back(batch[i].vertex(hop));
        if (query.mode != Mode::simple) used.push_back(input_rows(batch[i].event(hop)));
      }
    }
    return true;
  });
  EXPECT_TRUE(complete);
  std::ranges::sort(cycles);
  return cycles;
}

// With little memory each shard sorts its own bands of lengths.
TYPED_TEST(Listing, SortedShardsShareOutEveryCycleUnderAGap) {
  Random random(1);
  const Rows rows = random_graph(random, 12, 1500, 600);
  const auto graph = graph_on(TypeParam{}, rows);
  const Query whole{.mode = Mode::temporal, .window = 200, .max_gap = 12};
  for (int index = 0; index < 3; ++index) {
    Query query = whole;
    query.shard = {index, 3};
    const Histogram counted = count(TypeParam{}, graph, query);
    query.sorted = true;
    query.memory_limit = 1 << (11 + index);
    Histogram listed;
    for_each_batch(TypeParam{}, graph, query, [&](const auto& batch) {
      const auto words = detail::to_host(TypeParam{}, batch.words);
      for (const Index position : detail::to_host(TypeParam{}, batch.positions))
        listed.add(Cycle(&words[position]).length(), 1);
      return true;
    });
    EXPECT_GT(double(counted.total()), 100);
    EXPECT_EQ(listed, counted);
  }
}

TYPED_TEST(Listing, EveryAlgorithmListsWhatBruteForceDoes) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Rows rows = small_random_graph(random);
    for (const Mode mode : all_modes) {
      Query query = random_query(random, mode, rows.vertex_count);
      const auto expected = expected_list(rows, query);
      for (const Algorithm algorithm : all_algorithms) {
        query.algorithm = algorithm;
        ASSERT_EQ(list_on<TypeParam>(rows, with_random_settings(query, random)), expected)
            << "seed " << seed << ", mode " << int(mode) << ", algorithm " << int(algorithm);
      }
    }
  }
}

TYPED_TEST(Listing, ManyFullBatchesLoseNothing) {
  const Rows rows = complete_graph(8);
  EXPECT_EQ(list_on<TypeParam>(rows, {.memory_limit = 1 << 16}), expected_list(rows, {}));
}

TYPED_TEST(Listing, LongCyclesAmongShortOnesAreWhole) {
  // Petals of very different lengths around vertex 0, so that records straddle chunks.
  Rows rows{1};
  Histogram expected;
  for (int petal = 0; petal < 300; ++petal) {
    const int length = petal % 60 == 7 ? 4000 + 20 * petal : 2 + petal % 5;
    for (int hop = 0; hop < length; ++hop) {
      const Vertex tail = hop == 0 ? 0 : rows.vertex_count - 1;
      rows.events.push_back({tail, hop + 1 == length ? 0 : rows.vertex_count++, 0});
    }
    expected.add(length, 1);
  }
  const TypeParam exec;
  for (const std::size_t memory_limit : {std::size_t{0}, std::size_t{1} << 21}) {
    Histogram listed;
    for_each_batch(
        exec, graph_on(exec, rows), {.memory_limit = memory_limit}, [&](const auto& batch) {
          const auto words = detail::to_host(exec, batch.words);
          for (const Index position : detail::to_host(exec, batch.positions)) {
            const Cycle cycle(&words[position]);
            EXPECT_EQ(cycle.vertex(cycle.length() - 1) - cycle.vertex(1), cycle.length() - 2);
            listed.add(cycle.length(), 1);
          }
          return true;
        });
    EXPECT_EQ(listed, expected);
  }
}

TYPED_TEST(Listing, StopsWhenTheConsumerHasEnough) {
  const TypeParam exec;
  int batches = 0;
  EXPECT_FALSE(for_each_batch(exec, graph_on(exec, complete_graph(30)), {},
                              [&](const auto& /*batch*/) { return ++batches < 2; }));
  EXPECT_EQ(batches, 2);
}

template <class Space>
struct SumLengths {
  Kokkos::View<int, Space> sum;
  KOKKOS_FUNCTION void operator()(Cycle cycle) const { Kokkos::atomic_add(&sum(), cycle.length()); }
};

TYPED_TEST(Listing, TheCallbackRunsOnTheExecutionSpace) {
  using Space = typename TypeParam::memory_space;
  const TypeParam exec;
  const SumLengths<Space> callback{Kokkos::View<int, Space>("sum")};
  EXPECT_TRUE(for_each_cycle(exec, graph_on(exec, complete_graph(4)), {}, callback));
  EXPECT_EQ(on_host(callback.sum)(), 6 * 2 + 8 * 3 + 6 * 4);
}

/// By row and length.
using Shares = std::map<std::pair<Index, int>, std::string>;

template <class Space>
Shares shares_of(const LocalCounts<Space>& local) {
  Shares shares;
  const auto counts = on_host(local.counts);
  for (Index row = 0; row < counts.extent_int(0); ++row) {
    for (int column = 0; column < counts.extent_int(1); ++column) {
      if (counts(row, column) != 0)
        shares[{row, local.lengths[column]}] = decimal(counts(row, column));
    }
  }
  return shares;
}

/// The cells that these cycles give.
template <class Space>
std::vector<Cell> cells_of(const std::vector<Listed>& cycles, Credit credit,
                           const Graph<Space>& graph) {
  const auto offsets = on_host(graph.out().offsets);
  const auto neighbors = on_host(graph.out().neighbors);
  std::map<std::pair<Index, int>, Count> counts;
  for (const auto& [vertices, used] : cycles) {
    const auto length = int(vertices.size());
    for (int hop = credit == Credit::closing_row ? length - 1 : 0; hop < length; ++hop) {
      Index edge = offsets(vertices[hop]);
      while (neighbors(edge) != vertices[(hop + 1) % length]) ++edge;
      ++counts[{credit == Credit::vertex ? vertices[hop]
                : credit == Credit::edge ? edge
                                         : used[hop],
                length}];
    }
  }
  std::vector<Cell> cells;
  cells.reserve(counts.size());
  for (const auto& [key, count] : counts) cells.push_back({key.first, key.second, count});
  return cells;
}

Histogram histogram_of(const std::vector<Listed>& cycles) {
  Histogram histogram;
  for (const auto& [vertices, used] : cycles) histogram.add(int(vertices.size()), 1);
  return histogram;
}

/// A few more events on one pair of vertices than it takes for the engine to skip replies.
void add_busy_pair(Rows& rows, Random& random) {
  for (int i = 0; i < 90; ++i) rows.events.push_back({i % 2, 1 - i % 2, random.between(0, 11)});
}

// Each shard's count and tables are those of its listing, and the listings make up the whole.
TYPED_TEST(Listing, EveryAnswerAgreesUnderEveryCombinationOfFlags) {
  const TypeParam exec;
  for (int seed = 0; seed < 240; ++seed) {
    Random random(seed);
    Rows rows = seed % 6 == 0   ? random_graph(random, 4, 6, 12)
                : seed % 6 == 1 ? random_graph(random, random.between(4, 8), 90, 12)
                                : small_random_graph(random);
    if (seed % 6 == 0) add_busy_pair(rows, random);
    rows = with_amounts_and_kinds(rows, random);
    const auto graph = graph_on(exec, rows);
    for (const Mode mode : all_modes) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", mode " << int(mode));
      if (mode != Mode::temporal && seed >= 90) continue;
      Query query = random_query(random, mode, rows.vertex_count);
      if (!random.one_in(4)) query = with_random_rules(query, random, rows.vertex_count);
      const auto expected = expected_list(rows, query);
      std::vector<Listed> whole;
      for (Shard shard{0, random.between(1, 3)}; shard.index != shard.count; ++shard.index) {
        const auto any_way = [&] {
          query.shard = shard;
          query.algorithm =
              random.one_in(4) ? all_algorithms[random.between(1, 3)] : Algorithm::automatic;
          return with_random_settings(query, random);
        };
        const auto cycles = list_on<TypeParam>(rows, any_way());
        whole.insert(whole.end(), cycles.begin(), cycles.end());
        ASSERT_EQ(count(exec, graph, any_way()), histogram_of(cycles));
        for (const Credit credit : all_credits) {
          if (credit >= Credit::row && mode != Mode::temporal) continue;
          const auto [histogram, cells] = count_per(exec, graph, credit, any_way());
          ASSERT_EQ(histogram, histogram_of(cycles));
          ASSERT_EQ(detail::to_host(exec, cells), cells_of(cycles, credit, graph)) << int(credit);
        }
      }
      std::ranges::sort(whole);
      ASSERT_EQ(whole, expected);
    }
  }
}

TYPED_TEST(Listing, TemporalShardsOfATableSumToTheWhole) {
  const TypeParam exec;
  const auto graph = graph_on(exec, {3, {{1, 0, 1}, {0, 1, 2}, {1, 0, 3}, {0, 2, 4}, {2, 0, 5}}});
  for (const int shards : {2, 3, 5}) {
    std::vector<int> sums(3);
    for (int index = 0; index < shards; ++index) {
      const auto local =
          count_per_vertex(exec, graph, {.mode = Mode::temporal, .shard = {index, shards}});
      for (const auto& [key, cycles] : shares_of(local)) sums[key.first] += std::stoi(cycles);
    }
    EXPECT_EQ(sums, (std::vector{3, 2, 1})) << shards;
  }
}

TYPED_TEST(Listing, CountsPerVertexAndEdgeOfTooManyCyclesToVisit) {
  const TypeParam exec;
  const auto graph = graph_on(exec, diamond_chain(50));
  const Shares per_vertex = shares_of(count_per_vertex(exec, graph));
  const Shares per_edge = shares_of(count_per_edge(exec, graph));
  ASSERT_EQ(per_vertex.size(), 150U);
  ASSERT_EQ(per_edge.size(), 200U);
  for (const auto& [key, cycles] : per_vertex) {
    EXPECT_EQ(cycles, decimal(Count{1} << (key.first % 3 == 0 ? 50 : 49)));
  }
  for (const auto& [key, cycles] : per_edge) EXPECT_EQ(cycles, decimal(Count{1} << 49));
}

TYPED_TEST(Listing, CountsPerVertexOfABusyPair) {
  const TypeParam exec;
  Rows rows{2};
  for (int i = 0; i < 2000; ++i) rows.events.push_back({i % 2, 1 - i % 2, i});
  // Any event one way and any event the other way are a cycle.
  EXPECT_EQ(shares_of(count_per_vertex(exec, graph_on(exec, rows), {.mode = Mode::temporal})),
            (Shares{{{0, 2}, "1000000"}, {{1, 2}, "1000000"}}));
}

TYPED_TEST(Listing, CountsPerVertexPass64Bits) {
  const TypeParam exec;
  const Shares shares =
      shares_of(count_per_vertex(exec, graph_on(exec, ring(40, 4)), {.mode = Mode::temporal}));
  ASSERT_EQ(shares.size(), 40U);
  for (const auto& [key, cycles] : shares) EXPECT_EQ(cycles, decimal(Count{1} << 80));
}

}  // namespace
}  // namespace cycle_enum::test
