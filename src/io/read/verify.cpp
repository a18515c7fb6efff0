#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/overlap.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/read/shapes.hpp>
#include <cycle_enum/io/read/verify.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

namespace cycle_enum::io {
namespace {

/// Enough for ids to meet again in most graphs, and quick to try in every way.
constexpr std::size_t rows_to_try = 2000;

/// Whether some id is both a source and a target. In most graphs the first few events show that.
bool shares_ids(const EdgeList& list) {
  // Nothing but self-loops is what row numbers beside a sorted column give.
  if (const RowCounts& counts = list.counts; counts.self_loops > 0)
    return counts.rows > counts.self_loops + counts.without_an_end;
  constexpr char as_source = 1;
  constexpr char as_target = 2;
  std::vector<char> seen(static_cast<std::size_t>(list.names.size()));
  for (std::size_t i = 0; i < list.sources.size(); i += list.symmetric ? 2 : 1) {
    if ((seen[std::size_t(list.sources[i])] |= as_source) != as_source) return true;
    if ((seen[std::size_t(list.targets[i])] |= as_target) != as_target) return true;
  }
  return false;
}

std::vector<std::string_view> words_without_dates(const Record& row) {
  std::vector<std::string_view> words;
  for (const std::string_view field : row.fields) {
    if (!is_date(field)) std::ranges::copy(bare_words(field), std::back_inserter(words));
  }
  return words;
}

/// As in "a-b 5", with any run of signs between the two.
std::vector<std::string_view> halves_of_first_field(const Record& row) {
  const std::string_view field = row[0];
  const auto is_sign = [](unsigned char c) { return std::isalnum(c) == 0; };
  const auto gap = std::ranges::find_if(field, is_sign);
  return {{field.begin(), gap}, {std::find_if_not(gap, field.end(), is_sign), field.end()}};
}

std::string separator_as_flag(char separator) {
  if (separator == blanks) return "whitespace";
  return separator == '\t' ? "tab" : fmt::format("'{}'", separator);
}

class Verifier {
 public:
  Verifier(const EdgeList& list, const Layout& layout, Lines beginning, const std::string& file)
      : list_(list), layout_(layout), beginning_(beginning), file_(file) {}

  void check_row_count() const {
    const RowCounts& counts = list_.counts;
    if (const auto& said = layout_.announced;
        said && (counts.rows < said->rows || (counts.rows > said->rows && layout_.matrix_order))) {
      throw FileError(fmt::format(
          "{} {}: line {} announces {} rows, and there are {}{}", file_,
          counts.rows < said->rows ? "is truncated" : "is too long", said->line, said->rows,
          counts.rows,
          layout_.matrix_order
              ? ""
              : fmt::format(". To read a part of a graph, give --skip-lines {}", said->line)));
    }
    if (counts.rows > 0 && counts.rows == counts.without_an_end) {
      throw FileError(
          fmt::format("{}: no row has both a source in column {} and a target in column {}; "
                      "choose others with --columns",
                      file_, layout_.source + 1, layout_.target + 1));
    }
  }

  /// A comment cannot be told from a row whose first field begins with the mark, unless that field
  /// is an id that the graph lacks, or a time.
  void check_comment(std::string_view text, std::int64_t line) const {
    if (layout_.matrix_order || layout_.time == 0 ||
        (layout_.header && text == layout_.header->text)) {
      return;
    }
    const SplitLine split(text, line, layout_.separator);
    const Record& row = split.record();
    if (row.fields.size() != layout_.width) return;
    const bool both_ends_known = is_vertex(row[layout_.source]) && is_vertex(row[layout_.target]);
    const bool is_row_like = is_marked_word(text) && line >= layout_.first_data_line;
    const bool may_be_edge = layout_.is_id(0)
                                 ? is_vertex(row[0]) || (is_row_like && is_marked_word(row[1]))
                                 : both_ends_known || is_row_like;
    if (may_be_edge) refuse_comment(row);
  }

