// The program from end to end.
#include "program.hpp"

#include <fmt/core.h>

namespace cycle_enum::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

INSTANTIATE_TEST_SUITE_P(, OnEachBackend, testing::Values("sequential", "auto"),
                         [](const auto& test) { return test.param; });

const std::string all_three = histogram("2, 1\n3, 1\n4, 1\n", 3);

TEST_P(OnEachBackend, Counts) {
  EXPECT_EQ(output("g.txt" + backend()), all_three);
  EXPECT_EQ(shell("gzip <g.txt | \"$P\" -" + backend()).out, all_three);
  EXPECT_EQ(output("-i g.txt --min-cycle-length 3 --max-cycle-length 3" + backend()),
            histogram("3, 1\n", 1));
  EXPECT_EQ(output("g.txt --through 4 3" + backend()), histogram("3, 1\n4, 1\n", 2));
  EXPECT_EQ(output("g.txt -m simple-time-window --time-window all" + backend()), all_three);
  EXPECT_EQ(output("g.txt -m temporal --time-window 2,20m --time-unit m --format csv" + backend()),
            "time_window,cycle_size,num_of_cycles\n\"2\",2,1\n\"20m\",2,1\n\"20m\",3,1\n");
  EXPECT_EQ(output("/dev/null" + backend()), histogram("", 0));
  EXPECT_THAT(run("g.txt --report-timing" + backend()).err,
              ContainsRegex("read_seconds=[0-9.]+\ncompute_seconds=[0-9.]+\n"));
}

TEST_P(OnEachBackend, TimesAtTheEndsOfTheRangeDoNotOverflow) {
  folder_.write("far.txt", "1 2 -9223372036854775808\n2 1 9223372036854775807\n");
  EXPECT_EQ(output("far.txt -m temporal --time-window 18446744073709551614,all" + backend()),
            "# time_window: 18446744073709551614\n" + histogram("", 0) + "# time_window: all\n" +
                histogram("2, 1\n", 1));
}

TEST_P(OnEachBackend, ShardsSumToTheWhole) {
  const std::string flags = "endless.txt --max-cycle-length 3 --format csv" + backend();
  EXPECT_EQ(shell("for i in 0 1 2; do \"$P\" --shard $i/3 " + flags +
                  "; done | awk -F, '{n += $2} END {print n}'")
                .out,
            std::to_string(60 * 59 / 2 + 60 * 59 * 58 / 3) + '\n');
}

TEST_P(OnEachBackend, RanksVerticesAndEdges) {
  folder_.write("names.csv", "from,to\nz,=SUM(1)\n=SUM(1),z\nz,b\nb,c\nc,z\nc,end\n");
  EXPECT_EQ(output("names.csv --per-vertex v.csv --per-edge e.csv --plot p.svg" + backend()),
            histogram("2, 1\n3, 1\n", 2));
  EXPECT_EQ(folder_.read("v.csv"),
            "vertex,cycles,length_2,length_3\n\"z\",2,1,1\n\"'=SUM(1)\",1,1,0\n\"b\",1,0,1\n\"c\","
            "1,0,1\n\"end\",0,0,0\n");
  EXPECT_THAT(
      folder_.read("e.csv"),
      AllOf(StartsWith("source,target,cycles,length_2,length_3\n\"'=SUM(1)\",\"z\",1,1,0\n"),
            EndsWith("\"c\",\"end\",0,0,0\n")));
  EXPECT_THAT(folder_.read("p.svg"), EndsWith("</svg>\n"));
}

TEST_P(OnEachBackend, Lists) {
  EXPECT_EQ(output("g.txt --task list" + backend() + "| LC_ALL=C sort"),
            "1 -> 2 -> 1\n1 -> 2 -> 3 -> 1\n1 -> 2 -> 3 -> 4 -> 1\n");
  folder_.write("t.csv", "from,to,time\nx,x,1\na,b c,2.5\n\nb c,a,1\n");
  const std::string timed = "t.csv --task list -m temporal --time-window all" + backend();
  EXPECT_EQ(output(timed), "\"b c\" -> a -> \"b c\" | times 1 2.5 | rows 5 3\n");
  EXPECT_EQ(output(timed + "--format csv"),
            "cycle,length,hop,source,target,time,row\n1,2,1,\"b c\",\"a\",1,5\n1,2,2,\"a\",\"b "
            "c\",2.5,3\n");
  EXPECT_EQ(output(timed + "--format json"),
            R"({"length":2,"vertices":["b c","a"],"times":[1,2.5],"rows":[5,3]})"
            "\n");
  EXPECT_THAT(
      output(timed + "--format dot"),
      AllOf(HasSubstr(R"(v1 [label="b c"])"), HasSubstr(R"(v0 -> v1 [label=" 2.5\nrow 3"])")));
}

