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

Rows without_self_loops(Rows rows) {
  std::erase_if(rows.events, [](const Event& event) { return event.source == event.target; });
  return rows;
}

/// Holds `batches` random ones against recounts. Returns how many cycles they created.
template <class Exec>
Count expect_recounts(int seed, Mode mode, UpdateStrategy strategy, bool has_rules, int batches) {
  const Exec exec;
  Random random(seed);
  const auto draw = [&](Vertex vertices, int events) {
    const Rows plain = random_graph(random, vertices, events, has_rules ? 6 : 12);
    return has_rules ? with_amounts_and_kinds(plain, random) : plain;
  };
  Rows rows = without_self_loops(draw(4, has_rules ? 30 : 10));
  const auto draw_insertions = [&](Vertex vertices) {
    return draw(vertices, random.between(0, rows.events.size() < (has_rules ? 40 : 24) ? 6 : 2));
  };
  Query query = random_query(random, mode, rows.vertex_count);
  query.through.clear();
  query.distinct = false;
  if (has_rules) query = with_random_rules(query, random, rows.vertex_count);
  query = with_random_settings(query, random);
  query.tuning.update_strategy = strategy;
  Updater<Exec> updater(exec, graph_on(exec, rows), query);
  Count all_created = 0;
  for (int batch = 0; batch < batches && !testing::Test::HasFailure(); ++batch) {
    SCOPED_TRACE(testing::Message()
                 << "seed " << seed << ", mode " << int(mode) << ", batch " << batch);
    Histogram before = updater.histogram();
    Rows between;
    Histogram created;
    Changes changes = random_batch(random, mode, rows, between, draw_insertions);
    changes.itemize = batch % 2 == 0;
    const auto note = [&](std::span<const Event> hops) {
      created.add(int(hops.size()), 1);
      for (const Event& hop : hops)
        EXPECT_TRUE(mode == Mode::simple || std::ranges::count(rows.events, hop) > 0);
    };
    if (random.one_in(4)) {
      Changes refused = changes;
      refused.deletions.push_back({0, 9, 0});
      EXPECT_THROW(updater.apply(refused), AbsentDeletion);
    }
    const auto [lost, gained] = updater.apply(changes, note);
    Histogram after = expected_count(rows, query);
    all_created += created.total();
    EXPECT_EQ(updater.histogram(), after);
    EXPECT_EQ(updater.vertex_count(), rows.vertex_count);
    EXPECT_EQ(expected_count({updater.vertex_count(), updater.events()}, query), after);
    if (has_rules) {
      EXPECT_EQ(updater.events(), mode == Mode::simple
                                      ? detail::without_times_and_repeats(rows.events)
                                      : rows.events);
    }
    EXPECT_EQ(gained, changes.itemize ? created : excess(after, before));
    EXPECT_EQ(created += expected_count(between, query), after);
    EXPECT_EQ(before += gained, after += lost);
  }
  return all_created;
}

TYPED_TEST(Updating, ConsecutiveBatchesEqualARecount) {
  for (const Mode mode : all_modes) {
    expect_recounts<TypeParam>(0, mode, UpdateStrategy::automatic, false, 30);
    expect_recounts<TypeParam>(1, mode, UpdateStrategy::recount, false, 30);
    for (const int seed : {2, 3})
      expect_recounts<TypeParam>(seed, mode, UpdateStrategy::incremental, false, 150);
  }
}

TYPED_TEST(Updating, BatchesUnderRulesAndFiltersEqualARecount) {
  for (const Mode mode : all_modes) {
    Count created = 0;
    for (int seed = 0; seed < (mode == Mode::temporal ? 48 : 16); ++seed) {
      const auto strategy = seed % 4 == 0 ? UpdateStrategy::recount : UpdateStrategy::incremental;
      created += expect_recounts<TypeParam>(seed, mode, strategy, true, 15);
    }
    EXPECT_GT(created, 100U);
  }
}

