#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/quote.hpp>
#include <cycle_enum/io/write/slice_writer.hpp>
#include <cycle_enum/io/write/tables.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace cycle_enum::io {
namespace {

void append_count(std::string& text, Count count) {
  if (count >> 64 != 0) {
    text += fmt::to_string(count);
    return;
  }
  const fmt::format_int digits(static_cast<std::uint64_t>(count));
  text.append(digits.data(), digits.size());
}

constexpr std::size_t bytes_per_slice = 1 << 18;

/// Finds the cells of each vertex, edge or row.
class CellIndex {
 public:
  /// Each item has `stride` neighbouring indices.
  CellIndex(std::span<const Cell> cells, std::size_t items, std::size_t stride = 1)
      : cells_(cells), first_(items + 1) {
    for (const Cell& cell : cells) ++first_[static_cast<std::size_t>(cell.index) / stride + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
  }

  [[nodiscard]] std::span<const Cell> operator[](std::size_t item) const {
    return cells_.subspan(first_[item], first_[item + 1] - first_[item]);
  }

 private:
  std::span<const Cell> cells_;
  std::vector<std::size_t> first_;
};

Count total_of(std::span<const Cell> cells) {
  Count total = 0;
  for (const Cell& cell : cells) total = checked_sum(total, cell.cycles);
  return total;
}

std::vector<int> lengths_of(const Histogram& histogram) {
  std::vector<int> lengths;
  for (const auto& [length, cycles] : histogram.by_length) lengths.push_back(length);
  return lengths;
}

std::vector<int> lengths_of(const Query& query) {
  std::vector<int> lengths(query.max_length - query.min_length + 1);
  std::iota(lengths.begin(), lengths.end(), query.min_length);
  return lengths;
}

std::string header_of(std::string_view key, const std::vector<int>& lengths, bool complete) {
  const std::string_view bound = complete ? "" : "_at_least";
  std::string header = fmt::format("{},cycles{}", key, bound);
  for (const int length : lengths) header += fmt::format(",length_{}{}", length, bound);
  return header + '\n';
}

/// `begin_line(text, i)` appends what line i is about, and returns its cells.
template <class BeginLine>
void write_lines(Output& output, const std::vector<int>& lengths, std::size_t lines,
                 const BeginLine& begin_line) {
  std::string zeros;
  for (std::size_t column = 0; column <= lengths.size(); ++column) zeros += ",0";
  SliceWriter(output, bytes_per_slice / (zeros.size() + 16) + 1)
      .write(lines, [&](std::string& text, std::size_t line) {
        const std::span<const Cell> cells = begin_line(text, line);
        if (cells.empty()) {
          (text += zeros) += '\n';
          return;
        }
        append_count(text += ',', total_of(cells));
        // A row that is read both ways has two runs of cells, each by length.
        const auto of_first_run = [&](const Cell& cell) { return cell.index == cells[0].index; };
        const auto middle = std::ranges::partition_point(cells, of_first_run);
        std::array<std::span<const Cell>, 2> runs = {
            {{cells.begin(), middle}, {middle, cells.end()}}};
        for (const int length : lengths) {
          Count cycles = 0;
          for (std::span<const Cell>& run : runs) {
            if (run.empty() || run[0].length != length) continue;
            cycles += run[0].cycles;
            run = run.subspan(1);
          }
          append_count(text += ',', cycles);
        }
        text += '\n';
      });
}

template <class BeginLine>
void write_table(const std::string& path, std::string_view key, const std::vector<int>& lengths,
                 bool complete, std::size_t lines, const BeginLine& begin_line) {
  Output output(path);
  output.write(header_of(key, lengths, complete));
  write_lines(output, lengths, lines, begin_line);
  output.commit();
}

/// `append_name(text, i)` names item i.
template <class AppendName>
void write_ranking(const std::string& path, std::string_view key, const CreditTable& table,
                   std::size_t items, const AppendName& append_name) {
  const CellIndex cells(table.cells, items);
  std::vector<std::pair<Count, std::size_t>> ranked;
  std::vector<std::size_t> idle;
  for (std::size_t item = 0; item < items; ++item) {
    if (cells[item].empty())
      idle.push_back(item);
    else
      ranked.emplace_back(total_of(cells[item]), item);
  }
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first > b.first; });
  write_table(path, key, lengths_of(table.histogram), table.histogram.complete, items,
              [&](std::string& text, std::size_t line) {
                const std::size_t item =
                    line < ranked.size() ? ranked[line].second : idle[line - ranked.size()];
                append_name(text, item);
                return cells[item];
              });
}

}  // namespace

