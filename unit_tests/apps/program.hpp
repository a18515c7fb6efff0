// Runs the built program through a shell, in a scratch folder, as a user would.
#pragma once

#include <support/folder.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

namespace cycle_enum::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// The text histogram with these rows.
inline std::string histogram(const std::string& rows, int total) {
  return "# cycle_size, num_of_cycles\n" + rows + "Total, " + std::to_string(total) + '\n';
}

class Program : public testing::Test {
 protected:
  Program() {
    // A 2-cycle, a triangle and a square. Only the first two rise in time.
    folder_.write("g.txt", "1 2 10\n2 1 12\n2 3 20\n3 1 30\n3 4 40\n4 1 35\n");
    std::string complete;
    for (int i = 0; i < 60 * 60; ++i)
      complete += std::to_string(i / 60) + ' ' + std::to_string(i % 60) + '\n';
    folder_.write("endless.txt", complete);
  }

  /// In `script`, $P is the program.
  Outcome shell(const std::string& script) {
    const std::string path = folder_.write(
        "script", "cd '" + folder_.path() +
                      "'\nexport OMP_WAIT_POLICY=passive\nP='" CYCLE_ENUM_PROGRAM "'\n" + script +
                      '\n');
    const int status = std::system(
        ("bash '" + path + "' >'" + path + ".out' 2>'" + path + ".err' </dev/null").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder_.read("script.out"),
            folder_.read("script.err")};
  }

  Outcome run(const std::string& arguments) { return shell("\"$P\" " + arguments); }

#ifdef CYCLE_ENUM_MPIEXEC
  Outcome on_ranks(int ranks, const std::string& arguments) {
    // Open MPI's own bookkeeping leaks, and it wants to be told about root and about few cores.
    return shell(
        fmt::format("export ASAN_OPTIONS=detect_leaks=0 OMPI_ALLOW_RUN_AS_ROOT=1 "
                    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1\n"
                    "export OMPI_MCA_rmaps_base_oversubscribe=1 "
                    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe\n"
                    "'" CYCLE_ENUM_MPIEXEC "' -n {} \"$P\" {}",
                    ranks, arguments));
  }
#endif

  /// Standard output of a run that must succeed.
  std::string output(const std::string& arguments) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
    return outcome.out;
  }

  Folder folder_;
};

/// Each test runs on the serial reference and on the build's fastest backend.
class OnEachBackend : public Program, public testing::WithParamInterface<const char*> {
 protected:
  static std::string backend() { return std::string(" --backend ") + GetParam() + ' '; }
};

}  // namespace cycle_enum::test
