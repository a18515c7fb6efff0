#include <cycle_enum/parallel/carver.hpp>

#include <gtest/gtest.h>

#include <array>

namespace cycle_enum::detail {
namespace {

TEST(Carver, ArraysShareABlockAndAreCheckedInDebugBuilds) {
  alignas(16) std::array<int, 8> block = {};
  ASSERT_EQ(bytes_of<TwoArrays<int>>(3, 2), sizeof(block));
  const auto [first, second] = lay_out<TwoArrays<int>>(block.data(), 3, 2);
  first[2] = 1;
  second.from(1)[0] = 2;
  EXPECT_EQ(block, (std::array{0, 0, 1, 0, 0, 2, 0, 0}));
#ifndef NDEBUG
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Carved<int> three = first;
  EXPECT_DEATH(three[3] = 1, "size_");
  EXPECT_DEATH(three[-1] = 1, "size_");
#endif
}

}  // namespace
}  // namespace cycle_enum::detail
