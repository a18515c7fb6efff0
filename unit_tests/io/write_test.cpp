// What is written stays exact, stays text, and can be read back.
#include <cycle_enum/io/time/span_of_time.hpp>
#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/plot.hpp>
#include <cycle_enum/io/write/report.hpp>
#include <support/folder.hpp>

#include <gmock/gmock.h>

namespace cycle_enum::io {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(SpanOfTime, ConvertsExactlyAndNeverOverflows) {
  const auto steps = [](const char* text, std::chrono::nanoseconds unit, int places = 0) {
    return SpanOfTime("--flag", text).in_steps(unit, places);
  };
  EXPECT_EQ(steps("3600", 1ms), 3600U);
  EXPECT_EQ(steps("1.5h", 1s), 5400U);
  EXPECT_EQ(steps("2w", 24h), 14U);
  EXPECT_EQ(steps("47h", 24h), 1U);
  EXPECT_EQ(steps("0.3", 1s, 5), 30'000U);
  EXPECT_EQ(steps("18446744073709551614", 1s), unbounded_window - 1);
  EXPECT_EQ(steps("999999999999999999999w", 1ns, 18), unbounded_window);
  EXPECT_EQ(steps("all", 1s), unbounded_window);
  for (const char* bad : {"", "h", "-1", "7y", "1d2h"})
    EXPECT_THROW(steps(bad, 1s), UsageError) << bad;
}

TEST(Quote, NamesStayText) {
  EXPECT_EQ(quote("=1+2", Format::csv), R"("'=1+2")");
  EXPECT_EQ(quote("@a\"b", Format::csv), R"("'@a""b")");
  EXPECT_EQ(quote("-5", Format::csv), R"("-5")");
  EXPECT_EQ(quote("a\"\\\n\xFF", Format::json), "\"a\\\"\\\\\\n\xEF\xBF\xBD\"");
  EXPECT_EQ(quote("\\N\"&lt;", Format::dot), R"("\\N\"&amp;lt;")");
  EXPECT_EQ(quote("a b", Format::text), R"("a b")");
  EXPECT_EQ(quote("Zoë", Format::text), "Zoë");
}

Report sample_report() {
  return {.histogram = {{{2, 7}, {5, (Count{1} << 100) + 1}}},
          .file = "<a&b>.txt",
          .fingerprint = "12",
          .vertices = 9,
          .mode = "simple"};
}

Histogram read_back(const std::string& text, const Report& question) {
  return read_histogram(test::Folder().write("histogram", text), question).histogram;
}

TEST(Report, WholeHistogramsAreReadBackAndOthersAreNot) {
  const Report whole = sample_report();
  Report cut = whole;
  cut.histogram.complete = false;
  Report bounded = whole;
  bounded.max_length = 4;
  for (const Format format : {Format::text, Format::csv, Format::json}) {
    const std::string text = format_reports({&whole, 1}, format);
    EXPECT_THAT(text, HasSubstr("1267650600228229401496703205377"));
    EXPECT_TRUE(read_back(text, whole) == whole.histogram) << text;
    EXPECT_THROW(read_back(text, bounded), FileError) << text;
    EXPECT_THROW(read_back(format_reports(std::array{whole, whole}, format), whole), FileError);

    const std::string partial = format_reports({&cut, 1}, format);
    EXPECT_THAT(partial,
                Not(testing::ContainsRegex("Total|num_of_cycles|\"histogram\"|\"total\"")));
    EXPECT_THROW(read_back(partial, whole), FileError) << partial;
  }
  EXPECT_THROW(read_back("2, 7\nTotal, 8\n", whole), FileError);
  EXPECT_THROW(read_back("2, 7\n", whole), FileError);
  EXPECT_THROW(read_back("{\"histogram\":", whole), FileError);
}

TEST(Report, OfAnUpdatesStreamTheLastHistogramIsRead) {
  Report first = sample_report();
  first.batch = 1;
  Report second = first;
  second.batch = 2;
  second.histogram = {{{3, 1}}};
  for (const Format format : {Format::text, Format::csv, Format::json}) {
    const std::string stream = format_reports({&first, 1}, format) +
                               format_reports({&second, 1}, format, false) +
                               format_refusal(3, "no", format);
    EXPECT_TRUE(read_back(stream, first) == second.histogram) << stream;
  }
}

TEST(Plot, HasAPointForEachCountAndEscapesNames) {
  const Report report = sample_report();
  EXPECT_THAT(plot_svg({&report, 1}),
              AllOf(HasSubstr("&lt;a&amp;b&gt;.txt"), HasSubstr("<title>length 2: 7</title>"),
                    Not(HasSubstr("nan"))));
  const Report none;
  EXPECT_THAT(plot_svg({&none, 1}), HasSubstr("no cycles"));
}

TEST(Output, ReplacesAFileOnlyOnCommit) {
  test::Folder folder;
  const std::string path = folder.write("file", "old");
  Output(path).write("half");
  EXPECT_EQ(folder.read("file"), "old");
  EXPECT_EQ(folder.file_count(), 1);

  std::filesystem::create_symlink(path, folder.path("link"));
  write_file(folder.path("link"), "new");
  EXPECT_EQ(folder.read("file"), "new");
  EXPECT_THROW(write_file("/dev/full", "x"), FileError);
  EXPECT_THROW(check_writable(folder.path("absent/file")), FileError);
}

TEST(Output, ASignalHandlerCanRemoveWhatIsUnfinished) {
  const test::Folder folder;
  write_file(folder.path("whole"), "text");
  const Output first(folder.path("first"));
  const Output second(folder.path("second"));
  EXPECT_EQ(folder.file_count(), 3);
  HiddenFile::remove_all();
  EXPECT_EQ(folder.file_count(), 1);
  EXPECT_EQ(folder.read("whole"), "text");
}

}  // namespace
}  // namespace cycle_enum::io