void write_vertex_ranking(const std::string& path, const CreditTable& table,
                          const VertexNames& names) {
  const StringTable quoted = quote_all(names, Format::csv);
  write_ranking(path, "vertex", table, static_cast<std::size_t>(names.size()),
                [&](std::string& text, std::size_t v) { text += quoted[static_cast<Vertex>(v)]; });
}

void write_edge_ranking(const std::string& path, const CreditTable& table,
                        std::span<const Vertex> sources, std::span<const Vertex> targets,
                        const VertexNames& names) {
  const StringTable quoted = quote_all(names, Format::csv);
  write_ranking(path, "source,target", table, sources.size(),
                [&](std::string& text, std::size_t edge) {
                  (text.append(quoted[sources[edge]]) += ',') += quoted[targets[edge]];
                });
}

void write_row_table(const std::string& path, const CreditTable& table, const EdgeList& list,
                     const Query& query) {
  const std::vector<int> lengths =
      query.max_length <= longest_fixed_column ? lengths_of(query) : lengths_of(table.histogram);
  const std::size_t stride = list.events_per_row();
  const std::size_t kept = list.lines.size() / stride;
  const CellIndex cells(table.cells, kept, stride);
  // Where the rows that were left out are among all.
  std::vector<std::size_t> gaps;
  for (const std::int64_t line : list.lines_left_out) {
    const auto events_above = std::ranges::lower_bound(list.lines, line) - list.lines.begin();
    gaps.push_back(static_cast<std::size_t>(events_above) / stride + gaps.size());
  }
  write_table(path, "row", lengths, table.histogram.complete, kept + gaps.size(),
              [&](std::string& text, std::size_t row) {
                const auto gap =
                    static_cast<std::size_t>(std::ranges::lower_bound(gaps, row) - gaps.begin());
                const bool is_left_out = gap < gaps.size() && gaps[gap] == row;
                append_count(text,
                             static_cast<Count>(is_left_out ? list.lines_left_out[gap]
                                                            : list.lines[(row - gap) * stride]));
                return is_left_out ? std::span<const Cell>() : cells[row - gap];
              });
}

GrowingRowTable::GrowingRowTable(const std::string& path, const Query& query)
    : lengths_(lengths_of(query)), output_(path, /*grows=*/true) {
  output_.write(header_of("row", lengths_, /*complete=*/true));
}

void GrowingRowTable::write(std::span<const std::int64_t> lines, std::span<const Cell> cells) {
  const CellIndex index(cells, lines.size());
  write_lines(output_, lengths_, lines.size(), [&](std::string& text, std::size_t row) {
    append_count(text, static_cast<Count>(lines[row]));
    return index[row];
  });
}

void write_distances(const std::string& path, std::span<const std::int32_t> distances,
                     std::span<const Vertex> parents, const VertexNames& names) {
  std::vector<std::size_t> order;
  for (std::size_t v = 0; v < distances.size(); ++v) {
    if (distances[v] >= 0) order.push_back(v);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t v) { return distances[v]; });
  const StringTable quoted = quote_all(names, Format::csv);
  Output output(path);
  std::string text = "vertex,distance,parent\n";
  for (const std::size_t v : order) {
    append_count(text.append(quoted[static_cast<Vertex>(v)]) += ',',
                 static_cast<Count>(distances[v]));
    text += ',';
    if (distances[v] > 0) text += quoted[parents[v]];
    output.drain_if_large(text += '\n');
  }
  output.write(text);
  output.commit();
}

}  // namespace cycle_enum::io
