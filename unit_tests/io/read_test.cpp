// Files as people have them: each gives the right events, or a message that names the cause.
#include "read_support.hpp"

#include <cycle_enum/io/read/text_source.hpp>

#include <random>

namespace cycle_enum::io {
namespace {

using namespace read_support;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

std::string names_of(const EdgeList& list) {
  std::vector<std::string_view> names;
  names.reserve(list.names.size());
  for (Vertex v = 0; v < list.names.size(); ++v) names.push_back(list.names[v]);
  return fmt::to_string(fmt::join(names, " "));
}

TEST(Read, EveryFormOfOneFileGivesTheSameEvents) {
  for (const char* text : {
           "1 2 10\n2 3 20\n",
           "1 2 10\n2 3 20",
           "1 2 10\r\n2 3 20\r\n",
           "1 2 10\r2 3 20\r",
           "\357\273\2771,2,10\n2,3,20\n",
           "1\t2\t10\n2\t3\t20\n",
           "1\t\t2\t\t10\n2\t\t3\t\t20\n",
           "1 2\t10\n2 3\t20\n",
           "  1   2  10 \n\n\n2 3 20\n\n",
           "1;2;10\n;;\n2;3;20\n",
           "1|2|10\n2|3|20\n",
           "1, 2, 10\n2, 3, 20\n",
           "1,2,10,,\n2,3,20,,\n",
           "1 2 10,0\n2 3 20,0\n",
           "1 2 10 # first\n2 3 20\n",
           "1 2 1e1\n2 3 2.000e+01\n",
           "\"1\",\"2\",\"10\"\n\"2\",\"3\",\"20\"\n",
           "\"1\" \"2\"\t10\n\"2\"  \"3\" 20\n",
           "# it's 5\" long, or so\n% more\n1 2 10\n# between\n2 3 20\n",
           "# FromNodeId\tToNodeId\twhatever\n1\t2\t10\n2\t3\t20\n",
           "# time source target\n10 1 2\n20 2 3\n",
           "Source,Target,Time\n1,2,10\n2,3,20\n",
           "src dst ts\n1 2 10\n2 3 20\n",
           ",TO,from,amount,Time (s)\n0,2,1,5.5,10\n1,3,2,7,20\n",
           "hash,from_address,to_address,block_timestamp\nx,1,2,10\ny,2,3,20\n",
           "sourceNodeId,targetNodeId,value,time\n1,2,0,10\n2,3,0,20\n",
           "Transfers of 2024\n\nsender,receiver,time\n1,2,10\n2,3,20\n",
           "Report,,\nMade on:,2024-01-01,\nsender,receiver,time\n1,2,10\n2,3,20\n",
           "My small graph\nsrc dst time\n1 2 10\n2 3 20\n",
           "sep=;\nsrc;dst;time\n1;2;10\n2;3;20\n",
           "src,dst,time\n1,2,10\n\xEF\xBB\xBFsrc,dst,time\n2,3,20\n",
           "src,dst,note,time\n1,2,\"a,\n\"\"b\"\"\n# c\",10\n2,3,5\" disk,20\n",
           "% asym positive\n% 2 3 3\n1 2 7 10\n2 3 1\t20\n",
       }) {
    EXPECT_EQ(outcome(text, timed), "1>2@10 2>3@20") << text;
    EXPECT_EQ(outcome(text), "1>2 2>3") << text;
  }
}

TEST(Read, IdsStayAsTheyWereWritten) {
  EXPECT_EQ(outcome("007 7\n7 7.0\n"), "007>7 7>7.0");
  EXPECT_EQ(outcome("New York\tZürich, CH\nZürich, CH\tOslo\n"),
            "New York>Zürich, CH Zürich, CH>Oslo");
  EXPECT_EQ(outcome("\"a,b\",\"say \"\"hi\"\"\"\nc,d\n"), "a,b>say \"hi\" c>d");
  EXPECT_EQ(outcome("go home\nfrom to\nto go\n"), "go>home from>to to>go");
  EXPECT_EQ(outcome("a b\n1 2\n2 a\n3 4\n"), "a>b 1>2 2>a 3>4");
}

TEST(Read, VerticesSortByValueOnlyIfAllAreIntegers) {
  EXPECT_EQ(names_of(read("10 9\n100 2\n")), "2 9 10 100");
  EXPECT_EQ(names_of(read("10 9\n100 2\nx x\n")), "10 100 2 9 x");
  EXPECT_EQ(
      names_of(read("7 007\n-3 -20\n99999999999999999999999 100000000\n0 18446744073709551616\n")),
      "-20 -3 0 007 7 100000000 18446744073709551616 99999999999999999999999");
}

TEST(Read, ColumnsComeByNameOrNumber) {
  const char* text = "When,From Bank,Account,To Bank,Account.1\n5,1,a,2,b\n6,2,b,1,a\n";
  EXPECT_THAT(outcome(text), AllOf(HasSubstr("--columns"), HasSubstr("5  'Account.1'")));
  EXPECT_EQ(outcome(text, {.times = true, .columns = {"account", "Account.1", "when"}}),
            "a>b@5 b>a@6");
  EXPECT_EQ(outcome(text, {.times = true, .columns = {"3", "5", "1"}}), "a>b@5 b>a@6");
  EXPECT_THAT(outcome(text, {.columns = {"3", "6"}}), HasSubstr("no column '6'"));
  EXPECT_THAT(outcome(text, {.columns = {"3", "Account"}}), HasSubstr("same column twice"));
}

TEST(Read, AmbiguousOrBrokenFilesAreRefused) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"1 2\n2 1\n", "has no times"},
      {"% asym weighted\n1 2 5\n", "third column is a weight"},
      {"% bip unweighted\n1 1 1 5\n", "bipartite"},
      {"1 2 4 100\n", "which column is the time"},
      {"source,target,weight\n1,2,5\n", "no column has a usual name for the time"},
      {"# source target weight\n1 2 5\n", "no column has a usual name for the time"},
      {"from,to,start_time,end_time\n1,2,5,6\n", "several columns could be the time"},
      {"left,right,moment\n1,2,5\n", "no column has a usual name for the source"},
      {",0,1\n0,7,8\n1,8,7\n", "no column has a usual name for the source"},
      {"id,buyer,seller,2024\n1,7,8,5\n", "no column has a usual name for the source"},
      {"From Node To Node Time\n1 2 5\n", "line 2: the row has 3 fields"},
      {"1 2 5\n2, 1, 6\n3 1 7\n4 1 8\n", "line 2: the line mixes separators"},
      {"1 2 5\n2 1\n", "line 2: the time is missing\n  '2 1'"},
      {"1 2 5\n\n2 1 soon\n", "line 3: the time 'soon'"},
      {"1 2 5\n7\n", "line 2: expected a source and a target"},
      {"1 2 5\n1 3 4 5\n", "line 2: the row has 4 fields"},
      {"from,to,time\nAcme, Inc,b,5\n", "line 2: the row has 4 fields"},
      {"from,to,time\n1,2,5\n\"a,b,5\nb,a,6\n", "line 3: a quoted field is never closed"},
      {"from,to,time\n\"a\"x,b,5\n\"b\",a,6\n", "line 2: a quote is out of place"},
      {"from,to,time\n,2,5\n", "no row has both"},
      {"1;2;1,234\n", "'1,234' is ambiguous"},
      {"1,2,1.28924E+09\n", "rounded by a spreadsheet"},
      {"1 2 9223372036854775808\n", "does not fit in 64 bits"},
      {"1 2 0.25\n2 1 900000000000000000\n", "line 2: with 2 decimal places"},
      {"1,2,5\n2,1,2024-01-01\n", "is a date, but"},
      {"1,2,2023-02-28\n2,1,2023-02-29\n", "line 2: the time '2023-02-29' is not a valid date"},
      {"1,2,01/02/2024\n", "--date-order"},
      {"1,2,24/01/02\n", "--date-order"},
      {"\xFF\xFE"
       "1\0 \0"s,
       "UTF-16"},
      {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5\n", "values are not times"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(outcome(text, timed), HasSubstr(cause)) << text;
  EXPECT_THAT(outcome(std::string(max_line_bytes + 2, 'x') + std::string(default_chunk_bytes, 'y')),
              HasSubstr("longer than 16 MiB"));
  EXPECT_THROW(read_edge_list(test::Folder().path(), {}), FileError);
  EXPECT_THROW(read_edge_list(test::Folder().path("absent"), {}), FileError);
}

TEST(Read, TimesAreExact) {
  EXPECT_EQ(outcome("1 2 1289241911.000000001\n2 1 -0.5\n", timed),
            "1>2@1289241911.000000001 2>1@-0.5");
  EXPECT_EQ(outcome("1 2 -9223372036854775808\n2 1 9223372036854775807\n", timed),
            "1>2@-9223372036854775808 2>1@9223372036854775807");
  EXPECT_EQ(outcome("1;2;12,5\n", timed), "1>2@12.5");
}

TEST(Read, DatesComeInManyForms) {
  for (const char* date :
       {"2024-01-31T17:30:00", "2024-01-31T17:30:00Z", "2024-01-31 17:30", "2024/01/31 17:30",
        "2024-01-31 17:30:00 UTC", "2024-01-31T18:30:00.000+01:00", "2024-01-31 12:00:00-0530",
        "2024-02-01 02:30:00+09", "20240131T173000Z", "31/01/2024 17:30", "31.01.2024 17:30:00",
        "1/31/2024 5:30 PM", "31 Jan 2024 17:30", "\"Wed, 31 Jan 2024 17:30:00 GMT\""}) {
    EXPECT_EQ(outcome("1,2,"s + date, timed), "1>2@2024-01-31T17:30:00Z") << date;
  }
  EXPECT_EQ(outcome("1 2 2024-01-31 17:30:00 UTC\n", timed), "1>2@2024-01-31T17:30:00Z");
  EXPECT_EQ(outcome("1,2,1969-12-31 23:59:59.25\n", timed), "1>2@1969-12-31T23:59:59.25Z");
  EXPECT_EQ(outcome("from,to,date\n1,2,20240131\n", timed), "1>2@2024-01-31T00:00:00Z");
  EXPECT_EQ(outcome("1,2,01/02/2024\n2,1,13/02/2024\n", timed),
            "1>2@2024-02-01T00:00:00Z 2>1@2024-02-13T00:00:00Z");
  EXPECT_EQ(outcome("1,2,1/2/24 12:05 AM\n", {.times = true, .date_order = DateOrder::month_first}),
            "1>2@2024-01-02T00:05:00Z");
}

TEST(Read, MatrixMarketAndSymmetry) {
  const std::string banner = "%%MatrixMarket matrix coordinate real ";
  EXPECT_EQ(outcome(banner + "general\n% note\n3 3 2\n1 2 0\n3 1 -1.5\n"), "1>2 3>1");
  EXPECT_EQ(outcome(banner + "symmetric\n3 3 2\n2 1 1\n3 3 1\n", {.undirected = true}), "2>1 1>2");
  EXPECT_EQ(outcome("% sym unweighted\n1 2\n"), "1>2 2>1");
  EXPECT_EQ(outcome("1 2 5\n", {.times = true, .undirected = true}), "1>2@5 2>1@5");
  EXPECT_THAT(outcome(banner + "general\n3 3 2\n1 2 1\n"), HasSubstr("truncated"));
  EXPECT_THAT(outcome(banner + "general\n3 3 1\n1 4 1\n"),
              AllOf(HasSubstr("line 3"), HasSubstr("'1 4 1'")));
  EXPECT_THAT(outcome(banner + "general\n3 4 1\n1 2 1\n"), HasSubstr("not square"));
  EXPECT_THAT(outcome("%%MatrixMarket matrix array real general\n1 1\n5\n"),
              HasSubstr("coordinate"));
}

TEST(Read, TheSummaryAccountsForEveryRow) {
  EXPECT_EQ(
      summarize(read("from,to,time\na,b,5\n,b,\nc,c,6\n# d,a,7\nb,a,9\n", timed), 2),
      "read 4 rows from line 2 on: 3 vertices, 2 edges, times from 5 to 9; left out 1 self-loop, "
      "1 row with an empty source or target (first on line 3), 1 comment among the rows");
  EXPECT_THAT(doubt_about(read("1,2.0\n2,1.0\n3,1\n").names).value_or(""),
              HasSubstr("'1.0' and '1'"));
  EXPECT_THAT(doubt_about(read("1,NA\n").names).value_or(""), HasSubstr("missing id"));
  EXPECT_EQ(doubt_about(read("a,b\n").names), std::nullopt);
}

TEST(Read, AllThatAFileHeldBesidesItsEventsIsKnown) {
  const auto besides = [](std::string_view text, const ReadOptions& options = {}) {
    return what_else_was_in_the_file(read(text, options));
  };
  EXPECT_EQ(besides("1 2\n\n2 1\n"), "");
  EXPECT_EQ(besides("from,to,time\n1,2,5\n", timed), "");
  EXPECT_EQ(besides("from,to,time\n1,2,5\n"), "other columns");
  EXPECT_EQ(besides("1,2\n3,3\n4,\n2,1\n"), "1 self-loop, 1 row without an end");
  EXPECT_EQ(besides("# from to\n1 2 # first\n# more\n2 1\n"),
            "1 remark, 1 comment, 1 line above the rows");
  EXPECT_EQ(besides("1 2\n2 1 7\n", {.columns = {"1", "2"}}), "1 remark");
  EXPECT_EQ(besides("2 1\n1 2\n", {.skip_lines = 1}), "1 line above the rows");
}

/// Small chunks, so that rows, quotes and decimal places meet their borders.
TEST(Read, RandomGraphsSurviveEveryForm) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](std::initializer_list<const char*> options) {
      return std::string(options.begin()[random() % options.size()]);
    };
    const std::string separator = pick({" ", "\t", ",", ";"});
    const std::string newline = pick({"\n", "\r\n"});
    const std::string prefix = pick({"", "0", "12345678901", "0xab", "a, b;\nc"});
    const std::string quote = prefix[0] == 'a' ? "\"" : pick({"", "\""});
    const bool dates = random() % 2 == 0;
    const bool header = random() % 2 == 0;

    std::string text = header ? fmt::format("from{0}to{0}time{1}", separator, newline) : "";
    std::vector<std::string> expected;
    std::vector<std::int64_t> lines;
    for (int row = 0; row < 300; ++row) {
      const unsigned source = 1 + random() % 40;
      const unsigned target = 1 + (source + random() % 39) % 40;
      std::string time =
          dates ? fmt::format("2024-03-{:02}T10:00:{:02}", 1 + random() % 31, random() % 60)
                : std::to_string(random() % 1000);
      if (random() % 100 == 0) time += pick({".5", ".125"});
      if (dates) time += 'Z';
      if (random() % 20 == 0) text += pick({"", "# note"}) + newline;
      lines.push_back(1 + std::ranges::count(text, '\n'));
      text += fmt::format("{0}{1}{2}{0}{3}{0}{1}{4}{0}{3}{5}{6}", quote, prefix, source, separator,
                          target, time, newline);
      expected.push_back(fmt::format("{0}{1}>{0}{2}@{3}", prefix, source, target, time));
    }
    const EdgeList list = read(seed % 4 == 0 ? gzipped(text) : text,
                               {.times = true, .lines = true, .chunk_bytes = 16 + random() % 500});
    ASSERT_EQ(describe(list), fmt::to_string(fmt::join(expected, " "))) << "seed " << seed;
    ASSERT_TRUE(std::ranges::equal(list.lines, lines)) << "seed " << seed;
    for (Vertex v = 0; v < list.names.size(); ++v)
      ASSERT_EQ(list.names.find(list.names[v]), v) << "seed " << seed;
  }
}