TEST_P(OnEachBackend, AnEndlessListingStopsAtItsLimitOrWhenThePipeCloses) {
  EXPECT_EQ(output("endless.txt --task list --limit 5000" + backend() + "| sort -u | wc -l"),
            "5000\n");
  const Outcome closed =
      shell("set -o pipefail; \"$P\" endless.txt --task list" + backend() + "| head -n 2 | wc -l");
  EXPECT_EQ(closed.status, 0) << closed.err;
  EXPECT_EQ(closed.out, "2\n");
}

TEST_P(OnEachBackend, ARunCutShortIsMarked) {
  const Outcome limited = run("endless.txt --max-cycle-length 16 --time-limit 0.5" + backend());
  EXPECT_EQ(limited.status, 3) << limited.err;
  EXPECT_THAT(limited.out, Not(HasSubstr("Total")));
  // The summary comes just before the search.
  const Outcome interrupted =
      shell("mkfifo notes; \"$P\" endless.txt --max-cycle-length 16" + backend() +
            "2>notes &\nexec <notes; while read -r line && [[ $line != *' rows'* ]]; do :; done; "
            "sleep 0.3; kill -INT $!; wait $!");
  EXPECT_EQ(interrupted.status, 130);
  EXPECT_THAT(interrupted.out, AllOf(StartsWith("# INCOMPLETE"), Not(HasSubstr("Total"))));
}

TEST_P(OnEachBackend, Searches) {
  const std::string bfs = "g.txt --task bfs" + backend();
  EXPECT_EQ(output(bfs + "--source 1 --output d.csv"),
            "# distance, num_of_vertices\n0, 1\n1, 1\n2, 1\n3, 1\nTotal, 4\n");
  EXPECT_EQ(folder_.read("d.csv"),
            "vertex,distance,parent\n\"1\",0,\n\"2\",1,\"1\"\n\"3\",2,\"2\"\n\"4\",3,\"3\"\n");
  EXPECT_EQ(output(bfs + "--source 1 --reverse --format csv"),
            "distance,num_of_vertices\n0,1\n1,3\n");
  EXPECT_EQ(output(bfs + "--source 1 4 1 --max-depth 1 --format json"),
            "{\"vertices_by_distance\":[2,1],\"total\":3}\n");
}

TEST_F(Program, TakesTheOldToolsSpellings) {
  EXPECT_EQ(output("--input g.txt --execution cpu -a read_tarjan --mode simple_time_window "
                   "--window 99 --max-length 9 --task recompute --threads 2"),
            all_three);
}

TEST_P(OnEachBackend, AKillDuringAWriteLeavesTheOldFile) {
  folder_.write("cycles.txt", "old\n");
  const Outcome killed =
      shell("\"$P\" endless.txt --task list --output cycles.txt" + backend() +
            "&\nuntil [[ -n $(find . -name '*.tmp' -size +0) ]]; do kill -0 $! || exit; done; "
            "kill -KILL $!; wait $!");
  EXPECT_EQ(killed.status, 128 + SIGKILL);
  EXPECT_EQ(folder_.read("cycles.txt"), "old\n");
}

TEST_F(Program, FarMoreThreadsThanCoresCountTheSame) {
  EXPECT_EQ(output("endless.txt --max-cycle-length 4 --threads 97"),
            histogram("2, 1770\n3, 68440\n4, 2925810\n", 2'996'020));
}

TEST_F(Program, ALongRingNeedsNoSolver) {
  const Outcome ring =
      shell("seq 20000 | awk '{ print $1, $1 % 20000 + 1 }' | \"$P\" - --format json --explain");
  EXPECT_THAT(ring.out, HasSubstr(R"("total":1)"));
  EXPECT_THAT(ring.err, Not(HasSubstr("solver=enumerate")));
}

