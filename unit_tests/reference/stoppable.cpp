// The turns of a stopped count, on a clock that only the counts move.
#include <cycle_enum/common/stoppable.hpp>

#include <gtest/gtest.h>
#include <support/graphs.hpp>

#include <cmath>

namespace cycle_enum::test {
namespace {

class Stopping : public testing::Test {
 protected:
  /// Each length has 1000 cycles, and each hop of the bound multiplies the time by 4. Johnson finds
  /// one cycle of length 50 in each millisecond, and the whole count none until its end.
  Histogram count(const Query& query) {
    const double seconds = 1e-6 * std::pow(4, std::min(query.max_length, 50));
    const double start = now_;
    Histogram found{{}, false};
    while (now_ - start < seconds) {
      now_ += std::min(seconds, 0.001);
      if (query.algorithm == Algorithm::johnson) found.add(50, 1);
      if (!query.progress(0)) return found;
    }
    found = {};
    for (int length = 2; length <= query.max_length; ++length) found.add(length, 1000);
    return found;
  }

  Histogram stopped_after(double seconds, Shard shard = {}) {
    const detail::Counter counter = [&](const Query& query) { return count(query); };
    return detail::count_stoppably(
        {.shard = shard, .progress = [&](double) { return now_ < seconds; }}, 60, counter, counter,
        [&] { return now_; });
  }

  double now_ = 0;
};

TEST_F(Stopping, LeavesShortLengthsExactAndOthersBounded) {
  const Histogram histogram = stopped_after(10);
  EXPECT_FALSE(histogram.complete);
  // Length 9 takes a quarter of a second, and length 10 more than the ladder's share.
  EXPECT_EQ(histogram.exact_up_to, 9);
  for (int length = 2; length <= 9; ++length) EXPECT_EQ(decimal(histogram[length]), "1000");
  EXPECT_GT(double(histogram[50]), 10'000 / 25);
  EXPECT_LT(now_, 10.01);
}

TEST_F(Stopping, MixesNoOtherQueryIntoAShard) {
  EXPECT_EQ(stopped_after(10, {0, 2}), (Histogram{{}, false}));
}

TEST_F(Stopping, CanBeLeftUnprepared) {
  const detail::Counter counter = [&](const Query& query) { return count(query); };
  const Query query{.progress = [&](double) { return now_ < 10; }, .prepares_for_stop = false};
  EXPECT_EQ(detail::count_stoppably(query, 60, counter, counter, [&] { return now_; }),
            (Histogram{{}, false}));
}

TEST_F(Stopping, CostsACountThatEndsLittle) {
  for (const int steps : {10, 100, 1000, 100'000}) {
    now_ = 0;
    const Histogram whole{{{3, 7}}};
    const detail::Counter count_whole = [&](const Query& query) {
      for (int step = 0; step < steps; ++step) {
        now_ += 0.001;
        query.progress(0);
      }
      return whole;
    };
    EXPECT_EQ(detail::count_stoppably(
                  {.progress = [](double) { return true; }}, 60, count_whole,
                  [&](const Query& query) { return count(query); }, [&] { return now_; }),
              whole);
    EXPECT_LE(now_, 1.15 * steps * 0.001);
  }
}

TEST(Histograms, SumToTheFewestExactLengths) {
  Histogram sum{{{2, 1}}};
  sum += {{{2, 2}}, false, 5};
  EXPECT_EQ(sum, (Histogram{{{2, 3}}, false, 5}));
  sum += {{}, false, 3};
  sum += {};
  EXPECT_EQ(sum.exact_up_to, 3);
}

}  // namespace
}  // namespace cycle_enum::test
