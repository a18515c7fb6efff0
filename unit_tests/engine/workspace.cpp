#include "fixture.hpp"

#include <cycle_enum/parallel/buffer.hpp>

#include <gmock/gmock.h>

namespace cycle_enum::test {
namespace {

template <class Exec>
class Workspaces : public testing::Test {};
TYPED_TEST_SUITE(Workspaces, Spaces);

/// The labels of the library's Views that `work` allocates.
template <class Work>
std::vector<std::string> allocations_of(const Work& work) {
  static std::vector<std::string> labels;  // Callbacks are plain function pointers.
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
        if (std::string_view(label).starts_with("cycle_enum")) labels.emplace_back(label);
      });
  work();
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  return std::exchange(labels, {});
}

TYPED_TEST(Workspaces, ARepeatedCountAllocatesNothing) {
  const TypeParam exec;
  Random random(3);
  const Rows rows = random_graph(random, 14, 90, 90);
  const auto graph = graph_on(exec, rows);
  Workspace workspace;
  for (const Mode mode : all_modes) {
    for (const int longest : {5, 14}) {
      // With one team, each run takes the same steps.
      Query query{.mode = mode, .max_length = longest, .tuning = {.teams = 1}};
      const Histogram expected = count(exec, graph, query);
      const auto check = [&] { EXPECT_EQ(count(exec, graph, query), expected); };
      EXPECT_THAT(allocations_of(check), testing::Not(testing::IsEmpty()));
      query.workspace = &workspace;
      check();
      EXPECT_THAT(allocations_of(check), testing::IsEmpty());
    }
  }
  EXPECT_GT(workspace.bytes(), 0U);
  workspace.clear();
  EXPECT_EQ(workspace.bytes(), 0U);
}

TYPED_TEST(Workspaces, AResultOutlivesTheNextQuestionAndTheWorkspace) {
  const TypeParam exec;
  const auto graph = graph_on(exec, complete_graph(6));
  const auto cells = [&](int longest, Workspace* workspace) {
    return count_per(exec, graph, Credit::edge, {.max_length = longest, .workspace = workspace})
        .cells;
  };
  Workspace workspace;
  const auto first = cells(5, &workspace);
  const auto second = cells(3, &workspace);
  workspace.clear();
  EXPECT_EQ(detail::to_host(exec, first), detail::to_host(exec, cells(5, nullptr)));
  EXPECT_EQ(detail::to_host(exec, second), detail::to_host(exec, cells(3, nullptr)));
}

}  // namespace
}  // namespace cycle_enum::test
