#include "job.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace cycle_enum::app {

using namespace std::chrono_literals;

Job::Job(const Options& chosen, Backend& started, Cluster& ranks)
    : options(chosen), backend(started), cluster(ranks) {
  const Stopwatch reading;
  list = io::read_edge_list(options.input, options.read);
  started.adapt_to(list);
  graph = backend.load(list);
  upload_seconds_ = graph->upload_seconds();
  read_seconds_ = reading.seconds() - upload_seconds_;
  edge_count_ = graph->edge_count();

  if (cluster.size() > 1 && !cluster.all_have(io::fingerprint(list))) {
    throw io::FileError(options.input + " is not the same file on all ranks");
  }
  if (cluster.is_first()) {
    print_note(io::summarize(list, edge_count_));
    if (const auto doubt = io::doubt_about(list.names)) print_note(*doubt);
  }
  check_windows();
  since_read_ = Stopwatch();
}

void Job::check_windows() const {
  if (list.time_format.dates && options.time_unit) {
    throw io::UsageError("--time-unit is for numeric times, and these are dates: leave it out");
  }
  if (list.time_format.dates || options.time_unit || list.times.empty() || !cluster.is_first())
    return;
  const auto with_unit = std::ranges::find_if(options.windows, &io::SpanOfTime::has_unit);
  if (with_unit == options.windows.end()) return;
  // As seconds since 1970 these are past the year 5000, or in the first weeks, like a day's number.
  const io::WideInt seconds =
      std::ranges::max(list.times) / io::power_of_ten(list.time_format.places);
  if (seconds > 100'000'000'000 || seconds < with_unit->in_steps(1s)) {
    print_note(
        fmt::format("--time-window {} takes the times as seconds; if they are not, add --time-unit",
                    with_unit->text()));
  }
}

std::vector<Vertex> Job::vertices(std::string_view flag,
                                  const std::vector<std::string>& names) const {
  std::vector<Vertex> found;
  for (const std::string& name : names) {
    const std::optional<Vertex> vertex = list.names.find(name);
    if (!vertex) {
      throw io::FileError(fmt::format(
          "{}: {} has no vertex {}{}", flag, io::display_name(options.input), io::excerpt(name),
          name.find(',') == std::string::npos ? "" : "; put spaces between vertices"));
    }
    found.push_back(*vertex);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Query Job::query(std::size_t window) const {
  Query query = options.query;
  query.through = vertices("--through", options.through);
  if (cluster.size() > 1) query.shard = {cluster.rank(), cluster.size()};
  if (list.timed)
    query.window =
        options.windows[window].in_steps(options.time_unit.value_or(1s), list.time_format.places);
  return query;
}

io::Report Job::report(std::size_t window) const {
  io::Report report{.file = io::display_name(options.input),
                    .vertices = list.names.size(),
                    .edges = edge_count_,
                    .mode = options.mode,
                    .min_length = options.query.min_length,
                    .max_length = options.query.max_length,
                    .through = options.through,
                    .distinct = options.query.distinct,
                    .shard = options.query.shard,
                    .algorithm = options.algorithm,
                    .backend = backend.name()};
  if (list.timed) {
    report.window = options.windows[window].text();
    const Duration steps = query(window).window;
    report.exact_window = steps == unbounded_window
                              ? "all"
                              : io::to_string(io::Decimal{steps, list.time_format.places});
  }
  return report;
}

bool Job::may_draw_bar() const {
  const bool lists_to_terminal =
      options.task == Task::list && options.output.empty() && isatty(STDOUT_FILENO) != 0;
  return cluster.is_first() && !lists_to_terminal;
}

void Job::print_timing() const {
  if (!options.report_timing || !cluster.is_first()) return;
  const double search_seconds = since_read_.seconds();
  print_line(fmt::format("read_seconds={:.6f}\ncompute_seconds={:.6f}", read_seconds_,
                         search_seconds + upload_seconds_));
  if (backend.name() != "cuda") return;
  print_line(
      fmt::format("vertices: {}\nedges: {}\nkernel_ms: {:.3f}\nmemcpy_ms: {:.3f}\ntotal_ms: {:.3f}",
                  list.names.size(), edge_count_, 1e3 * search_seconds, 1e3 * upload_seconds_,
                  1e3 * (search_seconds + upload_seconds_)));
}

ExitStatus Job::conclude(bool complete) const {
  if (complete) return success;
  const ExitStatus status = cluster.worst(stop_requested());
  if (cluster.is_first()) {
    print_note(fmt::format("{}: the result is incomplete",
                           status == interrupted ? "interrupted" : "stopped by --time-limit"));
  }
  return status;
}

}  // namespace cycle_enum::app
