#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/read/rows.hpp>
#include <cycle_enum/io/read/sample.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

/// A double holds any 15 digits.
constexpr std::int64_t surely_exact_below = 1'000'000'000'000'000;

class RowParser {
 public:
  RowParser(const Chunk& chunk, const Layout& layout, const ReadOptions& options)
      : layout_(layout),
        keep_lines_(options.lines),
        keep_loops_(options.loops),
        slice_(options.slice ? &*options.slice : nullptr),
        is_stream_(options.as_stream),
        checks_text_(is_stream_ && find_non_text(chunk.text) != std::string_view::npos),
        ends_abruptly_(chunk.ends_abruptly),
        reader_(chunk.view().from(layout.first_data_line), layout.separator, layout.comments) {
    rows_.time_format = layout.time_format;
    if (is_stream_) {
      reader_.keep_to_lines();
      ends_.small_below = loop_ends_.small_below = kinds_.small_below = 0;
    }
    // Most chunks give a slice nothing, and are kept until all are read.
    if (slice_ != nullptr) return;
    ends_.keys.reserve(2 * chunk.lines);
    if (layout.time) rows_.times.reserve(chunk.lines);
  }

  Rows parse(const std::string& file, Numberings& numberings) {
    std::vector<ShortNumber> numbers(std::max(layout_.width, layout_.columns_read().back() + 1));
    numbers[layout_.source].is_id = numbers[layout_.target].is_id = true;
    if (layout_.kind) numbers[*layout_.kind].is_id = true;
    const bool may_be_numbers = !layout_.time_format.dates && !layout_.joins_ids();
    while (true) {
      try {
        if (may_be_numbers && reader_.next_numbers(numbers, record_))
          add_numbers(numbers);
        else if (reader_.next(record_))
          add_record();
        else
          break;
      } catch (const BadValue& error) {
        if (!is_stream_) throw error_at(file, record_.line, record_.text, error.what());
        rows_.refusals.emplace_back(
            error_at(file, record_.line, record_.text, error.what()).what());
        rows_.lines_left_out.push_back(record_.line);
      }
    }
    rows_.ends = numberings.vertices.add(std::move(ends_));
    numberings.vertices.add(std::move(loop_ends_));
    rows_.kinds = numberings.kinds.add(std::move(kinds_));
    return std::move(rows_);
  }

 private:
  /// In a matrix, 007 is the index 7.
  [[nodiscard]] Id matrix_index(const Id& id) const {
    const Decimal index =
        id.value >= 0 ? Decimal{id.value} : parse_decimal(id.text).value_or(Decimal());
    if (index.places > 0 || index.digits < 1 || index.digits > *layout_.matrix_order) {
      throw BadValue(fmt::format("a row or column of this matrix must be from 1 to {}",
                                 *layout_.matrix_order));
    }
    return Id(static_cast<std::int64_t>(index.digits));
  }

  /// These return whether the row gave an event. A bad one throws before it leaves a trace.
  [[gnu::always_inline]] bool add_row(const Id& source, const Id& target, const Decimal& time) {
    if (layout_.matrix_order) return add_event(matrix_index(source), matrix_index(target), time);
    return add_event(source, target, time);
  }

  [[gnu::always_inline]] bool add_event(const Id& source, const Id& target, const Decimal& time) {
    if (slice_ != nullptr && (source != target || keep_loops_)) {
      const Time exact = rows_.time_format.to_time(time);
      if (exact < slice_->first || exact > slice_->last) return false;
    }
    if (source == target) ++rows_.counts.self_loops;
    if (source == target && !keep_loops_) {
      if (slice_ == nullptr) loop_ends_.push_back(source);
      if (keep_lines_) rows_.lines_left_out.push_back(record_.line);
      return false;
    }
    if (layout_.time) add_time(time);
    ends_.push_back(source);
    ends_.push_back(target);
    if (keep_lines_) rows_.lines.push_back(record_.line);
    return true;
  }

