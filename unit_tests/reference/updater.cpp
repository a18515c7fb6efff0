// The serial updater against recounts.
#include <cycle_enum/reference/reference.hpp>

#include <gtest/gtest.h>
#include <support/graphs.hpp>

namespace cycle_enum::test {
namespace {

/// Draws a batch, and applies it to `rows` as well.
Changes random_batch(Random& random, Mode mode, Rows& rows) {
  Changes changes;
  for (int i = random.one_in(30) ? 1000 : random.between(0, 3); i > 0 && !rows.events.empty();
       --i) {
    const Event gone = rows.events[random.between(0, static_cast<int>(rows.events.size()) - 1)];
    changes.deletions.push_back(gone);
    rows.events.erase(std::ranges::find(rows.events, gone));
    if (mode == Mode::simple) {
      std::erase_if(rows.events, [&](const Event& event) {
        return event.source == gone.source && event.target == gone.target;
      });
    }
  }
  const Vertex vertices = std::min(9, rows.vertex_count + 1);
  changes.insertions = random_graph(random, vertices, random.between(0, 6), 12).events;
  if (!changes.deletions.empty() && random.one_in(3)) {
    changes.insertions.push_back(changes.deletions[0]);
  }
  for (const Event& event : changes.insertions) {
    rows.vertex_count = std::max({rows.vertex_count, event.source + 1, event.target + 1});
    if (event.source != event.target) rows.events.push_back(event);
  }
  return changes;
}

TEST(ReferenceUpdater, EveryBatchMatchesARecount) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Rows rows = small_random_graph(random);
    std::erase_if(rows.events, [](const Event& event) { return event.source == event.target; });
    const Query query = random_query(random, all_modes[seed % 3], rows.vertex_count);
    reference::Updater updater(rows.vertex_count, rows.events, query);
    for (int batch = 0; batch < 40; ++batch) {
      Histogram old_and_gained = updater.histogram();
      auto [lost, gained] = updater.apply(random_batch(random, query.mode, rows));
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
