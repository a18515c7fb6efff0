#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/verify.hpp>
#include <cycle_enum/io/write/graph_writer.hpp>
#include <cycle_enum/io/write/packed_output.hpp>
#include <cycle_enum/io/write/quote.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace cycle_enum::io {
namespace {

bool is_read_both_ways(const Legend& legend, const ReadOptions& options) {
  return legend.symmetric || options.undirected || options.both_directions;
}

/// The rows to write, with the names that they use.
EdgeList rows_of(std::span<const Event> events, Legend legend, const ReadOptions& options) {
  const VertexNames names = std::exchange(legend.names, {});
  VertexNames& used = legend.names;
  std::vector<Vertex> numbers(static_cast<std::size_t>(names.size()), -1);
  const auto use = [&](Vertex v) {
    return numbers[v] >= 0 ? numbers[v] : numbers[v] = used.add(names[v]);
  };
  const bool both_ways = is_read_both_ways(legend, options);
  legend.symmetric = legend.undirected = false;
  std::vector<Event> rows;
  std::size_t loops = 0;
  for (const auto& [source, target, time, amount, kind] : events) {
    // A loop is its own opposite. Without times, repeats have gone already.
    const bool is_first_of_two =
        source == target ? !legend.timed || loops++ % 2 == 0 : source < target;
    if (!both_ways || is_first_of_two)
      rows.push_back({use(source), use(target), time, amount, kind});
  }
  // A text id without edges stays, as a self-loop: without it the others would sort by value.
  for (Vertex v = 0; options.times && !options.loops && used.numeric() && v < names.size(); ++v) {
    if (is_integer(names[v])) continue;
    Event& loop = rows.emplace_back(rows.empty() ? Event() : rows[0]);
    loop.source = loop.target = use(v);
    if (legend.kind_names.size() == 0) legend.kind_names.add("");
  }
  EdgeList list = make_edge_list(rows, legend);
  list.counts.rows = std::ssize(rows);
  return list;
}

/// Lays rows out in the columns, and with the separator, that the reader will be told.
class Table {
 public:
  Table(const EdgeList& rows, const ReadOptions& options, std::string separator, bool quote_ids)
      : rows_(rows), options_(options), separator_(std::move(separator)) {
    place_columns();
    ids_.resize(rows.id_parts);
    for (Vertex v = 0; v < rows.names.size(); ++v) {
      const std::string id(rows.names[v]);
      const std::vector<std::string> parts = rows.id_parts > 1 ? split_id(id) : std::vector{id};
      for (std::size_t i = 0; i < rows.id_parts; ++i)
        ids_[i].push_back(quote_ids ? quoted(parts.at(i)) : field(parts.at(i)));
    }
    for (Index i = 0; i < rows.kind_names.size(); ++i) kinds_.push_back(quoted(rows.kind_names[i]));
  }

  [[nodiscard]] std::string header() const {
    std::vector<std::string> fields;
    for (const Column& column : columns_) fields.push_back(field(column.name));
    return fmt::format("{}\n", fmt::join(fields, separator_));
  }

  /// Appends about a chunk of rows, from `row` on, and returns the next one.
  std::size_t append_rows(std::string& text, std::size_t row) const {
    for (; row < rows_.sources.size() && text.size() < default_chunk_bytes; ++row) {
      for (const Column& column : columns_) {
        if (&column != columns_.data()) text += separator_;
        if (column.holds == source)
          text += ids_[column.part][rows_.sources[row]];
        else if (column.holds == target)
          text += ids_[column.part][rows_.targets[row]];
        else if (column.holds == time && rows_.timed)
          text += field(rows_.time_format.to_string(rows_.times[row]));
        else if (column.holds == amount)
          text += field(amount_to_string(rows_.amounts[row]));
        else if (column.holds == kind)
          text += kinds_[rows_.kinds[row]];
        else
          text += quoted("");
      }
      text += '\n';
    }
    return row;
  }

  /// Without a header the reader goes by the look of the rows, and some graphs look like something
  /// else: a ring with times, for one, like numbered rows.
  [[nodiscard]] bool needs_header() const {
    if (rows_.has_amounts || rows_.has_kinds || rows_.id_parts > 1) return true;
    std::string beginning;
    append_rows(beginning, 0);
    try {
      const Layout layout = find_layout({beginning}, "", options_);
      verify(rows_, layout, {beginning}, {}, "");
      return layout.header || layout.first_data_line != 1 ||
             (!beginning.empty() && layout.separator.text != separator_);
    } catch (const FileError&) {
      return true;
    } catch (const UsageError&) {
      return true;
    }
  }

 private:
  enum Content { source, target, time, amount, kind, nothing };

  struct Column {
    Content holds = nothing;
    std::string name = {};
    /// Of an id.
    std::size_t part = 0;
    /// What the options call it, if anything: a name or a number.
    std::string given = {};
  };