  void check_lines_above_data() const {
    if (layout_.matrix_order) return;
    std::vector<std::pair<Record, std::vector<std::string_view>>> titles;
    std::unordered_set<std::string_view> sources;
    std::unordered_set<std::string_view> targets;
    const auto end = layout_.header && !layout_.header->is_comment ? layout_.header->line
                                                                   : layout_.first_data_line;
    const std::size_t below = beginning_.from(end).text.size();
    RecordReader reader(
        {beginning_.text.substr(0, beginning_.text.size() - below), beginning_.first_line},
        layout_.separator);
    for (Record line; reader.next(line);) {
      if (line.is_comment()) {
        check_comment(line.text, line.line);
        continue;
      }
      std::vector<std::string_view> ends = bare_words(line.text);
      if (filled_fields(line) >= 2) ends = {line[0], line[1]};
      if (ends.size() < 2) continue;
      sources.insert(ends[0]);
      targets.insert(ends[1]);
      titles.emplace_back(line, ends);
    }
    const auto is_named_vertex = [&](std::string_view id) {
      return is_vertex(id) && !is_value(id);
    };
    for (const auto& [line, ends] : titles) {
      const bool may_be_on_cycle = (is_vertex(ends[0]) || targets.contains(ends[0])) &&
                                   (is_vertex(ends[1]) || sources.contains(ends[1]));
      // One end is too little above a header, and for numbers, as in "Table 1".
      const bool touches_graph =
          !layout_.header && (is_named_vertex(ends[0]) || is_named_vertex(ends[1]));
      if (!may_be_on_cycle && !touches_graph) continue;
      throw error_at(file_, line.line, line.text,
                     fmt::format("this may be a title or an edge. Give it the separator and the "
                                 "fields of the rows below, or pass over it with --skip-lines {}",
                                 end - 1));
    }
  }

  void check_header() const {
    if (!layout_.header || !layout_.header->looks_like_row) return;
    const Header& header = *layout_.header;
    if (!is_vertex(header.names[layout_.source]) || !is_vertex(header.names[layout_.target]))
      return;
    throw error_at(
        file_, header.line, header.text,
        "this may be a header or an edge, for its names are vertices too. Give the "
        "columns other usual names, like src and dst, in this line or in a new one above it");
  }

  /// Many files begin with "VERTICES EDGES" or "ROWS COLUMNS ENTRIES".
  void check_first_row_for_sizes() const {
    const Sample sample(beginning_.from(layout_.first_data_line), layout_.separator,
                        layout_.comments, 2);
    if (sample.rows.size() < 2 || !list_.names.numeric()) return;
    const Record& first = sample.rows[0];
    const std::int64_t others = list_.counts.rows - 1;
    const auto vertices = plain_integer(first[0]);
    const std::size_t edges_at = first.fields.size() == 3 && first[0] == first[1] ? 2 : 1;
    if (!vertices || plain_integer(first[edges_at]) != others) return;
    if (first.fields.size() == sample.rows[1].fields.size()) {
      // It may be an edge by chance, as in "2 1" above "1 2". So the other ids must fit it well.
      Vertex last = list_.names.size() - 1;
      if (last > 0 && list_.names[last] == first[1] && first[0] != first[1]) --last;
      const bool fits = plain_integer(list_.names[last]) == vertices &&
                        *vertices <= 2 * std::int64_t{list_.names.size()};
      if (others < 3 || !fits || first.fields.size() > edges_at + 1) return;
    }
    throw doubt_of_guess(file_,
                         fmt::format("the first row looks like the numbers of vertices and edges. "
                                     "Pass over it with --skip-lines {}",
                                     first.line),
                         first, list_.timed);
  }

  /// A graph in which no id is both a source and a target has no cycle. Before that is the answer,
  /// every other way to read the rows is tried.
  void check_other_readings() const {
    const Lines lines = beginning_.from(first_possible_row());
    const Sample own(lines, layout_.separator, Comments::only_prose, rows_to_try);
    const auto refuse = [&](const Sample& sample, std::string_view unless) {
      const Record& first = (own.rows.empty() ? sample : own).rows[0];
      const auto comment = std::ranges::find_if(sample.rows, is_marked, &Record::text);
      if (comment != sample.rows.end()) refuse_comment(*comment);
      throw doubt_of_guess(file_, fmt::format("no id is both a source and a target, {}", unless),
                           first, list_.timed);
    };
    if (const auto ends = IdTable(own.rows).find_ends()) {
      refuse(own, fmt::format("but some would be with --columns {},{}", ends->first + 1,
                              ends->second + 1));
    }
    for (const char separator : usual_separators) {
      const Sample other(lines, separator, Comments::only_prose, rows_to_try);
      const auto ends = IdTable(other.rows).find_ends();
      if (!ends) continue;
      refuse(other, fmt::format("but some would be with --separator {} --columns {},{}",
                                separator_as_flag(separator), ends->first + 1, ends->second + 1));
    }
    const auto shares_ids_with = [&](auto* split) {
      std::vector<Record> rows = own.rows;
      for (Record& row : rows) row.fields = split(row);
      return IdTable(rows).find_ends().has_value();
    };
    if (shares_ids_with(words_without_dates) || shares_ids_with(halves_of_first_field)) {
      refuse(own,
             "but some would be without the punctuation around or between them. Write a row for "
             "each edge, not an adjacency list, with one separator and with ids that are bare or "
             "in double quotes");
    }
    const auto lacks_id = [](const Record& row) {
      return normalized(row[0]).empty() || normalized(row[1]).empty();
    };
    if (mostly(own.rows, lacks_id)) refuse(own, "and a column holds nothing but punctuation");
  }

