#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/rows.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

class RowParser {
 public:
  RowParser(const Chunk& chunk, const Layout& layout, bool keep_lines)
      : layout_(layout),
        keep_lines_(keep_lines),
        reader_(data_of(chunk), layout.separator, first_line(chunk)) {
    rows_.time_format = layout.time_format;
    ends_.keys.reserve(2 * chunk.lines);
    if (layout.time) rows_.times.reserve(chunk.lines);
  }

  Rows parse(const std::string& file, Numbering& numbering) {
    std::vector<ShortNumber> numbers(std::max(
        {layout_.width, layout_.time.value_or(0) + 1, layout_.source + 1, layout_.target + 1}));
    numbers[layout_.source].is_id = numbers[layout_.target].is_id = true;
    const bool may_be_numbers = !layout_.time_format.dates;
    try {
      while (true) {
        if (may_be_numbers && reader_.next_numbers(numbers, record_))
          add_numbers(numbers);
        else if (reader_.next(record_))
          add_record();
        else
          break;
      }
    } catch (const BadValue& error) {
      throw error_at(file, record_.line, record_.text, error.what());
    }
    rows_.ends = numbering.add(std::move(ends_));
    numbering.add(std::move(loop_ends_));
    return std::move(rows_);
  }

 private:
  [[nodiscard]] std::int64_t first_line(const Chunk& chunk) const {
    return std::max(chunk.first_line, layout_.first_data_line);
  }

  [[nodiscard]] std::string_view data_of(const Chunk& chunk) const {
    std::string_view text = chunk.text;
    for (auto line = chunk.first_line; line < layout_.first_data_line; ++line) {
      text.remove_prefix(text.find('\n') + 1);
    }
    return text;
  }

  /// In a matrix, 007 is the index 7.
  [[nodiscard]] Id matrix_index(const Id& id) const {
    const Decimal index =
        id.value >= 0 ? Decimal{id.value} : parse_decimal(id.text).value_or(Decimal());
    if (index.places > 0 || index.digits < 1 || index.digits > layout_.matrix->order) {
      throw BadValue(fmt::format("a row or column of this matrix must be from 1 to {}",
                                 layout_.matrix->order));
    }
    return Id(static_cast<std::int64_t>(index.digits));
  }

  [[gnu::always_inline]] void add_row(const Id& source, const Id& target, const Decimal& time) {
    if (layout_.matrix) return add_event(matrix_index(source), matrix_index(target), time);
    add_event(source, target, time);
  }

  [[gnu::always_inline]] void add_event(const Id& source, const Id& target, const Decimal& time) {
    if (source == target) {
      loop_ends_.push_back(source);
      ++rows_.counts.self_loops;
      return;
    }
    ends_.push_back(source);
    ends_.push_back(target);
    if (keep_lines_) rows_.lines.push_back(record_.line);
    if (!layout_.time) return;
    if (time.places > rows_.time_format.places) {
      rows_.finest_line = record_.line;
      rows_.time_format.refine(time.places, rows_.times);
    }
    const bool fits_as_it_is =
        time.places == rows_.time_format.places && Time(time.digits) == time.digits;
    rows_.times.push_back(fits_as_it_is ? Time(time.digits) : rows_.time_format.to_time(time));
  }

  void add_numbers(std::span<const ShortNumber> numbers) {
    ++rows_.counts.rows;
    const ShortNumber& time = numbers[layout_.time.value_or(0)];
    add_row(Id(numbers[layout_.source].digits), Id(numbers[layout_.target].digits),
            {time.digits, time.places});
  }

  /// A row with other columns than the first one has is misread more often than not.
  void check_width() const {
    const auto& fields = record_.fields;
    if (fields.size() <= std::max(layout_.source, layout_.target)) {
      throw BadValue(fmt::format("expected a source and a target, in columns {} and {}",
                                 layout_.source + 1, layout_.target + 1));
    }
    // Between blanks no field can be empty, so in a short row all but the first may have moved.
    if (layout_.separator == blanks && fields.size() < layout_.width &&
        layout_.source + layout_.target > 1) {
      throw BadValue(
          fmt::format("the row has {} fields, but the file began with {}; separate the fields with "
                      "tabs or commas",
                      fields.size(), layout_.width));
    }
    for (std::size_t column = layout_.width; column < fields.size() && !layout_.ragged; ++column) {
      if (fields[column].starts_with("# ")) break;
      if (fields[column].empty()) continue;
      throw BadValue(
          fmt::format("the row has {} fields, but the file began with {}; put a field that holds "
                      "the separator in quotes{}",
                      fields.size(), layout_.width,
                      layout_.separator == blanks ? ", or choose the columns with --columns" : ""));
    }
  }

  /// As "1," in a row "1, 2" among rows with spaces.
  void check_separator(std::string_view id) const {
    if (layout_.separator != blanks ||
        id.find_first_not_of("0123456789,;") != std::string_view::npos || is_integer(id) ||
        record_.text.find('"') != std::string_view::npos)
      return;
    throw BadValue(fmt::format(
        "the file mixes separators: use one throughout or, if {} is an id, put it in quotes",
        excerpt(id)));
  }

  void add_record() {
    RowCounts& counts = rows_.counts;
    const std::string_view source = record_[layout_.source];
    const std::string_view target = record_[layout_.target];
    if (record_.is_comment()) {
      ++counts.comments;
      return;
    }
    if (!source.empty() && source == layout_.source_name && target == layout_.target_name) {
      ++counts.repeated_headers;
      return;
    }
    ++counts.rows;
    check_width();
    if (source.empty() || target.empty()) {
      if (counts.without_an_end++ == 0) counts.first_line_without_an_end = record_.line;
      return;
    }
    check_separator(source);
    check_separator(target);
    add_row(Id(source), Id(target),
            layout_.time ? rows_.time_format.parse(record_[*layout_.time]) : Decimal());
  }

  const Layout& layout_;
  bool keep_lines_;
  RecordReader reader_;
  Record record_;
  Rows rows_;
  Numbering::Batch ends_;
  /// A self-loop is no event, but its id is a vertex.
  Numbering::Batch loop_ends_;
};

}  // namespace

Rows parse_rows(const Chunk& chunk, const Layout& layout, const std::string& file, bool keep_lines,
                Numbering& numbering) {
  return RowParser(chunk, layout, keep_lines).parse(file, numbering);
}

}  // namespace cycle_enum::io
