#include "fixture.hpp"

#include <limits>
#include <stdexcept>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Counting : public testing::Test {};
TYPED_TEST_SUITE(Counting, Spaces);

TYPED_TEST(Counting, EveryAlgorithmAgreesWithBruteForce) {
  for (int seed = 0; seed < 120; ++seed) {
    Random random(seed);
    const Rows rows = small_random_graph(random);
    const auto graph = graph_on(TypeParam{}, rows);
    for (const Mode mode : all_modes) {
      Query query = random_query(random, mode, rows.vertex_count);
      const Histogram expected = expected_count(rows, query);
      for (const Algorithm algorithm : all_algorithms) {
        query.algorithm = algorithm;
        ASSERT_EQ(count(TypeParam{}, graph, with_random_settings(query, random)), expected)
            << "seed " << seed << ", mode " << int(mode) << ", algorithm " << int(algorithm);
      }
    }
  }
}

// Large enough for peeling, bounded merging, pair tables and hashed vertex tables.
TYPED_TEST(Counting, AgreesWithTheReferenceOnLargerGraphs) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Vertex vertices = random.between(12, 150);
    Rows rows = random_graph(random, vertices, vertices * random.between(2, 3), 60);
    for (int i = 0; i < vertices / 2; ++i) {
      rows.events.push_back({rows.events[i].target, rows.events[i].source, random.between(0, 59)});
    }
    const auto graph = graph_on(TypeParam{}, rows);
    for (const Mode mode : all_modes) {
      Query query{.mode = mode};
      if (mode != Mode::simple) query.window = mode == Mode::temporal ? 50 : 22;
      if (mode == Mode::simple || random.one_in(2)) query.max_length = random.between(5, 10);
      const Histogram expected = expected_count(rows, query, Algorithm::johnson);
      for (const Algorithm algorithm : all_algorithms) {
        query.algorithm = algorithm;
        Query tuned = with_random_settings(query, random);
        tuned.tuning.round_steps *= 20;
        ASSERT_EQ(count(TypeParam{}, graph, tuned), expected)
            << "seed " << seed << ", mode " << int(mode) << ", algorithm " << int(algorithm);
      }
    }
  }
}

TYPED_TEST(Counting, AgreesWithTheReferenceOnDenseTemporalGraphs) {
  for (int seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const Rows rows = random_graph(random, 24, 500, 400);
    Query query{.mode = Mode::temporal, .window = 130};
    const Histogram expected = expected_count(rows, query, Algorithm::johnson);
    for (const Algorithm algorithm : all_algorithms) {
      query.algorithm = algorithm;
      ASSERT_EQ(count_on<TypeParam>(rows, query), expected)
          << "seed " << seed << ", algorithm " << int(algorithm);
    }
  }
}

TYPED_TEST(Counting, TrapsUnderManyRelabellings) {
  Random random(1);
  for (auto [rows, query] : traps()) {
    for (int i = 0; i < 12; ++i) {
      rows = relabelled(rows, random);
      for (const Algorithm algorithm : all_algorithms) {
        query.algorithm = algorithm;
        ASSERT_EQ(count_on<TypeParam>(rows, query), expected_count(rows, query));
      }
    }
  }
}

TYPED_TEST(Counting, CompleteGraphs) {
  EXPECT_EQ(count_on<TypeParam>(complete_graph(13)), complete_graph_cycles(13));
  for (int length = 2; length <= 10; ++length) {
    EXPECT_EQ(count_on<TypeParam>(complete_graph(12), {.max_length = length}),
              complete_graph_cycles(12, length));
  }
  EXPECT_EQ(count_on<TypeParam>(complete_graph(70), {.max_length = 6}),
            complete_graph_cycles(70, 6));
}

TYPED_TEST(Counting, GridsAndDeBruijnGraphs) {
  EXPECT_EQ(decimal(count_on<TypeParam>(grid(6)).total()), decimal(grid_cycle_total(6)));
  EXPECT_EQ(decimal(count_on<TypeParam>(de_bruijn(5))[32]), "2048");
}

TYPED_TEST(Counting, ATinyMemoryLimitChangesNothing) {
  EXPECT_EQ(count_on<TypeParam>(grid(5), {.memory_limit = 1}), count_on<TypeParam>(grid(5)));
}

