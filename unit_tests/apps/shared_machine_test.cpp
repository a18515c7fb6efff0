// The program among other programs: few threads, little memory, signals, and files that it must
// leave alone.
#include "program.hpp"

#include <fmt/core.h>

#include <csignal>

namespace cycle_enum::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string up_to_four = histogram("2, 1770\n3, 68440\n4, 2925810\n", 2'996'020);

#ifndef __clang__
TEST_F(Program, ThreadsSpinBrieflyUnlessTheUserSaysOtherwise) {
  const auto spins = [&](const std::string& settings) {
    return std::stoll(shell("unset OMP_WAIT_POLICY GOMP_SPINCOUNT; OMP_DISPLAY_ENV=verbose " +
                            settings + R"( "$P" g.txt 2>&1 | sed -n "s/.*GOMP_SPINCOUNT = '//p")")
                          .out);
  };
  EXPECT_EQ(spins(""), 100 * std::stoi(shell("env -u OMP_NUM_THREADS nproc").out));
  EXPECT_EQ(spins("GOMP_SPINCOUNT=7"), 7);
  EXPECT_EQ(spins("OMP_WAIT_POLICY=passive"), 0);
}
#endif

TEST_F(Program, TakesNoMoreThreadsThanItCanHave) {
  for (const char* command : {"OMP_THREAD_LIMIT=1 \"$P\"", "OMP_THREAD_LIMIT=3 \"$P\" --threads 8",
                              "OMP_MAX_ACTIVE_LEVELS=0 \"$P\" --threads 2", "\"$P\" --threads 600",
                              "OMP_DYNAMIC=true \"$P\" --threads 99", "OMP_NUM_THREADS=600 \"$P\"",
                              "OMP_THREAD_LIMIT=2 KOKKOS_NUM_THREADS=4 \"$P\"",
                              "OMP_THREAD_LIMIT=2 \"$P\" --kokkos-num-threads=4"}) {
    const Outcome outcome = shell(std::string(command) + " endless.txt --max-cycle-length 4");
    EXPECT_EQ(outcome.out, up_to_four) << command << '\n' << outcome.err;
  }
}

/// A sanitizer and a GPU's driver each reserve terabytes of addresses, so `ulimit -v` stops them.
class UnderUlimit : public Program {
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP();
#endif
    if (run("g.txt --backend cuda").err.find("has no cuda backend") == std::string::npos)
      GTEST_SKIP();
  }
};

TEST_F(UnderUlimit, TheDefaultMemoryLimitFollowsIt) {
  // Left to grow, the tables for this complete graph soon take gigabytes.
  const Outcome outcome = shell(
      "ulimit -v 350000; awk '$1 < 21 && $2 < 21' endless.txt | \"$P\" - --threads 2 --time-limit "
      "3");
  EXPECT_THAT(outcome.status, testing::AnyOf(0, 3)) << outcome.err;
}

TEST_F(UnderUlimit, RunningOutOfMemoryGivesAdvice) {
  const Outcome outcome = shell(
      "ulimit -v 500000; \"$P\" endless.txt --max-cycle-length 12 --memory-limit 1T --threads 2 "
      "--time-limit 60");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("out of memory; a lower --memory-limit"));
}

TEST_P(OnEachBackend, SignalsActLikeCtrlC) {
  for (const int signal : {SIGTERM, SIGHUP}) {
    const Outcome stopped = shell(
        fmt::format("env --default-signal \"$P\" endless.txt --task list --output cycles.txt {} &\n"
                    "until [[ -n $(find . -name '*.tmp' -size +0) ]]; do kill -0 $! || exit; done\n"
                    "kill -{} $!; wait $!; echo $?; tail -n 1 cycles.txt; find . -name '*.tmp'",
                    backend(), signal));
    EXPECT_THAT(stopped.out, AllOf(StartsWith(fmt::format("{}\n# INCOMPLETE", 128 + signal)),
                                   Not(HasSubstr(".tmp"))));
  }
}

TEST_F(Program, OutlivesItsTerminalUnderNohup) {
  EXPECT_EQ(shell(R"(mkfifo rows; nohup "$P" rows --format csv & exec 3>rows
                     kill -HUP $!; printf '1 2\n2 1\n' >&3; exec 3>&-; wait $!)")
                .out,
            "cycle_size,num_of_cycles\n2,1\n");
}

TEST_F(Program, NeverReplacesAFileThatItReadsOrPrintsTo) {
  const std::string graph = folder_.read("g.txt");
  folder_.write("g.svg", graph);
  for (const char* arguments :
       {"- --output g.txt <g.txt", "/dev/stdin --per-vertex g.txt <g.txt",
        "- --per-edge ./g.txt <g.txt", "- --plot g.svg <g.svg", "- --output /dev/stdin <g.txt",
        "- --task list --output g.txt <g.txt", "- --task bfs --source 1 --output g.txt <g.txt",
        "- --task update --output-graph g.txt <g.txt",
        "endless.txt --task update --changes - --output-graph g.txt <g.txt",
        "endless.txt --task update --histogram - --output-graph g.txt <g.txt",
        "g.svg --per-vertex g.txt >>g.txt"}) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr("is the file behind standard")) << arguments;
    EXPECT_EQ(folder_.read("g.txt"), graph) << arguments;
    EXPECT_EQ(folder_.read("g.svg"), graph) << arguments;
  }
}

}  // namespace
}  // namespace cycle_enum::test
