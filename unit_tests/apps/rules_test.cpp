// Rules, row filters and tables by row, from end to end.
#include "program.hpp"

namespace cycle_enum::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class WithRules : public OnEachBackend {
 protected:
  WithRules() {
    // Two ways from a to b, then on to c and back. The last two hops are tied.
    folder_.write("p.csv",
                  "from,to,time,amount,token\n"
                  "a,b,1,4363.10,X\n"
                  "a,b,8,50,Y\n"
                  "c,c,9,1,X\n"
                  "b,a,10,3490.48,X\n"
                  "\n"
                  ",b,10,1,X\n"
                  "b,c,11,4000,X\n"
                  "c,a,11,3900,X\n");
  }

  static std::string temporal() {
    return "p.csv -m temporal --time-window 20 --amount amount" + backend();
  }
};

INSTANTIATE_TEST_SUITE_P(, WithRules, testing::Values("sequential", "auto"),
                         [](const auto& test) { return test.param; });

TEST_P(WithRules, EachFlagNarrowsTheCount) {
  const std::string ordered = temporal() + "--ties row-order ";
  EXPECT_EQ(output(temporal()), histogram("2, 2\n", 2));
  EXPECT_EQ(output(ordered), histogram("2, 2\n3, 2\n", 4));
  EXPECT_EQ(output(ordered + "--max-gap 2s"), histogram("2, 1\n", 1));
  for (const char* flags :
       {"--amount-ratio 0.8:1", "--min-amount 51", "--same token", "--distinct"})
    EXPECT_EQ(output(ordered + flags), histogram("2, 1\n3, 1\n", 2)) << flags;
  EXPECT_EQ(output(ordered + "--exclude c"), histogram("2, 2\n", 2));
  EXPECT_EQ(output("p.csv --amount 4 --min-amount 3500 --same 5" + backend()),
            histogram("3, 1\n", 1));
  EXPECT_THAT(run(temporal()).err, HasSubstr("29% of the rows share a time"));
  EXPECT_THAT(run(ordered).err, Not(HasSubstr("share a time")));
}

TEST_P(WithRules, NamesThatTheGraphLacksArePassedOver) {
  folder_.write("some", "nobody\nc\n");
  folder_.write("none", "nobody\n");
  const Outcome through = run("p.csv --through-file some" + backend());
  EXPECT_EQ(through.out, histogram("3, 1\n", 1));
  EXPECT_THAT(through.err, HasSubstr("--through-file: p.csv lacks 1 of the 2 names: 'nobody'"));
  EXPECT_EQ(output("p.csv --through-file none" + backend()), histogram("", 0));
  EXPECT_EQ(output("p.csv --exclude-file some --exclude ghost" + backend()),
            histogram("2, 1\n", 1));
}

TEST_P(WithRules, TablesHaveALineForEveryRow) {
  output(
      temporal() +
      "--ties row-order --max-cycle-length 4 --min-amount 51 --per-row any --per-closing-row last");
  const std::string header = "row,cycles,length_2,length_3,length_4\n";
  const std::string middle = "3,0,0,0,0\n4,0,0,0,0\n5,1,1,0,0\n7,0,0,0,0\n";
  EXPECT_EQ(folder_.read("any"), header + "2,2,1,1,0\n" + middle + "8,1,0,1,0\n9,1,0,1,0\n");
  EXPECT_EQ(folder_.read("last"), header + "2,0,0,0,0\n" + middle + "8,0,0,0,0\n9,1,0,1,0\n");
  folder_.write("u.txt", "a b 1\nx x 2\na b 3\nb c 4\nc a 5\n");
  output("u.txt --undirected -m temporal --time-window 9 --per-row any" + backend());
  EXPECT_EQ(folder_.read("any"),
            "row,cycles,length_2,length_3\n1,3,2,1\n2,0,0,0\n3,3,2,1\n4,2,0,2\n5,2,0,2\n");
}

TEST_P(WithRules, ListingsShowAmounts) {
  const std::string list = temporal() + "--task list --amount-ratio 0.8:1 ";
  EXPECT_EQ(output(list), "a -> b -> a | times 1 10 | rows 2 5 | amounts 4363.1 3490.48\n");
  EXPECT_THAT(output(list + "--format csv"),
              HasSubstr("time,row,amount\n1,2,1,\"a\",\"b\",1,2,4363.1\n"));
  EXPECT_THAT(output(list + "--format json"),
              HasSubstr(R"("rows":[2,5],"amounts":[4363.1,3490.48]})"));
  EXPECT_THAT(output(list + "--format dot"), HasSubstr(R"([label=" 4363.1\n1\nrow 2"])"));
}

