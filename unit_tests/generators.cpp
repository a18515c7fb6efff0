// The generated graphs have the shapes that they promise, and the same rows everywhere.
#include <perf_tests/generators.hpp>

#include <cycle_enum/count.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace cycle_enum::generators {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

template <class Model>
std::vector<Event> events_of(const Model& model) {
  return to_events(Exec{}, generate(Exec{}, model));
}

template <class Model>
std::uint64_t checksum(const Model& model) {
  std::uint64_t sum = 0;
  for (const auto& [source, target, time, amount, kind] : events_of(model)) {
    for (const Time field : {Time{source}, Time{target}, time}) sum = sum * 31 + field;
  }
  return sum;
}

template <class Model>
int most_rows_from_one_vertex(const Model& model) {
  std::vector<int> rows(generate(Exec{}, model).vertex_count);
  for (const Event& event : events_of(model)) ++rows.at(event.source);
  return std::ranges::max(rows);
}

TEST(Generators, RowsDependOnTheSeedAlone) {
  EXPECT_EQ(checksum(Kronecker{}), 10338912143620257943U);
  EXPECT_EQ(checksum(Uniform{}), 9216569821736164277U);
  EXPECT_EQ(checksum(Transactions{}), 8357457569857419116U);
  EXPECT_NE(checksum(Kronecker{.seed = 2}), checksum(Kronecker{}));
  EXPECT_NE(checksum(Uniform{.seed = 2}), checksum(Uniform{}));
  EXPECT_NE(checksum(Transactions{.seed = 2}), checksum(Transactions{}));
}

TEST(Generators, OnlySkewedModelsHaveHubs) {
  EXPECT_LT(most_rows_from_one_vertex(Uniform{}), 50);
  EXPECT_GT(most_rows_from_one_vertex(Kronecker{}), 500);
  EXPECT_GT(most_rows_from_one_vertex(Transactions{}), 200);
}

TEST(Generators, GridJoinsEachVertexToItsNeighbours) {
  for (const Grid grid : {Grid{5, 3}, Grid{1, 4}, Grid{4, 1}}) {
    EXPECT_EQ(to_graph(Exec{}, generate(Exec{}, grid)).edge_count(),
              4 * grid.width * grid.height - 2 * (grid.width + grid.height));
    for (const auto& [u, v, time, amount, kind] : events_of(grid)) {
      EXPECT_EQ(
          std::abs(u % grid.width - v % grid.width) + std::abs(u / grid.width - v / grid.width), 1);
    }
  }
}

TEST(Generators, TransactionsHaveTheDensityAskedFor) {
  for (const double density : {2.0, 4.0, 8.0}) {
    const Transactions model{.density = density};
    const auto events = events_of(model);
    EXPECT_TRUE(std::ranges::is_sorted(events, {}, &Event::time));
    std::set<Vertex> active;
    double in_window = 0;
    for (const auto& [source, target, time, amount, kind] : events) {
      if (time / model.window != 2) continue;
      active.insert({source, target});
      ++in_window;
    }
    EXPECT_NEAR(in_window / static_cast<double>(active.size()), density, density * 0.15);
  }
}

TEST(Generators, PaymentsHaveTiesAndRingsThatTheRulesFind) {
  Transactions model = payments(48'000);
  const std::vector<Event> events = events_of(model);
  EXPECT_TRUE(std::ranges::is_sorted(events, {}, &Event::time));
  std::set<Time> times;
  for (const Event& event : events) times.insert(event.time);
  EXPECT_LT(times.size(), events.size() / 10);

  const Query query{.mode = Mode::temporal,
                    .window = 86'400,
                    .min_length = 3,
                    .max_length = 8,
                    .max_gap = 7200,
                    .amount_ratio = Ratio{0.9, 1},
                    .min_amount = 2000};
  const auto rings = [&] {
    return count(Exec{}, to_graph(Exec{}, generate(Exec{}, model)), query);
  };
  EXPECT_TRUE(rings() == (Histogram{{{3, 2}, {4, 2}, {5, 2}, {6, 2}, {7, 2}, {8, 2}}}));
  model.rows_per_ring = 0;
  EXPECT_TRUE(rings() == Histogram());
}

TEST(Generators, RefuseImpossibleParameters) {
  EXPECT_THROW(generate(Exec{}, Kronecker{.scale = 30}), std::invalid_argument);
  EXPECT_THROW(generate(Exec{}, Uniform{.vertices = -1}), std::invalid_argument);
  EXPECT_THROW(generate(Exec{}, Grid{.width = 0}), std::invalid_argument);
  EXPECT_THROW(generate(Exec{}, Transactions{.density = 0}), std::invalid_argument);
  EXPECT_THROW(generate(Exec{}, Transactions{.rows_per_ring = 7}), std::invalid_argument);
}

}  // namespace
}  // namespace cycle_enum::generators
