// --task watch, from end to end.
#include "program.hpp"

namespace cycle_enum::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class WatchTask : public OnEachBackend {
 protected:
  WatchTask() {
    folder_.write("p.csv", "from,to,time\na,b,1\na,b,2\nc,c,3\nb,c,3\nb,a,4\nc,a,4\nb,a,20\n");
  }

  static std::string watch() { return " --task watch -m temporal --time-window 9" + backend(); }

  const std::string first_ =
      "a -> b -> a | times 1 4 | rows 2 6\na -> b -> a | times 2 4 | rows 3 6\n";
  const std::string second_ =
      "a -> b -> c -> a | times 1 3 4 | rows 2 5 7\na -> b -> c -> a | times 2 3 4 | rows 3 5 7\n";
};

INSTANTIATE_TEST_SUITE_P(, WatchTask, testing::Values("sequential", "auto"),
                         [](const auto& test) { return test.param; });

TEST_P(WatchTask, PrintsWhatAListingAndTheTableWould) {
  const std::string bounded = " -m temporal --time-window 9 --max-cycle-length 4" + backend();
  output("p.csv --per-closing-row whole" + bounded);
  EXPECT_EQ(output("p.csv --task watch --per-closing-row streamed" + bounded), first_ + second_);
  EXPECT_EQ(folder_.read("streamed"), folder_.read("whole"));
  EXPECT_EQ(shell("gzip <p.csv | \"$P\" - --task watch --per-closing-row -" + bounded).out,
            folder_.read("whole"));
  for (const std::string format : {"csv", "json"}) {
    const std::string flags = (" --format " + format).append(bounded);
    EXPECT_EQ(output("p.csv --task watch" + flags), output("p.csv --task list --sort" + flags));
  }
  EXPECT_EQ(output("/dev/null" + watch()), "");
}

TEST_P(WatchTask, ALimitCountsTheRest) {
  EXPECT_EQ(output("p.csv --limit 0" + watch()), "# row 6 closes 2 more\n# row 7 closes 2 more\n");
  EXPECT_THAT(output("p.csv --limit 1 --format json" + watch()),
              AllOf(HasSubstr(R"(,5,7]})"), HasSubstr(R"({"row":7,"more":1})")));
}

TEST_P(WatchTask, BadAndLateRowsAreReportedAndLeftOut) {
  folder_.write("bad.csv",
                "from,to,time\nx,y,never\na,b,5\n\"open,b,6\nb,\xff,6\nb\n,b,6\nb,a,3\n"
                "b,a,6.1234567890123456789012\nb,a,7.5\n");
  const Outcome outcome = run("bad.csv" + watch());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "a -> b -> a | times 5 7.5 | rows 3 10\n");
  for (const int line : {2, 4, 5, 6, 7, 8, 9})
    EXPECT_THAT(outcome.err, HasSubstr("bad.csv, line " + std::to_string(line) + ':'));
  EXPECT_THAT(outcome.err, HasSubstr("left out 6 bad and 1 late"));
  EXPECT_THAT(run("bad.csv --lateness 2" + watch()).out, HasSubstr("times 3 5 | rows 8 3"));
}

/// Each `read` would wait for good if the program waited for a row that has not come.
TEST_P(WatchTask, AnswersAPipeAtOnceAndGoesOnAfterAStop) {
  const Outcome outcome =
      shell("mkfifo in out\n\"$P\" -" + watch() +
            " <in >out 2>err &\nexec 3>in 4<out\n"
            "head -n 1 p.csv >&3; sed -n 2,6p p.csv >&3; printf c, >&3\n"
            "read -r -t 60 one <&4; read -r -t 60 two <&4; echo \"$one\"; echo \"$two\"\n"
            "kill $!; wait $!; echo $?; cat <&4");
  EXPECT_EQ(outcome.out, first_ + "143\n");
  EXPECT_THAT(folder_.read("err"), HasSubstr("--since '4#1'"));
  EXPECT_EQ(output("p.csv --since 4#1" + watch()), second_);
  EXPECT_EQ(output("p.csv --since 4" + watch()), first_ + second_);
}

TEST_P(WatchTask, EndsWhenItsReaderLeaves) {
  const Outcome outcome =
      shell("awk 'BEGIN { for (t = 0;; t++) print \"v\" t % 2, \"v\" (t + 1) % 2, t }' | \"$P\" -" +
            watch() + " | head -n 1\nexit ${PIPESTATUS[1]}");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "v0 -> v1 -> v0 | times 0 1 | rows 1 2\n");
}

TEST_P(WatchTask, RefusalsNameTheFix) {
  for (const auto& [flags, fix] : std::initializer_list<std::pair<std::string, const char*>>{
           {" --task watch", "--mode temporal"},
           {watch() + "--per-closing-row -", "--max-cycle-length"},
           {watch() + "--since noon", "--since: the time 'noon'"},
           {watch() + "--distinct", "--task count or --task list"},
           {" --lateness 3", "--task watch"}}) {
    const Outcome outcome = run("p.csv" + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(fix));
  }
}

TEST_P(WatchTask, AnUpdateSaysWhatItGainedAndLost) {
  EXPECT_THAT(output("p.csv --task update -m temporal --time-window 9 --format json --changes "
                     "<(printf -- '- b a 4\\n+ b a 5\\n')" +
                     backend()),
              HasSubstr(R"("gained":{"2":2},"lost":{"2":2},"histogram":{"2":2,"3":2})"));
}

}  // namespace
}  // namespace cycle_enum::test