  [[gnu::always_inline]] void add_time(const Decimal& time) {
    if (time.places > rows_.time_format.places) {
      static_cast<void>(TimeFormat{.places = time.places}.to_time(time));
      rows_.time_format.refine(time.places, rows_.times);
      rows_.finest_line = record_.line;
    }
    const bool fits_as_it_is =
        time.places == rows_.time_format.places && Time(time.digits) == time.digits;
    rows_.times.push_back(fits_as_it_is ? Time(time.digits) : rows_.time_format.to_time(time));
  }

  void add_numbers(std::span<const ShortNumber> numbers) {
    ++rows_.counts.rows;
    const ShortNumber& time = numbers[layout_.time.value_or(0)];
    const bool is_event = add_row(Id(numbers[layout_.source].digits),
                                  Id(numbers[layout_.target].digits), {time.digits, time.places});
    if (layout_.amount) {
      const Decimal written{numbers[*layout_.amount].digits, numbers[*layout_.amount].places};
      const double amount = to_amount(written);
      if (written.digits >= surely_exact_below) note_rounding(to_string(written), amount);
      if (is_event) rows_.amounts.push_back(amount);
    }
    if (layout_.kind && is_event) kinds_.push_back(Id(numbers[*layout_.kind].digits));
  }

  void note_rounding(std::string_view text, double amount) {
    bool& noted = rows_.counts.has_rounded_amounts;
    noted = noted || was_rounded(text, amount);
  }

  [[noreturn]] void refuse_width(std::string_view advice) const {
    const bool has_no_header = !layout_.header && layout_.basis != Basis::file;
    throw BadValue(fmt::format(
        "the row has {} field{}, but the file began with {}. {}{}", record_.fields.size(),
        record_.fields.size() == 1 ? "" : "s", layout_.width, advice,
        has_no_header ? fmt::format(". If line {} is no edge, give --skip-lines {}. An adjacency "
                                    "list must be written as a row for each edge",
                                    layout_.first_data_line, layout_.first_data_line)
                      : ""));
  }

  /// The last fields may be left out, as spreadsheets do with empty ones.
  void check_short_row() const {
    const auto& fields = record_.fields;
    if (ends_abruptly_ && reader_.at_end() && layout_.rows_are_full && fields.size() > 1)
      refuse_width("The file seems cut off: if it is whole, end it with a line break");
    if (fields.size() <= std::max(layout_.source, layout_.target)) {
      throw BadValue(fmt::format(
          "expected a source and a target, in columns {} and {}. Use one separator throughout, or "
          "name it with --separator; pass over lines at the top with --skip-lines{}",
          layout_.source + 1, layout_.target + 1,
          layout_.header ? "" : "; write an adjacency list as a row for each edge"));
    }
    // Between blanks no field can be empty, so in a short row all but the first may have moved.
    if (layout_.separator.is(blanks) && (layout_.source + layout_.target > 1 || layout_.kind ||
                                         (layout_.amount && *layout_.amount < fields.size())))
      refuse_width("Separate the fields with tabs or commas");
    for (const std::size_t column : {layout_.source, layout_.target}) {
      if (!record_.is_quoted(column) && !layout_.separator_is_given &&
          fields[column].find_first_of("\t;,|") != std::string_view::npos) {
        refuse_width("It seems to mix separators: use one throughout, or name it with --separator");
      }
    }
  }

  /// Returns whether anything stands past the last column.
  [[nodiscard]] bool check_long_row() const {
    const auto& fields = record_.fields;
    const auto more = std::find_if_not(fields.begin() + std::ptrdiff_t(layout_.width), fields.end(),
                                       [](std::string_view field) { return field.empty(); });
    if (more == fields.end()) return false;
    if (layout_.ragged || more->starts_with("# ")) return true;
    refuse_width(layout_.separator.is(blanks) && layout_.basis != Basis::user
                     ? "Put a field that holds the separator in quotes, or choose with --columns"
                     : "Put a field that holds the separator in quotes, and name every column");
  }

