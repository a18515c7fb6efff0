// Rules and tables on graphs that are large enough for every shortcut. list.cpp has the small ones.
#include "fixture.hpp"

#include <cycle_enum/parallel/buffer.hpp>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Tables : public testing::Test {};
TYPED_TEST_SUITE(Tables, Spaces);

template <class Exec>
std::vector<Cell> cells_on(const Rows& rows, Credit credit, const Query& query) {
  return detail::to_host(Exec{}, count_per(Exec{}, graph_on(Exec{}, rows), credit, query).cells);
}

/// The count and each table, by each solver, against the serial reference.
template <class Exec>
void expect_right(const Rows& rows, const Query& query, Random& random) {
  for (const Credit credit : all_credits) {
    if (credit >= Credit::row && query.mode != Mode::temporal) continue;
    const auto expected = reference::count_per({rows.vertex_count, rows.events}, credit, query);
    for (const Solver solver : all_solvers) {
      SCOPED_TRACE(testing::Message() << "credit " << int(credit) << ", " << name_of(solver));
      Query tuned = with_random_settings(query, random);
      tuned.solver = solver;
      tuned.tuning.round_steps *= 20;
      const auto [histogram, cells] = count_per(Exec{}, graph_on(Exec{}, rows), credit, tuned);
      ASSERT_EQ(histogram, expected.histogram);
      ASSERT_EQ(detail::to_host(Exec{}, cells), expected.cells);
    }
  }
}

TYPED_TEST(Tables, WithoutTimeOrderAtEveryLengthBound) {
  for (int longest = 2; longest <= 11; ++longest) {
    Random random(longest);
    const Rows rows = random_graph(random, 8 * longest, 22 * longest, 60);
    SCOPED_TRACE(longest);
    expect_right<TypeParam>(rows, {.max_length = longest}, random);
    expect_right<TypeParam>(rows, {.mode = Mode::time_window, .window = 45, .max_length = longest},
                            random);
  }
  Random random(0);
  expect_right<TypeParam>(grid(4), {.min_length = 6}, random);
}

TYPED_TEST(Tables, UnderRulesOnBusyEdges) {
  for (int seed = 0; seed < 24; ++seed) {
    Random random(seed);
    const Vertex vertices = seed % 2 == 0 ? 3 : random.between(5, 9);
    Rows rows = random_graph(random, vertices, vertices == 3 ? 500 : 300, 200);
    for (Event& event : rows.events) event.amount = 8 * random.between(0, 20);
    Query query{.mode = Mode::temporal, .window = Duration(vertices == 3 ? 150 : 50)};
    if (seed % 3 == 0) query.max_length = random.between(3, 6);
    if (seed % 4 < 3) query.max_gap = random.between(5, 60);
    if (seed % 8 > 1) query.amount_ratio = random.pick({Ratio{0.8, 1}, Ratio{0.5, 2}});
    if (random.one_in(2)) query.ties = Ties::row_order;
    query.distinct = seed % 5 == 0;
    SCOPED_TRACE(seed);
    expect_right<TypeParam>(rows, query, random);
  }
}

TYPED_TEST(Tables, RowsOfMoreCyclesThan64BitsHold) {
  // Each hop has two events that keep the ratio, and two that end a path.
  Rows rows = ring(100, 4);
  for (Event& event : rows.events) event.amount = event.time % 4 < 2 ? 1 : double(3 + event.time);
  const Query query{.mode = Mode::temporal, .max_gap = 7, .amount_ratio = Ratio{0.5, 1}};
  std::vector<Cell> expected;
  for (Index row = 0; row < 400; ++row) {
    if (row % 4 < 2) expected.push_back({row, 100, Count{1} << 99});
  }
  for (const Solver solver : all_solvers) {
    Query asked = query;
    asked.solver = solver;
    EXPECT_EQ(cells_on<TypeParam>(rows, Credit::row, asked), expected);
    EXPECT_EQ(cells_on<TypeParam>(rows, Credit::closing_row, asked),
              std::vector(expected.end() - 2, expected.end()));
  }
}

TYPED_TEST(Tables, ARatioGivesWayForRoundingAlone) {
  const auto cycles = [](double first, double second, Ratio ratio) {
    const Rows rows{2, {{0, 1, 1, first}, {1, 0, 2, second}}};
    return int(count_on<TypeParam>(rows, {.mode = Mode::temporal, .amount_ratio = ratio}).total());
  };
  EXPECT_EQ(cycles(4363.10, 3490.48, {0.8, 1}), 1);
  EXPECT_EQ(cycles(4363.10, 3490.479999, {0.8, 1}), 0);
  EXPECT_EQ(cycles(0, 0, {0.8, 1}), 1);
  EXPECT_EQ(cycles(0, 5, {0.8, 1e300}), 0);
  EXPECT_EQ(cycles(0, 5, {0.8, std::numeric_limits<double>::infinity()}), 1);
  EXPECT_EQ(cycles(5, 0, {0, 0}), 1);
  EXPECT_EQ(cycles(1e308, 1.5e308, {1, 10}), 1);
  EXPECT_EQ(cycles(2e-320, 1e-320, {0.5, 0.5}), 1);
}

TYPED_TEST(Tables, RulesNeedTheirModeAndColumns) {
  const TypeParam exec;
  const Rows rows = ring(3);
  EXPECT_THROW(count_on<TypeParam>(rows, {.max_gap = 1}), std::invalid_argument);
  EXPECT_THROW(count_on<TypeParam>(rows, {.mode = Mode::temporal, .amount_ratio = Ratio{2, 1}}),
               std::invalid_argument);
  EXPECT_THROW(count_on<TypeParam>(rows, {.exclude = {3}}), std::invalid_argument);
  EXPECT_THROW(count_per_row(exec, graph_on(exec, rows)), std::invalid_argument);
  EXPECT_THROW(graph_on(exec, {2, {{0, 1, 0, -1}}}), std::invalid_argument);
  const auto edges = graph_from_edges(exec, 3, std::span<const Event>(rows.events));
  EXPECT_THROW(count(exec, edges, {.min_amount = 1}), std::invalid_argument);
  EXPECT_THROW(count(exec, edges, {.same_kind = true}), std::invalid_argument);
  EXPECT_EQ(count(exec, edges, {.exclude = {1}}), Histogram{});
}

}  // namespace
}  // namespace cycle_enum::test
