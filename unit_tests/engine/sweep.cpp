// Blocks, chains and the sweep.
#include "listed.hpp"

#include <cycle_enum/graph/chains.hpp>
#include <cycle_enum/reductions/transfer.hpp>

#include <set>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Sweeping : public testing::Test {};
TYPED_TEST_SUITE(Sweeping, Spaces);

Query by_sweep() { return {.solver = Solver::sweep}; }

/// Adds a chain of new vertices, which is one-way or two-way.
void add_chain(Rows& rows, Vertex from, Vertex to, int hops, bool is_two_way) {
  for (Vertex tail = from; hops > 0; --hops) {
    const Vertex head = hops == 1 ? to : rows.vertex_count++;
    rows.events.push_back({tail, head});
    if (is_two_way) rows.events.push_back({head, tail});
    tail = head;
  }
}

/// Several blocks, with parallel chains, rings that hang on one vertex, and dead ends. Some graphs
/// have only two-way edges, and some have only lengths with a common factor.
Rows random_network(Random& random) {
  const Vertex junctions = random.between(2, 12);
  const int two_way_in_four = random.pick({0, 2, 3, 4, 4});
  const int factor = random.pick({1, 1, 1, 2, 3});
  Rows rows{junctions};
  for (int left = random.between(junctions, 2 * junctions + 2); left > 0; --left) {
    const Vertex from = random.between(0, junctions - 1);
    add_chain(rows, from, (from + random.between(0, 4)) % junctions,
              factor * random.pick({1, 1, 1, 2, 3, 5}), random.between(1, 4) <= two_way_in_four);
  }
  if (random.one_in(3)) rows.events.pop_back();
  return relabelled(rows, random);
}

/// Six junctions, and long chains between them.
Rows random_roads(Random& random) {
  Rows rows{6};
  for (int left = 12; left > 0; --left) {
    const Vertex from = random.between(0, 5);
    const Vertex to = random.between(0, 5);
    const int hops = random.between(1, 12);
    add_chain(rows, from, to, hops, !random.one_in(4));
  }
  return rows;
}

Rows rectangle(int width, int height) {
  Rows rows{width * height};
  for (Vertex v = 0; v < width * height; ++v) {
    if (v % width + 1 < width) add_chain(rows, v, v + 1, 1, true);
    if (v + width < width * height) add_chain(rows, v, v + width, 1, true);
  }
  return rows;
}

template <class Exec>
std::set<Solver> solvers_for(const Rows& rows, Query query) {
  std::set<Solver> solvers;
  query.explain = [&](const SolverReport& report) {
    EXPECT_TRUE(solvers.insert(report.solver).second) << "a solver has one report";
  };
  count_on<Exec>(rows, query);
  return solvers;
}

TEST(Blocks, AreSplitAtCutVerticesAndHaveTheirChainsContracted) {
  // A theta of chains, with a ring and a dead end on it, and a one-way edge to another ring.
  Rows rows{4};
  for (const int hops : {1, 3, 4}) add_chain(rows, 0, 1, hops, true);
  add_chain(rows, 4, 4, 5, false);
  add_chain(rows, 5, 2, 3, true);
  add_chain(rows, 1, 3, 1, false);
  add_chain(rows, 3, 3, 7, true);
  const Kokkos::DefaultHostExecutionSpace exec;
  const auto graph = graph_on(exec, rows);
  const detail::Skeleton links = detail::contract_chains(detail::HostCopy(exec, graph.out()).rows(),
                                                         detail::HostCopy(exec, graph.in()).rows());
  std::multiset<std::multiset<Index>> lengths;
  for (const detail::Skeleton& block : detail::find_blocks(links, [] { return true; })) {
    std::multiset<Index> its_lengths;
    for (const detail::Link& link : block.links) its_lengths.insert(link.length);
    lengths.insert(its_lengths);
  }
  EXPECT_EQ(lengths, (decltype(lengths){{1, 3, 4}, {5}, {7}}));
}

