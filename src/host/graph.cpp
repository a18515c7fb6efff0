#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <algorithm>
#include <numeric>
#include <set>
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

/// Ascending, and each once.
std::set<Vertex> looped_vertices(const io::EdgeList& list) {
  std::set<Vertex> vertices;
  for (std::size_t i = 0; i < list.sources.size(); ++i) {
    if (list.sources[i] == list.targets[i]) vertices.insert(list.sources[i]);
  }
  return vertices;
}

/// The lines of a query's table by edge.
struct EdgeLines {
  Edges edges;
  /// By the library's index; -1 for the second direction of an undirected edge.
  std::vector<Index> places;
};

EdgeLines edge_lines(const Graph& graph, const Query& query) {
  const auto [sources, targets] = graph.edges();
  const auto loops = query.min_length == 1 ? looped_vertices(graph.input()) : std::set<Vertex>();
  EdgeLines lines{{}, std::vector<Index>(sources.size() + graph.input().names.size(), -1)};
  const auto add = [&](std::size_t index, Vertex source, Vertex target) {
    lines.places[index] = static_cast<Index>(lines.edges.sources.size());
    lines.edges.sources.push_back(source);
    lines.edges.targets.push_back(target);
  };
  for (std::size_t e = 0; e < sources.size(); ++e) {
    if (!query.undirected || sources[e] < targets[e]) add(e, sources[e], targets[e]);
  }
  for (const Vertex v : loops) add(sources.size() + v, v, v);
  return lines;
}

}  // namespace

Edges Graph::edges(const Query& query) const { return edge_lines(*this, query).edges; }

CreditTable Graph::count_per(Credit credit, const Query& query) const {
  CreditTable table = count_cells(credit, query);
  if (credit != Credit::edge || (!query.undirected && query.min_length > 1)) return table;
  const std::vector<Index> places = edge_lines(*this, query).places;
  for (Cell& cell : table.cells) cell.index = places[cell.index];
  std::erase_if(table.cells, [](const Cell& cell) { return cell.index < 0; });
  return table;
}

std::string Graph::fingerprint(Mode mode, Ties ties) const {
  if (mode != Mode::simple) return io::fingerprint(input(), ties);
  io::Fingerprint fingerprint(input(), /*with_times=*/false);
  if (input().has_amounts || input().has_kinds) {
    for (const Event& row : detail::without_times_and_repeats(input().events()))
      fingerprint.insert(row);
  } else {
    const auto [sources, targets] = edges();
    for (std::size_t i = 0; i < sources.size(); ++i) fingerprint.insert({sources[i], targets[i]});
    for (const Vertex v : looped_vertices(input())) fingerprint.insert({v, v});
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
  check_question(question, input());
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
  return with_zeros(count_per(Credit::edge, query), edges(query));
}

Estimates Graph::estimate(const Query& /*query*/, const Sampling& /*sampling*/) const {
  throw std::invalid_argument("cycle_enum: an estimate needs a backend of Kokkos, such as openmp");
}

Histogram Graph::count_by_spgemm(const Query& /*query*/) const {
  throw std::invalid_argument("cycle_enum: spgemm needs Kokkos Kernels, and a backend of Kokkos");
}

std::unique_ptr<Graph> load(const std::shared_ptr<const io::EdgeList>& input, Backend backend) {
  if (backend == Backend::automatic) backend = fastest_backend();
  if (backend == Backend::sequential) return load_on_reference(input);
  return load_on_kokkos(input, backend);
}

std::unique_ptr<Graph> load(io::EdgeList input, Backend backend) {
  return load(std::make_shared<const io::EdgeList>(std::move(input)), backend);
}

}  // namespace cycle_enum::host
