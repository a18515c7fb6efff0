#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/io/time/time_unit.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace cycle_enum::host {
namespace {

io::LocalTable with_zeros(const CreditTable& sparse, Edges rows) {
  io::LocalTable table{sparse.histogram, std::move(rows.sources), std::move(rows.targets), {}, {}};
  for (const auto& [length, cycles] : table.histogram.by_length) table.lengths.push_back(length);
  table.counts.resize(table.sources.size() * table.lengths.size());
  for (const auto& [index, length, cycles] : sparse.cells) {
    const auto column = std::ranges::lower_bound(table.lengths, length) - table.lengths.begin();
    table.counts[index * table.lengths.size() + column] = cycles;
  }
  return table;
}

}  // namespace

std::string Graph::fingerprint(Mode mode, Ties ties) const {
  if (mode != Mode::simple) return io::fingerprint(input(), ties);
  io::Fingerprint fingerprint(input(), /*with_times=*/false);
  if (input().has_amounts || input().has_kinds) {
    for (const Event& row : detail::without_times_and_repeats(input().events()))
      fingerprint.insert(row);
  } else {
    const auto [sources, targets] = edges();
    for (std::size_t i = 0; i < sources.size(); ++i) fingerprint.insert({sources[i], targets[i]});
  }
  return fingerprint.text();
}

std::unique_ptr<Graph> Graph::subgraph(const Query& query) const {
  std::vector<bool> excluded(input().names.size());
  for (const Vertex v : checked(query).exclude) excluded[v] = true;
  std::vector<Event> events = input().events();
  std::erase_if(events, [&](const Event& event) {
    return event.amount < query.min_amount || excluded[event.source] || excluded[event.target];
  });
  return load(io::make_edge_list(events, input()), backend());
}

Query Graph::query(const Question& question) const {
  if (question.time_unit && input().time_format.dates)
    throw io::UsageError("--time-unit is for numeric times, and these are dates: leave it out");
  for (const auto* span : {&question.window, &question.max_gap}) {
    if (*span) io::check_time_unit(input(), **span, question.time_unit);
  }
  if (input().symmetric && question.query.ties == Ties::row_order &&
      question.query.min_length == 2) {
    throw io::UsageError(
        "with --ties row-order, a row that is read both ways would be a round trip by itself: add "
        "--min-cycle-length 3");
  }
  return to_query(question, input());
}

const Query& Graph::checked(const Query& query) const {
  validate(query, input().names.size(), input().timed);
  validate_columns(query, input().has_amounts, input().has_kinds);
  return query;
}

io::LocalTable Graph::count_per_vertex(const Query& query) const {
  Edges rows{std::vector<Vertex>(input().names.size()), {}};
  std::iota(rows.sources.begin(), rows.sources.end(), 0);
  return with_zeros(count_per(Credit::vertex, query), std::move(rows));
}

io::LocalTable Graph::count_per_edge(const Query& query) const {
  return with_zeros(count_per(Credit::edge, query), edges());
}

Histogram Graph::count_by_spgemm(const Query& /*query*/) const {
  throw std::invalid_argument("cycle_enum: spgemm needs Kokkos Kernels, and a backend of Kokkos");
}

std::unique_ptr<Graph> load(const std::shared_ptr<const io::EdgeList>& input, Backend backend) {
  if (backend == Backend::automatic) backend = fastest_backend(*input);
  if (backend == Backend::sequential) return load_on_reference(input);
  return load_on_kokkos(input, backend);
}

std::unique_ptr<Graph> load(io::EdgeList input, Backend backend) {
  return load(std::make_shared<const io::EdgeList>(std::move(input)), backend);
}

}  // namespace cycle_enum::host