TYPED_TEST(Sweeping, CountsAndTablesAreThoseOfBruteForce) {
  int swept = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Rows shape = seed % 4 == 0   ? small_random_graph(random)
                       : seed % 4 == 1 ? random_roads(random)
                                       : random_network(random);
    const Rows rows = with_amounts_and_kinds(shape, random);
    Query query = random_query(random, Mode::simple, rows.vertex_count);
    if (query.max_length < unbounded_length) query.max_length += random.between(0, 20);
    if (random.one_in(4)) query = with_random_rules(query, random, rows.vertex_count);
    const reference::Graph plain(rows.vertex_count, rows.events);
    const Credit credit = random.pick({Credit::vertex, Credit::edge});
    query.algorithm = Algorithm::brute_force;
    const CreditTable expected = reference::count_per(plain, credit, query);

    query.algorithm = Algorithm::automatic;
    query.solver = Solver::sweep;
    query.explain = [&](const SolverReport& report) { swept += report.solver == Solver::sweep; };
    ASSERT_EQ(count_on<TypeParam>(rows, query), expected.histogram) << "seed " << seed;
    const CreditTable table = table_on<TypeParam>(rows, credit, query);
    ASSERT_EQ(table.histogram, expected.histogram) << "seed " << seed;
    ASSERT_EQ(table.cells, expected.cells) << "seed " << seed;
  }
  EXPECT_GT(swept, 250);
}

TYPED_TEST(Sweeping, AgreesWithTheOtherSolversOnWideFrontiers) {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    // Some diagonals make it neither bipartite nor planar, and some streets are one-way.
    const int side = random.between(6, 12);
    Rows rows = rectangle(side, side);
    for (int left = random.between(0, 6); left > 0; --left) {
      const Vertex v = random.between(0, rows.vertex_count - side - 3);
      add_chain(rows, v, v + side + random.between(1, 2), 1, true);
    }
    if (seed % 2 == 0) std::erase_if(rows.events, [&](const Event&) { return random.one_in(4); });
    rows = relabelled(rows, random);
    Query query{.max_length = random.between(8, 13), .solver = Solver::sweep};
    ASSERT_TRUE(solvers_for<TypeParam>(rows, query).contains(Solver::sweep));
    const Histogram swept = count_on<TypeParam>(rows, query);
    query.solver = random.pick({Solver::merge, Solver::closing, Solver::enumerate});
    ASSERT_EQ(swept, count_on<TypeParam>(rows, query)) << "seed " << seed;
  }
}

TYPED_TEST(Sweeping, GridsHaveTheirKnownTotalsUnderAnyNames) {
  Random random(1);
  // OEIS A140517. The last one needs more than 64 bits.
  const std::pair<int, const char*> totals[] = {{8, "603841648931"},
                                                {11, "988808811046283595068099"}};
  for (const auto& [side, total] : totals) {
    const Rows rows = relabelled(grid(side), random);
    EXPECT_EQ(decimal(count_on<TypeParam>(rows, {.undirected = true}).total()), total);
  }
}

TYPED_TEST(Sweeping, IsChosenBlockByBlock) {
  using Solvers = std::set<Solver>;
  EXPECT_TRUE(solvers_for<TypeParam>(grid(9), {.undirected = true}).contains(Solver::sweep));
  EXPECT_FALSE(solvers_for<TypeParam>(grid(9), {.max_length = 8}).contains(Solver::sweep));
  EXPECT_EQ(solvers_for<TypeParam>(grid(5), {.min_length = 3, .solver = Solver::sweep}),
            Solvers{Solver::sweep});

  // Only a sweep gets through the grid, and only merging through the clique that hangs on it.
  Rows rows = grid(9);
  Histogram expected = count_on<TypeParam>(rows);
  expected += complete_graph_cycles(14);
  for (const Event& event : complete_graph(14).events)
    rows.events.push_back({80 + event.source, 80 + event.target});
  rows.vertex_count += 13;
  EXPECT_EQ(count_on<TypeParam>(rows), expected);
}

TYPED_TEST(Sweeping, TakesTurnsWithTheEngine) {
  // From a bound where the engine wins to one where the sweep does.
  const Rows rows = rectangle(9, 9);
  for (int longest = 8; longest <= 16; longest += 2) {
    const Credit credit = longest % 4 == 0 ? Credit::edge : Credit::vertex;
    const CreditTable expected =
        table_on<TypeParam>(rows, credit, {.max_length = longest, .solver = Solver::closing});
    EXPECT_EQ(count_on<TypeParam>(rows, {.max_length = longest}), expected.histogram);
    EXPECT_EQ(table_on<TypeParam>(rows, credit, {.max_length = longest}).cells, expected.cells);
  }
}