TYPED_TEST(Updating, UndirectedCyclesAndSelfLoopsEqualARecount) {
  const TypeParam exec;
  Histogram all_created;
  for (int seed = 0; seed < 60 && !this->HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Query query{.mode = all_modes[seed % 2 * (seed % 3)], .min_length = random.pick({1, 1, 2})};
    query.max_length = random.between(query.min_length, 6);
    query.undirected = seed % 4 == 0;
    query.same_kind = random.one_in(3);
    if (random.one_in(3)) query.exclude = {2};
    const auto both_ways = [&](std::vector<Event> events) {
      for (const Event& e : query.undirected ? events : std::vector<Event>()) {
        if (e.source != e.target) events.push_back({e.target, e.source, e.time, e.amount, e.kind});
      }
      return events;
    };
    const auto draw = [&](int count) {
      return with_amounts_and_kinds(random_graph(random, 6, count, 4), random).events;
    };
    std::vector<Event> rows = draw(10);
    const auto recount = [&] { return expected_count({6, both_ways(rows)}, query); };
    const auto known = random.one_in(2) ? std::optional(recount()) : std::nullopt;
    Updater<TypeParam> updater(exec, graph_on(exec, {6, both_ways(rows)}), query, known);
    for (int batch = 0; batch < 10; ++batch) {
      const Histogram before = recount();
      const Event gone = rows[random.between(0, int(rows.size()) - 1)];
      const std::vector<Event> deletions = both_ways({gone});
      rows.erase(std::ranges::find(rows, gone));
      std::erase_if(rows, [&](Event other) {
        other.time = gone.time;
        return query.mode == Mode::simple && std::ranges::count(deletions, other) > 0;
      });
      const Histogram between = recount();
      const std::vector<Event> insertions = draw(2);
      rows.insert(rows.end(), insertions.begin(), insertions.end());
      const Histogram after = recount();
      const bool itemize = batch % 2 == 0;
      Histogram created;
      const auto [lost, gained] =
          updater.apply({deletions, both_ways(insertions), itemize},
                        [&](auto hops) { created.add(int(hops.size()), 1); });
      EXPECT_EQ(updater.histogram(), after);
      EXPECT_EQ(expected_count({6, updater.events()}, query), after);
      EXPECT_EQ(created, excess(after, between));
      EXPECT_EQ(lost, excess(before, itemize ? between : after));
      EXPECT_EQ(gained, excess(after, itemize ? between : before));
      all_created += created;
    }
  }
  EXPECT_GT(std::min(all_created[1], all_created[3]), 20U);
}

TYPED_TEST(Updating, RefusesAnUndirectedEdgeOneWayAndAnAbsentLoop) {
  const TypeParam exec;
  const Query query{.min_length = 1, .undirected = true};
  EXPECT_THROW(Updater<TypeParam>(exec, graph_on(exec, ring(3)), query), OneWayEdge);
  Updater<TypeParam> updater(exec, graph_on(exec, without_self_loops(complete_graph(3))), query);
  EXPECT_THROW(updater.apply({.deletions = {{0, 1}}, .insertions = {{1, 1}}}), OneWayEdge);
  EXPECT_THROW(updater.apply({.deletions = {{0, 7}, {7, 0}}, .insertions = {{1, 1}}}),
               AbsentDeletion);
  EXPECT_THROW(updater.apply({.deletions = {{1, 1}}}), AbsentDeletion);
  updater.apply({.insertions = {{2, 2}}});
  EXPECT_EQ(updater.histogram(), (Histogram{{{1, 1}, {3, 1}}}));
}

TYPED_TEST(Updating, KeepsAmountsThatOnlyABatchBrings) {
  const TypeParam exec;
  Updater<TypeParam> updater(exec, graph_on(exec, ring(2)), {.mode = Mode::temporal});
  EXPECT_THROW(updater.apply({.deletions = {{0, 1, 0, 5}}}), AbsentDeletion);
  EXPECT_THROW(updater.apply({.insertions = {{0, 1, 0, -5}}}), std::invalid_argument);
  updater.apply({.deletions = {{0, 1, 0}}, .insertions = {{0, 1, 0, 5, 2}}});
  EXPECT_EQ(updater.events(), (std::vector<Event>{{1, 0, 1}, {0, 1, 0, 5, 2}}));
}