TEST_F(Program, TuningFlagsLeaveTheResultAlone) {
  EXPECT_EQ(
      output("g.txt --memory-limit 1.5MiB --scheduler naive -a johnson --kokkos-num-threads=1"),
      all_three);
}

TEST_F(Program, ExplainsTheSolverThatItWasToldToTake) {
  for (const std::string solver : {"merge", "closing", "enumerate"}) {
    const Outcome outcome = run("endless.txt --max-cycle-length 4 --explain --solver " + solver);
    EXPECT_THAT(outcome.out, EndsWith("Total, 2996020\n"));
    EXPECT_THAT(outcome.err,
                ContainsRegex("\nsolver=" + solver +
                              " problems=[1-9][0-9]* (states|steps)=[0-9]+ seconds=[0-9.]+\n"));
  }
  EXPECT_THAT(run("endless.txt --max-cycle-length 4").err, Not(HasSubstr("solver=")));
}

#ifdef CYCLE_ENUM_HAS_KERNELS
TEST_F(Program, CountsBySparseProducts) {
  EXPECT_EQ(output("g.txt -a spgemm --max-cycle-length 4"), all_three);
}
#endif

TEST_F(Program, HelpIsOursAlone) {
  EXPECT_THAT(output("--help"), AllOf(HasSubstr("--max-cycle-length"), HasSubstr("Examples:"),
                                      Not(HasSubstr("Kokkos command"))));
  EXPECT_THAT(output("--help"), Not(HasSubstr("--cuda-scheduler")));
  EXPECT_THAT(output("--help-all"), AllOf(HasSubstr("--cuda-scheduler"), HasSubstr("--estimate")));
  EXPECT_THAT(run("g.txt").err, Not(HasSubstr("OMP_PROC_BIND")));
}

TEST_F(Program, RefusalsNameTheFix) {
  struct Case {
    const char* arguments;
    int status;
    const char* message;
  };
  for (const auto& [arguments, status, message] : std::initializer_list<Case>{
           {"", 2, "no input file"},
           {"--through 1 g.txt", 2, "put it before --through"},
           {"g.txt --frobnicate", 2, "--frobnicate"},
           {"g.txt --mode fast", 2, "'fast' is not one of simple,"},
           {"g.txt --max-cycle-length 0", 2, "--max-cycle-length: '0'"},
           {"g.txt --min-cycle-length 4 --max-cycle-length 3", 2, "must not exceed"},
           {"g.txt --time-window 5", 2, "--time-window needs --mode"},
           {"g.txt -m temporal", 2, "needs --time-window"},
           {"g.txt -m temporal --time-window 5y", 2, "'5y'"},
           {"endless.txt -m temporal --time-window 5", 2, "use --mode simple"},
           {"g.txt --limit 5", 2, "needs --task list"},
           {"g.txt --format dot", 2, "needs --task list"},
           {"g.txt --shard 4/4", 2, "from 0 to 3"},
           {"g.txt --memory-limit -1", 2, "not a size"},
           {"g.txt -a dawn", 2, "needs --task bfs"},
           {"g.txt --backend sequential --cuda-device 0", 2, "--cuda-device does not apply"},
           {"g.txt --backend sequential --explain", 2, "--explain does not apply"},
           {"g.txt --solver abacus", 2, "not one of auto, merge, closing, enumerate"},
           {"g.txt --per-vertex ./g.txt", 2, "is the input"},
           {"g.txt --task update --deletes 7", 2, "only 6 are possible"},
           {"g.txt --task update --output-graph g.txt", 2, "lose its other columns"},
           {"absent.txt", 1, "cannot open absent.txt"},
           {".", 1, "directory"},
           {"g.txt --task bfs --source 01", 1, "no vertex '01'"},
           {"g.txt --per-vertex absent/v.csv", 1, "cannot write absent/v.csv"},
           {"g.txt >/dev/full", 1, "No space left"},
           {"g.txt --task list --output /dev/full", 1, "No space left"},
       }) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  }
}