TYPED_TEST(Sweeping, OverflowIsExactlyAtTheLimit) {
  Query query = by_sweep();
  EXPECT_EQ(count_on<TypeParam>(diamond_chain(127), query).total(), Count{1} << 127);
  EXPECT_THROW(count_on<TypeParam>(diamond_chain(128), query), CountOverflow);

  // The many ways round do no harm where the bound rules them out.
  Rows rows = diamond_chain(200);
  rows.events.push_back({30, 0});
  query.max_length = 399;
  EXPECT_EQ(count_on<TypeParam>(rows, query), (Histogram{{{21, 1024}}}));

  // Twice as many directed cycles do not fit.
  Rows two_way = diamond_chain(127);
  for (const Event& event : diamond_chain(127).events)
    two_way.events.push_back({event.target, event.source});
  query = by_sweep();
  EXPECT_THROW(count_on<TypeParam>(two_way, query), CountOverflow);
  query.undirected = true;
  EXPECT_EQ(count_on<TypeParam>(two_way, query), (Histogram{{{4, 127}, {254, Count{1} << 127}}}));
}

TYPED_TEST(Sweeping, OverflowShowsOnAGridThatIsFarTooWide) {
  Random random(2);
  EXPECT_THROW(count_on<TypeParam>(relabelled(grid(60), random)), CountOverflow);
}

TYPED_TEST(Sweeping, LeavesToTheEngineWhatDoesNotFitTheMemory) {
  const Histogram expected = count_on<TypeParam>(grid(5), {.solver = Solver::enumerate});
  for (std::size_t limit = 1; limit < 1 << 20; limit *= 4) {
    const Query query{.solver = Solver::sweep, .memory_limit = limit};
    EXPECT_EQ(count_on<TypeParam>(grid(5), query), expected) << limit;
  }
  const Query tight{.min_length = 3, .solver = Solver::sweep, .memory_limit = 1000};
  EXPECT_TRUE(solvers_for<TypeParam>(grid(5), tight).contains(Solver::merge));
}

TYPED_TEST(Sweeping, ATableRemakesTheLevelsThatDoNotFit) {
  std::uint64_t states = 0;
  Query query{.undirected = true, .solver = Solver::sweep};
  query.explain = [&](const SolverReport& report) {
    EXPECT_EQ(report.solver, Solver::sweep);
    states = report.work;
  };
  const Rows rows = rectangle(6, 20);
  const CreditTable expected = table_on<TypeParam>(rows, Credit::edge, query);
  const std::uint64_t fewest_states = states;
  query.memory_limit = 1 << 21;
  EXPECT_EQ(table_on<TypeParam>(rows, Credit::edge, query).cells, expected.cells);
  EXPECT_GT(states, fewest_states);
}

TYPED_TEST(Sweeping, ACellIsWhatTheCountLosesWithoutItsVertex) {
  Random random(3);
  // Their counts need 128 bits, and under the bound some that lead nowhere need more.
  Rows detours = diamond_chain(200);
  detours.events.push_back({330, 0});
  for (const auto& [rows, longest] :
       {std::pair{rectangle(5, 30), unbounded_length}, {rectangle(4, 40), 130}, {detours, 399}}) {
    Query query{.max_length = longest, .solver = Solver::sweep};
    const CreditTable table = table_on<TypeParam>(rows, Credit::vertex, query);
    ASSERT_TRUE(table.histogram.total() >> 64 != 0);
    for (int i = 0; i < 4; ++i) {
      query.exclude = {random.between(0, rows.vertex_count - 1)};
      Histogram credited;
      for (const Cell& cell : table.cells) {
        if (cell.index == query.exclude[0]) credited.add(cell.length, cell.cycles);
      }
      EXPECT_EQ(credited, excess(table.histogram, count_on<TypeParam>(rows, query)));
    }
  }
}

TYPED_TEST(Sweeping, AStopLeavesLowerBounds) {
  // A count, a table, and a contest in which both sides have turns.
  for (const int kind : {0, 1, 2}) {
    Query query = kind < 2 ? by_sweep() : Query{};
    std::vector<double> heard;
    std::size_t last_call = 0;
    query.progress = [&](double done) {
      heard.push_back(done);
      return heard.size() != last_call;
    };
    const auto run = [&] {
      heard.clear();
      if (kind == 1) return table_on<TypeParam>(grid(6), Credit::edge, query);
      return CreditTable{count_on<TypeParam>(kind == 0 ? grid(7) : complete_graph(13), query), {}};
    };
    const Histogram whole = run().histogram;
    EXPECT_TRUE(std::ranges::is_sorted(heard));
    EXPECT_TRUE(kind == 2 || heard.back() > 0.5);
    const std::size_t calls = heard.size();
    for (last_call = 1; last_call < calls * 3 / 4; last_call += 1 + calls / 12) {
      const CreditTable part = run();
      EXPECT_FALSE(part.histogram.complete);
      EXPECT_TRUE(part.cells.empty());
      EXPECT_EQ(heard.size(), last_call);
      EXPECT_EQ(excess(part.histogram, whole), Histogram{});
    }
  }
}

