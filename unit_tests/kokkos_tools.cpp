// What a Kokkos application expects of a component, checked through Kokkos Tools callbacks: labels,
// no global fence, nothing left allocated, and instances that work side by side.
#include <cycle_enum/bfs.hpp>
#include <cycle_enum/count.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/update.hpp>

#include <gmock/gmock.h>
#include <support/graphs.hpp>
#include <support/spaces.hpp>

#include <future>
#include <set>
#include <string>
#include <vector>

namespace cycle_enum::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using testing::AnyOf;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

struct Trace {
  std::set<std::string> kernels;
  std::set<std::uint32_t> instances;
  std::set<std::string> allocations;
  std::map<const void*, std::string> live;
  std::set<std::string> regions;
  int open_regions = 0;
  std::set<std::string> global_fences;
};

/// What Kokkos reports while `work` runs.
template <class Work>
Trace trace_of(const Work& work) {
  static Trace trace;  // Callbacks are plain function pointers.
  trace = {};
  const auto kernel = +[](const char* label, std::uint32_t instance, std::uint64_t*) {
    trace.kernels.insert(label);
    if (std::string_view(label).starts_with("cycle_enum::")) trace.instances.insert(instance);
  };
  const tools::EventSet before = tools::get_callbacks();
  tools::set_begin_parallel_for_callback(kernel);
  tools::set_begin_parallel_reduce_callback(kernel);
  tools::set_begin_parallel_scan_callback(kernel);
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void* data, std::uint64_t) {
        trace.allocations.insert(label);
        trace.live[data] = label;
      });
  tools::set_deallocate_data_callback([](Kokkos::Tools::SpaceHandle, const char*, const void* data,
                                         std::uint64_t) { trace.live.erase(data); });
  tools::set_push_region_callback([](const char* label) {
    trace.regions.insert(label);
    ++trace.open_regions;
  });
  tools::set_pop_region_callback([] { --trace.open_regions; });
  tools::set_begin_fence_callback([](const char* label, std::uint32_t device, std::uint64_t*) {
    // Instances are numbered from 1; 0 stands for all of them.
    if (tools::identifier_from_devid(device).instance_id == 0) trace.global_fences.insert(label);
  });
  work();
  tools::set_callbacks(before);
  return trace;
}

/// Calls everything that the library offers, and returns the results that are histograms.
template <class ExecutionSpace>
std::vector<Histogram> ask_everything(const ExecutionSpace& exec, int seed) {
  Random random(seed);
  const Rows rows = random_graph(random, 14, 70, 30);
  const auto graph = graph_from_events(exec, rows.vertex_count, rows.events);
  std::vector<Histogram> results = {
      count(exec, Graph(exec, graph.out().offsets, graph.out().neighbors))};
  for (const Mode mode : all_modes) {
    for (const int max_length : {5, unbounded_length}) {
      Query query{.mode = mode, .max_length = max_length};
      results.push_back(count_per_vertex(exec, graph, query).histogram);
      results.push_back(count_per_edge(exec, graph, query).histogram);
      Updater<ExecutionSpace> updater(exec, graph, query);
      updater.apply({.deletions = {updater.events()[0]}, .insertions = {{0, 14, 3}, {14, 0, 4}}});
      results.push_back(updater.histogram());
      for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::johnson,
                                        Algorithm::read_tarjan, Algorithm::brute_force}) {
        query.algorithm = algorithm;
        results.push_back(count(exec, graph, query));
        for_each_batch(exec, graph, query, [](const auto&) { return true; });
      }
      query.through = {1, 2};
      query.distinct = mode != Mode::simple;
      results.push_back(count(exec, graph, query));
    }
  }
  bfs(exec, graph, 0);
  bfs_batch(exec, graph, std::vector<Vertex>{0, 1, 2});
  return results;
}

template <class ExecutionSpace>
class Component : public testing::Test {
 protected:
  /// Not the default instance, where the backend has others.
  const ExecutionSpace exec =
      Kokkos::Experimental::partition_space(ExecutionSpace(), std::vector{1})[0];

  /// Of a second run: in the first, Kokkos allocates its own scratch memory.
  Trace trace() const {
    ask_everything(exec, 1);
    return trace_of([&] { ask_everything(exec, 1); });
  }
};
TYPED_TEST_SUITE(Component, Spaces);

TYPED_TEST(Component, LabelsEverythingAndKeepsToItsInstance) {
  const Trace trace = this->trace();
  const auto ours = StartsWith("cycle_enum::");
  EXPECT_THAT(trace.kernels, Not(IsEmpty()));
  EXPECT_THAT(trace.kernels, Each(AnyOf(ours, StartsWith("Kokkos::"))));
  EXPECT_THAT(trace.allocations, Not(IsEmpty()));
  EXPECT_THAT(trace.allocations, Each(AnyOf(ours, StartsWith("Kokkos::"))));
  EXPECT_THAT(trace.regions, Not(IsEmpty()));
  EXPECT_THAT(trace.regions, Each(AnyOf(ours, StartsWith("Kokkos::"))));
  EXPECT_EQ(trace.open_regions, 0);
  EXPECT_THAT(trace.live, Each(testing::Pair(testing::_, StartsWith("Kokkos::"))));
  EXPECT_THAT(trace.instances, testing::ElementsAre(tools::device_id(this->exec)));
}

/// The global fences that are Kokkos's own doing: around callbacks, and where it allocates and
/// frees.
auto unavoidable() {
  return AnyOf(HasSubstr("Kokkos::Tools"), HasSubstr("alloc"), HasSubstr("Alloc"));
}

TYPED_TEST(Component, NeverFencesGlobally) {
  EXPECT_THAT(this->trace().global_fences, Each(unavoidable()));
}

TEST(ComponentTrace, SeesACopyWithoutAnInstance) {
  const Kokkos::View<int*> view("view", 1);
  EXPECT_THAT(trace_of([&] { Kokkos::deep_copy(view, 1); }).global_fences,
              Not(Each(unavoidable())));
}

TYPED_TEST(Component, TwoInstancesWorkAtOnce) {
  const TypeParam whole;
  if (whole.concurrency() < 2 && std::string_view(TypeParam::name()) == "OpenMP") {
    GTEST_SKIP() << "one OpenMP thread cannot be partitioned";
  }
  const auto halves = Kokkos::Experimental::partition_space(whole, 1, 1);
  auto first = std::async(std::launch::async, [&] { return ask_everything(halves[0], 1); });
  const auto second = ask_everything(halves[1], 2);
  const auto first_results = first.get();
  EXPECT_EQ(first_results, ask_everything(whole, 1));
  EXPECT_EQ(second, ask_everything(whole, 2));
}

}  // namespace
}  // namespace cycle_enum::test
