// The searches that temporal starts share. They take only long histories, so the join is their
// reference.
#include "fixture.hpp"

#include <cycle_enum/parallel/buffer.hpp>

#include <perf_tests/generators.hpp>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Together : public testing::Test {};
TYPED_TEST_SUITE(Together, Spaces);

/// Counts the launches of the shared searches while it lives.
struct SharedLaunches {
  static inline int count = 0;

  SharedLaunches() {
    count = 0;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
          count += std::string_view(label) == "cycle_enum::shared_search" ? 1 : 0;
        });
  }
  SharedLaunches(const SharedLaunches&) = delete;
  SharedLaunches& operator=(const SharedLaunches&) = delete;
  ~SharedLaunches() { Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr); }
};

/// With a burst on a ring of five, whose starts have too many cycles to be found one by one.
template <class Exec>
Rows payments_with_burst(const Exec& exec, const generators::Transactions& model) {
  const auto generated = generators::generate(exec, model);
  Rows rows{generated.vertex_count + 5, generators::to_events(exec, generated)};
  const Time middle = rows.events[rows.events.size() / 2].time;
  for (int i = 0; i < 150; ++i) {
    const Vertex first = generated.vertex_count;
    rows.events.push_back({first + i / 30, first + (i / 30 + 1) % 5, middle + i, 100});
  }
  return rows;
}

/// Returns the share of the runs in which a shared search has won its trial.
template <class Exec>
double compare_with_join(generators::Transactions model, int shortest_bound, int longest_bound) {
  const Exec exec;
  constexpr int runs = 8;
  int shared = 0;
  for (int seed = 0; seed < runs; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    model.seed = seed;
    model.tick = random.pick({1, 600});
    const Rows rows = payments_with_burst(exec, model);
    const auto graph = graph_on(exec, rows);
    Query query{.mode = Mode::temporal,
                .window = model.window,
                .min_length = random.between(2, 3),
                .max_length = random.between(shortest_bound, longest_bound)};
    if (random.one_in(3)) query.max_gap = query.window * 3 / 4;
    if (random.one_in(3)) query.amount_ratio = {0.001, 1000};
    if (random.one_in(3)) query.ties = Ties::row_order;
    if (random.one_in(4)) query.shard = {1, 2};
    if (random.one_in(4)) query.tuning.teams = 3;
    if (random.one_in(2)) query.tuning.round_steps = 1'000'000;
    for (Vertex v = 0; seed % 3 == 2 && v < rows.vertex_count; v += 7) query.through.push_back(v);
    const Credit credit = all_credits[seed % 4];
    const SharedLaunches launches;
    const auto [histogram, cells] = count_per(exec, graph, credit, query);
    shared += SharedLaunches::count > 0 ? 1 : 0;
    query.solver = Solver::closing;
    const auto expected = count_per(exec, graph, credit, query);
    EXPECT_GT(histogram.total(), 100);
    EXPECT_EQ(histogram, expected.histogram);
    EXPECT_TRUE(detail::to_host(exec, cells) == detail::to_host(exec, expected.cells));
  }
  return detail::runs_on_host<Exec> ? double(shared) / runs : 1;
}

TYPED_TEST(Together, ReachAgreesWithTheJoinUnderEveryFlag) {
  const generators::Transactions sparse{.events = 40'000, .density = 2, .events_per_window = 1500};
  EXPECT_GE(compare_with_join<TypeParam>(sparse, 16, 20), 0.5);
}

TYPED_TEST(Together, RootsAgreeWithTheJoinUnderEveryFlag) {
  const generators::Transactions dense{
      .events = 20'000, .density = 12, .events_per_window = 12'000};
  EXPECT_GE(compare_with_join<TypeParam>(dense, 5, 7), 0.5);
}

}  // namespace
}  // namespace cycle_enum::test
