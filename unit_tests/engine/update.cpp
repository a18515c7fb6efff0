#include "fixture.hpp"

#include <cycle_enum/count.hpp>
#include <cycle_enum/update.hpp>

#include <functional>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Updating : public testing::Test {};
TYPED_TEST_SUITE(Updating, Spaces);

constexpr Tuning incremental{.update_strategy = UpdateStrategy::incremental};

/// Draws a batch and applies it to `rows`. `between` gets the graph after the deletions.
Changes random_batch(Random& random, Mode mode, Rows& rows, Rows& between) {
  Changes changes;
  const bool empties = random.one_in(40);
  for (int left = random.between(0, 3); !rows.events.empty() && (empties || left > 0); --left) {
    const auto victim = rows.events.begin() + random.between(0, int(rows.events.size()) - 1);
    const Event event = changes.deletions.emplace_back(*victim);
    rows.events.erase(victim);
    std::erase_if(rows.events, [&](const Event& other) {
      return mode == Mode::simple && other.source == event.source && other.target == event.target;
    });
  }
  between = rows;
  if (rows.vertex_count < 8 && random.one_in(30)) ++rows.vertex_count;
  for (int left = random.between(0, rows.events.size() < 24 ? 6 : 2); left > 0; --left) {
    changes.insertions.push_back(!changes.deletions.empty() && random.one_in(5)
                                     ? changes.deletions.back()
                                     : random_graph(random, rows.vertex_count, 1, 12).events[0]);
    rows.events.push_back(changes.insertions.back());
  }
  return changes;
}

TYPED_TEST(Updating, ConsecutiveBatchesEqualARecount) {
  const TypeParam exec;
  for (int seed = 0; seed < 4; ++seed) {
    for (const Mode mode : all_modes) {
      Random random(seed);
      Rows rows = random_graph(random, 4, 10, 12);
      Query query = random_query(random, mode, rows.vertex_count);
      query.through.clear();
      query.distinct = false;
      query = with_random_settings(query, random);
      query.tuning.update_strategy = seed == 0   ? UpdateStrategy::automatic
                                     : seed == 1 ? UpdateStrategy::recount
                                                 : UpdateStrategy::incremental;
      Updater<TypeParam> updater(exec, graph_on(exec, rows), query);
      for (int batch = 0; batch < (seed < 2 ? 30 : 150); ++batch) {
        SCOPED_TRACE(testing::Message()
                     << "seed " << seed << ", mode " << int(mode) << ", batch " << batch);
        Histogram before = updater.histogram();
        Rows between;
        Histogram created;
        const auto [lost, gained] =
            updater.apply(random_batch(random, mode, rows, between),
                          [&](auto hops) { created.add(int(hops.size()), 1); });
        Histogram after = expected_count(rows, query);
        ASSERT_EQ(updater.histogram(), after);
        ASSERT_EQ(expected_count({updater.vertex_count(), updater.events()}, query), after);
        ASSERT_EQ(created += expected_count(between, query), after);
        ASSERT_EQ(before += gained, after += lost);
      }
    }
  }
}

TYPED_TEST(Updating, LargeBatchesWithRepeatsEqualARecount) {
  const TypeParam exec;
  for (const Mode mode : all_modes) {
    Random random(7);
    Rows rows = random_graph(random, 300, 1500, 4);
    const Query query{.mode = mode,
                      .window = mode == Mode::simple ? unbounded_window : 1,
                      .max_length = 3,
                      .tuning = incremental};
    Updater<TypeParam> updater(exec, graph_on(exec, rows), query);
    for (int batch = 0; batch < 4; ++batch) {
      rows = {rows.vertex_count + 20, updater.events()};
      Changes changes{.insertions = random_graph(random, rows.vertex_count, 1000, 4).events};
      std::erase_if(rows.events, [&](const Event& event) {
        return !random.one_in(3) && (changes.deletions.push_back(event), true);
      });
      // Each insertion twice, and some deletions back again.
      const std::vector<Event> once = changes.insertions;
      changes.insertions.insert(changes.insertions.end(), once.begin(), once.end());
      changes.insertions.insert(changes.insertions.end(), changes.deletions.begin(),
                                changes.deletions.begin() + 200);
      rows.events.insert(rows.events.end(), changes.insertions.begin(), changes.insertions.end());
      updater.apply(changes);
      ASSERT_EQ(updater.histogram(), expected_count(rows, query));
      ASSERT_EQ(expected_count({updater.vertex_count(), updater.events()}, query),
                updater.histogram());
    }
  }
}

TYPED_TEST(Updating, BeginsWithTheGraphsEventsHoweverTheyAreTied) {
  const TypeParam exec;
  Random random(5);
  for (const int times : {1, 3, 1000}) {
    Rows rows = random_graph(random, 20, 3000, times);
    std::erase_if(rows.events, [](const Event& event) { return event.source == event.target; });
    Updater<TypeParam> updater(exec, graph_on(exec, rows),
                               {.mode = Mode::temporal, .window = 2, .max_length = 2});
    const Changes all{.deletions = rows.events};
    std::ranges::sort(rows.events, {},
                      [](const Event& e) { return std::tuple(e.source, e.time, e.target); });
    EXPECT_EQ(updater.events(), rows.events);
    updater.apply(all);
    EXPECT_EQ(updater.events(), std::vector<Event>{});
    EXPECT_EQ(updater.histogram(), Histogram{});
  }
}

