#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/header.hpp>
#include <cycle_enum/io/read/shapes.hpp>

#include <algorithm>

namespace cycle_enum::io {
namespace {

/// So far above the rows, a comment may still describe their columns.
constexpr std::size_t most_comments = 10;

/// Like "u", "v" or "node1", and unlike the words of a sentence.
bool looks_like_symbol(std::string_view word) {
  return word.size() <= 1 || (is_digit(word.back()) && !is_value(word));
}

class HeaderFinder {
 public:
  HeaderFinder(const FileTop& known, const Sample& top, Layout& layout)
      : file_(known.file),
        options_(known.options),
        names_(known.names),
        banner_(known.banner),
        top_(top),
        layout_(layout) {}

  void find() {
    std::optional<std::size_t> row = top_.named_header(names_);
    const std::size_t first = top_.after_titles();
    if (!row && banner_ == Banner::none && options_.columns.empty())
      refuse_adjacency_matrix(top_.rows, file_, options_.times);
    if (!row && top_.stands_out_as_header(first)) row = first;
    if (row) {
      take_header_from_row(*row);
    } else {
      layout_.first_data_line = top_.rows[first].line;
      layout_.width = std::max<std::size_t>(top_.rows[first].fields.size(), 2);
      if (banner_ == Banner::none) find_header_in_comments();
    }
  }

 private:
  void take_header(const Record& header, std::string_view text) {
    layout_.header = {{header.fields.begin(), header.fields.end()}, std::string(text), header.line};
  }

  void take_header_from_row(std::size_t row) {
    Record header = top_.rows[row];
    const Record next = row + 1 < top_.rows.size() ? top_.rows[row + 1] : Record();
    // R's write.table numbers the rows, in quotes, and gives that column no name.
    if (next.fields.size() == header.fields.size() + 1 && header.is_quoted(0) &&
        next.is_quoted(0) && is_integer(next[0])) {
      header.fields.insert(header.fields.begin(), "");
    }
    take_header(header, header.text);
    layout_.header->looks_like_row =
        names_.empty() && header.quoted == next.quoted && !top_.has_word_above_values(row);
    layout_.first_data_line = header.line + 1;
    // A name in quotes may span lines.
    for (const auto name : header.fields) layout_.first_data_line += std::ranges::count(name, '\n');
    layout_.width = header.fields.size();
    if (!layout_.separator.is(blanks)) layout_.comments = Comments::only_prose;
  }

  void find_header_in_comments() {
    const std::size_t count = top_.comments.size();
    for (std::size_t back = 1; back <= std::min(count, most_comments); ++back) {
      if (take_header_from_comment(top_.comments[count - back], back == 1)) return;
    }
  }

  bool take_header_from_comment(const Record& comment, bool is_last) {
    const auto splits_as_row = [&](std::string_view text, const Separator& separator) {
      return comment_.emplace(text, comment.line, separator).record().fields.size() ==
             layout_.width;
    };
    const auto take = [&] {
      take_header(comment_->record(), comment.text);
      layout_.header->is_comment = true;
      return true;
    };
    // In "#,buyer,seller" the mark is a column's name.
    if (!layout_.separator.is(blanks) && splits_as_row(comment.text, layout_.separator) &&
        comment_->record()[0] == "#") {
      layout_.comments = Comments::only_prose;
      return take();
    }
    // As in "# FromNodeId ToNodeId" and "# Columns: u v weight".
    const std::string_view text = after_marks(comment.text);
    for (const std::string_view names : {text, text.substr(text.find(':') + 1)}) {
      for (const Separator& separator : {layout_.separator, Separator(blanks), Separator(',')}) {
        if (!splits_as_row(names, separator)) continue;
        const Record& words = comment_->record();
        if ((is_last && has_names(words.fields, names_)) || contradicts_positions(words))
          return take();
      }
    }
    return false;
  }

  /// As "u v weight" does in a timed mode, and "time u v" in any.
  [[nodiscard]] bool contradicts_positions(const Record& words) const {
    const auto has = [&](std::size_t column, Role role) {
      const auto columns = columns_with_role(words.fields, role);
      return std::ranges::find(columns, column) != columns.end();
    };
    if (options_.times && has(2, Role::weight)) return true;
    return (has(0, Role::time) || has(0, Role::weight) || normalized(words[0]) == "id") &&
           words.fields.size() > 2 && looks_like_symbol(words[1]) && looks_like_symbol(words[2]);
  }

  const std::string& file_;
  const ReadOptions& options_;
  const std::vector<std::string>& names_;
  Banner banner_;
  const Sample& top_;
  Layout& layout_;
  std::optional<SplitLine> comment_;
};

}  // namespace

void find_header(const FileTop& known, const Sample& top, Layout& layout) {
  HeaderFinder(known, top, layout).find();
}

}  // namespace cycle_enum::io
