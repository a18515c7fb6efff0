// The serial reference against the definitions and against closed forms.
#include <cycle_enum/reference/reference.hpp>

#include <gtest/gtest.h>
#include <reference/definition.hpp>
#include <support/graphs.hpp>

#include <limits>

namespace cycle_enum::test {
namespace {

class Reference : public testing::TestWithParam<Algorithm> {
 protected:
  static Histogram count(const Rows& rows, Query query = {}) {
    query.algorithm = GetParam();
    return reference::count({rows.vertex_count, rows.events}, query);
  }

  static bool list(const Rows& rows, Query query, const reference::CycleVisitor& visit) {
    query.algorithm = GetParam();
    return reference::for_each_cycle({rows.vertex_count, rows.events}, query, visit);
  }

  /// Returns the number of cycles.
  static std::size_t expect_as_defined(const Rows& rows, Query query) {
    query.algorithm = GetParam();
    const Definition definition(rows, query);
    const std::vector<Listed>& expected = definition.cycles;
    std::vector<Listed> listed;
    EXPECT_TRUE(list(rows, query, [&](auto vertices, auto events) {
      listed.push_back({{vertices.begin(), vertices.end()}, {events.begin(), events.end()}});
      return true;
    }));
    std::ranges::sort(listed);
    EXPECT_EQ(listed, expected);
    Histogram histogram;
    for (const Listed& cycle : expected) histogram.add(static_cast<int>(cycle.first.size()), 1);
    EXPECT_EQ(count(rows, query), histogram);
    for (const Credit credit : {Credit::vertex, Credit::edge, Credit::row, Credit::closing_row}) {
      if (query.mode != Mode::temporal && credit >= Credit::row) break;
      const CreditTable table =
          reference::count_per({rows.vertex_count, rows.events}, credit, query);
      EXPECT_EQ(table.histogram, histogram);
      EXPECT_EQ(table.cells, definition.cells(credit));
    }
    return expected.size();
  }
};

INSTANTIATE_TEST_SUITE_P(Algorithms, Reference,
                         testing::Values(Algorithm::brute_force, Algorithm::johnson,
                                         Algorithm::read_tarjan));

TEST_P(Reference, RandomGraphsAreAsDefined) {
  for (const Mode mode : all_modes) {
    std::size_t cycles = 0;
    for (int seed = 0; seed < 400 && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      const Rows rows = small_random_graph(random);
      cycles += expect_as_defined(rows, random_query(random, mode, rows.vertex_count));
    }
    EXPECT_GT(cycles, 1000U);
  }
}

TEST_P(Reference, RulesAndFiltersAreAsDefined) {
  for (const Mode mode : all_modes) {
    std::size_t cycles = 0;
    for (int seed = 0; seed < (mode == Mode::temporal ? 2500 : 400) && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      const Rows rows = with_amounts_and_kinds(small_random_graph(random), random);
      Query query = with_random_rules(random_query(random, mode, rows.vertex_count), random,
                                      rows.vertex_count);
      if (mode == Mode::simple) query.distinct = random.one_in(4);
      cycles += expect_as_defined(rows, query);
    }
    EXPECT_GT(cycles, 1000U);
  }
}

// Blocking has little to do until graphs are too large for the definition.
TEST_P(Reference, LargerGraphsMatchBruteForce) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Mode mode = all_modes[seed % 3];
    const Vertex n = random.between(12, 24);
    const Rows rows = random_graph(random, n, n * (mode == Mode::temporal ? 9 : 3), 40);
    Query query{.mode = mode, .algorithm = Algorithm::brute_force};
    if (random.one_in(2)) query.max_length = random.between(4, 12);
    if (mode == Mode::temporal && random.one_in(2)) query.ties = Ties::row_order;
    ASSERT_EQ(count(rows, query), reference::count({n, rows.events}, query)) << "seed " << seed;
  }
}

TEST_P(Reference, TrapsUnderManyNumberings) {
  Random random(1);
  for (const auto& [rows, query] : traps()) {
    for (int i = 0; i < 100; ++i) EXPECT_GT(expect_as_defined(relabelled(rows, random), query), 0U);
  }
}

TEST_P(Reference, ShardsSumToTheWhole) {
  for (int seed = 0; seed < 90; ++seed) {
    Random random(seed);
    const Rows rows = with_amounts_and_kinds(small_random_graph(random), random);
    Query query = random_query(random, all_modes[seed % 3], rows.vertex_count);
    if (seed % 2 == 0) query = with_random_rules(query, random, rows.vertex_count);
    const Histogram whole = count(rows, query);
    Histogram sum;
    for (query.shard = {0, 3}; query.shard.index < 3; ++query.shard.index)
      sum += count(rows, query);
    EXPECT_EQ(sum, whole);
  }
}

