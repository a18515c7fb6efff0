#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/sample.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

std::optional<std::size_t> column_number(std::string_view text) { return plain_integer(text); }

/// Splits what follows a comment's mark.
class CommentWords {
 public:
  CommentWords(const Record& comment, char separator)
      : text_(std::string(comment.text.substr(
                  std::min(comment.text.find_first_not_of("#% \t"), comment.text.size()))) +
              '\n'),
        sample_(text_, separator) {}

  [[nodiscard]] Record record() const { return sample_.rows.empty() ? Record() : sample_.rows[0]; }

 private:
  std::string text_;
  Sample sample_;
};

class LayoutFinder {
 public:
  LayoutFinder(std::string_view text, const std::string& file, const ReadOptions& options)
      : text_(text),
        file_(file),
        options_(options),
        layout_{.separator =
                    options.separator.empty() ? find_separator(text) : options.separator[0]},
        sample_(text, layout_.separator) {
    layout_.symmetric = options.undirected;
    layout_.time_format.date_order = options.date_order;
  }

  Layout find() {
    if (!sample_.comments.empty() && sample_.comments[0].text[0] == '%') {
      const CommentWords banner(sample_.comments[0], blanks);
      const Record words = banner.record();
      if (normalized(words[0]) == "matrixmarket") return matrix_market(words);
      konect(words);
    }
    if (sample_.rows.empty()) {
      // Only rows of empty fields, or one that cannot be split, came before whatever may follow.
      if (options_.times) layout_.time = 2;
      return layout_;
    }
    find_header();
    if (!options_.columns.empty())
      take_given_columns();
    else if (header_)
      take_named_columns();
    else if (options_.times)
      take_time_by_position();
    if (header_) {
      layout_.source_name = (*header_)[layout_.source];
      layout_.target_name = (*header_)[layout_.target];
    }
    if (layout_.time) find_time_format();
    return layout_;
  }

 private:
  [[noreturn]] void refuse(const Record& record, std::string_view why) const {
    throw error_at(file_, record.line, record.text, why);
  }

  [[noreturn]] void refuse_timed_mode(std::string_view why) const {
    throw UsageError(fmt::format("{} has no times ({}): use --mode simple", file_, why));
  }

  /// The columns by number, with the header's names or else the first row's fields.
  [[nodiscard]] std::string list_columns() const {
    std::string list;
    const Record& row = header_ ? *header_ : sample_.rows[first_row_];
    for (std::size_t column = 0; column < std::min<std::size_t>(row.fields.size(), 60); ++column) {
      list += fmt::format("\n  {:>2}  {}", column + 1, excerpt(row[column]));
    }
    return fmt::format("Line {} has these columns:{}", row.line, list);
  }

  [[noreturn]] void ask_for_columns(std::string_view why) const {
    throw FileError(
        fmt::format("{}: {}. Choose with --columns SOURCE,TARGET{}, by name or number. {}", file_,
                    why, options_.times ? ",TIME" : "", list_columns()));
  }