  [[nodiscard]] std::vector<Column> wanted_columns() const {
    std::vector<std::string> given = options_.columns;
    given.resize(3);
    std::vector<Column> wanted;
    for (const Content end : {source, target}) {
      const std::string name = end == source ? "source" : "target";
      const auto parts = rows_.id_parts > 1 ? split_at_plus(given[end]) : std::vector{given[end]};
      for (std::size_t i = 0; i < parts.size(); ++i)
        wanted.push_back({end, i + 1 < parts.size() ? fmt::format("{}_part_{}", name, i + 1) : name,
                          i, parts[i]});
    }
    // The reader looks for a time column that it is given, even where it does not read it.
    const bool is_wanted_empty =
        !given[time].empty() && given[time] != options_.amount && given[time] != options_.kind;
    if (rows_.timed || is_wanted_empty) wanted.push_back({time, "time", 0, given[time]});
    if (rows_.has_amounts) wanted.push_back({amount, "amount", 0, options_.amount});
    if (rows_.has_kinds) wanted.push_back({kind, "kind", 0, options_.kind});
    return wanted;
  }

  /// Those that the options give by number come first, and the others fill the gaps.
  void place_columns() {
    std::vector<Column> unplaced;
    for (Column& column : wanted_columns()) {
      const std::size_t number = plain_integer(column.given).value_or(0);
      if (!column.given.empty() && number == 0) column.name = column.given;
      // A row must not pass for the header. The reader matches names without their punctuation.
      while (rows_.names.find(column.name)) column.name += '_';
      if (number > 0) {
        columns_.resize(std::max(columns_.size(), number));
        columns_[number - 1] = column;
      } else {
        unplaced.push_back(column);
      }
    }
    for (const Column& column : unplaced) {
      const auto gap = std::ranges::find(columns_, nothing, &Column::holds);
      (gap != columns_.end() ? *gap : columns_.emplace_back()) = column;
    }
  }

  /// A space disarms a formula, and the reader trims it off again.
  static std::string quoted(std::string_view text) { return quote(text, Format::csv, ' '); }

  [[nodiscard]] std::string field(std::string_view text) const {
    const auto is_plain = [](unsigned char c) {
      return std::isalnum(c) != 0 || std::string_view("_+-.:").find(char(c)) != std::string::npos;
    };
    const bool bare = !text.empty() && std::ranges::all_of(text, is_plain) &&
                      text.find(separator_) == std::string::npos;
    return bare ? std::string(text) : quoted(text);
  }

  const EdgeList& rows_;
  const ReadOptions& options_;
  std::string separator_;
  std::vector<Column> columns_;
  /// By part of the id.
  std::vector<StringTable> ids_;
  StringTable kinds_;
};

}  // namespace

GraphWriter::GraphWriter(std::string path, ReadOptions options)
    : path_(std::move(path)), options_(std::move(options)), encoder_(options_.encoding) {
  const bool at_blanks = options_.separator.empty() || options_.separator[0] == blanks;
  if (is_named(".mtx") && (options_.times || !options_.columns.empty() ||
                           !options_.amount.empty() || !options_.kind.empty() || !at_blanks)) {
    throw UsageError(
        path_ +
        " would be a Matrix Market file, which has no times, --amount, --same, --columns or "
        "--separator: choose another name");
  }
}

bool GraphWriter::is_named(std::string_view extension) const {
  return unpacked_name(path_).ends_with(extension);
}

void GraphWriter::check_id(std::string_view id) {
  const std::int64_t index = plain_integer(id).value_or(0);
  if (is_named(".mtx") && (index < 1 || index > max_vertices))
    throw BadValue(
        fmt::format("{} is no index of a matrix, from 1 to {}", excerpt(id), max_vertices));
  for (std::size_t at = 0; (at = id.find('\r', at)) != std::string_view::npos;) {
    if (id.substr(++at, 1) != "\n")
      throw BadValue(excerpt(id) + " has a carriage return, which is read as a line break");
  }
  encoder_.encode(id);
}

void GraphWriter::write(std::span<const Event> events, const Legend& legend) const {
  EdgeList rows = rows_of(events, legend, options_);
  const bool is_matrix = is_named(".mtx");
  const bool is_csv = is_named(".csv") || is_named(".tsv") || !rows.names.numeric();
  const char* const usual_separator = is_named(".tsv") ? "\t" : is_csv ? "," : " ";
  const Table table(rows, options_,
                    options_.separator.empty() ? usual_separator : options_.separator,
                    /*quote_ids=*/is_csv);

  std::string text(static_cast<std::size_t>(options_.skip_lines), '\n');
  const bool both_ways = is_read_both_ways(legend, options_);
  if (legend.undirected && !options_.undirected && !is_matrix) text += "# Undirected graph\n";
  if (is_matrix) {
    // Only the lower triangle of a symmetric matrix is stored. Vertices are numbered in order.
    for (std::size_t i = 0; both_ways && i < rows.sources.size(); ++i) {
      if (rows.sources[i] < rows.targets[i]) std::swap(rows.sources[i], rows.targets[i]);
    }
    text += fmt::format("%%MatrixMarket matrix coordinate pattern {0}\n{1} {1} {2}\n",
                        both_ways ? "symmetric" : "general",
                        rows.sources.empty() ? "0" : rows.names[rows.names.size() - 1],
                        rows.sources.size());
  } else if (is_csv || table.needs_header()) {
    text += table.header();
  }

  PackedOutput output(path_);
  Encoder encoder(options_.encoding);
  std::size_t row = 0;
  do {
    row = table.append_rows(text, row);
    output.write(encoder.encode(text));
    text.clear();
  } while (row < rows.sources.size());
  output.commit();
}

}  // namespace cycle_enum::io