TYPED_TEST(Counting, EveryWidthOfBitSet) {
  for (const int diamonds : {20, 40, 80, 127}) {
    const Histogram expected{{{2 * diamonds, Count{1} << diamonds}}};
    EXPECT_EQ(count_on<TypeParam>(diamond_chain(diamonds)), expected);
    EXPECT_EQ(count_on<TypeParam>(diamond_chain(diamonds), {.mode = Mode::temporal}), expected);
  }
}

// A ring that is run twice: every vertex can be entered again after it was left.
TYPED_TEST(Counting, TemporalUnionsWithManyRevisits) {
  for (const Vertex n : {100, 200, 400, 600}) {
    Rows rows{n};
    for (Vertex i = 0; i < 2 * n; ++i) rows.events.push_back({i % n, (i + 1) % n, i});
    const Query query{.mode = Mode::temporal};
    EXPECT_EQ(count_on<TypeParam>(rows, query), expected_count(rows, query, Algorithm::johnson));
  }
}

TYPED_TEST(Counting, ExactUpTo128BitsAndAnErrorPastThem) {
  for (const Algorithm algorithm : all_algorithms) {
    const Query query{.mode = Mode::temporal, .algorithm = algorithm};
    EXPECT_EQ(count_on<TypeParam>(ring(127, 2), query), (Histogram{{{127, Count{1} << 127}}}));
    EXPECT_THROW(count_on<TypeParam>(ring(128, 2), query), CountOverflow);
    EXPECT_THROW(count_on<TypeParam>(ring(140, 2), query), CountOverflow);
  }
  EXPECT_THROW(count_on<TypeParam>(diamond_chain(128)), CountOverflow);
}

TYPED_TEST(Counting, AnOverflowOutsideTheLengthsAskedForIsNoError) {
  EXPECT_EQ(count_on<TypeParam>(diamond_chain(130), {.min_length = 261}), Histogram{});
}

TYPED_TEST(Counting, ALongRing) {
  constexpr Vertex n = 20000;
  const Rows rows = ring(n);
  for (const Mode mode : all_modes) {
    for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::read_tarjan}) {
      Query query{.mode = mode, .algorithm = algorithm};
      EXPECT_EQ(count_on<TypeParam>(rows, query), (Histogram{{{n, 1}}}));
      query.max_length = n - 1;
      EXPECT_EQ(count_on<TypeParam>(rows, query), Histogram{});
    }
  }
}

// Each holds 2^40 dead ends, which a search without real pruning would walk.
TYPED_TEST(Counting, DeadEndsTakeNoExponentialTime) {
  // The diamonds lead back to vertex 0 alone, which the ring 120, 0, 121 has used.
  Rows blocked = diamond_chain(40);
  blocked.vertex_count = 122;
  blocked.events.insert(blocked.events.end(), {{120, 0, -1}, {0, 121, 100}, {121, 120, 101}});
  for (const Algorithm algorithm : {Algorithm::johnson, Algorithm::read_tarjan}) {
    for (const Mode mode : all_modes) {
      EXPECT_EQ(count_on<TypeParam>(diamond_chain(40),
                                    {.mode = mode, .max_length = 79, .algorithm = algorithm}),
                Histogram{});
    }
    for (const int bound : {unbounded_length, 100}) {
      EXPECT_EQ(count_on<TypeParam>(
                    blocked, {.max_length = bound, .through = {120}, .algorithm = algorithm}),
                (Histogram{{{3, 1}}}));
    }
  }
}

TYPED_TEST(Counting, EveryEdgeIsBusy) {
  Random random(2);
  for (const Vertex vertices : {3, 5, 7}) {
    const Rows rows = random_graph(random, vertices, 900, 300);
    for (const Mode mode : {Mode::time_window, Mode::temporal}) {
      const Query query{.mode = mode, .window = mode == Mode::temporal ? 50U : 110U};
      EXPECT_EQ(count_on<TypeParam>(rows, query), expected_count(rows, query, Algorithm::johnson));
    }
  }
}

