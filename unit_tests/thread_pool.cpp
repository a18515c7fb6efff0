// The library where OpenMP would start fewer threads than Kokkos has in its pool.
#include <cycle_enum/bfs.hpp>
#include <cycle_enum/count.hpp>
#include <cycle_enum/update.hpp>

#include <gmock/gmock.h>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>

#include <functional>
#include <numeric>
#include <vector>

namespace cycle_enum::test {
namespace {

/// Each call goes into the library once, and checks the result.
class EntryPoints : public testing::Test {
 protected:
  static constexpr Vertex n = 12;

  static std::vector<Event> complete_graph() {
    std::vector<Event> rows(n * n);
    for (Vertex i = 0; i < n * n; ++i) rows[i] = {i / n, i % n};
    return rows;
  }

  EntryPoints() { std::iota(sources_.data(), sources_.data() + n, 0); }

  std::vector<std::function<void()>> calls() {
    return {
        [this] { EXPECT_EQ(graph_from_edges(exec_, n, rows_).edge_count(), n * (n - 1)); },
        [this] { EXPECT_EQ(graph_from_edges(exec_, n, sources_, sources_).self_loop_count(), n); },
        [this] { EXPECT_EQ(count(exec_, graph_, query_).total(), 66U + 440); },
        [this] { EXPECT_EQ(count_per_edge(exec_, graph_, query_).counts(7, 1), 10U); },
        [this] { EXPECT_EQ(bfs(exec_, graph_, 0).distances(n - 1), 1); },
        [this] {
          EXPECT_EQ(bfs_batch(exec_, graph_, std::vector{0, 1}).distances(1, 0), 1);
        },
        [this] {
          workspace_.search(3, tree_);
          EXPECT_EQ(tree_.distances(n - 1), 1);
        },
        [this] { EXPECT_EQ(Updater(exec_, graph_, query_).histogram().total(), 66U + 440); },
        [this] { EXPECT_EQ(updater_.events().size(), 132U); },
        [this] {
          EXPECT_EQ(updater_.apply({.deletions = {{0, 1}}}).lost.total(), 11U);
        }};
  }

  Kokkos::OpenMP exec_;
  std::vector<Event> rows_ = complete_graph();
  Kokkos::View<std::int64_t*, Kokkos::HostSpace> sources_{"sources", n};
  Query query_{.max_length = 3};
  Graph<Kokkos::HostSpace> graph_ = graph_from_edges(exec_, n, rows_);
  Updater<Kokkos::OpenMP> updater_{exec_, graph_, query_};
  BfsWorkspace<Kokkos::OpenMP> workspace_{exec_, graph_};
  BfsTree<Kokkos::HostSpace> tree_ = bfs(exec_, graph_, 0);
};

TEST_F(EntryPoints, CopeWithDynamicTeams) {
  // GNU OpenMP then gives no more than this, whatever the machine's load.
  omp_set_num_threads(1);
  omp_set_dynamic(1);
  for (const auto& call : calls()) call();
  EXPECT_TRUE(omp_get_dynamic());
  omp_set_dynamic(0);
  omp_set_num_threads(exec_.concurrency());
}

TEST_F(EntryPoints, RefuseAPoolThatOpenMpCannotGive) {
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  for (const auto& call : calls()) {
    if (exec_.concurrency() == 1)
      call();
    else
      EXPECT_THAT(
          call, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("OMP_THREAD_LIMIT")));
  }
  omp_set_max_active_levels(levels);
}

}  // namespace
}  // namespace cycle_enum::test
#endif