  /// Files that were joined with cat repeat it. Two names alone may be an edge, if in other quotes.
  [[nodiscard]] bool repeats_header() const {
    const std::optional<Header>& header = layout_.header;
    return header && (record_.text == header->text ||
                      (layout_.width > 2 && std::ranges::equal(record_.fields, header->names)));
  }

  void add_comment() {
    ++rows_.counts.comments;
    if (SplitLine(record_.text, record_.line, layout_.separator).record().fields.size() ==
        layout_.width) {
      rows_.comments.push_back({std::string(record_.text), record_.line});
    }
  }

  void add_record() {
    RowCounts& counts = rows_.counts;
    if (record_.is_comment()) return add_comment();
    if (checks_text_ && find_non_text(record_.text) != std::string_view::npos)
      throw BadValue("this is no line of UTF-8 text. Name the encoding with --encoding");
    if (repeats_header()) {
      ++counts.repeated_headers;
      return;
    }
    ++counts.rows;
    if (record_.fields.size() < layout_.width) check_short_row();
    if ((record_.fields.size() > layout_.width && check_long_row()) || record_.has_remark)
      ++counts.with_remarks;
    const bool joins = layout_.joins_ids();
    const std::string_view source = joins ? joined(layout_.source_parts) : record_[layout_.source];
    const std::string_view target = joins ? joined(layout_.target_parts) : record_[layout_.target];
    if (source.empty() || target.empty()) {
      if (is_stream_) throw BadValue("the source or the target is empty");
      if (counts.without_an_end++ == 0) counts.first_line_without_an_end = record_.line;
      if (keep_lines_) rows_.lines_left_out.push_back(record_.line);
      return;
    }
    if (layout_.separator.is(blanks) && !layout_.separator_is_given) check_ids();
    const Decimal time = layout_.time ? parse_time(record_[*layout_.time]) : Decimal();
    const double amount = layout_.amount ? parse_amount(record_[*layout_.amount]) : 0;
    const bool is_event = add_row(Id(source), Id(target), time);
    if (layout_.amount) {
      note_rounding(record_[*layout_.amount], amount);
      if (is_event) rows_.amounts.push_back(amount);
    }
    // An empty field is a kind like any other, but its text must be somewhere.
    if (layout_.kind && is_event)
      kinds_.push_back(Id(record_[*layout_.kind].empty() ? "" : record_[*layout_.kind]));
  }

  /// Empty if a part is: all accounts without a number would otherwise be one vertex for each bank.
  std::string_view joined(std::span<const std::size_t> parts) {
    id_.clear();
    for (const std::size_t column : parts) {
      if (record_[column].empty()) return {};
      append_id_part(id_, record_[column]);
    }
    return reader_.keep(id_);
  }

  [[nodiscard]] Decimal parse_time(std::string_view text) const {
    // Most times are these, and need none of the checks.
    const auto whole = rows_.time_format.dates ? std::nullopt : plain_integer(text);
    return whole ? Decimal{*whole} : rows_.time_format.parse(text);
  }

  void check_ids() const {
    try {
      check_id_between_blanks(record_, layout_.source);
      check_id_between_blanks(record_, layout_.target);
    } catch (const BadValue& error) {
      throw BadValue(std::string(error.what()) + ". See also --separator and --columns");
    }
  }

  const Layout& layout_;
  bool keep_lines_;
  bool keep_loops_;
  const TimeSlice* slice_;
  bool is_stream_;
  bool checks_text_;
  bool ends_abruptly_;
  RecordReader reader_;
  Record record_;
  Rows rows_;
  Numbering::Batch ends_;
  /// The id of a self-loop is a vertex, even if that is no event.
  Numbering::Batch loop_ends_;
  Numbering::Batch kinds_;
  std::string id_;
};

}  // namespace

Rows parse_rows(const Chunk& chunk, const Layout& layout, const std::string& file,
                const ReadOptions& options, Numberings& numberings) {
  return RowParser(chunk, layout, options).parse(file, numberings);
}

}  // namespace cycle_enum::io
