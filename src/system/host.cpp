#include <cycle_enum/system/host.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

namespace cycle_enum::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kibibyte = 1024;

/// What the two versions of control groups call the same things.
struct GroupFiles {
  const char* limit;
  const char* usage;
  /// Keys of memory.stat.
  std::array<const char*, 2> cached_files;
};

GroupFiles files_of(int version) {
  if (version == 2) return {"memory.max", "memory.current", {"inactive_file", "active_file"}};
  return {"memory.limit_in_bytes",
          "memory.usage_in_bytes",
          {"total_inactive_file", "total_active_file"}};
}

/// The number after `key` on the first line that begins with it. Nothing for a word, such as "max".
std::optional<std::size_t> number_in(const fs::path& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::size_t number = 0;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> number)
      return number;
  }
  return std::nullopt;
}

std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

bool lists_memory(const std::string& controllers) {
  return (',' + controllers + ',').find(",memory,") != std::string::npos;
}

/// The process's group. Lines read "0::PATH" for version 2, and "N:CONTROLLERS:PATH" for version 1.
std::optional<fs::path> own_group(const fs::path& proc, int version) {
  std::ifstream file(proc / "self/cgroup");
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    if (version == 2 ? controllers.empty() : lists_memory(controllers)) return path;
  }
  return std::nullopt;
}

/// Where a hierarchy with the memory controller shows.
struct Mount {
  int version;
  /// The group that `folder` stands for. In a container it need not be the top one.
  fs::path group;
  fs::path folder;
};

/// Lines read "ID PARENT DEVICE GROUP FOLDER ... - TYPE SOURCE OPTIONS": see proc(5).
std::vector<Mount> group_mounts(const fs::path& proc) {
  std::vector<Mount> mounts;
  std::ifstream file(proc / "self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::string other, group, folder, type, options;
    std::istringstream(line) >> other >> other >> other >> group >> folder;
    std::istringstream(line.substr(line.find(" - ") + 1)) >> other >> type >> other >> options;
    if (type == "cgroup2") mounts.push_back({2, group, folder});
    if (type == "cgroup" && lists_memory(options)) mounts.push_back({1, group, folder});
  }
  return mounts;
}

}  // namespace

HostMemory::HostMemory(const fs::path& root) : proc_(root / "proc") {
  for (const Mount& mount : group_mounts(proc_)) {
    const std::optional<fs::path> own = own_group(proc_, mount.version);
    if (!own) continue;
    fs::path below = own->lexically_relative(mount.group);
    while (true) {
      const fs::path folder = root / mount.folder.relative_path() / below;
      const auto limit = number_in(folder / files_of(mount.version).limit);
      if (limit && *limit < physical_memory()) limited_groups_.push_back({folder, mount.version});
      if (below.empty()) break;
      below = below.parent_path();
    }
  }
}

std::size_t HostMemory::available() const {
  const std::optional<std::size_t> on_machine = number_in(proc_ / "meminfo", "MemAvailable:");
  std::size_t least = on_machine ? *on_machine * kibibyte : physical_memory();

  for (const auto& [folder, version] : limited_groups_) {
    const GroupFiles files = files_of(version);
    std::size_t used = number_in(folder / files.usage).value_or(0);
    for (const char* key : files.cached_files)
      used = left_of(used, number_in(folder / "memory.stat", key).value_or(0));
    if (const auto limit = number_in(folder / files.limit))
      least = std::min(least, left_of(*limit, used));
  }

  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const std::size_t used = number_in(proc_ / "self/status", key).value_or(0) * kibibyte;
    least = std::min(least, left_of(limit.rlim_cur, used));
  }
  return least;
}

std::size_t available_host_memory() {
  static const HostMemory memory;
  return memory.available();
}

}  // namespace cycle_enum::detail
