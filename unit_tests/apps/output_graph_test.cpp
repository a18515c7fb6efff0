// --output-graph loses nothing: not in a round trip, not by replacing its input, and not in a stop.
#include "program.hpp"

#include <fmt/core.h>

#include <csignal>

namespace cycle_enum::test {
namespace {

using testing::HasSubstr;

TEST_P(OnEachBackend, RoundTripsInPlaceLeaveTheCountAlone) {
  for (const auto& [text, flags] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1 2 1\n2 3 2\n3 1 3\n", "--undirected -m temporal --time-window all"},
           {"from,to\nsource,target\ntarget,source\n", ""},
           {"day|buyer|seller\n1|#a|b\n2|b|#a\n",
            "--columns buyer,seller,day -m temporal --time-window 5"},
           {"M\xFCller:b\nb:M\xFCller\n", "--separator : --encoding latin1"}}) {
    const std::string graph = fmt::format("in.gz {}{}", flags, backend());
    folder_.write("in.gz", text);
    const std::string counted = output(graph);
    for (int trip = 0; trip < 2; ++trip) {
      output(graph + "--task update --changes /dev/null --output-graph in.gz");
      EXPECT_EQ(output(graph), counted) << flags;
    }
    EXPECT_EQ(shell("gzip --test in.gz").status, 0);
  }
}

TEST_F(Program, AnInputThatHoldsMoreIsNotReplaced) {
  for (const auto& [text, flags, lost] : std::initializer_list<std::array<const char*, 3>>{
           {"1 2 5\n2 1 6\n", "", "other columns"},
           {"1 2\n2 2\n2 1\n", "", "self-loop"},
           {"1 2\n1 2\n2 1\n", "", "repeated rows"},
           {"from,to\n1,2\n2,\n2,1\n", "", "without an end"},
           {"# From a survey\n1 2\n2 1\n", "", "above the rows"},
           {"1 2\n# and back\n2 1\n", "", "comment"},
           {"3 1\n1 2\n2 1\n", "--skip-lines 1", "above the rows"}}) {
    folder_.write("in", text);
    const Outcome outcome = run(fmt::format("in {} --task update --output-graph ./in", flags));
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, HasSubstr(lost));
    EXPECT_EQ(folder_.read("in"), text);
  }
}

TEST_F(Program, ABatchThatCouldNotBeWrittenIsRefused) {
  const Outcome outcome = run(
      R"(g.txt --task update --output-graph g.mtx --changes <(printf '+ 1 x\ncommit\n- 3 4\n'))");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("line 1: for --output-graph, the id 'x' is no index"));
  EXPECT_EQ(output("g.mtx"), histogram("2, 1\n3, 1\n", 2));
}

TEST_P(OnEachBackend, AStoppedUpdateWritesTheBatchesThatItAnswered) {
  // After one answer, the program waits in the middle of a batch, or is busy with an endless one.
  for (const char* then : {"echo '- 2 1'", "sed 's/^/+ /' endless.txt; echo commit"}) {
    for (const int signal : {SIGINT, SIGTERM}) {
      const Outcome stopped = shell(fmt::format(
          R"(rm -f after changes answers; mkfifo changes answers
             "$P" g.txt --task update --changes changes --output-graph after --format json {} >answers &
             exec 4<answers 3>changes; printf -- '- 3 4\ncommit\n' >&3; read -r <&4
             {{ {}; }} >&3; sleep 0.2; kill -{} $!; wait $!; echo $?; cat <&4; find . -name '*.tmp')",
          backend(), then, signal));
      EXPECT_EQ(stopped.out, fmt::format("{}\n", 128 + signal)) << stopped.err;
      EXPECT_EQ(folder_.read("after"), "1 2\n2 1\n2 3\n3 1\n4 1\n") << then;
    }
  }
}

TEST_P(OnEachBackend, AnUpdateThatGetsNoFurtherWritesItsGraph) {
  const std::string update = " --task update --output-graph after --time-limit 1" + backend();
  // During the first count, and while no one opens the pipe.
  EXPECT_EQ(shell("\"$P\" endless.txt" + update + "; echo $?; wc -l <after").out, "3\n3540\n");
  EXPECT_EQ(shell("mkfifo c; \"$P\" g.txt --changes c" + update + "; echo $?; wc -l <after").out,
            "3\n6\n");
  // The answer cannot be printed.
  EXPECT_EQ(shell("\"$P\" g.txt --deletes 2 >/dev/full" + update + "; echo $?; wc -l <after").out,
            "1\n4\n");
}

}  // namespace
}  // namespace cycle_enum::test