TYPED_TEST(Sweeping, LongChainsAreCountedAndListedWhole) {
  for (int seed = 0; seed < 8; ++seed) {
    Random random(seed);
    Rows rows{4};
    for (int left = 7; left > 0; --left) {
      add_chain(rows, random.between(0, 3), random.between(0, 3), random.pick({1, 2, 3, 4, 2500}),
                !random.one_in(3));
    }
    add_chain(rows, 0, 0, 5000, seed % 2 == 0);
    rows = relabelled(rows, random);
    Query query{.min_length = random.pick({2, 3, 2505})};
    if (random.one_in(3)) query.through = {random.between(0, rows.vertex_count - 1)};
    const std::vector<Listed> expected = reference_list(rows, query, Algorithm::johnson);
    query.solver = random.pick({Solver::automatic, Solver::enumerate});
    EXPECT_EQ(in_order(listed_on<TypeParam>(rows, query)), expected) << "seed " << seed;
    for (const Credit credit : {Credit::vertex, Credit::edge}) {
      const CreditTable table = table_on<TypeParam>(rows, credit, query);
      EXPECT_EQ(table.histogram, histogram_of(expected)) << "seed " << seed;
      EXPECT_EQ(table.cells, cells_of(expected, rows, credit, false)) << "seed " << seed;
    }

    std::vector<Listed> shortest = expected;
    std::ranges::stable_sort(shortest, {}, [](const Listed& cycle) { return cycle.first.size(); });
    query.sorted = true;
    query.limit = std::max<std::size_t>(shortest.size(), 2) - random.between(0, 2);
    shortest.resize(std::min(query.limit, shortest.size()));
    EXPECT_EQ(listed_on<TypeParam>(rows, query), shortest) << "seed " << seed;
  }
}

TYPED_TEST(Sweeping, EverySolverAndShardTakesAChainInOneStep) {
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool is_undirected = random.one_in(3);
    const Vertex junctions = random.between(2, 9);
    const int longest_chain = random.pick({8, 30, 200});
    Rows rows{junctions};
    for (int left = random.between(junctions, 2 * junctions); left > 0; --left) {
      const Vertex from = random.between(0, junctions - 1);
      const Vertex to = random.between(0, junctions - 1);
      const int hops = random.one_in(4) ? 1 : random.between(1, longest_chain);
      add_chain(rows, from, to, hops, is_undirected || !random.one_in(3));
    }
    Query query{.min_length = random.pick({2, 3, longest_chain}), .undirected = is_undirected};
    if (!random.one_in(3)) query.max_length = 25 + random.between(longest_chain, 3 * longest_chain);
    for (int left = random.pick({0, 0, 1, 3}); left > 0; --left)
      query.through.push_back(random.between(0, rows.vertex_count - 1));
    // A long way that leads nowhere makes it a graph of chains.
    const Vertex dead_end = rows.vertex_count++;
    add_chain(rows, 0, dead_end, 200, is_undirected);
    const std::vector<Listed> expected = reference_list(rows, query, Algorithm::johnson);

    std::vector<Listed> whole;
    for (query.shard = {0, random.pick({1, 2, 3})}; query.shard.index != query.shard.count;
         ++query.shard.index) {
      const auto any_way = [&] {
        Query varied = with_random_settings(query, random);
        if (random.one_in(4)) varied.algorithm = random.pick(all_algorithms);
        return varied;
      };
      const std::vector<Listed> cycles = listed_on<TypeParam>(rows, any_way());
      whole.insert(whole.end(), cycles.begin(), cycles.end());
      for (const Solver solver : {Solver::merge, Solver::enumerate}) {
        Query forced = any_way();
        forced.solver = solver;
        ASSERT_EQ(count_on<TypeParam>(rows, forced), histogram_of(cycles));
      }
      const Credit credit = random.pick({Credit::vertex, Credit::edge});
      ASSERT_EQ(table_on<TypeParam>(rows, credit, any_way()).cells,
                cells_of(cycles, rows, credit, is_undirected));
    }
    ASSERT_EQ(in_order(whole), expected);
  }
}

