// Files that version 1.0 wrote, and change files that it took, still open.
#include "program.hpp"

#include <filesystem>

namespace cycle_enum::test {
namespace {

class StoredByVersion1 : public Program {
 protected:
  StoredByVersion1() {
    std::filesystem::copy(CYCLE_ENUM_SOURCE_DIR "/unit_tests/apps/stored_by_1.0", folder_.path());
  }

  const std::string temporal_ = " -m temporal --time-window 100 ";
  const std::string counted_ = histogram("2, 1\n3, 2\n4, 2\n", 5);
  const std::string updated_ = histogram("2, 1\n3, 2\n4, 2\n5, 2\n", 7);
};

TEST_F(StoredByVersion1, Graphs) {
  EXPECT_EQ(output("numbers.txt" + temporal_), counted_);
  EXPECT_EQ(output("updated.txt" + temporal_), updated_);
  EXPECT_EQ(output("names.csv -m temporal --time-window 1d --through =Cy"),
            histogram("3, 1\n4, 1\n", 2));
}

TEST_F(StoredByVersion1, ChangeFiles) {
  EXPECT_EQ(output("numbers.txt --task update --changes numbers.changes" + temporal_),
            counted_ + updated_);
  EXPECT_EQ(output("names.csv --task update --changes names.changes -m temporal --time-window 1d"),
            histogram("2, 1\n3, 1\n4, 1\n", 3) + histogram("2, 1\n4, 1\n", 2));
}

TEST_F(StoredByVersion1, Histograms) {
  const std::string resume = " --task update --changes /dev/null" + temporal_ + "--histogram ";
  for (const std::string format : {"text", "csv", "json"}) {
    EXPECT_EQ(output(("numbers.txt" + resume).append("count.").append(format)), counted_);
    EXPECT_EQ(output(("updated.txt" + resume).append("update.").append(format)), updated_);
    EXPECT_EQ(run(("updated.txt" + resume).append("count.").append(format)).status, 1);
  }
}

}  // namespace
}  // namespace cycle_enum::test