TEST_P(OnEachBackend, UpdatesBatchAfterBatchAndSkipsBadOnes) {
  folder_.write("c.txt",
                "- 3 4\ncommit\n+ 1 ghost\n- 4 3\ncommit\n+ 1\ncommit\n+ 3 new\n+ new 3\n- 2 1\n");
  const Outcome outcome =
      run("g.txt --task update --changes c.txt --compare-recompute --output-graph after.csv" +
          backend());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, histogram("2, 1\n3, 1\n", 2) + histogram("2, 1\n3, 1\n", 2));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("batch 2 is refused: c.txt, line 4"),
                                 HasSubstr("batch 3 is refused: c.txt, line 6"),
                                 HasSubstr("deletions=1 insertions=2\nupdate_seconds="),
                                 HasSubstr("match=yes"), Not(HasSubstr("match=no"))));
  EXPECT_EQ(shell("LC_ALL=C sort after.csv | tr -d '\"' | xargs").out,
            "1,2 2,3 3,1 3,new 4,1 new,3 source,target\n");
}

TEST_P(OnEachBackend, AnswersABatchBeforeTheNextArrives) {
  EXPECT_EQ(shell("coproc \"$P\" g.txt --task update --changes - --format json" + backend() + R"(
                   for change in '- 1 2' '+ 1 2'; do
                     printf '%s\ncommit\n' "$change" >&${COPROC[1]}
                     read -r -t 60 answer <&${COPROC[0]}; echo "${answer##*:}"
                   done)")
                .out,
            "0}\n3}\n");
}

/// Whatever the changes bring, the result is that of reading the final graph from a file.
TEST_P(OnEachBackend, UpdatesFollowNewNamesAndFinerTimes) {
  const std::string rows = "9 10 5\n10 20 5\n20 9 5\n10 9 5\n9 10 6\n20 9 7\n10 20 7\n";
  folder_.write("ties.txt", rows);
  for (const std::string added :
       {"20 15 5\n15 9 5\n15 9 6\n2 10 5\n9 2 5\n", "x 9 5\n20 x 6\n", "10 9 6.5\n10 9 6.75\n"}) {
    folder_.write("added.txt", added);
    folder_.write("all.txt", rows + added);
    for (const char* mode : {"simple-time-window", "temporal"}) {
      const std::string flags = fmt::format(" -m {} --time-window 1.5{}", mode, backend());
      EXPECT_EQ(
          output("ties.txt --task update --compare-recompute --changes <(sed 's/^/+ /' added.txt)" +
                 flags),
          output("all.txt" + flags))
          << mode << '\n'
          << added;
    }
  }
  folder_.write("dates.txt", "+ a b 2024-01-01 10:00\n+ b a 2024-01-01 10:30\n");
  EXPECT_EQ(output("/dev/null --task update --changes dates.txt -m temporal --time-window 1h" +
                   backend()),
            histogram("2, 1\n", 1));
  EXPECT_EQ(
      output("g.txt --both-directions --task update --changes <(echo - 4 3) --min-cycle-length 3" +
             backend()),
      histogram("3, 2\n", 2));
}

TEST_P(OnEachBackend, TakesOnlyItsOwnHistogram) {
  const std::string update = " --task update --changes <(echo - 3 4) --histogram h" + backend();
  output("g.txt --format json --output h" + backend());
  EXPECT_EQ(output("g.txt" + update), histogram("2, 1\n3, 1\n", 2));
  folder_.write("other.txt", "1 2\n2 1\n2 3\n3 1\n3 4\n4 2\n");
  EXPECT_THAT(run("other.txt" + update).err, HasSubstr("another graph"));
  EXPECT_THAT(run("g.txt -m temporal --time-window 5" + update).err,
              HasSubstr("its mode is \"simple\""));
  folder_.write("h", histogram("2, 1\n", 1));
  EXPECT_THAT(run("g.txt" + update).err, HasSubstr("h is not this graph's histogram"));
  // These pass every check but a count.
  for (const char* format : {"text", "csv", "json"}) {
    output(fmt::format("other.txt --format {} --output h", format));
    const Outcome stale = run("g.txt" + update);
    EXPECT_EQ(stale.status, 1) << format;
    EXPECT_EQ(stale.out, "") << format;
    EXPECT_THAT(stale.err, HasSubstr("its total is 3, and a count gives 3 of other lengths"));
  }
  output("g.txt --output h");
  EXPECT_EQ(output("g.txt" + update), histogram("2, 1\n3, 1\n", 2));
}

