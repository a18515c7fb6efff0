// Shards and ranks of a long history, which hold only a slice of it.
#include "program.hpp"

#include <support/graphs.hpp>

#include <nlohmann/json.hpp>

#include <sstream>

namespace cycle_enum::test {
namespace {

using testing::HasSubstr;

class LongHistory : public Program {
 protected:
  /// Names come and go, and rows are out of order. Only the first slice has an id that is no
  /// integer, and only the last a time with decimals.
  LongHistory() {
    Random random(1);
    std::string text = "source,target,time,amount\nfirst,1,0,1\n";
    for (int i = 0; i < 110'000; ++i) {
      const int moment = i * 7 % 110'000;
      const auto name = [&] {
        return std::to_string(moment / 20'000 * 30 + random.between(1, 120));
      };
      text += name() + ',';
      text += name() + ',';
      text += std::to_string(moment / 8) + (random.one_in(2) ? ",8\n" : ",10\n");
    }
    folder_.write("long.csv", text + "1,2,13000.5,1\n");
  }

  static std::uint64_t total_of(const std::string& json) {
    return nlohmann::json::parse(json).at("total");
  }
};

TEST_F(LongHistory, SlicesSumToTheWhole) {
  for (const std::string flags :
       {"-m window --time-window 6", "-m temporal --time-window 12 --min-cycle-length 1",
        "-m temporal --time-window 12 --through 3 200 --exclude 250",
        "-m temporal --time-window 12 --ties row-order --amount amount --amount-ratio 0.8:1"}) {
    const std::string count = "long.csv --max-cycle-length 4 --format json " + flags;
    std::uint64_t sum = 0;
    for (const char* shard : {" --shard 0/3", " --shard 1/3", " --shard 2/3"}) {
      const Outcome share = run(count + shard);
      EXPECT_THAT(share.err, HasSubstr("slice of time"));
      sum += total_of(share.out);
      const std::string listing = output(count + shard + " --task list");
      EXPECT_EQ(std::uint64_t(std::ranges::count(listing, '\n')), total_of(share.out)) << flags;
    }
    EXPECT_EQ(sum, total_of(output(count))) << flags;
    EXPECT_GT(sum, 5U) << flags;
  }
}

TEST_F(LongHistory, ALimitKeepsTheShortestOfASlice) {
  const std::string list =
      "long.csv -m temporal --time-window 40 --max-cycle-length 5 --shard 0/3 --task list --format "
      "json";
  const auto lengths_in = [](const std::string& listing) {
    std::vector<int> lengths;
    std::istringstream lines(listing);
    for (std::string line; std::getline(lines, line);)
      lengths.push_back(nlohmann::json::parse(line).at("length"));
    return lengths;
  };
  std::vector<int> shortest = lengths_in(output(list));
  std::ranges::sort(shortest);
  shortest.resize(std::ranges::count(shortest, 2) + 5);
  const Outcome limited = run(list + " --limit " + std::to_string(shortest.size()));
  EXPECT_THAT(limited.err, HasSubstr("slice of time"));
  EXPECT_EQ(limited.status, 0);
  EXPECT_EQ(lengths_in(limited.out), shortest);
  EXPECT_EQ(shortest.back(), 3);
}

TEST_F(LongHistory, AWideWindowOrATableKeepsAllRows) {
  for (const std::string flags : {"4000", "5 --per-vertex table"}) {
    const Outcome share =
        run("long.csv --shard 1/3 -m temporal --max-cycle-length 2 --time-window " + flags);
    EXPECT_EQ(share.status, 0);
    EXPECT_THAT(share.err, testing::Not(HasSubstr("slice")));
  }
}

#ifdef CYCLE_ENUM_MPIEXEC
TEST_F(LongHistory, RanksSumTheirSlices) {
  const std::string count = " long.csv -m temporal --time-window 5,12 --through 3 200";
  const Outcome ranks = on_ranks(3, count);
  EXPECT_THAT(ranks.err, HasSubstr("slice of time"));
  EXPECT_EQ(ranks.out, output(count));
}
#endif

}  // namespace
}  // namespace cycle_enum::test
