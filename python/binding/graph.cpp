#include "graph.hpp"

#include "module.hpp"

#include <tables/answers.hpp>
#include <tables/listing.hpp>

#include <numeric>

namespace cycle_enum::python {

Graph::Graph(const std::function<std::unique_ptr<host::Graph>()>& load, tables::Types types)
    : types_(std::move(types)) {
  until_interrupted([&] { graph_.reset(load().release()); });
}

const tables::Vocabulary& Graph::vocabulary() {
  if (vocabulary_) return *vocabulary_;
  // Meanwhile another thread may have its turn, and make one too.
  tables::Vocabulary fresh(graph_->input(), types_);
  return vocabulary_ ? *vocabulary_ : vocabulary_.emplace(std::move(fresh));
}

namespace {

using tables::Column;
using tables::Table;

const Choices<Credit> credits = {{"vertex", Credit::vertex},
                                 {"edge", Credit::edge},
                                 {"row", Credit::row},
                                 {"closing_row", Credit::closing_row}};

Histogram count(const Graph& graph, const Question& question) {
  Histogram histogram;
  search(question.supervision, [&] { histogram = graph->count(graph->query(question)); });
  return histogram;
}

Estimates estimate(const Graph& graph, const Question& question, std::optional<double> tolerance,
                   std::uint64_t seed) {
  Sampling sampling{.seed = seed};
  sampling.tolerance = tolerance.value_or(sampling.tolerance);
  sampling.time_limit = question.supervision.time_limit.value_or(sampling.time_limit);
  Estimates estimates;
  search({question.supervision.progress},
         [&] { estimates = graph->estimate(graph->query(question), sampling); });
  return estimates;
}

/// Also returns whether the counts are complete.
std::pair<Table, bool> count_per(Graph& graph, const std::string& what, const Question& question) {
  const Credit credit = choose("credit", what, credits);
  std::pair<Table, bool> answer;
  search(question.supervision, [&] {
    const Query query = graph->query(question);
    const CreditTable table = graph->count_per(credit, query);
    answer = {credit == Credit::vertex ? vertex_table(table, graph.vocabulary())
              : credit == Credit::edge ? edge_table(table, graph->edges(query), graph.vocabulary())
                                       : tables::row_table(table, graph->input(), query),
              table.histogram.complete};
  });
  return answer;
}

/// With `consume`, it gets the cycles in batches, and the table that is returned is empty. Also
/// returns whether the listing is complete.
std::pair<Table, bool> list(Graph& graph, const Question& question, std::size_t batch_size,
                            const std::optional<nb::callable>& consume) {
  Table table;
  bool complete = false;
  tables::ListingOptions options{.batch_size = batch_size};
  if (consume) options.consume = [&](Table batch) { in_python([&] { (*consume)(batch); }); };
  search(question.supervision, [&] {
    const Query query = graph->query(question);
    tables::Listing listing(graph.vocabulary(), query.mode != Mode::simple, options);
    complete = graph->list(query, [&](const io::CycleBlock& block) {
      listing.add(block);
      return search_goes_on();
    });
    table = listing.finish();
  });
  return {std::move(table), complete};
}

Table bfs(Graph& graph, const std::vector<std::string>& sources, const Question& filters,
          bool reverse, std::optional<Distance> max_depth) {
  Table table;
  until_interrupted([&] {
    const Query query = graph->query(filters);
    const auto part =
        query.min_amount != 0 || !query.exclude.empty() ? graph->subgraph(query) : nullptr;
    const BfsOptions options{
        .reverse = reverse, .max_depth = max_depth.value_or(unbounded_depth), .parents = true};
    const std::vector<Vertex> starts = host::find_vertices(graph->input().names, sources);
    table = distance_table((part ? *part : *graph).bfs(starts, options), graph.vocabulary());
  });
  return table;
}

Column vertices(Graph& graph) {
  std::optional<Column> column;
  until_interrupted([&] {
    std::vector<Vertex> all(graph->input().names.size());
    std::iota(all.begin(), all.end(), 0);
    column = graph.vocabulary().ids("vertex", all);
  });
  return std::move(*column);
}

std::optional<std::string> doubt(const Graph& graph) {
  std::optional<std::string> words;
  until_interrupted([&] { words = io::doubt_about(graph->input().names); });
  return words;
}

}  // namespace

void bind_graphs(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def_prop_ro("backend", [](const Graph& graph) { return name_of(graph->backend()); })
      .def_prop_ro("vertex_count", [](const Graph& graph) { return graph->input().names.size(); })
      .def_prop_ro("edge_count", [](const Graph& graph) { return graph->edge_count(); })
      .def_prop_ro("id_parts", [](const Graph& graph) { return graph->input().id_parts; })
      .def_prop_ro("without_an_end",
                   [](const Graph& graph) {
                     const io::RowCounts& counts = graph->input().counts;
                     return std::pair(counts.without_an_end, counts.first_line_without_an_end);
                   })
      .def("doubt", doubt)
      .def("unknown_among",
           [](const Graph& graph, const std::vector<std::string>& names) {
             return host::unknown_among(graph->input().names, names);
           })
      .def("vertices", vertices)
      .def("count", count)
      .def("estimate", estimate, "question"_a, "tolerance"_a.none(), "seed"_a)
      .def("count_per", count_per)
      .def("cycles", list, "question"_a, "batch_size"_a = no_limit, "consume"_a = nb::none())
      .def("bfs", bfs, "sources"_a, "filters"_a, "reverse"_a, "max_depth"_a.none());
}

}  // namespace cycle_enum::python