  Layout matrix_market(const Record& banner) {
    if (normalized(banner[2]) != "coordinate") {
      refuse(sample_.comments[0], "only the coordinate form of Matrix Market is a list of edges");
    }
    if (options_.times) refuse_timed_mode("a matrix's values are not times");
    if (!options_.columns.empty())
      throw UsageError("--columns does not apply to a Matrix Market file");
    if (sample_.rows.empty())
      throw FileError(file_ + " is truncated: the matrix's size is missing");
    const Record& size = sample_.rows[0];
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
      refuse(sample_.comments[0],
             "the line must end with general, symmetric, skew-symmetric or hermitian");
    }
    layout_.matrix = {number(0), number(2)};
    layout_.first_data_line = size.line + 1;
    layout_.width =
        sample_.rows.size() > 1 ? std::max<std::size_t>(sample_.rows[1].fields.size(), 2) : 2;
    return layout_;
  }

  void konect(const Record& banner) {
    konect_ = banner[0] == "sym" || banner[0] == "asym" || banner[0] == "bip";
    if (banner[0] == "bip") {
      refuse(sample_.comments[0],
             "a bipartite KONECT graph numbers its two sides apart, and has no directed cycle");
    }
    layout_.symmetric = layout_.symmetric || banner[0] == "sym";
    layout_.ragged = konect_;
  }

  void find_header() {
    std::vector<std::string> names = options_.columns;
    std::erase_if(names, [](const std::string& name) { return column_number(name).has_value(); });
    std::optional<std::size_t> row = sample_.named_header(names);
    first_row_ = sample_.after_titles();
    if (!row && sample_.stands_out_as_header(first_row_)) row = first_row_;
    if (row) {
      header_ = sample_.rows[*row];
      layout_.first_data_line = header_->line + 1;
      // A name in quotes may span lines.
      for (const auto name : header_->fields)
        layout_.first_data_line += std::ranges::count(name, '\n');
      layout_.width = header_->fields.size();
      first_row_ = *row + 1;
      return;
    }
    layout_.first_data_line = sample_.rows[first_row_].line;
    layout_.width = std::max<std::size_t>(sample_.rows[first_row_].fields.size(), 2);
    if (!konect_ && !sample_.comments.empty()) take_header_from_comment(names);
  }

  /// As in "# FromNodeId ToNodeId".
  void take_header_from_comment(std::span<const std::string> names) {
    for (const char separator : {layout_.separator, blanks, ','}) {
      Record words = comment_.emplace(sample_.comments.back(), separator).record();
      if (words.fields.size() != layout_.width || !has_names(words.fields, names)) continue;
      words.line = sample_.comments.back().line;
      header_ = words;
      header_is_comment_ = true;
      return;
    }
  }

  std::size_t given_column(const std::string& name) const {
    if (const auto number = column_number(name)) {
      if (*number >= 1 && *number <= layout_.width) return *number - 1;
    } else if (header_) {
      const auto columns = columns_named(header_->fields, name);
      if (columns.size() == 1) return columns[0];
      if (columns.size() > 1) {
        throw UsageError(fmt::format("--columns: {} has several columns {}; give a number. {}",
                                     file_, excerpt(name), list_columns()));
      }
    }
    throw UsageError(
        fmt::format("--columns: {} has no column {}. {}", file_, excerpt(name), list_columns()));
  }

  void take_given_columns() {
    layout_.source = given_column(options_.columns.at(0));
    layout_.target = given_column(options_.columns.at(1));
    layout_.ragged = layout_.ragged || layout_.separator == blanks;
    if (options_.columns.size() > 2)
      layout_.time = given_column(options_.columns[2]);
    else if (options_.times && header_)
      layout_.time = named_column(Role::time, "time");
    else if (options_.times)
      throw UsageError("a timed mode needs --columns SOURCE,TARGET,TIME");
    if (layout_.source == layout_.target || layout_.time == layout_.source ||
        layout_.time == layout_.target) {
      throw UsageError("--columns names the same column twice");
    }
    if (!options_.times) layout_.time.reset();
  }

  std::size_t named_column(Role role, std::string_view what) const {
    const auto columns = columns_with_role(header_->fields, role);
    if (columns.empty())
      ask_for_columns(fmt::format("no column has a usual name for the {}", what));
    if (columns.size() > 1) ask_for_columns(fmt::format("several columns could be the {}", what));
    return columns[0];
  }

  void take_named_columns() {
    layout_.source = named_column(Role::source, "source");
    layout_.target = named_column(Role::target, "target");
    if (!options_.times) return;
    const bool only_a_remark = header_is_comment_ && layout_.source + layout_.target == 1 &&
                               columns_with_role(header_->fields, Role::time).empty() &&
                               columns_with_role(header_->fields, Role::weight).empty();
    if (only_a_remark || layout_.width == 2)
      take_time_by_position();
    else
      layout_.time = named_column(Role::time, "time");
  }

  void take_time_by_position() {
    // Spreadsheets pad rows with empty fields.
    std::size_t width = layout_.width;
    const auto unused = [&](const Record& row) { return row[width - 1].empty(); };
    while (width > 2 && std::ranges::all_of(std::span(sample_.rows).subspan(first_row_), unused))
      --width;
    if (width == 2) refuse_timed_mode("its rows have two columns");
    if (konect_ && width == 3) refuse_timed_mode("in a KONECT file the third column is a weight");
    if (!konect_ && width > 3)
      ask_for_columns("there is no header to say which column is the time");
    layout_.time = konect_ ? 3 : 2;
  }

  /// The first time says whether times are dates. A day past the 12th settles their order.
  void find_time_format() {
    if (first_row_ == sample_.rows.size()) return;
    TimeFormat& format = layout_.time_format;
    const auto rows = std::span(sample_.rows).subspan(first_row_);
    const auto first_row =
        std::ranges::find_if(rows, [&](const Record& row) { return !row[*layout_.time].empty(); });
    const std::string_view first = first_row == rows.end() ? "" : (*first_row)[*layout_.time];
    const bool called_date = header_ && normalized((*header_)[*layout_.time]).ends_with("date");
    format.settled = true;
    format.dates = is_date(first) && (called_date || !parse_decimal(first));
    if (!format.dates || parse_date(first, format.date_order)) return;

    RecordReader reader(text_, layout_.separator);
    try {
      for (Record row; format.date_order == DateOrder::unknown && reader.next(row);) {
        if (row.line < layout_.first_data_line) continue;
        const bool day_first = parse_date(row[*layout_.time], DateOrder::day_first).has_value();
        const bool month_first = parse_date(row[*layout_.time], DateOrder::month_first).has_value();
        if (day_first != month_first && has_full_year(row[*layout_.time])) {
          format.date_order = day_first ? DateOrder::day_first : DateOrder::month_first;
        }
      }
    } catch (const BadValue&) {
      // Reading the rows reports this with its line.
      return;
    }
  }

  /// Without one, 24/01/02 could also have the year first.
  static bool has_full_year(std::string_view date) {
    date = date.substr(0, date.find_first_of(" T,"));
    return date.size() - date.find_last_of("/.-") == 5;
  }

  std::string_view text_;
  const std::string& file_;
  const ReadOptions& options_;
  Layout layout_;
  Sample sample_;
  std::optional<CommentWords> comment_;
  std::optional<Record> header_;
  bool header_is_comment_ = false;
  bool konect_ = false;
  /// The sample's first row of data.
  std::size_t first_row_ = 0;
};

}  // namespace

Layout find_layout(std::string_view text, const std::string& file, const ReadOptions& options) {
  return LayoutFinder(text, file, options).find();
}

}  // namespace cycle_enum::io