TEST_P(Reference, ClosedForms) {
  EXPECT_EQ(count(complete_graph(8)), complete_graph_cycles(8));
  EXPECT_EQ(count(complete_graph(20), {.max_length = 4}), complete_graph_cycles(20, 4));
  EXPECT_EQ(count(grid(5)).total(), grid_cycle_total(5));
  EXPECT_EQ(count(de_bruijn(5))[32], 2048U);
  EXPECT_EQ(count(diamond_chain(10), {.mode = Mode::temporal})[20], 1024U);
  EXPECT_EQ(count({}), Histogram());
}

TEST_P(Reference, CountsAreExactUpTo128Bits) {
  EXPECT_EQ(decimal(count(ring(12, 100), {.mode = Mode::temporal})[12]),
            "1" + std::string(24, '0'));
  EXPECT_EQ(count(ring(127, 2), {.mode = Mode::temporal})[127], Count{1} << 127U);
  EXPECT_THROW(count(ring(128, 2), {.mode = Mode::temporal}), CountOverflow);
}

TEST_P(Reference, ChoicesThatCannotCloseDoNotOverflow) {
  // Hop v has three events, but the last hop leaves time only for the first of each.
  constexpr Vertex n = 150;
  Rows rows = ring(n);
  for (Vertex v = 1; v + 1 < n; ++v) {
    for (const Time late : {n + 2 * v, n + 2 * v + 1}) rows.events.push_back({v, v + 1, late});
  }
  EXPECT_EQ(count(rows, {.mode = Mode::temporal, .shard = {0, 1000}})[n], 1U);
}

TEST_P(Reference, RowsAreCreditedWithoutAListing) {
  const Query query{.mode = Mode::temporal, .max_gap = 1000, .algorithm = GetParam()};
  const std::vector<Cell> cells =
      reference::count_per({12, ring(12, 10).events}, Credit::row, query).cells;
  ASSERT_EQ(cells.size(), 120U);
  for (const Cell& cell : cells) EXPECT_EQ(cell.cycles, 100'000'000'000U);
}

TEST_P(Reference, TimesAtTheEndsOfTheRange) {
  constexpr Time low = std::numeric_limits<Time>::min();
  constexpr Time high = std::numeric_limits<Time>::max();
  const Rows rows{3, {{0, 1, low}, {1, 2, high - 1}, {2, 0, high}}};
  for (const Mode mode : {Mode::time_window, Mode::temporal}) {
    EXPECT_EQ(count(rows, {.mode = mode})[3], 1U);
    EXPECT_EQ(count(rows, {.mode = mode, .window = unbounded_window - 1})[3], 0U);
  }
}

TEST_P(Reference, LongRingNeedsNoRecursion) {
  constexpr Vertex n = 200'000;
  for (const Mode mode : all_modes) EXPECT_EQ(count(ring(n), {.mode = mode})[n], 1U);
  EXPECT_EQ(count(ring(n), {.max_length = n - 1}), Histogram());
}

TEST_P(Reference, BoundTooShortToCloseEndsAtOnce) {
  EXPECT_EQ(count(diamond_chain(40), {.max_length = 79}), Histogram());
}

TEST_P(Reference, HookCancelsInsideOneStart) {
  int calls = 0;
  const Query query{.progress = [&](double) { return ++calls < 3; }};
  const Histogram partial = count(complete_graph(30), query);
  EXPECT_FALSE(partial.complete);
  EXPECT_GT(partial.total(), 0U);
  EXPECT_EQ(calls, 3);
  EXPECT_FALSE(list(complete_graph(30), query, [](auto, auto) { return true; }));
}

TEST_P(Reference, VisitorEndsTheListing) {
  int seen = 0;
  EXPECT_FALSE(
      list(ring(12, 100), {.mode = Mode::temporal}, [&](auto, auto) { return ++seen < 5; }));
  EXPECT_EQ(seen, 5);
}

TEST(ReferencePruning, DeadEndIsSearchedOnce) {
  // The start 0 -> 1 closes at once, but also leads into 2^40 paths that all return to vertex 1.
  Rows rows{121, {{0, 1, 0}, {1, 0, 1}}};
  for (const Event& event : diamond_chain(40).events) {
    rows.events.push_back({event.source + 1, event.target + 1, event.time + 1});
  }
  for (const Mode mode : all_modes) {
    for (const Algorithm algorithm : {Algorithm::johnson, Algorithm::read_tarjan}) {
      const Query first_start{.mode = mode, .algorithm = algorithm, .shard = {0, 1000}};
      EXPECT_EQ(reference::count({rows.vertex_count, rows.events}, first_start).total(), 1U);
    }
  }
}

TEST(ReferenceInput, BadRowsAndQueriesThrow) {
  EXPECT_THROW(reference::Graph(2, ring(3).events), std::invalid_argument);
  EXPECT_THROW(reference::count({3, ring(3).events}, {.through = {3}}), std::invalid_argument);
  EXPECT_THROW(reference::count({3, ring(3).events}, {.exclude = {3}}), std::invalid_argument);
  EXPECT_THROW(reference::count_per({3, ring(3).events}, Credit::row), std::invalid_argument);
  EXPECT_THROW(reference::Graph(2, std::vector<Event>{{0, 1, 0, -1}}), std::invalid_argument);
}

}  // namespace
}  // namespace cycle_enum::test
