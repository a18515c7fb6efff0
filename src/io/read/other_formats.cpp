#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/other_formats.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <string>
#include <vector>

namespace cycle_enum::io {
namespace {

struct OtherFormat {
  std::string_view name;
  /// Shell patterns for a whole line, in any case. With ^ in front, only for the first line. A run
  /// of blanks in the line is one space, and a zero byte is a ~.
  std::vector<const char*> patterns;
  std::string_view advice;
};

constexpr std::string_view as_csv = "export the table of edges as CSV";
constexpr std::string_view one_on_each_line = "write one source and one target on each line";
constexpr std::string_view unpack = "unpack it, and give the file that has the edges";

std::vector<OtherFormat> other_formats() {
  return {
      {"a Git LFS pointer", {"^version https://git-lfs*"}, "fetch the data with: git lfs pull"},
      {"a spreadsheet",
       {"<* xmlns=\"http://schemas.openxmlformats.org*", "^application/vnd.oasis*",
        "^\xD0\xCF\x11\xE0*"},
       "save it as CSV in UTF-8"},
      {"a web page (HTML)",
       {"<!doctype html*", "<html>*", "<html [lx]*", "^<table[ >]*"},
       "download the raw file"},
      {"XML, such as GraphML or GEXF",
       {"^<[?]xml *", "^<graphml[ >]*", "^<gexf[ >]*", "^<graph[ >]*"},
       "convert it with NetworkX's read_graphml or read_gexf, and to_pandas_edgelist"},
      {"a Graphviz file",
       {"digraph{*", "digraph *{*", "strict *graph*{*", "graph{*", "graph *{", "graph *{*--*"},
       R"(convert it with: gvpr 'E{printf("%s\t%s\n", tail.name, head.name)}')"},
      {"GML",
       {"graph [[]", "graph[[]*", "graph [[] *", "node [[]", "^creator \"*"},
       "convert it with NetworkX's read_gml and to_pandas_edgelist"},
      {"a Pajek file",
       {"[*]vertices [0-9]*", "[*]arcs", "[*]edges", "[*]arcslist", "[*]edgeslist"},
       "convert it with NetworkX's read_pajek and to_pandas_edgelist"},
      {"a DIMACS file",
       {"p sp [0-9]* [0-9]*", "p edge [0-9]* [0-9]*", "p m[ai][xn] [0-9]* [0-9]*"},
       "keep its edges with: awk '/^[ae] / {print $2, $3}'"},
      {"a Mermaid diagram",
       {"flowchart [TBLR][DBTRL]*", "^graph [TBLR][DBTRL]", "^graph [TBLR][DBTRL];*"},
       one_on_each_line},
      {"JSON",
       {"^[[{]", "^[[{]\"*", "^[[{] \"*", "^[[][[{]*", "^[[] [[{]*"},
       "convert it with jq, as in: jq -r '.edges[] | [.source, .target] | @csv'"},
      {"a Python list or dictionary", {"^[[](*", "^[[{]'*", "^{[0-9]*: *"}, one_on_each_line},
      {"an SQL dump",
       {"create table *", "insert into *", "copy * from stdin;", "-- * dump*"},
       as_csv},
      {"an SQLite database", {"^SQLite format 3~*"}, as_csv},
      {"a Parquet file",
       {"^PAR1\x15*"},
       "convert it with: duckdb -csv -c \"from read_parquet('FILE')\""},
      {"an Arrow or Feather file", {"^ARROW1~*"}, as_csv},
      {"a NumPy, pickle, R, MATLAB or HDF5 file",
       {"^\x93NUMPY*", "^\x80[\2-\5]*", "^RDX[23]", "~~~[\2\3]~[\2-\5]*", "^MATLAB ?.? MAT-file*",
        "^\x89HDF"},
       as_csv},
      {"a tar archive", {"*~ustar[~ ]*"}, unpack},
      {"a 7z, RAR, LZ4 or twice packed archive",
       {"^7z\xBC\xAF*", "^Rar!\x1A*", "^\4\"M\x18*", "^\x1F[\x8B\x9D]*", "^PK\3\4*"},
       unpack},
  };
}

/// The lines that are not blank, as the patterns want them. A lone bracket joins the line above.
std::vector<std::string> plain_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    std::string plain;
    for (const char c : trimmed(line)) {
      if (!is_blank(c))
        plain += c == '\0' ? '~' : c;
      else if (plain.back() != ' ')
        plain += ' ';
    }
    if (!lines.empty() && (plain == "{" || plain == "["))
      lines.back() += ' ' + plain;
    else if (!plain.empty())
      lines.push_back(plain);
  }
  return lines;
}

}  // namespace

void refuse_other_formats(std::string_view file, std::string_view beginning) {
  constexpr std::size_t telling_lines = 20;
  const std::vector<std::string> lines =
      plain_lines(without_byte_order_mark(beginning).substr(0, telling_bytes));
  for (const OtherFormat& format : other_formats()) {
    for (const char* pattern : format.patterns) {
      const bool first_only = pattern[0] == '^';
      for (std::size_t i = 0; i < std::min(lines.size(), first_only ? 1 : telling_lines); ++i) {
        if (fnmatch(first_only ? pattern + 1 : pattern, lines[i].c_str(), FNM_CASEFOLD) != 0)
          continue;
        throw FileError(
            fmt::format("{} is {}, not a list of edges: {}", file, format.name, format.advice));
      }
    }
  }
}

}  // namespace cycle_enum::io
