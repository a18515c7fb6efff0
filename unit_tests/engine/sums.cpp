// Running sums, on graphs so busy that every correction and every width of number is needed.
#include "fixture.hpp"

#include <cycle_enum/parallel/buffer.hpp>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Sums : public testing::Test {};
TYPED_TEST_SUITE(Sums, Spaces);

/// Makes `query` note the starts that running sums take, and those of all other solvers.
struct Shares {
  std::uint64_t summed = 0;
  std::uint64_t others = 0;

  explicit Shares(Query& query) {
    query.explain = [this](const SolverReport& report) {
      (report.solver == Solver::running_sums ? summed : others) += report.problems;
    };
  }
};

TYPED_TEST(Sums, AgreeWithTheReferenceUnderEveryFlag) {
  const TypeParam exec;
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Rows rows = random_graph(random, random.between(4, 12), random.between(100, 300),
                             random.pick({2, 12, 100, 10000}));
    const int amounts = random.pick({2, 8, 1000});
    for (Event& event : rows.events) event.amount = random.between(0, amounts);
    const Time span = std::ranges::max(rows.events, {}, &Event::time).time -
                      std::ranges::min(rows.events, {}, &Event::time).time;
    Query query{.mode = Mode::temporal,
                .window = Duration(span / random.between(2, 5) + 1),
                .min_length = random.between(2, 3),
                .max_length = std::min(3 + seed % 5, 6)};
    if (random.one_in(2)) query.max_gap = query.window / random.between(2, 4);
    constexpr Ratio ratios[] = {{0.5, 1}, {1, 1}, {0.5, 2}, {0, 1.25}, {0.1, 10}, {1.1, 1e300}};
    if (random.one_in(2)) query.amount_ratio = random.pick(ratios);
    if (random.one_in(4)) query.ties = Ties::row_order;
    if (random.one_in(4)) query.through = {1};
    const Credit credit = all_credits[seed % 4];
    const auto expected = reference::count_per({rows.vertex_count, rows.events}, credit, query);
    query = with_random_settings(query, random);
    query.solver = Solver::running_sums;
    query.memory_limit = 0;
    const Shares shares(query);
    const auto [histogram, cells] = count_per(exec, graph_on(exec, rows), credit, query);
    ASSERT_EQ(histogram, expected.histogram);
    ASSERT_EQ(detail::to_host(exec, cells), expected.cells);
    EXPECT_EQ(shares.others, 0U);
  }
}

TYPED_TEST(Sums, WidenTheirNumbers) {
  const TypeParam exec;
  // The hops come one after the other, so a cycle is any choice of an event for each.
  for (const Count repeats : {20, 100, 2000}) {
    const auto graph = graph_on(exec, ring(6, int(repeats)));
    Query query{.mode = Mode::temporal, .solver = Solver::running_sums};
    const Shares shares(query);
    const auto [histogram, cells] = count_per(exec, graph, Credit::row, query);
    const Count each = repeats * repeats * repeats * repeats * repeats;
    EXPECT_EQ(histogram, (Histogram{{{6, each * repeats}}}));
    std::vector<Cell> expected(std::size_t(6 * repeats), {0, 6, each});
    for (Index row = 0; row < std::ssize(expected); ++row) expected[row].index = row;
    EXPECT_EQ(detail::to_host(exec, cells), expected);
    EXPECT_EQ(shares.others, 0U);
  }
}

TYPED_TEST(Sums, TakeBusyStartsUnaskedAndLeaveThemIfMemoryIsShort) {
  Random random(1);
  const Rows rows = random_graph(random, 12, 6000, 6000);
  Query query{.mode = Mode::temporal, .window = 400, .max_length = 5};
  const auto shares_with = [&](std::size_t memory_limit, Histogram& histogram) {
    query.memory_limit = memory_limit;
    const Shares shares(query);
    histogram = count_on<TypeParam>(rows, query);
    return double(shares.summed) / double(shares.summed + shares.others);
  };
  Histogram summed;
  Histogram merged;
  EXPECT_GT(shares_with(0, summed), 0.9);
  query.max_length = 3;
  EXPECT_EQ(shares_with(1 << 10, merged), 0);
  EXPECT_EQ(summed.by_length.at(3), merged.by_length.at(3));
}

}  // namespace
}  // namespace cycle_enum::test
