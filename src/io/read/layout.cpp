#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/banner.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/overlap.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/read/shapes.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

/// So far above the rows, a comment may still describe their columns.
constexpr std::size_t most_comments = 10;

std::optional<std::size_t> column_number(std::string_view text) { return plain_integer(text); }

/// The columns that the options give by name.
std::vector<std::string> names_among(const ReadOptions& options) {
  std::vector<std::string> columns = options.columns;
  for (const std::string& column : {options.amount, options.kind}) {
    if (!column.empty()) columns.push_back(column);
  }
  std::erase_if(columns, [](const std::string& name) {
    return std::ranges::all_of(split_at_plus(name), [](const std::string& part) {
      return column_number(part).has_value();
    });
  });
  return columns;
}

/// Without one, 24/01/02 could also have the year first.
bool has_full_year(std::string_view date) {
  date = date.substr(0, date.find_first_of(" T,"));
  return date.size() - date.find_last_of("/.-") == 5;
}

/// Like "u", "v" or "node1", and unlike the words of a sentence.
bool looks_like_symbol(std::string_view word) {
  return word.size() <= 1 || (is_digit(word.back()) && !is_value(word));
}

class LayoutFinder {
 public:
  LayoutFinder(Lines beginning, const std::string& file, const ReadOptions& options)
      : beginning_(beginning),
        file_(file),
        options_(options),
        names_(names_among(options)),
        banner_(find_banner(beginning)),
        layout_{.separator = choose_separator(),
                .separator_is_given = !options.separator.empty(),
                .first_data_line = beginning.first_line,
                .symmetric = options.undirected || options.both_directions,
                .time_format = {.date_order = options.date_order}},
        top_(beginning, layout_.separator) {}

  Layout find() {
    if (!top_.comments.empty()) read_banner(banner_, top_, file_, layout_);
    if (banner_ == Banner::matrix_market) return matrix_market();
    if (top_.rows.empty()) {
      // Only rows of empty fields, or one that cannot be split, came before whatever may follow.
      return without_rows();
    }
    find_header();
    choose_columns();
    if (has_header_row() && !layout_.is_id(0)) layout_.comments = Comments::only_prose;
    data_.emplace(beginning_.from(layout_.first_data_line), layout_.separator, layout_.comments);
    const std::vector<Record>& rows = data_->rows;
    layout_.rows_are_full =
        std::all_of(rows.begin(), rows.end() - (rows.empty() ? 0 : 1),
                    [&](const Record& row) { return row.fields.size() >= layout_.width; });
    if (layout_.time && !rows.empty()) find_time_format();
    return layout_;
  }

 private:
  [[noreturn]] void refuse_timed_mode(std::string_view why) const {
    throw UsageError(fmt::format("{} has no times ({}): use --mode simple", file_, why));
  }

  [[nodiscard]] Separator choose_separator() const {
    if (!options_.separator.empty()) return Separator(options_.separator);
    const char found = find_separator(beginning_, names_);
    // Files of these formats have tabs and spaces in any mixture.
    return banner_ != Banner::none && found == '\t' ? blanks : found;
  }

  [[nodiscard]] bool has_header_row() const { return header_ && !layout_.header->is_comment; }

  /// By the header's names, or else by the first row's fields.
  [[nodiscard]] std::string columns() const {
    return list_columns(header_ ? *header_ : data_->rows[0]);
  }

  [[noreturn]] void ask_for_columns(std::string_view why) const {
    throw FileError(
        fmt::format("{}: {}. Choose with --columns SOURCE,TARGET{}, by name or number. {}", file_,
                    why, options_.times ? ",TIME" : "", columns()));
  }

  Layout without_rows() {
    std::size_t next = 2;
    if (options_.times) layout_.time = next++;
    if (!options_.amount.empty()) layout_.amount = next++;
    if (!options_.kind.empty()) layout_.kind = next;
    return layout_;
  }

  Layout matrix_market() {
    if (options_.times) refuse_timed_mode("a matrix's values are not times");
    if (!options_.columns.empty())
      throw UsageError("--columns does not apply to a Matrix Market file");
    layout_.basis = Basis::file;
    layout_.first_data_line = top_.rows[0].line + 1;
    if (top_.rows.size() > 1) layout_.width = std::max<std::size_t>(top_.rows[1].fields.size(), 2);
    data_.emplace(beginning_.from(layout_.first_data_line), layout_.separator);
    if (data_->rows.empty()) return without_rows();
    take_amount_and_kind();
    refuse_overlaps();
    return layout_;
  }