TYPED_TEST(Sweeping, TheWorkOfASolverDoesNotGrowWithTheChains) {
  for (const Solver solver : {Solver::merge, Solver::enumerate}) {
    for (const int most_links : {6, 9}) {
      std::set<std::uint64_t> works;
      for (const int hops : {300, 900}) {
        Rows rows{9};
        for (const Event& edge : complete_graph(9).events) {
          if (edge.source < edge.target) add_chain(rows, edge.source, edge.target, hops, true);
        }
        Histogram expected;
        for (const auto& [links, cycles] : complete_graph_cycles(9).by_length) {
          if (links > 2 && links <= most_links) expected.add(links * hops, cycles);
        }
        Query query{.min_length = 3, .max_length = most_links * hops, .solver = solver};
        query.tuning.teams = 1;
        query.explain = [&](const SolverReport& report) {
          EXPECT_EQ(report.solver, solver);
          works.insert(report.work);
        };
        EXPECT_EQ(count_on<TypeParam>(rows, query), expected);
      }
      EXPECT_LT(*works.rbegin(), *works.begin() * 3 / 2);
    }
  }
}

TYPED_TEST(Sweeping, AgreesWithTheOtherSolversOnAGridOfChains) {
  for (int seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const Rows streets = rectangle(10, 10);
    Rows rows{streets.vertex_count};
    for (const Event& street : streets.events) {
      if (street.source < street.target)
        add_chain(rows, street.source, street.target, random.between(1, 7), !random.one_in(8));
    }
    Query query{.max_length = random.between(40, 50), .solver = Solver::sweep};
    const CreditTable swept = table_on<TypeParam>(rows, Credit::edge, query);
    for (const Solver solver : {Solver::merge, Solver::enumerate}) {
      query.solver = solver;
      EXPECT_EQ(table_on<TypeParam>(rows, Credit::edge, query).cells, swept.cells) << seed;
    }
  }
}

TYPED_TEST(Sweeping, OneShardSweepsABlockThatNoSearchGetsThrough) {
  Histogram sum;
  for (const int index : {0, 1, 2}) sum += count_on<TypeParam>(grid(9), {.shard = {index, 3}});
  EXPECT_EQ(sum, count_on<TypeParam>(grid(9)));
}

TYPED_TEST(Sweeping, TheShortestCyclesThroughAVertexOfARoadNetwork) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Rows rows = random_roads(random);
    Query query{.min_length = random.pick({2, 3, 20}),
                .through = {random.between(0, rows.vertex_count - 1)}};
    if (random.one_in(3)) query.through.push_back(random.between(0, 5));
    std::vector<Listed> expected = reference_list(rows, query);
    std::ranges::stable_sort(expected, {}, [](const Listed& cycle) { return cycle.first.size(); });
    query.sorted = true;
    query.limit = random.between(1, 12);
    expected.resize(std::min(query.limit, expected.size()));
    // A long way that leads nowhere makes it a graph of chains.
    const Vertex dead_end = rows.vertex_count++;
    add_chain(rows, 0, dead_end, 5000, false);
    EXPECT_EQ(listed_on<TypeParam>(rows, query), expected) << "seed " << seed;
  }
}

TYPED_TEST(Sweeping, ALimitIsReachedWhicheverWayRoundTheSearchSetsOut) {
  // The cycles through vertex 3 cross a grid, in far too many ways to list. Those that leave it by
  // one of its edges all pass their lowest vertex, 0, the wrong way round.
  Rows grid = rectangle(24, 24);
  for (Event& event : grid.events) event = {event.source + 4, event.target + 4};
  grid.vertex_count += 4;
  for (const Vertex near : {1, 2}) {
    Rows rows = grid;
    const std::array way{4, 0, near, 3, 3 - near, rows.vertex_count - 1};
    for (std::size_t i = 1; i < way.size(); ++i) add_chain(rows, way[i - 1], way[i], 1, true);
    const auto cycles = listed_on<TypeParam>(
        rows, {.min_length = 51, .through = {3}, .undirected = true, .limit = 5});
    EXPECT_EQ(histogram_of(cycles), (Histogram{{{51, 5}}}));
    for (const auto& [vertices, used] : cycles) EXPECT_EQ(vertices[1], near);
  }
}

TYPED_TEST(Sweeping, ARingNeedsNoSolver) {
  EXPECT_EQ(count_on<TypeParam>(ring(100'000)), (Histogram{{{100'000, 1}}}));
  EXPECT_TRUE(solvers_for<TypeParam>(ring(100'000), {}).empty());
  EXPECT_EQ(count_on<TypeParam>(ring(100'000), {.max_length = 99'999}), Histogram{});
}

}  // namespace
}  // namespace cycle_enum::test
