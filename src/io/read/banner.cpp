#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/banner.hpp>
#include <cycle_enum/io/read/column_names.hpp>

#include <fmt/core.h>

namespace cycle_enum::io {
namespace {

SplitLine words_of(const Record& comment) {
  return {after_marks(comment.text), comment.line, blanks};
}

class BannerReader {
 public:
  BannerReader(const Sample& top, const std::string& file, Layout& layout)
      : top_(top), file_(file), layout_(layout) {}

  void read(Banner banner) {
    if (banner == Banner::matrix_market) return matrix_market(words_of(top_.comments[0]).record());
    if (banner == Banner::konect) return konect(words_of(top_.comments[0]).record());
    for (const Record& comment : top_.comments) snap(words_of(comment).record());
  }

 private:
  [[noreturn]] void refuse(const Record& record, std::string_view why) const {
    throw error_at(file_, record.line, record.text, why);
  }

  /// "%%MatrixMarket matrix coordinate real general", and below the comments "ROWS COLUMNS
  /// ENTRIES".
  void matrix_market(const Record& banner) {
    if (normalized(banner[2]) != "coordinate")
      refuse(top_.comments[0], "only the coordinate form of Matrix Market is a list of edges");
    if (top_.rows.empty()) throw FileError(file_ + " is truncated: the matrix's size is missing");
    const Record& size = top_.rows[0];
    const auto number = [&](std::size_t column) {
      const auto value = parse_decimal(size[column]);
      if (!value || value->places > 0 || value->digits < 0 || value->digits > max_events) {
        refuse(size,
               fmt::format("expected the numbers of rows, columns and entries, each at most {}",
                           max_events));
      }
      return static_cast<std::int64_t>(value->digits);
    };
    if (number(0) != number(1))
      refuse(size, "the matrix is not square, so it is no directed graph");
    const std::string symmetry = normalized(banner[4]);
    if (symmetry == "symmetric" || symmetry == "skewsymmetric" || symmetry == "hermitian") {
      layout_.symmetric = true;
    } else if (symmetry != "general") {
      refuse(top_.comments[0],
             "the line must end with general, symmetric, skew-symmetric or hermitian");
    }
    layout_.matrix_order = number(0);
    layout_.announced = {number(2), size.line};
  }

  /// "% asym unweighted", and perhaps "% EDGES SOURCES TARGETS".
  void konect(const Record& banner) {
    if (banner[0] == "bip") {
      refuse(top_.comments[0],
             "a bipartite KONECT graph numbers its two sides apart, and has no directed cycle");
    }
    if (banner[1] == "dynamic") {
      refuse(top_.comments[0],
             "in a dynamic KONECT graph, a row with -1 deletes an edge. Give those rows to --task "
             "update as changes, or read every row as an edge with --skip-lines 1");
    }
    layout_.symmetric = layout_.symmetric || banner[0] == "sym";
    if (top_.comments.size() > 1) {
      const SplitLine second = words_of(top_.comments[1]);
      const Record& sizes = second.record();
      if (std::ranges::all_of(sizes.fields, is_integer)) announce(sizes, 0);
    }
  }

  /// "# Undirected graph: FILE", and "# Nodes: 7115 Edges: 103689".
  void snap(const Record& words) {
    if (words[0] == "Undirected" && (words[1] == "graph" || words[1] == "graph:"))
      layout_.symmetric = true;
    if (words[0] == "Nodes:" && words[2] == "Edges:") announce(words, 3);
  }

  void announce(const Record& words, std::size_t column) {
    if (const auto rows = plain_integer(words[column])) layout_.announced = {*rows, words.line};
  }

  const Sample& top_;
  const std::string& file_;
  Layout& layout_;
};

}  // namespace

Banner find_banner(Lines beginning) {
  const Sample top(beginning, blanks, Comments::all, 1);
  if (top.comments.empty() || top.comments[0].text[0] != '%') return Banner::none;
  const std::string word(words_of(top.comments[0]).record()[0]);
  if (normalized(word) == "matrixmarket") return Banner::matrix_market;
  return word == "sym" || word == "asym" || word == "bip" ? Banner::konect : Banner::none;
}

void read_banner(Banner banner, const Sample& top, const std::string& file, Layout& layout) {
  BannerReader(top, file, layout).read(banner);
}

}  // namespace cycle_enum::io
