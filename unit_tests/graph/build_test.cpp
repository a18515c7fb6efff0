// Every array of a built graph against a plain serial construction, and the refusal of bad input.
#include <cycle_enum/graph.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <tuple>
#include <vector>

namespace cycle_enum {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using TestGraph = Graph<Exec::memory_space>;

template <class T>
Kokkos::View<T*, Exec::memory_space> upload(const std::vector<T>& values) {
  Kokkos::View<T*, Exec::memory_space> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class View>
std::vector<typename View::non_const_value_type> download(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  return {host.data(), host.data() + host.size()};
}

template <class T>
std::vector<std::vector<T>> split(const std::vector<Index>& offsets, const std::vector<T>& values) {
  EXPECT_EQ(offsets.front(), 0);
  EXPECT_EQ(offsets.back(), std::ssize(values));
  std::vector<std::vector<T>> rows;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    rows.emplace_back(values.begin() + offsets[i], values.begin() + offsets[i + 1]);
  }
  return rows;
}

using Lists = std::vector<std::vector<Index>>;
using PairLists = std::vector<std::vector<std::pair<Index, Vertex>>>;

Lists lists(const Adjacency<Exec::memory_space>& adjacency) {
  return split(download(adjacency.offsets), download(adjacency.neighbors));
}

PairLists lists(const Incidences<Exec::memory_space>& incidences) {
  std::vector<std::pair<Index, Vertex>> pairs;
  for (const auto [event, neighbor] : download(incidences.entries))
    pairs.emplace_back(event, neighbor);
  return split(download(incidences.offsets), pairs);
}

void expect_edges(const TestGraph& graph, Vertex vertex_count, const std::vector<Event>& rows) {
  std::set<std::pair<Vertex, Vertex>> edges;
  Index loops = 0;
  for (const Event& row : rows) {
    if (row.source == row.target) {
      ++loops;
    } else {
      edges.emplace(row.source, row.target);
    }
  }
  Lists out(vertex_count);
  Lists in(vertex_count);
  for (const auto& [source, target] : edges) {
    out[source].push_back(target);
    in[target].push_back(source);
  }
  EXPECT_EQ(graph.vertex_count(), vertex_count);
  EXPECT_EQ(graph.edge_count(), std::ssize(edges));
  EXPECT_EQ(graph.self_loop_count(), loops);
  EXPECT_EQ(lists(graph.out()), out);
  EXPECT_EQ(lists(graph.in()), in);
}

void expect_timeline(const TestGraph& graph, Vertex vertex_count, const std::vector<Event>& rows) {
  std::vector<Index> order;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    if (rows[i].source != rows[i].target) order.push_back(i);
  }
  std::ranges::sort(order, {},
                    [&](Index i) { return std::tuple(rows[i].time, -rows[i].source, i); });
  const auto& timeline = graph.timeline();
  ASSERT_TRUE(graph.has_times());
  ASSERT_EQ(graph.event_count(), std::ssize(order));
  ASSERT_EQ(download(timeline.rows), order);

  const auto sources = download(timeline.sources);
  const auto targets = download(timeline.targets);
  const auto times = download(timeline.times);
  PairLists out(vertex_count);
  PairLists in(vertex_count);
  std::vector<Index> previous;
  std::map<std::pair<Vertex, Vertex>, std::vector<Index>> events_of;
  for (Index event = 0; event < std::ssize(order); ++event) {
    const Event& row = rows[order[event]];
    ASSERT_EQ((Event{sources[event], targets[event], times[event]}), row);
    out[row.source].emplace_back(event, row.target);
    in[row.target].emplace_back(event, row.source);
    auto& earlier = events_of[{row.source, row.target}];
    previous.push_back(earlier.empty() ? -1 : earlier.back());
    earlier.push_back(event);
  }
  Lists by_edge;
  for (const auto& edge : events_of) by_edge.push_back(edge.second);
  EXPECT_EQ(lists(timeline.out), out);
  EXPECT_EQ(lists(timeline.in), in);
  EXPECT_EQ(download(timeline.previous), previous);
  EXPECT_EQ(split(download(timeline.edge_offsets), download(timeline.by_edge)), by_edge);
}