TEST_P(OnEachBackend, AnUpdatesJsonVouchesForTheGraphThatItLeaves) {
  folder_.write("twice.txt", folder_.read("g.txt") + "1 2 10\n3 1 31.5\n");
  folder_.write("c.txt", "+ 2 3 20\n- 3 1 31.5\ncommit\n+ 4 x 7\n+ 4 x 7\n+ x 4 8\n");
  for (const std::string mode : {"", "-m temporal --time-window 25 ", "--undirected "}) {
    const std::string update = " --task update " + mode + backend();
    output("twice.txt --changes c.txt --output-graph after --format json >h" + update);
    const Outcome resumed = run("after --histogram h --changes /dev/null" + update);
    EXPECT_EQ(resumed.out, output("after " + mode)) << mode;
    EXPECT_THAT(resumed.err, Not(HasSubstr("a count checks it"))) << mode;
    EXPECT_THAT(run("twice.txt --histogram h --changes /dev/null" + update).err,
                HasSubstr("h is not this graph's histogram"));
  }
}

TEST_P(OnEachBackend, AHistogramWithTheFingerprintIsNotCounted) {
  output("g.txt --format json" + backend() +
         R"(| sed 's/"2":1/"2":5/; s/"total":3/"total":7/' >h)");
  const Outcome forged =
      run("g.txt --task update --histogram h --changes /dev/null --compare-recompute" + backend());
  EXPECT_EQ(forged.status, 1);
  EXPECT_EQ(forged.out, histogram("2, 5\n3, 1\n4, 1\n", 7));
  EXPECT_THAT(forged.err, HasSubstr("match=no"));
}

TEST_P(OnEachBackend, ASeedFixesTheRandomBatch) {
  const std::string flags =
      "g.txt --task update --deletes 2 --inserts 3 --batch-seed 7 --compare-recompute "
      "--output-graph after" +
      backend();
  output(flags);
  EXPECT_EQ(shell("LC_ALL=C sort after | tr '\\n' ,").out, "2 1,2 3,2 4,3 1,3 4,4 2,4 3,");
  EXPECT_THAT(run(flags + "-m temporal --time-window 25").err,
              AllOf(HasSubstr("deletions=2 insertions=3"), HasSubstr("match=yes")));
}

#ifdef CYCLE_ENUM_MPIEXEC
TEST_F(Program, RanksPrintOneResultOrOneError) {
  const std::string sample =
      "'" CYCLE_ENUM_SOURCE_DIR "/examples/transfers.csv' --max-cycle-length 8 ";
  int ranks = 0;
  for (const char* mode :
       {"", "-m simple-time-window --time-window 7d,8w", "-m temporal --time-window all", ""}) {
    EXPECT_EQ(on_ranks(++ranks, sample + mode).out, output(sample + mode)) << ranks;
  }
  const std::string tables =
      sample +
      "-m temporal --time-window all --amount amount --amount-ratio 0.1:9 "
      "--per-vertex 1.csv --per-edge 2.csv --per-row 3.csv --per-closing-row 4.csv";
  output(tables);
  const std::string alone = shell("cat ?.csv; rm ?.csv").out;
  EXPECT_EQ(on_ranks(3, tables).status, 0);
  EXPECT_EQ(shell("cat ?.csv").out, alone);
  const Outcome failed = on_ranks(2, "g.txt : -n 1 \"$P\" absent.txt");
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.out, "");
  EXPECT_THAT(failed.err, AllOf(HasSubstr("cannot open absent.txt"),
                                Not(ContainsRegex("cycle-enum: .*cycle-enum: "))));
  EXPECT_THAT(on_ranks(1, "g.txt : -n 1 \"$P\" endless.txt").err,
              HasSubstr("not the same file on all ranks"));

  const std::string timed = "g.txt -m temporal --time-window 25 ";
  for (const auto& [flag, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--backend sequential", "different backends"},
           {"--max-cycle-length 2", "different queries"},
           {"--time-window 2", "different queries"},
           {"--through 1", "different queries"},
           {"--distinct", "different queries"},
           {"--max-gap 5", "different queries"},
           {"--per-row r.csv", "different queries"},
           {"-a johnson", "different queries"},
           {"--undirected", "not the same file"}}) {
    const Outcome mixed = on_ranks(1, fmt::format("{0} : -n 1 \"$P\" {0}{1}", timed, flag));
    EXPECT_NE(mixed.status, 0) << flag;
    EXPECT_EQ(mixed.out, "") << flag;
    EXPECT_THAT(mixed.err, HasSubstr(message)) << flag;
  }
}
#endif

}  // namespace
}  // namespace cycle_enum::test
