// The engine's choices. None depends on the clock, so each is asserted.
#include "fixture.hpp"

#include <cycle_enum/list.hpp>
#include <cycle_enum/reductions/direct.hpp>
#include <cycle_enum/update.hpp>

#include <gmock/gmock.h>

#include <map>
#include <set>
#include <string>

namespace cycle_enum::test {
namespace {

using testing::ElementsAre;
using testing::Key;

template <class Exec>
class Planning : public testing::Test {};
TYPED_TEST_SUITE(Planning, Spaces);

struct Explained {
  Histogram histogram;
  std::map<Solver, SolverReport> reports;
};

template <class Exec>
Explained explain(const Rows& rows, Query query) {
  Explained result;
  query.explain = [&](const SolverReport& report) {
    EXPECT_TRUE(result.reports.emplace(report.solver, report).second) << "reported twice";
  };
  // Not `count`, which may sweep a narrow block instead.
  result.histogram = detail::count_directly(Exec{}, graph_on(Exec{}, rows), query, {}).histogram;
  return result;
}

/// How often `work` enters a profiling region.
template <class Work>
int entries_of(const char* region, const Work& work) {
  static std::multiset<std::string> entered;  // Callbacks are plain function pointers.
  entered.clear();
  Kokkos::Tools::Experimental::set_push_region_callback(
      [](const char* label) { entered.insert(label); });
  work();
  Kokkos::Tools::Experimental::set_push_region_callback(nullptr);
  return static_cast<int>(entered.count(region));
}

/// Vertex 0 and a ring of layers. Each vertex has `repeats` events to each of the next layer.
Rows layers(Vertex count, Vertex width, int repeats) {
  Rows rows{1 + count * width};
  const auto vertices = [&](Vertex layer) {
    std::vector<Vertex> all(layer % (count + 1) == 0 ? 1 : width);
    std::iota(all.begin(), all.end(), layer % (count + 1) == 0 ? 0 : 1 + (layer - 1) * width);
    return all;
  };
  for (Time time = 0; time < Time{count + 1} * repeats; ++time) {
    const auto layer = static_cast<Vertex>(time / repeats);
    for (const Vertex tail : vertices(layer)) {
      for (const Vertex head : vertices(layer + 1)) rows.events.push_back({tail, head, time});
    }
  }
  return rows;
}

Count power(Count base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

TYPED_TEST(Planning, EverySolverTakesWhatItIsAskedToAndCountsTheSame) {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Vertex vertices = random.between(6, 30);
    const Rows rows = random_graph(random, vertices, 40 + 3 * vertices, 40);
    for (const Mode mode : all_modes) {
      Query query{.mode = mode, .max_length = 4 + seed % 6};
      const Histogram expected = expected_count(rows, query, Algorithm::johnson);
      for (const Solver solver : all_solvers) {
        SCOPED_TRACE(testing::Message()
                     << "seed " << seed << ", mode " << int(mode) << ", " << name_of(solver));
        if (solver == Solver::running_sums && (mode != Mode::temporal || query.max_length > 6))
          continue;
        query.solver = solver;
        const auto [histogram, reports] = explain<TypeParam>(rows, query);
        ASSERT_EQ(histogram, expected);
        ASSERT_THAT(reports, ElementsAre(Key(solver)));
        const SolverReport& report = reports.at(solver);
        EXPECT_GT(report.problems, 0U);
        EXPECT_GE(report.work, report.problems);
        EXPECT_EQ(report.unit, solver == Solver::merge ? "states" : "steps");
        EXPECT_GT(report.seconds, 0);
      }
    }
  }
}

TYPED_TEST(Planning, ASolverLeavesWhatItCannotTake) {
  const auto solvers = [](const Rows& rows, const Query& query) {
    return explain<TypeParam>(rows, query).reports;
  };
  EXPECT_THAT(solvers(grid(4), {.solver = Solver::closing}), ElementsAre(Key(Solver::merge)));
  EXPECT_THAT(solvers(ring(50), {.mode = Mode::temporal, .solver = Solver::closing}),
              ElementsAre(Key(Solver::merge), Key(Solver::closing)));
  EXPECT_THAT(solvers(ring(600), {.solver = Solver::merge}), ElementsAre(Key(Solver::enumerate)));
  EXPECT_THAT(solvers(grid(4), {.algorithm = Algorithm::johnson, .solver = Solver::merge}),
              ElementsAre(Key(Solver::enumerate)));
}

TYPED_TEST(Planning, ListingsTablesAndUpdatesAreExplainedToo) {
  const TypeParam exec;
  const auto graph = graph_on(exec, grid(3));
  std::vector<Solver> ran;
  const Query query{.max_length = 6,
                    .explain = [&](const SolverReport& report) { ran.push_back(report.solver); }};
  for_each_batch(exec, graph, query, [](const auto& /*batch*/) { return true; });
  EXPECT_THAT(std::exchange(ran, {}), ElementsAre(Solver::enumerate));
  count_per_edge(exec, graph, query);
  EXPECT_THAT(std::exchange(ran, {}), ElementsAre(Solver::closing));
  Updater<TypeParam> updater(exec, graph, query);
  EXPECT_THAT(std::exchange(ran, {}), ElementsAre(Solver::closing));
  updater.apply({.deletions = {{0, 1}}});
  EXPECT_THAT(ran, ElementsAre(Solver::closing));
}

TYPED_TEST(Planning, PathsThatOverlapAreMergedAndOthersAreClosed) {
  const auto solvers = [](const Rows& rows, int longest) {
    return explain<TypeParam>(rows, {.max_length = longest, .through = {0}}).reports;
  };
  EXPECT_THAT(solvers(complete_graph(12), 7), ElementsAre(Key(Solver::closing)));
  EXPECT_THAT(solvers(complete_graph(12), 10), ElementsAre(Key(Solver::merge)));
  // Its paths cover less than half of it, but take the same vertices in many orders.
  EXPECT_THAT(solvers(complete_graph(17), 9), ElementsAre(Key(Solver::merge)));
  Random random(1);
  EXPECT_THAT(solvers(random_graph(random, 100, 500, 1), 10), ElementsAre(Key(Solver::closing)));
}

TYPED_TEST(Planning, LayersAreMergedUnderATightBound) {
  for (const auto& [width, count] : {std::pair{2, 36}, {4, 19}, {20, 9}}) {
    const auto [histogram, reports] =
        explain<TypeParam>(layers(count, width, 1), {.max_length = count + 1, .through = {0}});
    EXPECT_EQ(histogram, (Histogram{{{count + 1, power(width, count)}}}));
    EXPECT_THAT(reports, ElementsAre(Key(Solver::merge))) << width;
  }
}

TYPED_TEST(Planning, BusyEdgesAreEnumeratedUnlessTheirPathsAreMany) {
  const Query query{.mode = Mode::temporal};
  EXPECT_THAT(explain<TypeParam>(ring(8, 400), query).reports, ElementsAre(Key(Solver::enumerate)));
  const auto [histogram, reports] = explain<TypeParam>(layers(15, 3, 3), query);
  EXPECT_EQ(histogram, (Histogram{{{16, 3 * power(9, 15)}}}));
  EXPECT_TRUE(reports.contains(Solver::merge));
  EXPECT_FALSE(reports.contains(Solver::enumerate));
}

TYPED_TEST(Planning, ABusyPairIsCountedWithoutReadingItsReplies) {
  constexpr int events = 4000;
  Rows rows{8};
  for (int time = 0; time < events; ++time) rows.events.push_back({time % 2, 1 - time % 2, time});
  const auto [histogram, reports] =
      explain<TypeParam>(rows, {.mode = Mode::temporal, .window = 1000});
  // Each odd distance in time, up to the window, is a cycle wherever it fits.
  EXPECT_EQ(histogram, (Histogram{{{2, 500 * events - 500 * 500}}}));
  std::uint64_t work = 0;
  for (const auto& [solver, report] : reports) work += report.work;
  EXPECT_LT(work, events);
}

TYPED_TEST(Planning, AListingSkipsChoicesThatTheRulesEndLater) {
  // Of the 30 events on each hop, only the first keeps the ratio to the one event of the last hop.
  Rows rows = ring(7, 30);
  rows.events.resize(6 * 30 + 1);
  for (Event& event : rows.events) event.amount = event.time % 30 == 0 ? 1 : 2;
  const TypeParam exec;
  std::uint64_t steps = 0;
  std::size_t cycles = 0;
  const Query query{.mode = Mode::temporal,
                    .amount_ratio = Ratio{1, 1},
                    .explain = [&](const SolverReport& report) { steps += report.work; }};
  for_each_batch(exec, graph_on(exec, rows), query, [&](const auto& batch) {
    cycles += batch.size();
    return true;
  });
  EXPECT_EQ(cycles, 1U);
  EXPECT_LT(steps, 1'000'000U);
}

TYPED_TEST(Planning, ComponentsAreFoundOnlyForALongSearch) {
  constexpr Vertex n = 6000;
  Rows rows{n};
  for (Vertex v = 0; v < n; ++v) {
    for (Vertex step = 1; step <= 8 && v + step < n; ++step)
      rows.events.push_back({v, v + step, 0});
    if (v % 10 == 2) rows.events.push_back({v, v - 2, 0});
  }
  const auto finds_components = [&](int longest) {
    return entries_of("cycle_enum::components", [&] {
      EXPECT_EQ(count_on<TypeParam>(
                    rows, {.max_length = longest,
                           .tuning = {.teams = longest > 3 ? 1 : 0, .round_steps = 1000}}),
                (Histogram{{{2, n / 10}, {3, n / 10}}}));
    });
  };
  EXPECT_EQ(finds_components(3), 0);
  EXPECT_EQ(finds_components(unbounded_length), 1);
}

TYPED_TEST(Planning, AnUpdaterRecountsWhereThatIsCheaper) {
  const TypeParam exec;
  // A dense core, and many triangles apart from it.
  Rows rows = complete_graph(10);
  for (Vertex v = 0; v < 6000; ++v)
    rows.events.push_back({18 + v, 18 + v - v % 3 + (v + 1) % 3, 0});
  rows.vertex_count = 18 + 6000;
  Updater<TypeParam> updater(exec, graph_on(exec, rows), {.solver = Solver::enumerate});
  const auto recounts = [&](std::ptrdiff_t first, std::ptrdiff_t count) {
    const Changes changes{
        .deletions = {rows.events.begin() + first, rows.events.begin() + first + count}};
    std::erase_if(rows.events, [&](const Event& event) {
      return std::ranges::count(changes.deletions, event) > 0;
    });
    const int built = entries_of("cycle_enum::graph::from_edges", [&] { updater.apply(changes); });
    EXPECT_EQ(updater.histogram(), count_on<TypeParam>(rows));
    return built;
  };
  EXPECT_EQ(recounts(300, 1), 0);
  // Too many changes to try.
  EXPECT_EQ(recounts(300, 1000), 1);
  // Few, but they prove dear.
  EXPECT_EQ(recounts(0, 60), 1);
}

}  // namespace
}  // namespace cycle_enum::test
