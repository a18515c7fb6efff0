// The memory that is left, on machines that are made up of files.
#include <cycle_enum/system/host.hpp>
#include <support/folder.hpp>

#include <gtest/gtest.h>
#include <sys/resource.h>

namespace cycle_enum::detail {
namespace {

class MadeUpMachine : public testing::Test {
 protected:
  MadeUpMachine() { put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n"); }

  void put(const std::string& name, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(root_.path(name)).parent_path());
    root_.write(name, text);
  }

  [[nodiscard]] std::size_t available() const { return HostMemory(root_.path()).available(); }

 private:
  test::Folder root_;
};

TEST_F(MadeUpMachine, WithoutLimitsHasWhatOthersLeave) { EXPECT_EQ(available(), 8000U * 1024); }

TEST_F(MadeUpMachine, TheTightestGroupAboveTheProcessBinds) {
  put("proc/self/cgroup", "0::/job/step\n");
  put("proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "5000\n");
  put("sys/fs/cgroup/job/memory.current", "4000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 2000\nactive_file 500\n");
  EXPECT_EQ(available(), 3500U);
  put("sys/fs/cgroup/job/step/memory.max", "700\n");
  put("sys/fs/cgroup/job/step/memory.current", "800\n");
  EXPECT_EQ(available(), 0U);
}

TEST_F(MadeUpMachine, AContainerSeesItsVersion1GroupAtTheMountPoint) {
  put("proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/docker/a\n0::/\n");
  put("proc/self/mountinfo",
      "40 36 0:36 /docker/a /sys/fs/cgroup/memory rw - cgroup cgroup rw,blkio,memory\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
  put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n");
  EXPECT_EQ(available(), 4000U);
}

TEST_F(MadeUpMachine, ResourceLimitsBind) {
  // Far more than the test takes, also under a sanitizer.
  constexpr rlim_t huge = rlim_t{1} << 50;
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit before{};
    ASSERT_EQ(getrlimit(resource, &before), 0);
    const rlimit lowered{std::min(huge, before.rlim_max) / 1024 * 1024, before.rlim_max};
    put("proc/self/status", key + std::to_string(lowered.rlim_cur / 1024 - 3) + " kB\n");
    ASSERT_EQ(setrlimit(resource, &lowered), 0);
    EXPECT_EQ(available(), 3U * 1024);
    setrlimit(resource, &before);
  }
}

}  // namespace
}  // namespace cycle_enum::detail