TYPED_TEST(Updating, AnEdgeBetweenBusyVerticesIsSharedOut) {
  const TypeParam exec;
  Random random(3);
  Rows rows = random_graph(random, 30, 900, 1);
  const Query query{.max_length = 4,
                    .tuning = {.teams = 16, .update_strategy = UpdateStrategy::incremental}};
  Updater<TypeParam> updater(exec, graph_on(exec, rows), query);
  for (int batch = 0; batch < 20; ++batch) {
    Rows between;
    Histogram created;
    updater.apply(random_batch(random, Mode::simple, rows, between),
                  [&](auto hops) { created.add(int(hops.size()), 1); });
    ASSERT_EQ(updater.histogram(), expected_count(rows, query));
    ASSERT_EQ(created += expected_count(between, query), updater.histogram());
  }
}

TYPED_TEST(Updating, AGivenHistogramStaysRightWhenARecountIsCheaper) {
  const TypeParam exec;
  Rows rows{11, {}};
  for (Vertex v = 0; v < 11 * 11; ++v) rows.events.push_back({v / 11, v % 11, 0});
  const Query query{.algorithm = Algorithm::johnson};
  Updater<TypeParam> updater(exec, graph_on(exec, rows), query,
                             count(exec, graph_on(exec, rows), {}));
  const auto kept = rows.events.begin() + 100;
  updater.apply({.deletions = {kept, rows.events.end()}});
  rows.events.erase(kept, rows.events.end());
  EXPECT_EQ(updater.histogram(), count(exec, graph_on(exec, rows), {}));
}

TYPED_TEST(Updating, CallsBackWithTheHopsOfANewCycle) {
  const TypeParam exec;
  Updater<TypeParam> updater(exec, graph_on(exec, {3, {{2, 0, 1}, {0, 1, 2}}}),
                             {.mode = Mode::temporal});
  std::vector<Event> hops;
  updater.apply({.insertions = {{1, 2, 3}}},
                [&](auto cycle) { hops.assign(cycle.begin(), cycle.end()); });
  EXPECT_EQ(hops, (std::vector<Event>{{2, 0, 1}, {0, 1, 2}, {1, 2, 3}}));
}

TYPED_TEST(Updating, TheTieRuleFollowsTheGivenOrder) {
  const TypeParam exec;
  // Vertex 0 has two events at the tied time, so it matters whether they are the starts.
  const Changes changes{.insertions = {{0, 1, 5}, {0, 1, 5}, {1, 0, 5}}};
  const Query query{.mode = Mode::time_window, .window = 0, .tuning = incremental};
  Updater<TypeParam> ascending(exec, graph_on(exec, {0}), query);
  Updater<TypeParam> descending(exec, graph_on(exec, {0}), query, {}, std::greater<Vertex>());
  EXPECT_EQ(ascending.apply(changes).gained, (Histogram{{{2, 1}}}));
  EXPECT_EQ(descending.apply(changes).gained, (Histogram{{{2, 2}}}));
}

TYPED_TEST(Updating, ARefusedOrCancelledBatchChangesNothing) {
  const TypeParam exec;
  for (const Mode mode : all_modes) {
    bool cancels = false;
    const Query query{
        .mode = mode, .tuning = incremental, .progress = [&](double) { return !cancels; }};
    Updater<TypeParam> updater(exec, graph_on(exec, ring(3)), query);
    const auto events = updater.events();
    const Changes good{{{0, 1, 0}}, {{0, 7, 0}, {7, 1, 0}}};
    try {
      updater.apply({{{0, 1, 0}, {0, 1, 0}, {2, 1, 0}}, good.insertions});
      ADD_FAILURE() << "deleted twice";
    } catch (const AbsentDeletion& error) {
      EXPECT_EQ(error.position, 1U);
    }
    EXPECT_THROW(updater.apply({.insertions = {{-1, 0, 0}}}), std::invalid_argument);
    EXPECT_THROW(
        updater.apply({.insertions = {{1, 0, 1}}}, [](auto) { throw std::range_error("user"); }),
        std::range_error);
    cancels = true;
    EXPECT_FALSE(updater.apply(good).gained.complete);
    cancels = false;
    EXPECT_EQ(updater.events(), events);
    EXPECT_EQ(updater.vertex_count(), 3);
    EXPECT_EQ(updater.histogram(), (Histogram{{{3, 1}}}));
    updater.apply({.insertions = {{1, 0, 1}}});
    EXPECT_EQ(updater.histogram(), (Histogram{{{2, 1}, {3, 1}}}));
  }
}

TYPED_TEST(Updating, ABatchIsCancelledInsideOneUnionAndThenApplied) {
  const TypeParam exec;
  constexpr Vertex length = 5000;
  int calls_left = -1;
  const Query query{.tuning = {.round_steps = 20, .update_strategy = UpdateStrategy::incremental},
                    .progress = [&](double done) { return done > 0 || --calls_left != 0; }};
  Updater<TypeParam> updater(exec, graph_on(exec, ring(length)), query, Histogram{{{length, 1}}});
  const Changes cut{.deletions = {{0, 1, 0}}};
  // Progress stays at zero until the one start's union is found.
  calls_left = 20;
  EXPECT_FALSE(updater.apply(cut).lost.complete);
  EXPECT_EQ(updater.apply(cut).lost, (Histogram{{{length, 1}}}));
}

TYPED_TEST(Updating, RefusesAHistogramThatCannotBelong) {
  const TypeParam exec;
  const auto graph = graph_on(exec, ring(3));
  EXPECT_THROW(Updater<TypeParam>(exec, graph, {.max_length = 2}, Histogram{{{3, 1}}}),
               ForeignHistogram);
  Updater<TypeParam> updater(exec, graph, {}, Histogram{{{2, 1}}});
  EXPECT_THROW(updater.apply({.deletions = {{0, 1, 0}}}), ForeignHistogram);
  EXPECT_EQ(updater.events().size(), 3U);
}

}  // namespace
}  // namespace cycle_enum::test