void expect_built(Vertex vertex_count, const std::vector<Event>& rows) {
  const TestGraph untimed = graph_from_edges(Exec{}, vertex_count, rows);
  EXPECT_FALSE(untimed.has_times());
  EXPECT_EQ(untimed.event_count(), 0);
  expect_edges(untimed, vertex_count, rows);
  const TestGraph timed = graph_from_events(Exec{}, vertex_count, rows);
  expect_edges(timed, vertex_count, rows);
  expect_timeline(timed, vertex_count, rows);
}

std::vector<Event> random_rows(Vertex vertex_count, int row_count, Time earliest, Time latest) {
  std::mt19937_64 random(row_count);
  std::uniform_int_distribution<Vertex> vertex(0, vertex_count - 1);
  std::uniform_int_distribution<Time> time(earliest, latest);
  std::vector<Event> rows(row_count);
  for (Event& row : rows) row = {vertex(random), vertex(random), time(random)};
  return rows;
}

template <class Call>
void expect_refused(const Call& call, const char* cause) {
  EXPECT_THAT(call, testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
}

TEST(Graph, RandomRowsWithTiesRepeatsAndLoops) {
  for (const Vertex vertices : {1, 2, 7, 256, 257, 5000}) {
    for (const int rows : {0, 1, 2, 33, 1000})
      expect_built(vertices, random_rows(vertices, rows, -5, 5));
  }
}

TEST(Graph, RowsThatSpanManyWorkers) { expect_built(70'000, random_rows(70'000, 40'000, 0, 9000)); }

TEST(Graph, FewAndManyRowsOfOneTimeInAndOutOfOrder) {
  std::vector<Event> rows = random_rows(40, 3000, 0, 90);
  expect_built(40, rows);
  std::ranges::stable_sort(rows, {}, &Event::time);
  expect_built(40, rows);
  for (const int bits : {31, 32, 33})
    expect_built(40, random_rows(40, 300, -5, (Time{1} << bits) - 6));
}

TEST(Graph, BuildingCanBeInterruptedBetweenAnyTwoPasses) {
  const std::vector<Event> rows = random_rows(5000, 3000, 0, 1 << 30);
  int checks = 0;
  const auto build = [&](int last) {
    checks = 0;
    const Interruptions interruptions([&] {
      if (++checks == last) throw std::range_error("interrupted");
    });
    graph_from_events(Exec{}, 5000, rows);
  };
  build(0);
  const int all = checks;
  EXPECT_GT(all, 20);
  for (int last = 1; last <= all; ++last) EXPECT_THROW(build(last), std::range_error);
}

TEST(Graph, NoVertices) { expect_built(0, {}); }

TEST(Graph, TimesAtBothEndsOfTheRange) {
  constexpr Time first = std::numeric_limits<Time>::min();
  constexpr Time last = std::numeric_limits<Time>::max();
  std::vector<Event> rows = random_rows(9, 500, first, last);
  rows.insert(rows.end(), {{0, 1, last}, {1, 0, first}, {2, 0, first}, {2, 1, last}});
  expect_built(9, rows);
  expect_built(9, random_rows(9, 100, last - 3, last));
  expect_built(9, random_rows(9, 100, first, first + 3));
}

TEST(Graph, Hub) {
  std::vector<Event> rows = random_rows(3000, 20'000, 0, 100);
  for (std::size_t i = 0; i < rows.size(); ++i)
    (i % 2 == 0 ? rows[i].source : rows[i].target) = 1500;
  expect_built(3000, rows);
}

template <class Integer>
void expect_built_from_views() {
  const std::vector<Event> rows{{0, 3, 9}, {0, 1, 2}, {0, 3, 2}, {2, 2, 1}, {3, 0, 2}};
  const std::vector<Integer> target_list{3, 1, 3, 2, 0};
  const auto sources = upload<Integer>({0, 0, 0, 2, 3});
  const auto targets = upload(target_list);
  expect_edges(Graph(Exec{}, upload<Integer>({0, 3, 3, 4, 5, 5}), targets), 5, rows);
  expect_edges(graph_from_edges(Exec{}, 5, sources, targets), 5, rows);
  expect_timeline(graph_from_events(Exec{}, 5, sources, targets, upload<Integer>({9, 2, 2, 1, 2})),
                  5, rows);
  EXPECT_EQ(download(targets), target_list);
}

TEST(Graph, ViewsOfAnyIntegerType) {
  expect_built_from_views<std::int32_t>();
  expect_built_from_views<std::uint32_t>();
  expect_built_from_views<std::int64_t>();
  expect_built_from_views<std::uint64_t>();
}

TEST(Graph, StridedViews) {
  const auto flat = upload<Vertex>({0, 1, 1, 2, 2, 0});
  const Kokkos::View<Vertex**, Kokkos::LayoutRight, Exec::memory_space> pairs(flat.data(), 3, 2);
  expect_edges(graph_from_edges(Exec{}, 3, Kokkos::subview(pairs, Kokkos::ALL, 0),
                                Kokkos::subview(pairs, Kokkos::ALL, 1)),
               3, {{0, 1}, {1, 2}, {2, 0}});
}

TEST(Graph, CompressedRowsWithLongAndEmptyRows) {
  std::vector<Event> rows = random_rows(2000, 3000, 0, 0);
  std::vector<Index> row_map(2001);
  for (Event& row : rows) row.source = row.source < 900 ? 700 : row.source;
  std::ranges::stable_sort(rows, {}, &Event::source);
  std::vector<Vertex> entries;
  for (const Event& row : rows) {
    entries.push_back(row.target);
    std::for_each(row_map.begin() + row.source + 1, row_map.end(), [](Index& end) { ++end; });
  }
  expect_edges(Graph(Exec{}, upload(row_map), upload(entries)), 2000, rows);
  expect_edges(Graph(Exec{}, upload<int>({}), upload<int>({})), 0, {});
}

TEST(Graph, RefusesBadEdgeLists) {
  const auto good = upload<int>({0, 1});
  const auto edges = [&](std::int64_t vertices, const auto& targets) {
    return [=] { graph_from_edges(Exec{}, vertices, good, targets); };
  };
  expect_refused(edges(1, good), "sources[1] is out of range");
  expect_refused(edges(2, upload<int>({-1, 0})), "targets[0] is out of range");
  expect_refused(edges(2, upload<std::int64_t>({1, std::int64_t{1} << 32})), "targets[1]");
  expect_refused(edges(2, upload<std::uint32_t>({1, 0x80000001})), "targets[1]");
  expect_refused(edges(2, upload<int>({1})), "targets has 1 elements");
  expect_refused(edges(-1, good), "vertex count");
  expect_refused(edges((std::int64_t{1} << 32) + 2, good), "vertex count");
  expect_refused([&] { graph_from_events(Exec{}, 2, good, good, upload<int>({1})); },
                 "times has 1");
  expect_refused(
      [&] {
        graph_from_events(Exec{}, 2, good, good, upload<std::uint64_t>({1, ~std::uint64_t{0}}));
      },
      "signed 64-bit");
  expect_refused([] { graph_from_events(Exec{}, 2, std::vector<Event>{{0, 2, 0}}); }, "targets[0]");
}

TEST(Graph, RefusesBadCompressedRows) {
  const auto rows = [](const std::vector<std::int64_t>& row_map, const std::vector<int>& entries) {
    return [=] { return Graph(Exec{}, upload(row_map), upload(entries)); };
  };
  expect_refused(rows({1, 1, 2}, {1, 0}), "row_map[0]");
  expect_refused(rows({0, 2, 1, 2}, {1, 0}), "row_map[2]");
  expect_refused(rows({0, 1, 1}, {1, 0}), "row_map[2]");
  expect_refused(rows({0, (std::int64_t{1} << 32) + 1, 2}, {1, 0}), "row_map[1]");
  expect_refused(rows({}, {0}), "row_map is empty");
  expect_refused(rows({0, 1, 2}, {1, 2}), "entries[1]");
}

}  // namespace
}  // namespace cycle_enum