TEST_P(WithRules, ASearchTakesOnlyTheChosenRows) {
  const std::string bfs = "p.csv --task bfs --format csv --source b" + backend();
  EXPECT_EQ(output(bfs + "--amount amount --min-amount 3500"),
            "distance,num_of_vertices\n0,1\n1,1\n2,1\n");
  EXPECT_EQ(output(bfs + "--exclude a"), "distance,num_of_vertices\n0,1\n1,1\n");
}

TEST_P(WithRules, AnUpdateKeepsEveryColumnAndResumes) {
  folder_.write("banks.csv",
                "t,bank,from,other,to,sum,unit\n5,1,x,2,x,100,\n5,2,x,1,x,90,\n6,1,x,3,y,1,EUR\n");
  folder_.write("changes",
                "- 1+x 2+x 5 100 \"\"\n+ 1+x 2+x 5 80 \"\"\ncommit\n+ 1 2 5 80 EUR\ncommit\n- 1+x "
                "3+y 6 2 EUR\n");
  const std::string flags =
      " --columns 2+3,4+5,1 -m temporal --time-window 9 --ties row-order --amount sum --same unit "
      "--min-amount 2 --amount-ratio 0.8:1 --task update --compare-recompute" +
      backend();
  const Outcome first =
      run("banks.csv --changes changes --output-graph after.csv --format json" + flags);
  EXPECT_THAT(first.err, AllOf(HasSubstr("match=yes"), HasSubstr("must have 2 parts"),
                               HasSubstr("line 6: the graph does not have")));
  EXPECT_EQ(
      folder_.read("after.csv"),
      "time,source_part_1,source,target_part_1,target,sum,unit\n5,\"2\",\"x\",\"1\",\"x\",90,\"\"\n"
      "6,\"1\",\"x\",\"3\",\"y\",1,\"EUR\"\n5,\"1\",\"x\",\"2\",\"x\",80,\"\"\n");
  folder_.write("log", first.out);
  const Outcome resumed = run("after.csv --changes /dev/null --histogram log" + flags);
  EXPECT_EQ(resumed.out, histogram("2, 1\n", 1));
  EXPECT_THAT(resumed.err, Not(HasSubstr("a count checks it")));
  // The same rows in another order have no cycle.
  shell("(head -n 1 after.csv; tail -n 3 after.csv | tac) >turned.csv");
  EXPECT_THAT(run("turned.csv --changes /dev/null --histogram log" + flags).err,
              HasSubstr("a count gives 0"));
}

TEST_P(WithRules, AHistogramIsOnlyForItsOwnRules) {
  const std::string update = temporal() + "--task update --changes /dev/null --histogram h ";
  for (const std::string flags : {"--max-gap 9", "--amount-ratio 0:99", "--ties row-order",
                                  "--same token", "--min-amount 2", "--exclude c"}) {
    output(temporal() + "--format json --output h " + flags);
    EXPECT_THAT(run(update).err, HasSubstr("it is for another question")) << flags;
    const Outcome own = run(update + flags);
    EXPECT_EQ(own.status, 0) << flags;
    EXPECT_THAT(own.err, Not(HasSubstr("a count checks it"))) << flags;
  }
}

TEST_P(WithRules, RefusalsNameTheFix) {
  const std::string timed = "-m temporal --time-window 9 ";
  for (const auto& [flags, fix] : std::initializer_list<std::pair<std::string, const char*>>{
           {"--max-gap 5", "--max-gap needs --mode temporal"},
           {"-m window --time-window 9 --ties row-order", "--ties needs --mode temporal"},
           {"--per-row r", "--per-row needs --mode temporal"},
           {timed + "--amount-ratio 0.8:1", "needs --amount COLUMN"},
           {"--min-amount 5", "needs --amount COLUMN"},
           {timed + "--amount 4 --amount-ratio 1:0.8", "give 0.8:1"},
           {timed + "--amount 4 --amount-ratio :", "is not LOW:HIGH"},
           {"--amount 4 --min-amount=-1", "is not a number from 0 on"},
           {timed + "--ties row-order --undirected", "add --min-cycle-length 3"},
           {"--task bfs --source a --same token", "does not apply to --task bfs"},
           {"--exclude-file x --per-vertex x", "x is a file of names"},
           {"--through-file /dev/null", "has no names"}}) {
    const Outcome outcome = run("p.csv " + flags + backend());
    EXPECT_NE(outcome.status, 0) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(fix)) << flags;
  }
}

}  // namespace
}  // namespace cycle_enum::test
