// --task bfs
#include "job.hpp"

#include <cycle_enum/io/write/output.hpp>

#include <algorithm>

namespace cycle_enum::app {

ExitStatus run_bfs(Job& job) {
  const Options& options = job.options;
  if (const Query query = job.query(); query.min_amount > 0 || !query.exclude.empty())
    job.graph = job.graph->subgraph(query);
  const host::Distances tree =
      job.graph->bfs(host::find_vertices(job.list->names, options.sources), options.bfs);
  job.print_timing();

  std::vector<std::int64_t> counts(static_cast<std::size_t>(std::ranges::max(tree.distances)) + 1);
  for (const std::int32_t distance : tree.distances) {
    if (distance >= 0) ++counts[static_cast<std::size_t>(distance)];
  }
  defer_stops();
  if (!options.output.empty())
    io::write_distances(options.output, tree.distances, tree.parents, job.list->names);
  if (options.output != "-") io::write_file("-", io::format_distances(counts, options.format));
  return success;
}

}  // namespace cycle_enum::app