TYPED_TEST(Updating, ExcludesVerticesOfAGraphWithoutTimes) {
  const TypeParam exec;
  const Rows rows = complete_graph(4);
  Updater<TypeParam> updater(exec, graph_from_edges(exec, 4, std::span<const Event>(rows.events)),
                             {.exclude = {1}});
  EXPECT_EQ(updater.histogram(), complete_graph_cycles(3));
  EXPECT_EQ(updater.apply({.deletions = {{0, 1}}, .insertions = {{4, 1}, {1, 4}}}).lost,
            Histogram());
  EXPECT_EQ(updater.events().size(), 13U);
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
    Rows rows = without_self_loops(random_graph(random, 20, 3000, times));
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

/// Its lists are long enough to be edited in place. They grow at either end, in the middle and
/// anywhere, and shrink.
TYPED_TEST(Updating, SmallBatchesOnAHubEqualARecount) {
  const TypeParam exec;
  constexpr Vertex leaves = detail::runs_on_host<TypeParam> ? 6000 : 800'000;
  constexpr Vertex spacing = 4;
  for (const Mode mode : all_modes) {
    Random random(11);
    const auto spoke = [&](Vertex leaf, bool outward) {
      const Time time = mode == Mode::simple ? 0 : leaf / 2 + (outward ? 0 : 1);
      return outward ? Event{0, leaf, time} : Event{leaf, 0, time};
    };
    Rows rows{spacing * leaves + 3000, {}};
    for (Vertex i = 0; i < 2 * leaves; ++i)
      rows.events.push_back(spoke(1000 + spacing * (i / 2), i % 2 == 0));
    const Query query{.mode = mode, .max_length = 3, .tuning = incremental};
    Updater<TypeParam> updater(exec, graph_on(exec, rows), query);
    for (int batch = 0; batch < 900; ++batch) {
      Changes changes;
      if (random.one_in(3)) {
        std::swap(rows.events[random.between(0, int(rows.events.size()) - 1)], rows.events.back());
        changes.deletions.push_back(rows.events.back());
        rows.events.pop_back();
        if (mode == Mode::simple) std::erase(rows.events, changes.deletions[0]);
      }
      for (int i = random.between(0, 2); i > 0; --i) {
        const Vertex leaf = random.pick({999 - batch, spacing * leaves + 1000 + batch,
                                         2000 + batch / 2, random.between(1, spacing * leaves)});
        changes.insertions.push_back(spoke(leaf, random.one_in(2)));
      }
      const auto refuse = [](auto /*cycle*/) { throw std::range_error("refused"); };
      try {
        updater.apply(changes, batch % 5 == 0 ? CreatedCycle(refuse) : CreatedCycle());
      } catch (const std::range_error&) {
        updater.apply(changes);
      }
      rows.events.insert(rows.events.end(), changes.insertions.begin(), changes.insertions.end());
    }
    EXPECT_EQ(updater.histogram(), count(exec, graph_on(exec, rows), query));
    std::ranges::sort(rows.events, {},
                      [](const Event& e) { return std::tuple(e.source, e.time, e.target); });
    if (mode == Mode::simple) rows.events = detail::without_times_and_repeats(rows.events);
    EXPECT_EQ(updater.events(), rows.events);
  }
}

TYPED_TEST(Updating, AnEdgeBetweenBusyVerticesIsSharedOut) {
  const TypeParam exec;
  Random random(3);
  Rows rows = without_self_loops(random_graph(random, 30, 900, 1));
  const auto draw = [&](Vertex vertices) { return random_graph(random, vertices, 2, 1); };
  const Query query{.max_length = 4,
                    .tuning = {.teams = 16, .update_strategy = UpdateStrategy::incremental}};
  Updater<TypeParam> updater(exec, graph_on(exec, rows), query);
  for (int batch = 0; batch < 20; ++batch) {
    Rows between;
    Histogram created;
    updater.apply(random_batch(random, Mode::simple, rows, between, draw),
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
  for (int round = 0; round < 6; ++round) {
    bool cancels = false;
    const Query query{.mode = all_modes[round % 3],
                      .same_kind = round >= 3,
                      .tuning = incremental,
                      .progress = [&](double) { return !cancels; }};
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

TYPED_TEST(Updating, ABatchThatIsInterruptedAnywhereChangesNothing) {
  const TypeParam exec;
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Rows rows = with_amounts_and_kinds(without_self_loops(random_graph(random, 8, 40, 6)), random);
    Query query{.mode = all_modes[seed % 3], .max_length = 6, .same_kind = seed >= 6};
    query.tuning.update_strategy =
        seed % 2 == 0 ? UpdateStrategy::recount : UpdateStrategy::incremental;
    const auto graph = graph_on(exec, rows);
    const Changes changes{{rows.events[0]},
                          without_self_loops(random_graph(random, 12, 30, 6)).events};
    Updater<TypeParam> undisturbed(exec, graph, query);
    const Histogram before = undisturbed.histogram();
    const std::vector<Event> events = undisturbed.events();
    undisturbed.apply(changes);
    for (int checks = 0, left = -1; left < 0; checks += 1 + checks / 16) {
      Updater<TypeParam> updater(exec, graph, query, before);
      try {
        left = checks;
        const Interruptions interruptions([&] {
          if (--left < 0) throw std::range_error("interrupted");
        });
        updater.apply(changes);
        EXPECT_GT(checks, 0);
      } catch (const std::range_error&) {
        ASSERT_EQ(updater.histogram(), before);
        ASSERT_EQ(updater.events(), events);
        updater.apply(changes);
      }
      ASSERT_EQ(updater.histogram(), undisturbed.histogram());
      ASSERT_EQ(updater.events(), undisturbed.events());
    }
  }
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
