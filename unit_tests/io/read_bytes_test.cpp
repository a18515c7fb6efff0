// From bytes to lines: compression, encodings, line ends, and the formats that are not read.
#include "read_support.hpp"

#include <cycle_enum/io/read/text_source.hpp>

#include <archive.h>
#include <archive_entry.h>

#include <random>

namespace cycle_enum::io {
namespace {

using namespace read_support;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

using Members = std::vector<std::pair<std::string, std::string>>;

std::string packed(const char* format, const char* filter, const Members& members) {
  const test::Folder folder;
  archive* writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  if (filter != nullptr) archive_write_add_filter_by_name(writer, filter);
  archive_write_open_filename(writer, folder.path("packed").c_str());
  for (const auto& [name, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return folder.read("packed");
}

std::string zipped(const Members& members) { return packed("zip", nullptr, members); }

class Compression : public testing::TestWithParam<std::string> {
 protected:
  static std::string compress(const std::string& text) {
    if (GetParam() == "zip") return zipped({{"edges.txt", text}});
    return packed("raw", GetParam().c_str(), {{"edges.txt", text}});
  }
};

INSTANTIATE_TEST_SUITE_P(Read, Compression, testing::Values("gzip", "bzip2", "xz", "zstd", "zip"));

TEST_P(Compression, GivesThePlainFilesEvents) {
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 600'000) text += fmt::format("{} {}\n", random() % 9999, random() % 9999);
  EXPECT_EQ(outcome(compress(text)), outcome(text));
  EXPECT_EQ(outcome(compress("")), "");
  if (GetParam() == "zip") return;
  EXPECT_EQ(outcome(compress("1 2\n2 3\n") + compress("3 1\n")), "1>2 2>3 3>1");
}

TEST_P(Compression, MustBeWhole) {
  const std::string whole = compress("1 2\n2 3\n");
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_THAT(outcome(whole.substr(0, size)), StartsWith("error")) << size;
  EXPECT_THAT(refusal(whole.substr(0, whole.size() - 1)), HasSubstr("truncated"));
}

TEST_P(Compression, MustEndTheFile) {
  for (const std::string& more : {"3 1\n"s, std::string(300'000, '\n') + "3 1\n"})
    EXPECT_THAT(refusal(compress("1 2\n2 3\n") + more), HasSubstr("compressed data"));
}

TEST_P(Compression, NeverGivesOtherEventsAfterAFlippedBit) {
  // The library writes zstd without a checksum.
  if (GetParam() == "zstd") GTEST_SKIP();
  const std::string whole = compress("1 2\n2 3\n");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 4;
    EXPECT_THAT(outcome(damaged), testing::AnyOf("1>2 2>3", StartsWith("error"))) << at;
  }
}

TEST(Read, AZipArchiveHoldsOneFile) {
  EXPECT_EQ(outcome(zipped({{"d/", ""}, {"d/e.txt", "1 2\n"}, {"__MACOSX/d/._e.txt", "x"}})),
            "1>2");
  EXPECT_THAT(refusal(zipped({{"a.txt", "1 2\n"}, {"b.txt", "2 1\n"}})),
              AllOf(HasSubstr("a.txt"), HasSubstr("also holds 'b.txt'")));
  EXPECT_THAT(refusal(zipped({{"a.txt", "1 2\n"}}) + zipped({{"b.txt", "2 1\n"}})),
              HasSubstr("other data follows"));
  EXPECT_EQ(outcome("PK001,PK002\nPK002,PK001\n"), "PK001>PK002 PK002>PK001");
}

TEST(Read, TextIsUtf8OrNamesItsEncoding) {
  const std::string latin = "from,to\na,b\nM\xFCller,\x80\n";
  EXPECT_THAT(refusal(latin), AllOf(HasSubstr("line 3"), HasSubstr("--encoding")));
  EXPECT_THAT(refusal(latin, {.encoding = "utf-8"}), HasSubstr("line 3"));
  EXPECT_EQ(outcome(latin, {.encoding = "windows-1252"}), "a>b Müller>€");
  EXPECT_THAT(refusal(latin, {.encoding = "klingon"}), HasSubstr("--encoding: 'klingon'"));
  for (const char* bad : {"\xC3", "\xC3\xBC\xBC", "\xC0\xAF", "\xF0\x9F\x98", "\xFF",
                          "\xED\xA0\x80", "\xE0\x9F\xBF", "\xF4\x90\x80\x80"})
    EXPECT_THAT(refusal("a b\rb "s + bad + "\r"), HasSubstr("line 2: this is not UTF-8"));
  EXPECT_EQ(outcome("caf\xE9\nü 😀\n", {.skip_lines = 1}), "ü>😀");
}

TEST(Read, CharactersMaySpanTheBlocksThatAreRead) {
  std::u16string wide = u"\uFEFF";
  std::string narrow;
  for (int row = 0; row < 30'000; ++row) {
    wide += u"😀\tü\r\n";
    narrow += "😀\tü\n";
  }
  const std::string bytes(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  EXPECT_EQ(outcome(bytes, {.encoding = "utf-16"}), outcome(narrow, {.chunk_bytes = 1001}));
  EXPECT_THAT(refusal(bytes), AllOf(HasSubstr("line 1"), HasSubstr("--encoding")));
  EXPECT_THAT(refusal(bytes + 'x', {.encoding = "utf-16"}), HasSubstr("line 30001"));
}

TEST(Read, LineEndsMayBeMixed) {
  const char* text = "1 2\r2 3\r\n3 4\r\r\n4 5\n5 6\r\r6 7\r";
  for (std::size_t chunk_bytes = 1; chunk_bytes < 9; ++chunk_bytes) {
    const EdgeList list = read(std::string(5000, '\n') + text,
                               {.lines = true, .skip_lines = 5001, .chunk_bytes = chunk_bytes});
    EXPECT_EQ(describe(list), "2>3 3>4 4>5 5>6 6>7");
    EXPECT_THAT(list.lines, testing::ElementsAre(5002, 5003, 5004, 5005, 5007));
  }
  EXPECT_EQ(outcome("1 2\r2 1\n"), "1>2 2>1");
  EXPECT_EQ(outcome("1 2\n2 1", {.skip_lines = 2}), "");
  EXPECT_THAT(refusal("1 2\n2 1", {.skip_lines = 3}), HasSubstr("ends after line 2"));
}

TEST(Read, ChunksEndOutsideQuotesWhateverStrayOnesThereAre) {
  const std::array memos = {"5\" pipe",   "5 \" pipe", "\"one\ntwo\"",        "\"a,\"",
                            "\"\"",       "\"\n\"",    "\"say \"\"x\"\"\n\"", " \"\"\"\n,\" ",
                            "say \"\"x\""};
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    std::string text = "from,to,memo\n";
    for (int row = 0; row < 400; ++row)
      text += fmt::format("{},{},{}\n", row, row + 1, memos[random() % (1 + seed % memos.size())]);
    ASSERT_EQ(read(text, {.chunk_bytes = 8 + seed}).sources.size(), 400) << seed;
  }
}

TEST(Read, OtherFormatsAreNamed) {
  const Members cases = {
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "git lfs pull"},
      {"digraph deps {\n  a -> b;\n}\n", "Graphviz"},
      {"// made by a tool\nstrict digraph \"\" {\na -> b\n}\n", "Graphviz"},
      {"digraph\n{\na -> b\n}\n", "Graphviz"},
      {"digraph G\n{\na -> b\n}\n", "Graphviz"},
      {"digraph{a->b;b->a}", "Graphviz"},
      {"graph G {\n  a -- b\n}\n", "Graphviz"},
      {"\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<graphml>\n", "GraphML"},
      {"<gexf version=\"1.3\">\n<graph>\n", "GEXF"},
      {"\n<!DOCTYPE html>\n<html lang=\"en\">\n", "web page"},
      {"graph [\n  directed 1\n]\n", "GML"},
      {"Creator \"igraph\"\nVersion 1\ngraph\n[\n", "GML"},
      {"graph\n[\n  node\n  [\n", "GML"},
      {"% net\n*Vertices   2\n1 \"a\"\n2 \"b\"\n*Arcs\n1 2\n", "Pajek"},
      {"c road map\np sp 2 2\na 1 2 5\na 2 1 5\n", "DIMACS"},
      {"graph TD\n  a --> b\n", "Mermaid"},
      {"{\"nodes\": [], \"links\": []}", "JSON"},
      {"{\n  \"a\": [\"b\"]\n}\n", "JSON"},
      {"[[1, 2], [2, 1]]\n", "JSON"},
      {"[{\"source\":1,\"target\":2},\n{\"source\":2,\"target\":1}]\n", "JSON"},
      {"[\"a\",\"b\"]\n[\"b\",\"a\"]\n", "JSON"},
      {"--\n-- PostgreSQL database dump\n--\n", "SQL"},
      {"[(1, 2), (2, 1)]\n", "Python"},
      {"{1: [2], 2: [1]}\n", "Python"},
      {"BEGIN TRANSACTION;\nINSERT INTO e VALUES(1,2);\n", "SQL"},
      {"SQLite format 3\0\x10\0"s, "SQLite"},
      {"PAR1\x15\x04\x15\0"s, "Parquet"},
      {"ARROW1\0\0\xFF"s, "Arrow"},
      {"\x93NUMPY\1\0"s, "NumPy"},
      {gzipped("X\n\0\0\0\3\0\4\2\1"s), " R, "},
      {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0"s, "spreadsheet"},
      {zipped({{"[Content_Types].xml",
                "<?xml version=\"1.0\"?>\r\n<Types xmlns=\"http://schemas.openxmlformats.org/\">"},
               {"xl/workbook.xml", "<workbook/>"}}),
       "spreadsheet"},
      {zipped({{"mimetype", "application/vnd.oasis.opendocument.spreadsheet"}}), "spreadsheet"},
      {packed("ustar", "bzip2", {{"out.graph", "1 2\n"}}), "tar archive"},
      {packed("7zip", nullptr, {{"graph.txt", "1 2\n"}}), "7z"},
      {gzipped(gzipped("1 2\n")), "twice"},
  };
  for (const auto& [text, name] : cases) EXPECT_THAT(refusal(text), HasSubstr(name)) << text;
}

TEST(Read, IdsThatRecallAFormatAreIds) {
  EXPECT_EQ(outcome("graph theory {}\ntheory graph {}\n"), "graph>theory theory>graph");
  EXPECT_EQ(outcome("{A-1},{B-2}\n{B-2},{A-1}\n"), "{A-1}>{B-2} {B-2}>{A-1}");
  EXPECT_EQ(outcome("<a> <b>\n<b> <a>\n"), "<a>><b> <b>><a>");
  EXPECT_EQ(outcome("p q 1 2\nq p 3 4\n"), "p>q q>p");
  EXPECT_EQ(outcome("PAR1 PAR2\nPAR2 PAR1\n"), "PAR1>PAR2 PAR2>PAR1");
}

}  // namespace
}  // namespace cycle_enum::io
