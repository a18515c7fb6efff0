// --estimate, and what a stopped count prints.
#include "program.hpp"

#include <nlohmann/json.hpp>

namespace cycle_enum::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Estimating = Program;

TEST_F(Estimating, NeverPassesForACount) {
  EXPECT_EQ(output("g.txt --estimate"),
            "# ESTIMATE: cycle_size, estimate, low, high\n2, 1, 1, 1\n3, 1, 1, 1\n4, 1, 1, 1\n"
            "All lengths, 3, 3, 3\n");
  EXPECT_EQ(output("g.txt --estimate -m temporal --time-window 5,all --format csv"),
            "time_window,cycle_size,estimate,low,high,exact\n"
            "\"5\",2,1,1,1,true\n\"all\",2,1,1,1,true\n\"all\",3,1,1,1,true\n");
  for (const std::string format : {"text", "csv", "json"}) {
    output("g.txt --estimate --output saved --format " + format);
    const Outcome update = run("g.txt --task update --histogram saved --changes /dev/null");
    EXPECT_EQ(update.status, 1);
    EXPECT_THAT(update.err, HasSubstr("it is an estimate"));
  }
}

TEST_F(Estimating, GivesIntervalsAsJsonAndInThePlot) {
  const auto json = nlohmann::json::parse(
      output("endless.txt --estimate --max-cycle-length 7 --solver draw-walks --tolerance 0.05 "
             "--seed 3 --time-limit 10m --format json --plot p.svg"));
  EXPECT_EQ(json.at("complete"), false);
  EXPECT_FALSE(json.contains("histogram") || json.contains("total"));
  const auto& seven = json.at("estimates").at("7");
  constexpr double truth = 60.0 * 59 * 58 * 57 * 56 * 55 * 54 / 7;
  EXPECT_EQ(seven.at("exact"), false);
  EXPECT_LT(seven.at("low"), truth);
  EXPECT_GT(seven.at("high"), truth);
  EXPECT_LT(seven.at("high"), 1.1 * truth);
  EXPECT_THAT(folder_.read("p.svg"), AllOf(HasSubstr("ESTIMATE"), HasSubstr("h12m-6 0V")));
}

TEST_F(Estimating, SaysWhatIsUnknown) {
  const std::string flags = "endless.txt --estimate --solver draw-paths --time-limit 1us";
  EXPECT_THAT(output(flags),
              AllOf(HasSubstr("\n20, unknown, 0, unknown\n# longer cycles may exist\n"),
                    Not(HasSubstr("Total"))));
  EXPECT_THAT(output(flags + " --format json"),
              HasSubstr(R"("9":{"estimate":null,"low":0,"high":null,"exact":false})"));
}

TEST_F(Estimating, RefusalsNameTheFix) {
  for (const char* flags :
       {"--seed 1", "--solver draw-walks", "--estimate --task list", "--estimate --shard 0/2",
        "--estimate --per-vertex v.csv", "--estimate --backend sequential"}) {
    const Outcome outcome = run(std::string("g.txt ") + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr("--estimate")) << flags;
  }
}

TEST_F(Estimating, AStoppedCountMarksItsExactLengths) {
  for (const std::string backend : {"auto", "sequential"}) {
    const Outcome stopped = run("endless.txt --time-limit 3 --backend " + backend);
    EXPECT_EQ(stopped.status, 3);
    EXPECT_THAT(stopped.out, AllOf(StartsWith("# INCOMPLETE: cycle_size, lower_bound\n2, =1770\n"),
                                   HasSubstr(", >=")));
  }
}

}  // namespace
}  // namespace cycle_enum::test
