// --estimate
#include "job.hpp"

#include <algorithm>

namespace cycle_enum::app {

ExitStatus run_estimate(Job& job) {
  defer_stops();
  Sampling sampling = job.options.sampling;
  sampling.time_limit /= double(job.window_count());
  std::vector<io::Report> reports;
  for (std::size_t window = 0; window < job.window_count(); ++window) {
    io::Report& report = reports.emplace_back(job.report(window));
    report.histogram.complete = false;
    report.sampling = job.options.sampling;
    report.estimates = job.bar.during(
        "estimating", [&] { return job.graph->estimate(job.query(window), sampling); });
  }
  job.print_timing();
  job.write_reports(reports);
  return job.conclude(stop_requested() == success);
}

}  // namespace cycle_enum::app
