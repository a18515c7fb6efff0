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

void write_graph(const std::string& path, std::span<const Event> events, const VertexNames& names,
                 const TimeFormat* times) {
  const bool csv = !names.numeric() || path.ends_with(".csv");
  const char separator = csv ? ',' : ' ';
  // A space disarms a formula too, and the reader trims it off again.
  const StringTable quoted = quote_all(names, csv ? Format::csv : Format::text, ' ');
  Output output(path);
  std::string text = csv ? fmt::format("source,target{}\n", times != nullptr ? ",time" : "") : "";
  const auto append = [&](const Event& event) {
    (text.append(quoted[event.source]) += separator) += quoted[event.target];
    if (times != nullptr) times->append(text += separator, event.time);
    output.drain_if_large(text += '\n');
  };
  bool has_text_id = false;
  for (const Event& event : events) {
    append(event);
    has_text_id =
        has_text_id || !is_integer(names[event.source]) || !is_integer(names[event.target]);
  }
  // A text id without edges stays, as a self-loop: without it the others would sort by value.
  for (Vertex v = 0; v < names.size() && !has_text_id && times != nullptr; ++v) {
    has_text_id = !is_integer(names[v]);
    if (has_text_id) append({v, v, 0});
  }
  output.write(text);
  output.commit();
}

}  // namespace cycle_enum::io
