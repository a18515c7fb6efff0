// Undirected cycles, self-loops, and listings with a limit or an order. What is expected is worked
// out here, from the reference's directed cycles of two or more hops.
#include "listed.hpp"

namespace cycle_enum::test {
namespace {

template <class Exec>
class Reducing : public testing::Test {};
TYPED_TEST_SUITE(Reducing, Spaces);

Rows in_both_directions(Rows rows) {
  for (Event event : std::vector(rows.events)) {
    std::swap(event.source, event.target);
    if (event.source != event.target) rows.events.push_back(event);
  }
  return rows;
}

std::vector<Listed> loops_of(const Rows& rows, const Query& query) {
  std::vector<Index> by_time(rows.events.size());
  std::iota(by_time.begin(), by_time.end(), 0);
  std::ranges::stable_sort(by_time, {}, [&](Index row) { return rows.events[row].time; });
  std::vector<Listed> loops;
  std::set<std::pair<Vertex, Index>> seen;
  for (const Index row : by_time) {
    const auto [vertex, target, time, amount, kind] = rows.events[row];
    if (vertex != target || amount < query.min_amount ||
        std::ranges::count(query.exclude, vertex) ||
        (!query.through.empty() && !std::ranges::count(query.through, vertex)))
      continue;
    const bool is_new = seen.insert({vertex, query.same_kind && !query.distinct ? kind : 0}).second;
    if (query.mode == Mode::simple) {
      if (is_new) loops.push_back({{vertex}, {}});
    } else if (is_new || !query.distinct) {
      loops.push_back({{vertex}, {row}});
    }
  }
  return loops;
}

std::vector<Listed> expected_cycles(const Rows& rows, const Query& query) {
  Query directed = query;
  directed.undirected = false;
  directed.min_length = 2;
  directed.max_length = std::max(query.max_length, 2);
  std::vector<Listed> cycles = reference_list(rows, directed);
  if (query.undirected) {
    std::erase_if(cycles, [](const Listed& cycle) { return cycle.first[1] >= cycle.first.back(); });
  }
  std::ranges::copy(loops_of(rows, query), std::back_inserter(cycles));
  std::erase_if(cycles, [&](const Listed& cycle) {
    return std::ssize(cycle.first) < query.min_length || std::ssize(cycle.first) > query.max_length;
  });
  return in_order(cycles);
}

struct Case {
  Rows rows;
  Query query;
};

Case random_case(Random& random) {
  const Vertex vertices = random.between(2, 7);
  Rows rows = with_amounts_and_kinds(
      random_graph(random, vertices, random.between(vertices, 4 * vertices), 6), random);
  const Mode mode = random.one_in(2) ? Mode::simple : random.pick(all_modes);
  Query query = random_query(random, mode, vertices);
  if (random.one_in(3)) query = with_random_rules(query, random, vertices);
  if (!random.one_in(3)) query.min_length = 1;
  if (query.min_length == 1 && random.one_in(6)) query.max_length = random.between(1, 2);
  query.undirected = mode == Mode::simple && !random.one_in(3);
  return {query.undirected ? in_both_directions(rows) : rows, query};
}

std::vector<std::size_t> lengths_of(const std::vector<Listed>& cycles) {
  std::vector<std::size_t> lengths;
  lengths.reserve(cycles.size());
  for (const auto& [vertices, used] : cycles) lengths.push_back(vertices.size());
  return lengths;
}

TYPED_TEST(Reducing, ATriangleIsOneCycle) {
  const Rows triangle = in_both_directions(ring(3));
  EXPECT_EQ(count_on<TypeParam>(triangle, {.undirected = true}), (Histogram{{{3, 1}}}));
  EXPECT_EQ(count_on<TypeParam>(triangle), (Histogram{{{2, 3}, {3, 2}}}));
  EXPECT_THROW(count_on<TypeParam>(ring(3), {.undirected = true}), OneWayEdge);
  EXPECT_THROW(expected_count(ring(3), {.undirected = true}), OneWayEdge);

  Rows lopsided = triangle;
  for (Event& event : lopsided.events) event.amount = &event == lopsided.events.data() ? 1 : 2;
  EXPECT_THROW(count_on<TypeParam>(lopsided, {.undirected = true, .min_amount = 2}), OneWayEdge);
  EXPECT_THROW(expected_count(lopsided, {.undirected = true, .min_amount = 2}), OneWayEdge);
  EXPECT_THROW(count_on<TypeParam>(triangle, {.mode = Mode::temporal, .undirected = true}),
               std::invalid_argument);
}

TYPED_TEST(Reducing, EveryQuestionHasTheSameCycles) {
  for (int seed = 0; seed < 250; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    auto [rows, query] = random_case(random);
    const std::vector<Listed> expected = expected_cycles(rows, query);
    const reference::Graph plain(rows.vertex_count, rows.events);
    ASSERT_EQ(reference_list(rows, query, random.pick(all_algorithms)), expected);
    ASSERT_EQ(reference::count(plain, query), histogram_of(expected));
    query = with_random_settings(query, random);
    if (random.one_in(3)) query.solver = Solver::sweep;
    ASSERT_EQ(in_order(listed_on<TypeParam>(rows, query)), expected);
    ASSERT_EQ(count_on<TypeParam>(rows, query), histogram_of(expected));
    const Credit credit = Credit(random.between(0, query.mode == Mode::temporal ? 3 : 1));
    const CreditTable table = table_on<TypeParam>(rows, credit, query);
    ASSERT_EQ(table.histogram, histogram_of(expected));
    ASSERT_EQ(table.cells, cells_of(expected, rows, credit, query.undirected));
    ASSERT_EQ(reference::count_per(plain, credit, query).cells, table.cells);

    Histogram shards;
    for (query.shard = {0, 3}; query.shard.index != 3; ++query.shard.index)
      shards += count_on<TypeParam>(rows, query);
    ASSERT_EQ(shards, histogram_of(expected));
  }
}

TYPED_TEST(Reducing, ALimitKeepsTheShortestAndSortingFixesWhich) {
  for (int seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    auto [rows, query] = random_case(random);
    const std::vector<Listed> expected = expected_cycles(rows, query);
    query.sorted = true;
    std::vector<Listed> sorted = listed_on<TypeParam>(rows, with_random_settings(query, random));
    ASSERT_EQ(in_order(sorted), expected);
    ASSERT_TRUE(std::ranges::is_sorted(sorted, {}, [](const Listed& cycle) {
      return std::pair(cycle.first.size(), cycle.first);
    }));

    ASSERT_EQ(listed_by_reference(rows, query), sorted);

    query.limit = random.between(0, int(expected.size()) + 1);
    sorted.resize(std::min(query.limit, sorted.size()));
    ASSERT_EQ(listed_on<TypeParam>(rows, with_random_settings(query, random)), sorted);
    ASSERT_EQ(listed_by_reference(rows, query), sorted);
    query.sorted = false;
    ASSERT_EQ(lengths_of(listed_by_reference(rows, query)), lengths_of(sorted));
    const std::vector<Listed> some =
        listed_on<TypeParam>(rows, with_random_settings(query, random));
    ASSERT_EQ(lengths_of(some), lengths_of(sorted));
    ASSERT_TRUE(std::ranges::includes(expected, in_order(some)));
  }
}

TYPED_TEST(Reducing, TheShortestAreFoundAmongTooManyToList) {
  // Each of the 2^60 long cycles can take a detour, and 2^20 cycles take a short cut.
  Rows rows = diamond_chain(60);
  rows.events.push_back({1, 2});
  rows.events.push_back({60, 0});
  EXPECT_EQ(lengths_of(listed_on<TypeParam>(rows, {.limit = 3})), std::vector<std::size_t>(3, 41));
  EXPECT_EQ(lengths_of(listed_on<TypeParam>(complete_graph(30), {.min_length = 3, .limit = 2})),
            std::vector<std::size_t>(2, 3));
}

}  // namespace
}  // namespace cycle_enum::test