  void find_header() {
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
    data_.emplace(beginning_.from(layout_.first_data_line), layout_.separator, layout_.comments);
  }

  void take_header(const Record& header, std::string_view text) {
    header_ = header;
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

  void choose_columns() {
    layout_.ragged = banner_ == Banner::konect;
    take_amount_and_kind();
    if (!options_.columns.empty()) {
      layout_.basis = Basis::user;
      take_given_columns();
    } else if (header_) {
      layout_.basis = Basis::file;
      take_named_columns();
    } else {
      if (banner_ == Banner::konect) layout_.basis = Basis::file;
      if (options_.times) take_time_by_position();
    }
    refuse_overlaps();
  }

  void take_amount_and_kind() {
    if (!options_.amount.empty()) layout_.amount = given_column(options_.amount, "--amount");
    if (!options_.kind.empty()) layout_.kind = given_column(options_.kind, "--same");
  }

  [[nodiscard]] bool is_amount_or_kind(std::size_t column) const {
    return column == layout_.amount || column == layout_.kind;
  }

  /// Only the parts of ids may be shared: with each other, and with the kind.
  void refuse_overlaps() const {
    const std::vector<std::size_t> read = layout_.columns_read();
    const auto refuse = [&](std::string_view flag, std::size_t column) {
      throw UsageError(
          fmt::format("{}: column {} is already read as an end, the time or the amount; choose "
                      "another, or say with --columns which those are. {}",
                      flag, column + 1, columns()));
    };
    if (layout_.kind && (layout_.is_id(*layout_.kind) || layout_.kind == layout_.time ||
                         layout_.kind == layout_.amount))
      refuse("--same", *layout_.kind);
    if (layout_.amount && std::ranges::count(read, *layout_.amount) > 1)
      refuse("--amount", *layout_.amount);
  }

  std::size_t given_column(const std::string& name, std::string_view flag = "--columns") const {
    if (const auto number = column_number(name)) {
      if (*number >= 1 && *number <= layout_.width) return *number - 1;
    } else if (header_) {
      const auto found = columns_named(header_->fields, name);
      if (found.size() == 1) return found[0];
      if (found.size() > 1) {
        throw UsageError(fmt::format("{}: {} has several columns {}; give a number. {}", flag,
                                     file_, excerpt(name), columns()));
      }
    }
    throw UsageError(
        fmt::format("{}: {} has no column {}. {}", flag, file_, excerpt(name), columns()));
  }

  [[nodiscard]] std::vector<std::size_t> given_parts(const std::string& names) const {
    std::vector<std::size_t> parts;
    for (const std::string& name :
         header_ ? parts_of(header_->fields, names) : split_at_plus(names))
      parts.push_back(given_column(name));
    return parts;
  }

  void take_given_columns() {
    const std::vector<std::size_t> source = given_parts(options_.columns.at(0));
    const std::vector<std::size_t> target = given_parts(options_.columns.at(1));
    if (source.size() != target.size())
      throw UsageError("--columns: give the source and the target as many columns, as in 2+3,4+5");
    layout_.source = source.back();
    layout_.target = target.back();
    if (source.size() > 1)
      std::tie(layout_.source_parts, layout_.target_parts) = std::tie(source, target);
    // Between blanks, a last column of prose has any number of words. But if the header is the one
    // that lacks a field, its names stand above the wrong columns.
    const bool header_is_short =
        !names_.empty() && std::ranges::all_of(data_->rows, [&](const Record& row) {
          return row.fields.size() == layout_.width + 1 && is_integer(row[0]) &&
                 is_value(row.fields.back());
        });
    layout_.ragged = layout_.ragged || (layout_.separator.is(blanks) && !header_is_short);
    if (options_.columns.size() > 2)
      layout_.time = given_column(options_.columns[2]);
    else if (options_.times && header_)
      layout_.time = named_column(Role::time, "time");
    else if (options_.times)
      throw UsageError("a timed mode needs --columns SOURCE,TARGET,TIME");
    if (source == target || (layout_.time && std::ranges::count(source, *layout_.time) +
                                                     std::ranges::count(target, *layout_.time) >
                                                 0)) {
      throw UsageError("--columns names the same column twice");
    }
    if (!options_.times) layout_.time.reset();
  }

  std::size_t named_column(Role role, std::string_view what) const {
    auto columns = columns_with_role(header_->fields, role);
    if (columns.size() > 1)
      std::erase_if(columns, [&](std::size_t column) { return is_amount_or_kind(column); });
    if (columns.empty())
      ask_for_columns(fmt::format("no column has a usual name for the {}", what));
    if (columns.size() > 1) ask_for_columns(fmt::format("several columns could be the {}", what));
    return columns[0];
  }

  /// "From Bank" and "To Bank" are a pair, but the vertices may be the accounts beside them.
  bool take_paired_columns() {
    const auto pairs = paired_columns(header_->fields);
    if (pairs.size() != 1 || !columns_with_role(header_->fields, Role::source).empty() ||
        !columns_with_role(header_->fields, Role::target).empty()) {
      return false;
    }
    std::tie(layout_.source, layout_.target) = pairs[0];
    if (IdTable(data_->rows).find_ends({layout_.source, layout_.target}))
      ask_for_columns("several pairs of columns could be the source and the target");
    return true;
  }

  void take_named_columns() {
    // A weight is what would be mistaken for the time, so a missing time is the first complaint.
    if (options_.times && layout_.width > 2 &&
        !columns_with_role(header_->fields, Role::weight).empty()) {
      layout_.time = named_column(Role::time, "time");
    }
    if (!take_paired_columns()) {
      layout_.source = named_column(Role::source, "source");
      layout_.target = named_column(Role::target, "target");
    }
    if (!options_.times || layout_.time) return;
    const bool only_a_remark = layout_.header->is_comment && layout_.source + layout_.target == 1 &&
                               columns_with_role(header_->fields, Role::time).empty();
    if (only_a_remark || layout_.width == 2)
      take_time_by_position();
    else
      layout_.time = named_column(Role::time, "time");
  }

  void take_time_by_position() {
    // Spreadsheets pad rows with empty fields.
    std::size_t width = layout_.width;
    const auto unused = [&](const Record& row) { return row[width - 1].empty(); };
    while (width > 2 && std::ranges::all_of(data_->rows, unused)) --width;
    const bool konect = banner_ == Banner::konect;
    if (width == 2) refuse_timed_mode("its rows have two columns");
    if (konect && width == 3) refuse_timed_mode("in a KONECT file the third column is a weight");
    std::vector<std::size_t> left;
    for (std::size_t column = 2; column < width; ++column) {
      if (!is_amount_or_kind(column)) left.push_back(column);
    }
    if (!konect && left.size() > 1)
      ask_for_columns("there is no header to say which column is the time");
    if (left.empty()) refuse_timed_mode("--amount and --same leave no column for them");
    layout_.time = konect ? 3 : left[0];
  }

  /// The first time says whether times are dates. A day past the 12th settles their order.
  void find_time_format() {
    TimeFormat& format = layout_.time_format;
    const std::vector<Record>& rows = data_->rows;
    const auto first_row =
        std::ranges::find_if(rows, [&](const Record& row) { return is_value(row[*layout_.time]); });
    const std::string_view first = first_row == rows.end() ? "" : (*first_row)[*layout_.time];
    const bool called_date = header_ && normalized((*header_)[*layout_.time]).ends_with("date");
    format.settled = !first.empty();
    format.dates = is_date(first) && (called_date || format.date_order == DateOrder::year_first ||
                                      !parse_decimal(first));
    if (!format.dates || parse_date(first, format.date_order)) return;

    RecordReader reader(beginning_.from(layout_.first_data_line), layout_.separator,
                        layout_.comments);
    try {
      for (Record row; format.date_order == DateOrder::unknown && reader.next(row);) {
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

  Lines beginning_;
  const std::string& file_;
  const ReadOptions& options_;
  /// The columns that the user gave by name.
  std::vector<std::string> names_;
  Banner banner_;
  Layout layout_;
  /// From the file's top, and from its first row of data.
  Sample top_;
  std::optional<Sample> data_;
  std::optional<SplitLine> comment_;
  std::optional<Record> header_;
};

}  // namespace

std::vector<std::size_t> Layout::columns_read() const {
  std::vector<std::size_t> columns = joins_ids() ? source_parts : std::vector{source, target};
  columns.insert(columns.end(), target_parts.begin(), target_parts.end());
  for (const std::optional<std::size_t> column : {time, amount, kind}) {
    if (column) columns.push_back(*column);
  }
  std::ranges::sort(columns);
  return columns;
}

Layout find_layout(Lines beginning, const std::string& file, const ReadOptions& options) {
  Layout layout = LayoutFinder(beginning, file, options).find();
  if (layout.basis == Basis::position) refuse_other_shapes(beginning, layout, file);
  return layout;
}

}  // namespace cycle_enum::io
