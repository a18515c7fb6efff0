// Undirected graphs, self-loops and the order of a listing, from end to end.
#include "program.hpp"

namespace cycle_enum::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class WithoutDirections : public OnEachBackend {
 protected:
  WithoutDirections() {
    // A square with one diagonal, and two loops at one corner.
    const std::string rows = "1 2 1\n2 3 2\n3 4 3\n4 1 4\n3 1 5\n2 2 6\n2 2 7\n";
    folder_.write("u.txt", rows);
    folder_.write("snap.txt", "# Undirected graph: u.txt\n" + rows);
  }

  const std::string once_ = histogram("3, 2\n4, 1\n", 3);
  const std::string twice_ = histogram("2, 5\n3, 4\n4, 2\n", 11);
};

INSTANTIATE_TEST_SUITE_P(, WithoutDirections, testing::Values("sequential", "auto"),
                         [](const auto& test) { return test.param; });

TEST_P(WithoutDirections, ACycleCountsOnce) {
  EXPECT_EQ(output("u.txt --undirected" + backend()), once_);
  EXPECT_EQ(output("snap.txt" + backend()), once_);
  EXPECT_EQ(output("u.txt --both-directions" + backend()), twice_);
  EXPECT_EQ(output("snap.txt --both-directions" + backend()), twice_);
  EXPECT_EQ(output("snap.txt --task list --sort" + backend()),
            "1 -> 2 -> 3 -> 1\n1 -> 3 -> 4 -> 1\n1 -> 2 -> 3 -> 4 -> 1\n");
  EXPECT_THAT(
      output("snap.txt --format json" + backend()),
      AllOf(HasSubstr(R"("undirected":true,"both_directions":false)"), HasSubstr(R"("edges":5)")));
}

TEST_P(WithoutDirections, ATableHasEachEdgeOnce) {
  output("snap.txt --min-cycle-length 1 --per-edge edges" + backend());
  EXPECT_EQ(folder_.read("edges"),
            "source,target,cycles,length_1,length_3,length_4\n"
            "\"1\",\"2\",2,0,1,1\n\"1\",\"3\",2,0,2,0\n\"1\",\"4\",2,0,1,1\n"
            "\"2\",\"3\",2,0,1,1\n\"3\",\"4\",2,0,1,1\n\"2\",\"2\",1,1,0,0\n");
}

TEST_P(WithoutDirections, LoopsCountByVertexOrByRow) {
  const std::string loops = " --min-cycle-length 1 --max-cycle-length 1" + backend();
  EXPECT_EQ(output("u.txt" + loops), histogram("1, 1\n", 1));
  for (const std::string file : {"u.txt", "snap.txt"}) {
    const std::string timed = (file + " -m temporal --time-window 9").append(loops);
    EXPECT_EQ(output(timed + "--per-row rows"), histogram("1, 2\n", 2));
    EXPECT_THAT(folder_.read("rows"),
                HasSubstr(file == "u.txt" ? "5,0,0\n6,1,1\n7,1,1\n" : "6,0,0\n7,1,1\n8,1,1\n"));
    EXPECT_THAT(
        output(timed + "--task list --sort"),
        testing::MatchesRegex("2 -> 2 . times 6 . rows [67]\n2 -> 2 . times 7 . rows [78]\n"));
  }
}

TEST_P(WithoutDirections, AnUpdateKeepsThemAndWritesThemBack) {
  folder_.write("changes", "- 1 3\n- 2 2\n+ 4 4\ncommit\n+ 4 2\n");
  const std::string flags = " --min-cycle-length 1" + backend();
  const std::string last = histogram("1, 1\n3, 2\n4, 1\n", 4);
  EXPECT_EQ(
      output("snap.txt --task update --changes changes --compare-recompute --output-graph after" +
             flags),
      histogram("1, 1\n4, 1\n", 2) + last);
  EXPECT_EQ(output("after" + flags), last);
  output("after --format json --output stored" + flags);
  const Outcome resumed =
      run("after --task update --changes <(echo - 4 4) --histogram stored" + flags);
  EXPECT_EQ(resumed.out, once_);
  EXPECT_THAT(resumed.err, testing::Not(HasSubstr("fingerprint")));
  EXPECT_EQ(run("after --task update --changes <(echo - 2 2)" + flags).status, 1);
}

TEST_P(WithoutDirections, AHistogramOfBothDirectionsIsAnotherQuestion) {
  output("u.txt --both-directions --format json --output stored" + backend());
  const std::string resume = " --task update --changes /dev/null --histogram stored" + backend();
  EXPECT_EQ(output("snap.txt --both-directions" + resume), twice_);
  EXPECT_THAT(run("snap.txt" + resume).err, HasSubstr("its undirected is false"));
}

TEST_P(WithoutDirections, TheTimeWindowModeNamesTheOtherReading) {
  for (const std::string input : {"snap.txt", "u.txt --undirected"}) {
    const Outcome outcome = run(input + " -m window --time-window 3" + backend());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--both-directions"));
  }
}

TEST_P(WithoutDirections, ALimitKeepsTheShortest) {
  EXPECT_EQ(output("g.txt --task list --limit 2" + backend()), "1 -> 2 -> 1\n1 -> 2 -> 3 -> 1\n");
  EXPECT_EQ(output("g.txt --task list --limit 0" + backend()), "");
}

}  // namespace
}  // namespace cycle_enum::test
