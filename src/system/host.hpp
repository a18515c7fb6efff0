// How much memory this process may still take. Plain C++, for Linux.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace cycle_enum::detail {

/// Three things bound a process: the machine, its control groups (as set by Slurm, Docker or
/// systemd), and its own resource limits (`ulimit -v` and `-d`).
class HostMemory {
 public:
  /// Looks for /proc and the control groups under `root`.
  explicit HostMemory(const std::filesystem::path& root = "/");

  /// The least that any of the three has left. Cached files give way, so they count as free.
  [[nodiscard]] std::size_t available() const;

 private:
  struct Group {
    std::filesystem::path folder;
    int version;
  };

  std::filesystem::path proc_;
  /// The process's own groups and those above them, if they have a limit below the machine's.
  std::vector<Group> limited_groups_;
};

/// For this process, now. It reads a few small files, so ask once for a search, not for a launch.
std::size_t available_host_memory();

}  // namespace cycle_enum::detail
