// The Kokkos Kernels interface, and sparse products as an independent check of the engine.
#include <cycle_enum/kokkos_kernels.hpp>
#include <cycle_enum/reference/reference.hpp>
#include <cycle_enum/spgemm.hpp>

#include <gtest/gtest.h>
#include <perf_tests/generators.hpp>
#include <support/graphs.hpp>
#include <support/spaces.hpp>

#include <vector>

namespace cycle_enum::test {

template <class ExecutionSpace>
class Kernels : public testing::Test {
 protected:
  using Matrix = KokkosSparse::CrsMatrix<float, std::int64_t, typename ExecutionSpace::device_type,
                                         void, std::size_t>;

  /// The cycles 0 1, 0 1 2 and 0 1 2 3, with an unsorted row, a repeat, a diagonal entry and zeros.
  static Matrix sample(std::int64_t columns = 4) {
    return Matrix("sample", 4, columns, 8, typename Matrix::values_type("values", 8),
                  upload<typename Matrix::row_map_type::non_const_type>({0, 2, 5, 7, 8}),
                  upload<typename Matrix::index_type>({1, 1, 2, 1, 0, 3, 0, 0}));
  }

  template <class View>
  static View upload(const std::vector<typename View::value_type>& values) {
    const View view("uploaded", values.size());
    const auto host = Kokkos::create_mirror_view(view);
    std::copy(values.begin(), values.end(), host.data());
    Kokkos::deep_copy(view, host);
    return view;
  }

  template <class View>
  static std::vector<std::int64_t> download(const View& view) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
    return {host.data(), host.data() + host.size()};
  }
};
TYPED_TEST_SUITE(Kernels, Spaces);

using Numbers = std::vector<std::int64_t>;

template <class View>
struct CountByLength {
  View cycles;
  KOKKOS_FUNCTION void operator()(Cycle cycle) const {
    Kokkos::atomic_inc(&cycles(cycle.length()));
  }
};

TYPED_TEST(Kernels, MatrixAndGraphGoIntoEveryQuestion) {
  const TypeParam exec;
  const auto ask = [&](const auto& input) {
    EXPECT_EQ(count(exec, input), (Histogram{{{2, 1}, {3, 1}, {4, 1}}}));
    EXPECT_EQ(count_per_vertex(exec, input, {.max_length = 3}).lengths, (std::vector{2, 3}));
    EXPECT_EQ(this->download(bfs(exec, input, 1).distances), (Numbers{1, 0, 1, 2}));

    using View = Kokkos::View<int*, typename TypeParam::memory_space>;
    const View cycles("cycles", 5);
    EXPECT_TRUE(for_each_cycle(exec, input, {.min_length = 3}, CountByLength<View>{cycles}));
    EXPECT_EQ(this->download(cycles), (Numbers{0, 0, 0, 1, 1}));

    EXPECT_EQ(make_updater(exec, input).apply({.deletions = {{1, 2}}}).lost.total(), 2U);
  };
  ask(this->sample());
  ask(this->sample().graph);
  EXPECT_THROW(count(exec, this->sample(5)), std::invalid_argument);
}

TYPED_TEST(Kernels, EdgeCountsComeBackAsAMatrix) {
  const TypeParam exec;
  const auto matrix = edge_count_matrix(exec, this->sample());
  EXPECT_EQ(this->download(matrix.graph.row_map), (Numbers{0, 1, 3, 5, 6}));
  EXPECT_EQ(this->download(matrix.graph.entries), (Numbers{1, 0, 2, 0, 3, 0}));
  EXPECT_EQ(this->download(matrix.values), (Numbers{3, 1, 2, 1, 1, 1}));

  // 2^30 cycles pass each edge of this ring.
  const auto ring_graph = graph_from_events(exec, 3, ring(3, 1024).events);
  const Query temporal{.mode = Mode::temporal};
  EXPECT_EQ(this->download(edge_count_matrix(exec, ring_graph, temporal).values),
            Numbers(3, 1 << 30));
  EXPECT_THROW(edge_count_matrix<float>(exec, ring_graph, temporal), std::overflow_error);
}

TYPED_TEST(Kernels, SpgemmMatchesTheReference) {
  const TypeParam exec;
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Rows rows = small_random_graph(random);
    Query query{.min_length = random.between(2, 3), .max_length = random.between(3, 4)};
    if (random.one_in(2)) query.memory_limit = random.between(1, 1000);
    EXPECT_EQ(count_by_spgemm(exec, graph_from_edges(exec, rows.vertex_count, rows.events), query),
              reference::count({rows.vertex_count, rows.events}, query))
        << "seed " << seed;
  }
}

TYPED_TEST(Kernels, EngineMatchesSpgemmOnLargeGraphs) {
  const TypeParam exec;
  const auto check = [&](const auto& model) {
    const auto graph = generators::to_graph(exec, generators::generate(exec, model));
    const Histogram expected =
        count_by_spgemm(exec, graph, {.max_length = 4, .memory_limit = 64 << 20});
    EXPECT_GT(expected[4], 0U);
    EXPECT_EQ(count(exec, graph, {.max_length = 4}), expected);
  };
  check(generators::Kronecker{.scale = 12});
  check(generators::Kronecker{.scale = 11, .symmetric = true});
  check(generators::Uniform{.vertices = 30'000, .edge_factor = 8});
  check(generators::Transactions{});
}

TYPED_TEST(Kernels, SpgemmRefusesWhatItCannotCountAndCanBeCancelled) {
  const TypeParam exec;
  const auto graph = graph_from_events(exec, 3, ring(3).events);
  for (const Query& query :
       {Query{.max_length = 5}, Query{.mode = Mode::temporal, .max_length = 4},
        Query{.max_length = 4, .through = {0}}, Query{.max_length = 4, .shard = {0, 2}}}) {
    EXPECT_THROW(count_by_spgemm(exec, graph, query), std::invalid_argument);
  }
  const Query cancelled{.max_length = 4, .progress = [](double) { return false; }};
  EXPECT_FALSE(count_by_spgemm(exec, graph, cancelled).complete);
}

}  // namespace cycle_enum::test
