#include "fixture.hpp"

#include <cycle_enum/watch.hpp>

#include <map>
#include <set>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Watching : public testing::Test {};
TYPED_TEST_SUITE(Watching, Spaces);

using Hops = std::vector<Index>;

/// Vertex numbers are far apart, and labels are the rows' places.
std::vector<WatchedRow> stream_of(const Rows& rows, Vertex spread = 1) {
  std::vector<WatchedRow> stream;
  for (Event event : rows.events) {
    event.source *= spread;
    event.target *= spread;
    stream.push_back({event, std::ssize(stream)});
  }
  return stream;
}

struct Seen {
  std::vector<Hops> cycles;
  std::vector<Cell> cells;
};

/// Feeds pieces of up to `most` rows.
Seen watch(BasicWatcher& watcher, std::span<const WatchedRow> stream, Random& random, int most) {
  Seen seen;
  for (std::size_t first = 0; first < stream.size();) {
    const auto batch = stream.subspan(
        first, std::min<std::size_t>(random.between(0, most), stream.size() - first));
    const CreditTable closed = watcher.feed(batch, [&](std::span<const WatchedRow> cycle) {
      Hops& hops = seen.cycles.emplace_back();
      for (const WatchedRow& hop : cycle) {
        EXPECT_EQ(static_cast<const Event&>(hop), stream[hop.label]);
        hops.push_back(static_cast<Index>(hop.label));
      }
    });
    EXPECT_TRUE(closed.histogram.complete);
    for (const Cell& cell : closed.cells)
      seen.cells.push_back({cell.index + Index(first), cell.length, cell.cycles});
    first += batch.size();
  }
  return seen;
}

/// By closing row, then by length.
std::vector<Hops> expected_cycles(const reference::Graph& graph, const Query& query) {
  std::vector<Hops> cycles;
  reference::for_each_cycle(graph, query, [&](auto /*vertices*/, auto rows) {
    cycles.emplace_back(rows.begin(), rows.end());
    return true;
  });
  std::ranges::sort(cycles, {},
                    [](const Hops& hops) { return std::tuple(hops.back(), hops.size(), hops); });
  return cycles;
}

TYPED_TEST(Watching, EqualsTheListingAndTheTableHoweverItIsFed) {
  constexpr Vertex spread = 100'000'000;
  std::size_t all_cycles = 0;
  for (int seed = 0; seed < 300 && !this->HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vertex vertices = random.between(2, 10);
    Rows rows = with_amounts_and_kinds(
        random_graph(random, vertices, random.between(20, 120), random.between(8, 40)), random);
    std::ranges::stable_sort(rows.events, {}, &Event::time);
    Query query = random_query(random, Mode::temporal, vertices);
    query.window = random.between(0, 10);
    query.distinct = false;
    if (random.one_in(5)) query.min_length = 1;
    if (!random.one_in(4)) query = with_random_rules(query, random, vertices);
    const reference::Graph graph(vertices, rows.events);
    const std::vector<Hops> expected = expected_cycles(graph, query);
    const CreditTable table = reference::count_per(graph, Credit::closing_row, query);

    if (random.one_in(3)) query = with_random_settings(query, random);
    query.tuning.update_strategy = static_cast<UpdateStrategy>(random.between(0, 2));
    if (random.one_in(3)) query.limit = random.between(0, 3);
    for (auto* named : {&query.through, &query.exclude}) {
      for (Vertex& v : *named) v *= spread;
    }
    Watcher watcher(TypeParam(), query);
    const Seen seen = watch(watcher, stream_of(rows, spread), random, random.pick({2, 12, 200}));
    EXPECT_EQ(seen.cells, table.cells);
    all_cycles += seen.cycles.size();

    // Under a limit, any cycles of the right lengths will do.
    std::map<Index, std::uint64_t> closed;
    std::vector<Hops> shortest = expected;
    std::erase_if(shortest, [&](const Hops& hops) { return closed[hops.back()]++ >= query.limit; });
    ASSERT_EQ(seen.cycles.size(), shortest.size());
    const std::set<Hops> all(expected.begin(), expected.end());
    for (std::size_t i = 0; i < shortest.size(); ++i) {
      EXPECT_EQ(seen.cycles[i].back(), shortest[i].back());
      EXPECT_EQ(seen.cycles[i].size(), shortest[i].size());
      EXPECT_TRUE(all.contains(seen.cycles[i]));
    }
    EXPECT_EQ(std::set(seen.cycles.begin(), seen.cycles.end()).size(), shortest.size());
  }
  EXPECT_GT(all_cycles, 2000U);
}