TYPED_TEST(Counting, VeryBusyEdgesAgreeWithBundledBruteForce) {
  Random random(4);
  for (const Vertex vertices : {4, 7}) {
    const Rows rows = random_graph(random, vertices, 900, 900);
    EXPECT_EQ(
        count_on<TypeParam>(rows, {.mode = Mode::temporal, .window = 800}),
        count_on<TypeParam>(
            rows, {.mode = Mode::temporal, .window = 800, .algorithm = Algorithm::brute_force}));
  }
}

TYPED_TEST(Counting, BoundedPathsInWiderUnionsAgreeWithJohnson) {
  Random random(5);
  for (const int longest : {8, 11, 26}) {
    const Rows rows = random_graph(random, 4 * longest, (longest < 20 ? 14 : 8) * longest - 12, 1);
    const Query query{.max_length = longest};
    EXPECT_EQ(count_on<TypeParam>(rows, query), expected_count(rows, query, Algorithm::johnson));
  }
}

TYPED_TEST(Counting, ABusyPairAmongOtherEdges) {
  Random random(1);
  Rows rows = random_graph(random, 5, 40, 1000);
  for (int i = 0; i < 1500; ++i) rows.events.push_back({i % 2, 1 - i % 2, random.between(0, 999)});
  for (const Mode mode : {Mode::time_window, Mode::temporal}) {
    for (const int shortest : {2, 3}) {
      const Query query{.mode = mode, .window = 600, .min_length = shortest};
      EXPECT_EQ(count_on<TypeParam>(rows, with_random_settings(query, random)),
                expected_count(rows, query));
    }
    for (const Query& query : {Query{.mode = mode, .window = 600, .through = {0}},
                               Query{.mode = mode, .window = 600, .distinct = true}}) {
      EXPECT_EQ(count_on<TypeParam>(rows, query), expected_count(rows, query));
    }
  }
}

TYPED_TEST(Counting, TimesAtTheEndsOfTheirRange) {
  using Limits = std::numeric_limits<Time>;
  const Rows rows{3, {{0, 1, Limits::min()}, {1, 2, 0}, {2, 0, Limits::max()}}};
  for (const Mode mode : {Mode::time_window, Mode::temporal}) {
    EXPECT_EQ(count_on<TypeParam>(rows, {.mode = mode}), (Histogram{{{3, 1}}}));
    EXPECT_EQ(count_on<TypeParam>(rows, {.mode = mode, .window = unbounded_window - 1}),
              Histogram{});
  }
}

TYPED_TEST(Counting, GraphsWithoutEdges) {
  for (const Mode mode : all_modes) {
    EXPECT_EQ(count_on<TypeParam>({0}, {.mode = mode}), Histogram{});
    EXPECT_EQ(count_on<TypeParam>({2, {{1, 1, 0}}}, {.mode = mode, .through = {1}}), Histogram{});
  }
}

TYPED_TEST(Counting, CancellingInsideAnEndlessStartGivesALowerBound) {
  const Histogram all = complete_graph_cycles(30);
  for (const Algorithm algorithm : all_algorithms) {
    int calls = 0;
    const Histogram part = count_on<TypeParam>(
        complete_graph(30),
        {.algorithm = algorithm,
         .memory_limit = 1 << 24,
         .tuning = {.round_steps = 1000},
         .progress = [&](double done) { return done >= 0 && done <= 1 && ++calls < 20; }});
    EXPECT_EQ(calls, 20);
    EXPECT_FALSE(part.complete);
    EXPECT_TRUE(part.total() > 0);
    for (const auto& [length, cycles] : part.by_length) EXPECT_TRUE(cycles <= all[length]);
  }
}

TYPED_TEST(Counting, BadQueriesThrow) {
  const Rows rows = ring(3);
  EXPECT_THROW(count_on<TypeParam>(rows, {.window = 5}), std::invalid_argument);
  EXPECT_THROW(count_on<TypeParam>(rows, {.max_length = 1}), std::invalid_argument);
  EXPECT_THROW(count_on<TypeParam>(rows, {.through = {3}}), std::invalid_argument);
  EXPECT_THROW(count_on<TypeParam>(rows, {.shard = {2, 2}}), std::invalid_argument);
  const auto untimed = graph_from_edges(TypeParam{}, 3, std::span<const Event>(rows.events));
  EXPECT_THROW(count(TypeParam{}, untimed, {.mode = Mode::temporal}), std::invalid_argument);
}

}  // namespace
}  // namespace cycle_enum::test
