// Amounts, kinds, ids of several columns, and files of names.
#include "read_support.hpp"

#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/read/change_file.hpp>
#include <cycle_enum/io/read/name_file.hpp>

#include <map>
#include <random>

namespace cycle_enum::io {
namespace {

using namespace read_support;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string with_amount(const std::string& amount) {
  return outcome("from;to;sum\na;b;1\nb;a;" + amount + '\n', {.amount = "sum"});
}

TEST(Amounts, AreReadAsPeopleWriteThem) {
  for (const auto& [text, value] :
       std::map<std::string, std::string>{{"4363.10", "4363.1"},
                                          {"+5", "5"},
                                          {"-0.00", "0"},
                                          {".5", "0.5"},
                                          {"12,5", "12.5"},
                                          {"0,125", "0.125"},
                                          {"1234,567", "1234.567"},
                                          {"2.5E+20", "2.5e+20"},
                                          {'1' + std::string(77, '0'), "1e+77"}}) {
    EXPECT_EQ(with_amount(text), "a>b$1 b>a$" + value) << text;
  }
}

TEST(Amounts, ABadOneNamesItsLineAndTheFix) {
  for (const auto& [text, why] :
       std::map<std::string, std::string>{{"", "missing"},
                                          {"-5", "negative"},
                                          {"1,234", "decimals or thousands"},
                                          {"1,234.50", "thousands separators"},
                                          {"1.234,50", "thousands separators"},
                                          {"$5", "currency"},
                                          {"nan", "not a number"},
                                          {"inf", "not a number"},
                                          {"1e999", "not a number"}}) {
    EXPECT_THAT(with_amount(text), AllOf(HasSubstr("line 3"), HasSubstr(why))) << text;
  }
}

TEST(Amounts, RowsOfNumbersGiveWhatOtherRowsDo) {
  std::mt19937_64 random(1);
  std::string numbers;
  std::string words = "from to time amount kind memo\n";
  for (int row = 0; row < 2000; ++row) {
    const std::string line = fmt::format("{} {} {} {}.{} {}", random() % 9, random() % 9, row,
                                         random() >> (20 + random() % 44), random() % 10'000,
                                         random() % 2 == 0 ? "7" : "07");
    numbers += line + '\n';
    words += line + " x\n";
  }
  const ReadOptions options{.times = true, .amount = "4", .kind = "5", .chunk_bytes = 8192};
  EXPECT_EQ(describe(read(numbers, options)), describe(read(words, options)));
  EXPECT_THAT(refusal("1 2 3 4 5\n1 2 3 -4 5\n" + numbers, options),
              HasSubstr("line 2: the amount '-4' is negative"));
}

TEST(Amounts, FindTheirColumn) {
  EXPECT_EQ(outcome("a b 9.5 1\nb a 8 2\n", {.times = true, .amount = "3"}), "a>b@1$9.5 b>a@2$8");
  EXPECT_EQ(outcome("from,to,Amount Paid,token\na,b,5,\nb,a,6,X\n",
                    {.undirected = true, .amount = "amount_paid", .kind = "token"}),
            "a>b$5/ b>a$5/ b>a$6/X a>b$6/X");
  EXPECT_EQ(
      outcome("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0.5\n", {.amount = "3"}),
      "1>2$0.5");
  EXPECT_TRUE(read("", {.amount = "amount"}).has_amounts);
  EXPECT_THAT(outcome("from,to,value\na,b,5\n", {.amount = "amount"}),
              AllOf(HasSubstr("--amount:"), HasSubstr("3  'value'")));
  EXPECT_THAT(outcome("from,to,time\na,b,5\n", {.times = true, .amount = "3"}),
              HasSubstr("--amount: column 3 is already read"));
  EXPECT_THAT(outcome("from,to\na,b\n", {.kind = "to"}),
              HasSubstr("--same: column 2 is already read"));
}

TEST(Amounts, ThoseThatADoubleRoundsWouldBeLost) {
  const auto lost = [](const std::string& amount) {
    return what_else_was_in_the_file(read("a b " + amount + "\nb a 1\n", {.amount = "3"}));
  };
  EXPECT_EQ(lost("250000000000000000000"), "");
  EXPECT_THAT(lost("250000000000000000001"), HasSubstr("digits"));
}

TEST(JoinedIds, AreChosenByNumberOrName) {
  const std::string text =
      "t,From Bank,Account,To Bank,Account.1\n5,1,x,2,x\n6,2,x,2,x\n7,2,,1,x\n8,2,x,1,x\n";
  for (const auto& columns :
       {std::vector<std::string>{"2+3", "4+5", "1"}, {"From Bank+Account", "to bank + 5", "t"}}) {
    const EdgeList list = read(text, {.times = true, .lines = true, .columns = columns});
    EXPECT_EQ(describe(list), "1+x>2+x@5 2+x>1+x@8");
    EXPECT_THAT(list.lines_left_out, ElementsAre(3, 4));
  }
  EXPECT_EQ(outcome("a+b,c\nx,y\n", {.columns = {"a+b", "c"}}), "x>y");
  EXPECT_EQ(outcome("net,from,to\nm,x,y\n", {.columns = {"net+from", "net+to"}}), "m+x>m+y");
  EXPECT_THAT(outcome(text, {.columns = {"2+3", "4"}}), HasSubstr("as many columns"));
  EXPECT_THAT(outcome(text, {.columns = {"2+3", "4+"}}), HasSubstr("has no column ''"));
}

TEST(JoinedIds, DifferentPairsStayApart) {
  const std::vector<std::string> parts = {"a", "+", "\\", "a+", "+a", "a\\", "\\+", "a+a", "a\\+a"};
  for (const std::string& bank : parts) {
    for (const std::string& account : parts) {
      std::string id;
      append_id_part(id, bank);
      append_id_part(id, account);
      EXPECT_THAT(split_id(id), ElementsAre(bank, account)) << id;
    }
  }
  for (const char* other : {"a+", "+a", "a\\b+c", "a +b"})
    EXPECT_THAT(split_id(other), ElementsAre()) << other;
}

TEST(TiedRows, AreInTheSummary) {
  for (const bool undirected : {false, true}) {
    EdgeList list =
        read("a b 1\nb c 2\nc a 2\na c 3\nb a 2\n", {.times = true, .undirected = undirected});
    std::ranges::sort(list.times);
    EXPECT_THAT(summarize(list, 5, count_tied_rows(list, list.times)),
                HasSubstr("; 60% of the rows share a time"));
  }
}

TEST(NameFiles, HaveANameOnEachLine) {
  test::Folder folder;
  EXPECT_THAT(read_names(folder.write("names",
                                      "\xEF\xBB\xBF"
                                      "A17\r\n\r\n New York, NY \n\"say \"\"x\"\"\"\n#1")),
              ElementsAre("A17", "New York, NY", "say \"x\"", "#1"));
}

TEST(Changes, CarryAmountsAndKinds) {
  const auto first = [](std::string_view line, bool has_times) {
    test::Folder folder;
    TimeFormat times;
    const Batch batch = ChangeFile(folder.write("changes", line))
                            .next(has_times ? &times : nullptr, {true, true})
                            .value_or(Batch());
    return batch.error ? *batch.error
                       : fmt::format("{}/{}", batch.changes.at(0).amount, batch.changes[0].kind);
  };
  EXPECT_EQ(first("+ a b 2024-01-31 10:00 7.5 \"US Dollar\"", true), "7.5/US Dollar");
  EXPECT_EQ(first("-,a,b,3,7.5,", true), "7.5/");
  EXPECT_EQ(first("+ a b 7.5 X", false), "7.5/X");
  EXPECT_EQ(first("+ a b 3 7.5 X", false), "7.5/X");
  EXPECT_THAT(first("- a b 3 7.5", true), HasSubstr("expected '+ SOURCE TARGET TIME AMOUNT KIND'"));
  EXPECT_THAT(first("+ a b 3 -1 X", true), HasSubstr("line 1: the amount '-1' is negative"));
}

}  // namespace
}  // namespace cycle_enum::io