TEST(Read, PlainAndQuotedNumbersOfEveryLengthAgree) {
  std::mt19937 random(1);
  const auto number = [&](std::size_t digits, std::string_view strays) {
    std::string text;
    while (text.size() < digits) text += "0012345678999"[random() % 13];
    if (random() % 2 == 0) text[random() % digits] = strays[random() % strays.size()];
    return text;
  };
  // The last lines of a file, and quoted ones, do not take the fast way.
  std::string rest;
  for (int i = 0; i < 50; ++i) rest += "1,2,0\n";
  int read_whole = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const std::string id = number(1 + random() % 26, "-./:x");
    const std::string time = number(1 + random() % 26, "-...:");
    const auto row = [&](const char* quote) {
      const std::string events = outcome(
          fmt::format("from,to,time\n1,2,0\n{0}{1}{0},3,{2}\n{3}", quote, id, time, rest), timed);
      return events.starts_with("1>2@0") ? events : "refused";
    };
    ASSERT_EQ(row(""), row("\"")) << id << " " << time;
    read_whole += row("") != "refused" ? 1 : 0;
  }
  EXPECT_GT(read_whole, 400);
}

TEST(Read, TheFirstBadRowIsTheOneReported) {
  std::string text;
  for (int line = 1; line <= 5000; ++line) text += line < 3000 ? "1 2 3\n" : "1 2 x\n";
  EXPECT_THAT(outcome(text, {.times = true, .chunk_bytes = 64}), HasSubstr("line 3000:"));
}

}  // namespace
}  // namespace cycle_enum::io
