// A guess about a file must be borne out by its data. If it is not, the message names the flag.
#include "read_support.hpp"

#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/time_unit.hpp>

#include <random>

namespace cycle_enum::io {
namespace {

using namespace read_support;
using testing::HasSubstr;

using Cases = std::vector<std::pair<std::string, const char*>>;

void expect_refusals(const Cases& cases, const ReadOptions& options = {}) {
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(refusal(text, options), HasSubstr(cause)) << text << outcome(text, options);
}

void expect_events(const Cases& cases, const ReadOptions& options = {}) {
  for (const auto& [text, events] : cases) EXPECT_EQ(outcome(text, options), events) << text;
}

TEST(Guess, TheSeparatorIsTheOneThatTheDataBearsOut) {
  for (const char* text : {
           "at|fromId|toId|memo\n1|a|b|rent, March\n2|b|a|thanks, again\n",
           "a|b|rent, March\nb|a|thanks, again\n",
           "from,to,tags\na,b,x;y\nb,a,y;z\n",
           "a,b,x;y\nb,a,y;z\n",
           "a b 0,5\nb a 1,5\n",
           "src dst amount\na b 0,5\nb a 1,5\n",
           "a b\t5\nb a\t6\n",
           "a;b;1.234,50\nb;a;7,25\n",
           "+------+----+\n| from | to |\n+------+----+\n| a | b |\n| b | a |\n+------+----+\n",
           "| src | dst |\n|:----|:---|\n| a | b |\n| b | a |\n",
       }) {
    EXPECT_EQ(outcome(text), "a>b b>a") << text;
  }
  expect_events(
      {{"0 1\t1 0\n1 0\t0 1\n", "0 1>1 0 1 0>0 1"},
       {"sp|P1,sp|P2\nsp|P2,sp|P1\n", "sp|P1>sp|P2 sp|P2>sp|P1"},
       {"%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1\t2\n2\t1\n", "1>2 2>1"},
       {"% asym unweighted\n1\t2\n2\t3\n3\t4\n4\t5\n5 1\n", "1>2 2>3 3>4 4>5 5>1"}});
}

TEST(Guess, AGivenSeparatorIsTaken) {
  const auto at = [](const char* text) -> ReadOptions {
    return {.separator = parse_separator("--separator", text)};
  };
  EXPECT_EQ(outcome("a:b c\nb c:a\n", at(":")), "a>b c b c>a");
  EXPECT_EQ(outcome("1§¦§2\n\"¦\"§1§3\n", at("§")), "1>¦ ¦>1");
  EXPECT_EQ(outcome("a,\tb\nb a,\n", at("whitespace")), "a,>b b>a,");
  EXPECT_EQ(outcome("1 2\t3\n", {.columns = {"1", "2"}, .separator = at("tab").separator}),
            "1 2>3");
  for (const char* bad : {"", "ab", "\"", "\n"}) EXPECT_THROW(at(bad), UsageError) << bad;
}

TEST(Guess, HeadersNameTheEndsInPairs) {
  for (const char* text : {
           ":START_ID,since,:END_ID,:TYPE\na,x,b,USES\nb,y,a,USES\n",
           ":END_ID(Person),:START_ID(Person)\nb,a\na,b\n",
           "SOURCE_FORUM\tTARGET_FORUM\tPOST\na\tb\tp1\nb\ta\tp2\n",
           "trip,start_time,end_time,start_station,end_station\n1,5,6,a,b\n2,7,8,b,a\n",
           "id,cityFrom,cityTo\n1,a,b\n2,b,a\n",
           "Source,Target,start,end\na,b,1,2\nb,a,2,1\n",
           "src_port,src_ip,dst_port,dst_ip\n80,a,81,b\n81,b,80,a\n",
           "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"a\"\n",
           "#,from,to\n1,a,b\n#,from,to\n2,b,a\n",
           "#\tfrom\tto\n1\ta\tb\n2\tb\ta\n",
       }) {
    EXPECT_EQ(outcome(text), "a>b b>a") << text;
  }
  expect_events({{"src/a.c dst/a.c\nx y\n", "src/a.c>dst/a.c x>y"}});
  expect_refusals({{"From Bank,Account,To Bank,Account.1\nx,a,y,b\ny,b,x,a\n", "several pairs"},
                   {"from_city,to_city,from_code,to_code\na,b,x,y\n", "--columns"},
                   {"from to\n1 7 8\n2 8 7\n", "the row has 3 fields"}});
  expect_refusals({{"from to\n1 7 8\n2 8 7\n", "the row has 3 fields"}},
                  {.columns = {"from", "to"}});
}

TEST(Guess, ColumnsThatShareNoIdAreRefusedIfOthersDo) {
  expect_refusals({
      {"geneA\t1\tgeneB\ngeneB\t-1\tgeneA\n", "--columns 1,3"},
      {"a pp b\nb pp c\n", "--columns 1,3"},
      {"<a> <knows> <b> .\n<b> <knows> <a> .\n", "--columns 1,3"},
      {"X1,11,AAA,1,BBB,2,,0\nX1,11,BBB,2,AAA,1,,0\n", "--columns 3,5"},
      {"id,debtor,creditor\nT1,a,b\nT2,b,a\n", "--columns 2,3"},
      {"2024-01-01 10:00 a b\n2024-01-02 11:00 b a\n", "--columns 2,3"},
      {"100 1 2\n200 2 3\n300 3 1\n", "--columns 2,3"},
      {"0,New York,Oslo\n1,Oslo,New York\n", "--columns 2,3"},
      {"x,1|a|b\ny,2|b|a\n", "--separator '|' --columns 2,3"},
      {"a: b\nb: a\n", "punctuation"},
      {"(1, 2)\n(2, 1)\n", "punctuation"},
      {"[1, 2],\n[2, 1],\n", "punctuation"},
      {"(0, 0) (0, 1)\n(0, 1) (0, 0)\n", "--columns"},
      {"a->b 5\nb->a 6\n", "punctuation"},
      {"a: [b]\nb: [a]\n", "punctuation"},
      {"edge(a, b).\nedge(b, a).\n", "punctuation"},
      {"at=10:00 from=a to=b\nat=11:00 from=b to=a\n", "punctuation"},
      {"1:2 0.5\n2:1 0.7\n", "punctuation"},
      {"a-b 5\nb-a 6\n", "punctuation"},
      {"a b;\nb a;\n", "mixes separators"},
      {"+ a b\n+ b a\n", "--columns 2,3"},
      {"a -> b\nb -> a\n", "--columns"},
      {"source,target\n1,2.0\n2,1.0\n3,\n", "'1.0' and '1' may be one"},
  });
  EXPECT_THAT(refusal("7,a,b\n8,b,a\n"), HasSubstr("1  '7'\n   2  'a'\n   3  'b'"));
  EXPECT_EQ(outcome("7,a,b\n8,b,a\n", {.columns = {"1", "2"}}), "7>a 8>b");
  expect_events({{"hub a 1\nhub b 2\n", "hub>a hub>b"},
                 {"0 1 1\n0 2 2\n0 3 1\n", "0>1 0>2 0>3"},
                 {"Acme Inc,Bolt Inc\nCore Inc,Dent Inc\n", "Acme Inc>Bolt Inc Core Inc>Dent Inc"},
                 {"x,a,2020-01-01,2021-01-01\ny,b,2021-01-01,2022-01-01\n", "x>a y>b"},
                 {"x a 2024-01-01 10:01:02\ny b 2024-01-01 10:02:01\n", "x>a y>b"}});
}

TEST(Guess, IdsThatMeetOnlyFarDownBearTheColumnsOut) {
  std::string text;
  for (int row = 0; row < 3000; ++row) text += fmt::format("s{} t{} s{}\n", row / 2, row, row + 1);
  EXPECT_THAT(refusal(text, {.chunk_bytes = 256}), HasSubstr("--columns 1,3"));
  EXPECT_EQ(read(text + "t0 s0 x\n", {.chunk_bytes = 256}).sources.size(), 3001);
}

TEST(Guess, OtherShapesOfTableAreNamed) {
  std::string numbered;
  std::string large_matrix;
  for (int row = 0; row < 150; ++row) {
    numbered += fmt::format("{},{},{}\n", row, row % 7, row * 3 % 7);
    for (int column = 0; column < 150; ++column) large_matrix += column == row + 1 ? "1 " : "0 ";
    large_matrix += '\n';
  }
  expect_refusals({
      {"0 1 0\n0 0 1\n1 0 0\n", "adjacency matrix"},
      {"0,5,0\n0,0,2.5\n7,0,0\n", "adjacency matrix"},
      {"0.0e+00 1.0e+00 0.0e+00\n1.0e+00 0.0e+00 0.0e+00\n0.0e+00 1.0e+00 0.0e+00\n", "matrix"},
      {"1 .2 .3 .4\n.2 1 .5 .6\n.3 .5 1 .7\n.4 .6 .7 1\n", "adjacency matrix"},
      {",a,b\na,0,1\nb,1,0\n", "adjacency matrix"},
      {";a;b;c\na;;1;\nb;;;1\nc;1;;\n", "adjacency matrix"},
      {",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,0,0\n", "adjacency matrix"},
      {"0,1,2\n0,1,0\n0,0,1\n1,0,0\n", "adjacency matrix"},
      {"\"a\" \"b\"\n\"a\" 0 1\n\"b\" 1 0\n", "adjacency matrix"},
      {"a 0 1 0\nb 0 0 1\nc 1 0 0\n", "adjacency matrix"},
      {"3\n0 1 0\n0 0 1\n1 0 0\n", "adjacency matrix"},
      {large_matrix, "adjacency matrix"},
      {"a b c\nb d\nc a\n", "adjacency list"},
      {"1 2 3\n2 4\n3 1\n", "adjacency list"},
      {"1 2\n2 3 4\n3 1\n", "adjacency list"},
      {"a b c\nb c a\nc a b\n", "adjacency list"},
      {"1 2 3 4\n2 3 4 1\n3 4 1 2\n4 1 2 3\n", "adjacency list"},
      {"# by a tool\na b\nb a\nc\n", "adjacency list"},
      {"a,b,c\nb,d,\nc,a,\n", "adjacency list"},
      {"a: b c\nb: c\nc: a\n", "adjacency list"},
      {"a: b, c\nb: c\nc: a\n", "adjacency list"},
      {"a\tx,b\nb\tc\nc\ta\n", "adjacency list"},
      {"a,\"['b', 'c']\"\nb,\"['a']\"\nc,\"['a']\"\n", "adjacency list"},
      {"a 1\nb {}\nb 1\na {}\n", "adjacency list"},
      {"inf 3 inf\ninf inf 3\n3 inf inf\n", "adjacency matrix"},
      {"7,0,1,0\n5,0,0,1\n9,1,0,0\n", "adjacency matrix"},
      {"0 0 1 2 2 3\n1 2 2 0 3 1\n", "side by side"},
      {"1 2 2 3 3 1\n", "side by side"},
      {"1\t1\t2\n2\t-1\t3\n3\t1\t1\n", "--columns 1,3"},
      {numbered, "--columns 2,3"},
      {"0,1,2\n1,2,3\n2,3,1\n", "--columns 2,3"},
      {"1 1 2\n2 2 3\n3 3 1\n", "--columns 2,3"},
  });
  expect_events({{"0 1\n1 0\n", "0>1 1>0"},
                 {"0 1 0\n1 2 0\n2 0 0\n", "0>1 1>2 2>0"},
                 {"1 2 3\n2 3 1\n3 1 2\n", "1>2 2>3 3>1"},
                 {"1 2 1\n2 3 2\n3 1\n", "1>2 2>3 3>1"},
                 {"1 2 1 1\n2 3 1 2\n3 4 1 3\n4 1 1 4\n", "1>2 2>3 3>4 4>1"},
                 {"a,b,paid a bill\nb,a,\n", "a>b b>a"}});
}

TEST(Guess, SizesInTheFirstRowAreNoEdge) {
  for (const char* text :
       {"4 3\n1 2\n2 3\n3 4\n", "3 4\n1 2\n2 3\n3 1\n1 3\n", "2\t2\n0\t1\t1\n1\t0\t1\n",
        "2 2 2\n1 2\n2 1\n", "2\n0 1\n1 0\n", "4,3\n0,1\n1,2\n2,3\n"}) {
    EXPECT_THAT(refusal(text), HasSubstr("--skip-lines")) << text;
    EXPECT_EQ(read(text, {.skip_lines = 1}).counts.rows,
              std::ranges::count(std::string_view(text), '\n') - 1);
  }
  expect_events({{"2 1\n1 2\n", "2>1 1>2"}, {"2 3\n1 2\n3 4\n4 1\n", "2>3 1>2 3>4 4>1"}});
}

TEST(Guess, NoRowIsTakenForAComment) {
  expect_events({
      {"invoice,from,to\n#1,a,b\n# paid late\n#2,b,a\n", "a>b b>a"},
      {"invoice from to\n#1 a b\n#2 b a\n", "a>b b>a"},
      {"from\tto\n#a\t%b\n%b\t#a\n#note\n", "#a>%b %b>#a"},
      {"memo,from,to\n\"x\",a,b\n#N/A,b,a\n", "a>b b>a"},
      {"1 2\n#2 3\n# 3 4\n2 1\n", "1>2 2>1"},
  });
  EXPECT_EQ(outcome("id,from,to,date\n#1,a,b,2024-01-31\n", timed), "a>b@2024-01-31T00:00:00Z");
  expect_refusals({
      {"a #b\n#b a\n", "line 2: this may be a comment or a row"},
      {"#b a\na #b\n", "line 1: this may be a comment or a row"},
      {"x y\n#a #b\n#b #a\n", "line 2: this may be a comment or a row"},
      {"#a #b\n#b #a\n", "line 1: this may be a comment or a row"},
      {"#1,a,b\n#2,b,a\n", "line 1: this may be a comment or a row"},
      {"invoice,buyer,seller\n#1,a,b\n#2,b,a\n", "line 2: this may be a comment or a row"},
      {"invoice,from,to\n1,a,b\n# 2,b,a\n", "line 3: this may be a comment or a row"},
      {"#,buyer,seller\n1,1,2\n2,2,1\n", "2  'buyer'"},
      {"# time u v\n1 1 2\n2 2 1\n", "--columns"},
  });
  expect_refusals({{"1,a,b\n#2,b,c\n", "line 2"}, {"#1,a,b\n#2,b,a\n", "line 1"}},
                  {.columns = {"2", "3"}});
  EXPECT_EQ(outcome("#,buyer,seller\n1,a,b\n", {.columns = {"buyer", "seller"}}), "a>b");
}

TEST(Guess, NoRowIsTakenForATitleOrAHeader) {
  expect_refusals({
      {"a b\nb a\nc, a\n", "separator"},
      {"a b\nb c\nc,a\nd,a\ne,a\n", "separator"},
      {"a b\nb a\nc;d\ne;d\nf;d\n", "separator"},
      {"a\tb\nb,c\nc,a\nc,d\n", "separator"},
      {"a b\nfrom,to,time\nb,a,5\n", "line 1: this may be a title or an edge"},
      {"a b\nb a\nfrom,to,time\nc,d,5\n", "line 1: this may be a title or an edge"},
      {"source target\ntarget source\n", "line 1: this may be a header or an edge"},
  });
  expect_events({
      {"Table 1\n1,2\n2,1\n", "1>2 2>1"},
      {"source,target\nsource,a\na,source\n", "source>a a>source"},
      {"source,target\n\"source\",\"target\"\n\"target\",\"source\"\n",
       "source>target target>source"},
      {"source,target,time\nsource,target,1\ntarget,source,2\n", "source>target target>source"},
      {"from,to,time\na,b,1\n\"from\",\"to\",\"time\"\nb,a,2\n", "a>b b>a"},
  });
}

TEST(Guess, NoRowIsLostInAnother) {
  expect_refusals({
      {"from\tto\tmemo\na\tb\t\"foo\nb\tc\tok\nc\ta\tbar\"\n", "line 2: a quote opens"},
      {"from,to,memo\na,b,\"\nb,a,\"\n", "line 2: a quote opens"},
      {"from, to, memo\r\na, b, \"x\r\n\r\nb, a, y\"\r\n", "line 2: a quote opens"},
      {"from;memo;to\na;\"x;b\nb;y\";a\n", "line 2: a quote opens"},
      {"1 2 x\n2 3 \"y\n3 1 z\"\n", "line 2: a quote opens"},
      {"a b 1\nb c 2\nc,a 3\nd a 4\n", "line 3"},
      {"1,2\n2,3 # last\n3,1\n", "'3 # last'"},
      {"from,to\na,b\u00A0\nb,a\n", "and 'b' may be one"},
  });
  expect_events({{"from,to,at\na,b,\"Main St 1\nSpringfield, IL, USA\"\nb,a,x\n", "a>b b>a"},
                 {"from,to,memo\n\"a\",b,\"x\n1,2,3\"\n", "a>b"}});
}

TEST(Guess, AFileThatWasCutOffIsRefused) {
  expect_refusals({
      {"from,to,amount,time\n1,2,9.5,100\n2,1", "line 3"},
      {"1 2 100\n2 3 200\n3 1", "cut off"},
      {"% asym unweighted\n% 9 4 4\n1 2\n2 3\n", "line 2 announces 9 rows, and there are 2"},
      {"% asym unweighted\n% 9 4 4\n", "announces 9 rows"},
      {"# Directed graph\n# Nodes: 4 Edges: 9\n1\t2\n", "--skip-lines 2"},
      {"% asym dynamic\n1 2 +1 1\n1 2 -1 2\n", "dynamic"},
  });
  expect_events({{"from,to,memo\na,b,x\nb,a\n", "a>b b>a"},
                 {"from,to,memo\na,b\nb,a", "a>b b>a"},
                 {"# Nodes: 2 Edges: 1\n1\t2\n2\t1\n", "1>2 2>1"}});
}

TEST(Guess, AWeightIsNoTime) {
  expect_refusals({{"# u v weight\n1 2 1\n2 1 2\n", "--columns"},
                   {"% node1 node2 cost\n% made today\n1 2 1\n", "--columns"},
                   {"# Columns: source target weight\n1 2 1\n", "--columns"},
                   {"#a,b,amount\n1,2,1\n", "--columns"},
                   {"1,2,2024-01-06T00:00:00Z\n2,1,2024-01-06T00:00:00+99:00\n", "line 2"},
                   {"1,2,2024-01-06T00:00:00Z\n2,1,2024-01-06T00:00:61Z\n", "line 2"}},
                  timed);
  EXPECT_EQ(outcome("# u v weight\n1 2 1\n"), "1>2");
  EXPECT_EQ(outcome("# u v t\n1 2 1\n", timed), "1>2@1");
}

TEST(Guess, NumbersAreSecondsOnlyIfNothingSpeaksAgainstIt) {
  using namespace std::chrono_literals;
  const auto doubt = [](const char* column, const char* first, const char* last,
                        const char* window = "7d",
                        std::optional<std::chrono::nanoseconds> unit = {}) -> std::string {
    const EdgeList list = read(fmt::format("a,b,{}\n1,2,{}\n2,1,{}\n", column, first, last),
                               {.times = true, .columns = {"a", "b", column}});
    try {
      check_time_unit(list, SpanOfTime("--time-window", window), unit);
      return "";
    } catch (const UsageError& error) {
      return error.what();
    }
  };
  EXPECT_THAT(doubt("time", "20240101", "20241201"), HasSubstr("--date-order ymd"));
  EXPECT_THAT(doubt("time", "20240101", "20241201", "7d", 24h), HasSubstr("--date-order ymd"));
  EXPECT_THAT(doubt("time", "20240101120000", "20241201235959"), HasSubstr("--date-order ymd"));
  EXPECT_THAT(doubt("time", "202401", "202412"), HasSubstr("--time-unit"));
  EXPECT_THAT(doubt("time", "45300.5", "45400"), HasSubstr("--time-unit d"));
  EXPECT_THAT(doubt("time", "1999", "2024"), HasSubstr("years"));
  EXPECT_THAT(doubt("time", "0", "1700000000000"), HasSubstr("ms, us or ns"));
  for (const char* column : {"day", "step", "time (ms)", "block_number"})
    EXPECT_THAT(doubt(column, "1", "700"), HasSubstr("--time-unit")) << column;

  EXPECT_EQ(doubt("date", "1700000000", "1700000001"), "");
  EXPECT_EQ(doubt("time", "0", "69459254"), "");
  EXPECT_EQ(doubt("time", "20240101", "20240199"), "");
  EXPECT_EQ(doubt("time", "20240101", "20241201", "7"), "");
  EXPECT_EQ(doubt("time", "20240101", "20241201", "7d", 1s), "");
  EXPECT_EQ(doubt("date", "45300", "45400", "7d", 24h), "");
  EXPECT_EQ(outcome("1 2 20240131\n2 1 202401311730\n1 2 24/01/31\n",
                    {.times = true, .date_order = DateOrder::year_first}),
            "1>2@2024-01-31T00:00:00Z 2>1@2024-01-31T17:30:00Z 1>2@2024-01-31T00:00:00Z");
}

/// Small numbers meet by chance in every way, and the doubts must not mind.
TEST(Guess, NotOneInAHundredTinyRandomGraphsIsDoubted) {
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const unsigned vertices = 2 + random() % 9;
    std::string text;
    for (auto rows = 4 + random() % 20; rows > 0; --rows) {
      const unsigned source = random() % vertices;
      const unsigned target = random() % vertices;
      text += fmt::format("{} {} {}\n", source, target, random() % 20);
    }
    refused += outcome(text, trial % 2 == 0 ? timed : ReadOptions()).starts_with("error") ? 1 : 0;
  }
  EXPECT_LT(refused, 20);
}

}  // namespace
}  // namespace cycle_enum::io
