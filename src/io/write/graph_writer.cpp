#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/verify.hpp>
#include <cycle_enum/io/write/graph_writer.hpp>
#include <cycle_enum/io/write/packed_output.hpp>
#include <cycle_enum/io/write/quote.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace cycle_enum::io {
namespace {

/// The rows to write, with the names that they use.
EdgeList rows_of(std::span<const Event> events, const VertexNames& names, const TimeFormat& times,
                 const ReadOptions& options) {
  VertexNames used;
  std::vector<Vertex> numbers(static_cast<std::size_t>(names.size()), -1);
  const auto use = [&](Vertex v) {
    return numbers[v] >= 0 ? numbers[v] : numbers[v] = used.add(names[v]);
  };
  std::vector<Event> rows;
  for (const auto& [source, target, time, amount, kind] : events) {
    if (!options.undirected || source < target) rows.push_back({use(source), use(target), time});
  }
  // A text id without edges stays, as a self-loop: without it the others would sort by value.
  for (Vertex v = 0; options.times && used.numeric() && v < names.size(); ++v) {
    if (!is_integer(names[v])) rows.push_back({use(v), use(v), rows.empty() ? 0 : rows[0].time});
  }
  EdgeList list = make_edge_list(rows, used, options.times, times);
  list.counts.rows = std::ssize(rows);
  return list;
}

/// Lays rows out in the columns, and with the separator, that the reader will be told.
class Table {
 public:
  Table(const EdgeList& rows, const ReadOptions& options, std::string separator, bool quote_ids)
      : rows_(rows), options_(options), separator_(std::move(separator)) {
    place_columns();
    for (Vertex v = 0; v < rows.names.size(); ++v)
      ids_.push_back(quote_ids ? quoted(rows.names[v]) : field(rows.names[v]));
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
          text += ids_[rows_.sources[row]];
        else if (column.holds == target)
          text += ids_[rows_.targets[row]];
        else if (column.holds == time && rows_.timed)
          text += field(rows_.time_format.to_string(rows_.times[row]));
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
  /// In the order of ReadOptions::columns.
  enum Content { source, target, time, nothing };

  struct Column {
    Content holds = nothing;
    std::string name = {};
  };

  /// Those that the options give by number come first, and the others fill the gaps.
  void place_columns() {
    const std::vector<std::string>& given = options_.columns;
    std::vector<Column> unplaced;
    for (const Content content : {source, target, time}) {
      const bool is_given = content < given.size();
      if (content == time && !is_given && !rows_.timed) continue;
      const std::size_t number = is_given ? plain_integer(given[content]).value_or(0) : 0;
      Column column{content, is_given && number == 0
                                 ? given[content]
                                 : std::array{"source", "target", "time"}[content]};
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
  StringTable ids_;
};

}  // namespace

GraphWriter::GraphWriter(std::string path, ReadOptions options)
    : path_(std::move(path)), options_(std::move(options)), encoder_(options_.encoding) {
  const bool at_blanks = options_.separator.empty() || options_.separator[0] == blanks;
  if (is_named(".mtx") && (options_.times || !options_.columns.empty() || !at_blanks)) {
    throw UsageError(path_ +
                     " would be a Matrix Market file, which has no times, --columns or "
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

void GraphWriter::write(std::span<const Event> events, const VertexNames& names,
                        const TimeFormat& times) const {
  EdgeList rows = rows_of(events, names, times, options_);
  const bool is_matrix = is_named(".mtx");
  const bool is_csv = is_named(".csv") || is_named(".tsv") || !rows.names.numeric();
  const char* const usual_separator = is_named(".tsv") ? "\t" : is_csv ? "," : " ";
  const Table table(rows, options_,
                    options_.separator.empty() ? usual_separator : options_.separator,
                    /*quote_ids=*/is_csv);

  std::string text(static_cast<std::size_t>(options_.skip_lines), '\n');
  if (is_matrix) {
    // Only the lower triangle of a symmetric matrix is stored. Vertices are numbered in order.
    for (std::size_t i = 0; options_.undirected && i < rows.sources.size(); ++i) {
      if (rows.sources[i] < rows.targets[i]) std::swap(rows.sources[i], rows.targets[i]);
    }
    text += fmt::format("%%MatrixMarket matrix coordinate pattern {0}\n{1} {1} {2}\n",
                        options_.undirected ? "symmetric" : "general",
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
