// --task count
#include "job.hpp"

#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/plot.hpp>

namespace cycle_enum::app {

ExitStatus run_count(Job& job) {
  const Options& options = job.options;
  // The sparse products have no progress hook, and nothing to show before their end.
  defer_stops(!options.spgemm);
  std::optional<io::LocalTable> per_vertex;
  std::optional<io::LocalTable> per_edge;
  const auto search = [&](const Query& query) {
    if (options.spgemm) return job.graph->count_by_spgemm(query);
    if (!options.per_vertex.empty()) per_vertex = job.graph->count_per_vertex(query);
    if (!options.per_edge.empty()) per_edge = job.graph->count_per_edge(query);
    if (per_vertex) return per_vertex->histogram;
    return per_edge ? per_edge->histogram : job.graph->count(query);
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
    complete = report.histogram.complete && (!per_edge || per_edge->histogram.complete);
  }
  defer_stops();
  job.print_timing();

  if (job.cluster.is_first()) {
    if (options.format == io::Format::json) {
      const std::string fingerprint = job.graph->fingerprint(options.query.mode);
      for (io::Report& report : reports) report.fingerprint = fingerprint;
    }
    io::write_file(options.output.empty() ? "-" : options.output,
                   io::format_reports(reports, options.format));
    if (per_vertex)
      io::write_ranking(options.per_vertex, *per_vertex, /*of_edges=*/false, job.list->names);
    if (per_edge)
      io::write_ranking(options.per_edge, *per_edge, /*of_edges=*/true, job.list->names);
    if (!options.plot.empty()) io::write_file(options.plot, io::plot_svg(reports));
  }
  return job.conclude(complete);
}

}  // namespace cycle_enum::app
