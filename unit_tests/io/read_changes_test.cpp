// A change's fields are read as a graph's are.
#include <cycle_enum/io/read/change_file.hpp>
#include <support/folder.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace cycle_enum::io {
namespace {

using testing::HasSubstr;

/// The first batch's changes, as in "+a>b", or its error.
std::string first_batch(std::string_view text) {
  test::Folder folder;
  const Batch batch = ChangeFile(folder.write("changes", text)).next(nullptr).value_or(Batch());
  std::string changes;
  for (const Change& change : batch.changes)
    changes += fmt::format("{}{}>{}", change.insertion ? '+' : '-', change.source, change.target);
  return batch.error.value_or(changes);
}

TEST(Changes, TakeTheSeparatorThatFollowsTheSign) {
  for (const char* text : {"+ a b", "+,a,b\r\n", "+; a; b\n", "+|a|b", "+\ta\tb\n", "+\ta b\n",
                           "\xEF\xBB\xBF+ a b 5 # late\n", "# note\n+ \"a\" \"b\"\ncommit\n- c d\n",
                           "+ a b 2024-01-31 10:00\n"}) {
    EXPECT_EQ(first_batch(text), "+a>b") << text;
  }
  EXPECT_EQ(first_batch("- \"b,\" a,b\n+\tNew York\t#x\n"), "-b,>a,b+New York>#x");
}

TEST(Changes, MayEndTheirLinesInAnyWay) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const auto lines = [&](std::initializer_list<const char*> texts) {
      std::string all;
      for (const char* text : texts) all.append(text).append(end);
      return all;
    };
    EXPECT_EQ(first_batch(lines({"+ a b", "", "- c d", "commit", "+ e f"})), "+a>b-c>d");
    EXPECT_THAT(first_batch(lines({"+ a b", "", "+ c"})), HasSubstr("line 3: expected"));
  }
}

TEST(Changes, InventNoVertex) {
  for (const char* text : {"+ b, a", "+ b ,a", "+ b; a", "+ b a;", "+ b, \"a\"", "+ 1 , 2",
                           "+ 1,2 5", "+ 1 -> 2", "+ b| a", "+\tb, a", "+ b,\ta"}) {
    EXPECT_THAT(first_batch(text), HasSubstr("line 1: the line mixes separators")) << text;
  }
  for (const char* text : {"+ b,a", "+ a -> b", "+,a b", "+b a"})
    EXPECT_THAT(first_batch(text), HasSubstr("line 1: expected")) << text;
  EXPECT_THAT(first_batch("+ a b\n+ M\xFCller a\n"), HasSubstr("line 2: changes must be UTF-8"));
}

}  // namespace
}  // namespace cycle_enum::io
