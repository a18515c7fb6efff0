#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/column_choice.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/shapes.hpp>

#include <algorithm>

namespace cycle_enum::io {
namespace {

/// Without one, 24/01/02 could also have the year first.
bool has_full_year(std::string_view date) {
  date = date.substr(0, date.find_first_of(" T,"));
  return date.size() - date.find_last_of("/.-") == 5;
}

class LayoutFinder {
 public:
  LayoutFinder(Lines beginning, const std::string& file, const ReadOptions& options)
      : beginning_(beginning),
        options_(options),
        known_{file, options, names_among(options), find_banner(beginning)},
        layout_{.separator = choose_separator(),
                .separator_is_given = !options.separator.empty(),
                .first_data_line = beginning.first_line,
                .symmetric = options.undirected || options.both_directions,
                .time_format = {.date_order = options.date_order}},
        top_(beginning, layout_.separator) {}

  Layout find() {
    if (!top_.comments.empty()) read_banner(known_.banner, top_, known_.file, layout_);
    if (known_.banner == Banner::matrix_market) return matrix_market();
    // Only rows of empty fields, or one that cannot be split, came before whatever may follow.
    if (top_.rows.empty()) return without_rows();
    find_header(known_, top_, layout_);
    choose_columns(known_, first_rows().rows, layout_);
    if (layout_.header && !layout_.header->is_comment && !layout_.is_id(0))
      layout_.comments = Comments::only_prose;
    const Sample data = first_rows();
    const std::vector<Record>& rows = data.rows;
    layout_.rows_are_full =
        std::all_of(rows.begin(), rows.end() - (rows.empty() ? 0 : 1),
                    [&](const Record& row) { return row.fields.size() >= layout_.width; });
    if (layout_.time && !rows.empty()) find_time_format(rows);
    return layout_;
  }

 private:
  [[nodiscard]] Separator choose_separator() const {
    if (!options_.separator.empty()) return Separator(options_.separator);
    const char found = find_separator(beginning_, known_.names);
    // Files of these formats have tabs and spaces in any mixture.
    return known_.banner != Banner::none && found == '\t' ? blanks : found;
  }

  [[nodiscard]] Sample first_rows() const {
    return {beginning_.from(layout_.first_data_line), layout_.separator, layout_.comments};
  }

  Layout without_rows() {
    std::size_t next = 2;
    if (options_.times) layout_.time = next++;
    if (!options_.amount.empty()) layout_.amount = next++;
    if (!options_.kind.empty()) layout_.kind = next;
    return layout_;
  }

  Layout matrix_market() {
    if (options_.times) refuse_timed_mode(known_.file, "a matrix's values are not times");
    if (!options_.columns.empty())
      throw UsageError("--columns does not apply to a Matrix Market file");
    layout_.basis = Basis::file;
    layout_.first_data_line = top_.rows[0].line + 1;
    if (top_.rows.size() > 1) layout_.width = std::max<std::size_t>(top_.rows[1].fields.size(), 2);
    const Sample data = first_rows();
    if (data.rows.empty()) return without_rows();
    choose_columns(known_, data.rows, layout_);
    return layout_;
  }

  /// The first time says whether times are dates. A day past the 12th settles their order.
  void find_time_format(const std::vector<Record>& rows) {
    TimeFormat& format = layout_.time_format;
    const auto first_row =
        std::ranges::find_if(rows, [&](const Record& row) { return is_value(row[*layout_.time]); });
    const std::string_view first = first_row == rows.end() ? "" : (*first_row)[*layout_.time];
    const bool called_date =
        layout_.header && normalized(layout_.header->names[*layout_.time]).ends_with("date");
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
  const ReadOptions& options_;
  FileTop known_;
  Layout layout_;
  Sample top_;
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
