#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/quote.hpp>
#include <cycle_enum/io/write/tables.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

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

}  // namespace

void write_ranking(const std::string& path, const LocalTable& table, bool of_edges,
                   const VertexNames& names) {
  const auto counts_of = [&](std::size_t row) {
    return std::span(table.counts).subspan(row * table.lengths.size(), table.lengths.size());
  };
  std::vector<Count> totals(table.sources.size());
  for (std::size_t row = 0; row < totals.size(); ++row) {
    for (const Count count : counts_of(row)) totals[row] += count;
  }
  std::vector<std::size_t> order(totals.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t row) { return totals[row]; });

  const std::string_view bound = table.histogram.complete ? "" : "_at_least";
  std::string text = fmt::format("{},cycles{}", of_edges ? "source,target" : "vertex", bound);
  for (const int length : table.lengths) text += fmt::format(",length_{}{}", length, bound);
  text += '\n';
  const StringTable quoted = quote_all(names, Format::csv);
  Output output(path);
  for (const std::size_t row : order) {
    text += quoted[table.sources[row]];
    if (of_edges) (text += ',') += quoted[table.targets[row]];
    append_count(text += ',', totals[row]);
    for (const Count count : counts_of(row)) append_count(text += ',', count);
    output.drain_if_large(text += '\n');
  }
  output.write(text);
  output.commit();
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
