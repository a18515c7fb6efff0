#include "fixture.hpp"

#include <cycle_enum/estimate.hpp>

#include <cmath>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Estimating : public testing::Test {};
TYPED_TEST_SUITE(Estimating, Spaces);

constexpr Solver samplers[] = {Solver::draw_walks, Solver::draw_paths};

/// The clock has no part in these tests.
template <class Exec>
Estimates estimate_on(const Rows& rows, const Query& query, Sampling sampling) {
  sampling.time_limit = 1e6;
  return estimate(Exec{}, graph_on(Exec{}, rows), query, sampling);
}

struct Coverage {
  int given = 0;
  int holding = 0;

  /// Three times an interval is six standard errors, which only a bias exceeds.
  void add(const Estimate& estimate, Count cycles) {
    const auto truth = double(cycles);
    if (estimate.exact) return [&] { EXPECT_EQ(decimal(*estimate.exact), decimal(cycles)); }();
    if (!estimate.value || !estimate.high) return [&] { EXPECT_LE(estimate.low, truth); }();
    EXPECT_NEAR(*estimate.value, truth, 3 * (*estimate.high - *estimate.value));
    ++given;
    holding += estimate.low <= truth && truth <= *estimate.high ? 1 : 0;
  }

  void add(const Estimates& estimates, const Histogram& truth) {
    for (const auto& [length, estimate] : estimates.by_length) add(estimate, truth[length]);
    add(estimates.total, truth.total());
    const int last = estimates.by_length.empty() ? 0 : estimates.by_length.rbegin()->first;
    for (const auto& [length, cycles] : truth.by_length)
      EXPECT_TRUE(estimates.by_length.contains(length) ||
                  (length > last && !estimates.has_all_lengths));
  }
};

TYPED_TEST(Estimating, IntervalsHoldTheTruthUnderEveryFlag) {
  for (const Mode mode : all_modes) {
    for (const Solver sampler : samplers) {
      Coverage coverage;
      for (int seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(testing::Message()
                     << "seed " << seed << ", mode " << int(mode) << ", " << name_of(sampler));
        Random random(seed);
        const Vertex vertices = random.between(5, 8);
        const int events = (mode == Mode::simple ? 6 : 25) * vertices;
        Rows rows = with_amounts_and_kinds(
            random_graph(random, vertices, events, random.between(4, 24)), random);
        Query query = with_random_rules(random_query(random, mode, vertices), random, vertices);
        query.distinct = false;
        if (random.one_in(5)) query.min_length = 1;
        if ((query.undirected = mode == Mode::simple && random.one_in(3))) {
          for (int i = 0; i < events; ++i) {
            Event& reverse = rows.events.emplace_back(rows.events[i]);
            std::swap(reverse.source, reverse.target);
          }
        }
        const Histogram truth = expected_count(rows, query);
        query.solver = sampler;
        if (random.one_in(3)) query.tuning.team_size = 2;
        coverage.add(
            estimate_on<TypeParam>(rows, query,
                                   {.tolerance = 0.1, .step_limit = 3e6, .seed = unsigned(seed)}),
            truth);
      }
      EXPECT_GE(coverage.given, 40) << int(mode) << name_of(sampler);
      EXPECT_GE(coverage.holding, 0.92 * coverage.given) << int(mode) << name_of(sampler);
    }
  }
}

// Most starts have no part in a round here, and a few own most cycles.
TYPED_TEST(Estimating, IntervalsHoldTheTruthWhereStartsAreUnequal) {
  Random random(1);
  Rows rows = random_graph(random, 60, 6000, 6000);
  for (Event event : random_graph(random, 14, 150, 150).events) {
    event.time += 3000;
    rows.events.push_back(event);
  }
  const Query query{.mode = Mode::temporal, .window = 150, .min_length = 4, .max_length = 7};
  const Histogram truth = count_on<TypeParam>(rows, query);
  for (const Solver sampler : samplers) {
    Coverage coverage;
    Query sampled = query;
    sampled.solver = sampler;
    for (unsigned seed = 0; seed < 12; ++seed)
      coverage.add(estimate_on<TypeParam>(rows, sampled, {.tolerance = 0.15, .seed = seed}), truth);
    EXPECT_EQ(coverage.given, 60) << name_of(sampler);
    EXPECT_GE(coverage.holding, 52) << name_of(sampler);
  }
}

TYPED_TEST(Estimating, IsExactWhereACountIsQuick) {
  const Estimates estimates = estimate_on<TypeParam>(complete_graph(8), {}, {});
  const Histogram truth = complete_graph_cycles(8);
  ASSERT_EQ(estimates.by_length.size(), truth.by_length.size());
  for (const auto& [length, cycles] : truth.by_length)
    EXPECT_TRUE(estimates.by_length.at(length).exact == cycles);
  EXPECT_TRUE(estimates.total.exact == truth.total());
}

TYPED_TEST(Estimating, EndsAtItsToleranceAndFollowsItsSeed) {
  for (const Solver sampler : samplers) {
    std::vector<Solver> ran;
    const Query query{.max_length = 8,
                      .solver = sampler,
                      .explain = [&](const SolverReport& report) { ran.push_back(report.solver); }};
    const auto longest = [&](std::uint64_t seed) {
      return estimate_on<TypeParam>(complete_graph(30), query, {.tolerance = 0.03, .seed = seed})
          .by_length.at(8);
    };
    const Estimate first = longest(1);
    EXPECT_EQ(ran, std::vector{sampler});
    EXPECT_LE(first.error(), 0.03);
    EXPECT_NEAR(first.value.value_or(0) / double(complete_graph_cycles(30, 8)[8]), 1, 0.05);
    EXPECT_NEAR(longest(1).low / first.low, 1, 1e-9);
    EXPECT_GT(std::abs(longest(2).low / first.low - 1), 1e-9);
  }
}

TYPED_TEST(Estimating, GoesWhereACountOverflows) {
  const Estimates estimates = estimate_on<TypeParam>(
      diamond_chain(140), {.min_length = 280, .max_length = 280}, {.tolerance = 0.1});
  EXPECT_NEAR(estimates.total.value.value_or(0) / std::ldexp(1.0, 140), 1, 0.15);
  EXPECT_FALSE(estimates.total.exact);
}

TYPED_TEST(Estimating, SaysUnknownWithoutSamples) {
  const Estimates estimates =
      estimate_on<TypeParam>(complete_graph(40), {.progress = [](double) { return false; }}, {});
  EXPECT_FALSE(estimates.has_all_lengths);
  EXPECT_FALSE(estimates.total.high);
  EXPECT_FALSE(estimates.by_length.at(5).value);
}

TYPED_TEST(Estimating, RefusesWhatItCannotSample) {
  const Rows rows = complete_graph(4);
  EXPECT_THROW(estimate_on<TypeParam>(rows, {.mode = Mode::temporal, .distinct = true}, {}),
               std::invalid_argument);
  EXPECT_THROW(estimate_on<TypeParam>(rows, {.shard = {0, 2}}, {}), std::invalid_argument);
}

}  // namespace
}  // namespace cycle_enum::test
