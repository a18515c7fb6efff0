// --task count
#include "job.hpp"

#include <map>

namespace cycle_enum::app {
namespace {

void write_table(const Job& job, Credit credit, const CreditTable& table) {
  const std::string& path = job.options.tables.at(credit);
  if (credit == Credit::vertex) {
    io::write_vertex_ranking(path, table, job.list->names);
  } else if (credit == Credit::edge) {
    const host::Edges edges = job.graph->edges(job.query());
    io::write_edge_ranking(path, table, edges.sources, edges.targets, job.list->names);
  } else {
    io::write_row_table(path, table, *job.list, job.options.query);
  }
}

}  // namespace

ExitStatus run_count(Job& job) {
  const Options& options = job.options;
  // The sparse products have no progress hook, and nothing to show before their end.
  defer_stops(!options.spgemm);
  std::map<Credit, CreditTable> tables;
  const auto search = [&](const Query& query) {
    if (options.spgemm) return job.graph->count_by_spgemm(query);
    for (const auto& [credit, path] : options.tables)
      tables[credit] = job.graph->count_per(credit, query);
    return tables.empty() ? job.count(query) : tables.begin()->second.histogram;
  };

  std::vector<io::Report> reports;
  bool complete = true;
  for (std::size_t window = 0; window < job.window_count(); ++window) {
    io::Report& report = reports.emplace_back(job.report(window));
    report.histogram.complete = complete;
    if (!complete) continue;
    const std::string label = options.windows.size() > 1 ? "window " + report.window : "counting";
    report.histogram =
        job.cluster.sum(job.bar.during(label, [&] { return search(job.query(window)); }));
    complete = report.histogram.complete;
  }
  for (auto& [credit, table] : tables) {
    table = job.cluster.sum(std::move(table));
    complete = complete && table.histogram.complete;
  }
  defer_stops();
  job.print_timing();

  job.write_reports(reports);
  for (const auto& [credit, table] : tables) {
    if (job.cluster.is_first()) write_table(job, credit, table);
  }
  return job.conclude(complete);
}

}  // namespace cycle_enum::app