  /// With a missing id in it, a data frame's column becomes one of floats.
  void check_for_float_ids() const {
    check_for_twins([](std::string_view id) {
      const std::string_view whole = id.substr(0, id.rfind('.'));
      return id.ends_with(".0") && is_integer(whole) ? whole : id;
    });
  }

  /// Only between blanks is "# late" a remark: elsewhere it becomes a part of the last field. And
  /// text from a web page often ends with a no-break space.
  void check_for_tails_of_ids() const {
    const bool may_have_remarks = !layout_.separator.is(blanks) && layout_.is_id(layout_.width - 1);
    check_for_twins([&](std::string_view id) {
      constexpr std::string_view no_break_space = "\xC2\xA0";
      if (id.ends_with(no_break_space)) id.remove_suffix(no_break_space.size());
      return may_have_remarks ? trimmed(id.substr(0, id.find(" # "))) : id;
    });
  }

 private:
  [[nodiscard]] bool is_vertex(std::string_view id) const {
    return list_.names.find(id).has_value();
  }

  template <class Shorten>
  void check_for_twins(const Shorten& shortened) const {
    for (Vertex v = 0; v < list_.names.size() && !list_.names.numeric(); ++v) {
      detail::check_for_interruption(v);
      const std::string_view id = list_.names[v];
      const std::string_view twin = shortened(id);
      if (twin.size() == id.size() || !is_vertex(twin)) continue;
      throw FileError(fmt::format(
          "{}: the ids {} and {} may be one. Write them alike, or give --columns {},{}{} to keep "
          "them apart",
          file_, excerpt(id), excerpt(twin), layout_.source + 1, layout_.target + 1,
          layout_.time ? fmt::format(",{}", *layout_.time + 1) : ""));
    }
  }

  [[noreturn]] void refuse_comment(const Record& line) const {
    throw FileError(fmt::format(
        "{}, line {}: this may be a comment or a row. Remove it, or put its first field in quotes; "
        "--columns chooses the ends. {}",
        file_, line.line, list_columns(line)));
  }

  /// The first row, or the first of the comments like "#1001,a,b" right above it.
  [[nodiscard]] std::int64_t first_possible_row() const {
    if (list_.counts.rows == 0) return beginning_.first_line;
    std::int64_t first = layout_.first_data_line;
    const Sample top(beginning_, layout_.separator, Comments::all, 1);
    for (auto comment = top.comments.rbegin(); comment != top.comments.rend(); ++comment) {
      if (comment->line + 1 == first && is_marked_word(comment->text)) --first;
    }
    return first;
  }

  const EdgeList& list_;
  const Layout& layout_;
  Lines beginning_;
  const std::string& file_;
};

}  // namespace

void verify(const EdgeList& list, const Layout& layout, Lines beginning,
            std::span<const RowLikeComment> comments, const std::string& file) {
  const Verifier verifier(list, layout, beginning, file);
  verifier.check_row_count();
  verifier.check_lines_above_data();
  verifier.check_header();
  for (const auto& [text, line] : comments) verifier.check_comment(text, line);
  if (list.counts.rows == 0 && !layout.header && !layout.announced) verifier.check_other_readings();
  if (layout.basis == Basis::user || list.counts.rows == 0) return;

  verifier.check_for_tails_of_ids();
  if (layout.basis == Basis::position) verifier.check_first_row_for_sizes();
  if (shares_ids(list)) return;
  verifier.check_for_float_ids();
  if (layout.basis == Basis::position) verifier.check_other_readings();
}

}  // namespace cycle_enum::io