TYPED_TEST(Watching, CountsABurstThatItCouldNeverList) {
  constexpr int repeats = 40;
  const std::vector<WatchedRow> stream = stream_of(ring(8, repeats));
  for (const int most : {3, 1000}) {
    Watcher watcher(TypeParam(), {.mode = Mode::temporal, .limit = 2});
    Random random(1);
    const Seen seen = watch(watcher, stream, random, most);
    EXPECT_EQ(std::set(seen.cycles.begin(), seen.cycles.end()).size(), 2U * repeats);
    ASSERT_EQ(std::ssize(seen.cells), repeats);
    for (const Cell& cell : seen.cells) EXPECT_EQ(cell.cycles, 163'840'000'000U);
  }
}

TYPED_TEST(Watching, ListsALargeUnionInPartsWithoutRepeats) {
  std::vector<WatchedRow> stream = stream_of(ring(3, 150));
  stream.resize(301);
  Watcher watcher(TypeParam(), {.mode = Mode::temporal, .limit = 20'000});
  Random random(1);
  const Seen seen = watch(watcher, stream, random, 1000);
  EXPECT_EQ(seen.cells, (std::vector<Cell>{{300, 3, 22'500}}));
  EXPECT_EQ(seen.cycles.size(), 20'000U);
  EXPECT_EQ(std::set(seen.cycles.begin(), seen.cycles.end()).size(), 20'000U);
}

TYPED_TEST(Watching, ForgetsWhatIsOlderThanTheWindow) {
  const Query query{.mode = Mode::temporal, .window = 10};
  Watcher watcher(TypeParam(), query);
  for (Vertex v = 0; v < 1000; ++v) watcher.feed(std::vector<WatchedRow>{{{v, v + 1, v}, v}});
  EXPECT_EQ(watcher.row_count(), 11U);
  Watcher heir(TypeParam(), query);
  heir.remember(watcher.rows());
  const std::vector<WatchedRow> back = {{{1000, 989, 1000}}, {{1000, 990, 1000}}};
  EXPECT_EQ(heir.feed(back).cells, (std::vector<Cell>{{1, 11, 1}}));
}

TYPED_TEST(Watching, RefusesABadBatchWhole) {
  const TypeParam exec;
  EXPECT_THROW(Watcher(exec, {}), std::invalid_argument);
  Watcher watcher(exec, {.mode = Mode::temporal});
  watcher.feed(std::vector<WatchedRow>{{{0, 1, 5}}});
  for (const Event bad : {Event{1, 0, 5}, Event{-1, 0, 7}, Event{1, 0, 7, -1}})
    EXPECT_THROW(watcher.feed(std::vector<WatchedRow>{{{0, 1, 6}}, {bad}}), std::invalid_argument);
  EXPECT_EQ(watcher.feed(std::vector<WatchedRow>{{{1, 0, 7}}}).histogram.total(), 1U);
}

TYPED_TEST(Watching, GoesOnAfterACancel) {
  bool goes_on = false;
  Watcher watcher(TypeParam(),
                  {.mode = Mode::temporal, .progress = [&](double) { return goes_on; }});
  EXPECT_FALSE(watcher.feed(stream_of(ring(3))).histogram.complete);
  goes_on = true;
  EXPECT_EQ(watcher.feed(std::vector<WatchedRow>{{{2, 0, 9}}}).histogram.total(), 1U);
}

}  // namespace
}  // namespace cycle_enum::test
