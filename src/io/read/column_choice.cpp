#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_choice.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/overlap.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

std::optional<std::size_t> column_number(std::string_view text) { return plain_integer(text); }

class ColumnChooser {
 public:
  ColumnChooser(const FileTop& known, const std::vector<Record>& rows, Layout& layout)
      : file_(known.file),
        options_(known.options),
        names_(known.names),
        banner_(known.banner),
        rows_(rows),
        layout_(layout) {
    if (!layout.header) return;
    header_.emplace().fields.assign(layout.header->names.begin(), layout.header->names.end());
    header_->line = layout.header->line;
  }

  void choose() {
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

 private:
  /// By the header's names, or else by the first row's fields.
  [[nodiscard]] std::string columns() const { return list_columns(header_ ? *header_ : rows_[0]); }

  [[noreturn]] void ask_for_columns(std::string_view why) const {
    throw FileError(
        fmt::format("{}: {}. Choose with --columns SOURCE,TARGET{}, by name or number. {}", file_,
                    why, options_.times ? ",TIME" : "", columns()));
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
        !names_.empty() && std::ranges::all_of(rows_, [&](const Record& row) {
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
    if (IdTable(rows_).find_ends({layout_.source, layout_.target}))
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
    while (width > 2 && std::ranges::all_of(rows_, unused)) --width;
    const bool konect = banner_ == Banner::konect;
    if (width == 2) refuse_timed_mode(file_, "its rows have two columns");
    if (konect && width == 3)
      refuse_timed_mode(file_, "in a KONECT file the third column is a weight");
    std::vector<std::size_t> left;
    for (std::size_t column = 2; column < width; ++column) {
      if (!is_amount_or_kind(column)) left.push_back(column);
    }
    if (!konect && left.size() > 1)
      ask_for_columns("there is no header to say which column is the time");
    if (left.empty()) refuse_timed_mode(file_, "--amount and --same leave no column for them");
    layout_.time = konect ? 3 : left[0];
  }

  const std::string& file_;
  const ReadOptions& options_;
  const std::vector<std::string>& names_;
  Banner banner_;
  const std::vector<Record>& rows_;
  Layout& layout_;
  std::optional<Record> header_;
};

}  // namespace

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

void choose_columns(const FileTop& known, const std::vector<Record>& rows, Layout& layout) {
  ColumnChooser(known, rows, layout).choose();
}

void refuse_timed_mode(const std::string& file, std::string_view why) {
  throw UsageError(fmt::format("{} has no times ({}): use --mode simple", file, why));
}

}  // namespace cycle_enum::io
