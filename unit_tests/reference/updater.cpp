// The serial updater against recounts.
#include <cycle_enum/reference/reference.hpp>

#include <gtest/gtest.h>
#include <support/graphs.hpp>

namespace cycle_enum::test {
namespace {

TEST(ReferenceUpdater, EveryBatchMatchesARecount) {
  for (int seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const bool has_rules = seed >= 60;
    const auto dressed = [&](const Rows& plain) {
      return has_rules ? with_amounts_and_kinds(plain, random) : plain;
    };
    const auto draw = [&](Vertex vertices) {
      return dressed(random_graph(random, vertices, random.between(0, 6), 12));
    };
    Rows rows = dressed(small_random_graph(random));
    Rows between;
    std::erase_if(rows.events, [](const Event& event) { return event.source == event.target; });
    Query query = random_query(random, all_modes[seed % 3], rows.vertex_count);
    if (has_rules) query = with_random_rules(query, random, rows.vertex_count);
    reference::Updater updater(rows.vertex_count, rows.events, query);
    for (int batch = 0; batch < 40; ++batch) {
      Histogram old_and_gained = updater.histogram();
      auto [lost, gained] = updater.apply(random_batch(random, query.mode, rows, between, draw));
      const Histogram recount = reference::count({rows.vertex_count, rows.events}, query);
      ASSERT_EQ(updater.histogram(), recount) << "seed " << seed << ", batch " << batch;
      ASSERT_EQ(updater.events(), rows.events);
      ASSERT_EQ(updater.vertex_count(), rows.vertex_count);
      for (const auto& [length, cycles] : lost.by_length) ASSERT_EQ(gained[length], 0U);
      ASSERT_EQ(old_and_gained += gained, lost += recount);
    }
  }
}

TEST(ReferenceUpdater, TiesFollowTheGivenOrder) {
  // A tie serves the start whose source sorts later. Vertex 1 has two starts, vertex 0 one.
  const Rows rows{3, {{0, 1, 0}, {1, 2, 0}, {1, 2, 0}}};
  const Changes closing{.insertions = {{2, 0, 1}}};
  const Query query{.mode = Mode::time_window, .window = 1};
  EXPECT_EQ(reference::Updater(3, rows.events, query).apply(closing).gained[3], 2U);
  EXPECT_EQ(reference::Updater(3, rows.events, query, {}, std::greater()).apply(closing).gained[3],
            1U);
}

TEST(ReferenceUpdater, AbsentDeletionRefusesTheBatch) {
  const Rows rows = ring(3);
  for (const Mode mode : all_modes) {
    reference::Updater updater(3, rows.events, {.mode = mode});
    for (const Event& absent : {rows.events[0], Event{1, 0, 0}, Event{7, 0, 0}}) {
      try {
        updater.apply({.deletions = {rows.events[0], absent}, .insertions = {{0, 5, 1}}});
        ADD_FAILURE() << "the batch was accepted";
      } catch (const AbsentDeletion& error) {
        EXPECT_EQ(error.position, 1U);
      }
    }
    EXPECT_EQ(updater.events(), rows.events);
    EXPECT_EQ(updater.histogram()[3], 1U);
  }
}

TEST(ReferenceUpdater, ForeignHistogramIsRefused) {
  const Rows rows = ring(3);
  EXPECT_THROW(reference::Updater(3, rows.events, {}, Histogram{{{4, 1}}}), ForeignHistogram);
  reference::Updater updater(3, rows.events, {}, Histogram{{{2, 1}}});
  EXPECT_THROW(updater.apply({.deletions = {rows.events[0]}}), ForeignHistogram);
  EXPECT_EQ(updater.events(), rows.events);
}

TEST(ReferenceUpdater, CancelledBatchChangesNothing) {
  const Rows rows = ring(3);
  int calls_left = 1000;
  reference::Updater updater(3, rows.events,
                             {.progress = [&](double) { return --calls_left > 0; }});
  calls_left = 3;
  EXPECT_FALSE(updater.apply({{rows.events[0]}, complete_graph(30).events}).gained.complete);
  EXPECT_EQ(updater.events(), rows.events);
  EXPECT_EQ(updater.vertex_count(), 3);
  EXPECT_EQ(updater.histogram().total(), 1U);
}

}  // namespace
}  // namespace cycle_enum::test
