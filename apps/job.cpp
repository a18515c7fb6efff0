#include "job.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/plot.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace cycle_enum::app {

using namespace std::chrono_literals;

namespace {

bool may_draw_bar(const Options& options) {
  return options.task != Task::list || !options.output.empty() || isatty(STDOUT_FILENO) == 0;
}

/// For a run that looks endless.
std::string hint_for(const Options& options) {
  if (options.estimate) return "";
  const bool has_bound = options.query.max_length != unbounded_length;
  const bool may_estimate =
      options.task == Task::count && options.tables.empty() && !options.query.distinct;
  if (!may_estimate) return has_bound ? "" : "--max-cycle-length would help";
  return fmt::format("{}--max-cycle-length would help, and --estimate answers in 10 s",
                     has_bound ? "a lower " : "");
}

host::Backend backend_for(const Options& options) {
  if (options.session.backend != host::Backend::automatic) return options.session.backend;
  return options.session.device ? host::Backend::gpu : host::fastest_backend();
}

template <class T, class Allocator>
std::size_t hash_of(const std::vector<T, Allocator>& values) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

}  // namespace

Job::Job(const Options& chosen, Input input, Cluster& ranks)
    : options(chosen),
      cluster(ranks),
      list(std::move(input.list)),
      backend(backend_for(options)),
      bar(cluster.is_first() ? hint_for(options) : "", cluster.is_first() && may_draw_bar(options)),
      watchlist_(std::move(input.watchlist)),
      excluded_(std::move(input.excluded)),
      slice_(std::move(input.slice)),
      memory_limit_(options.query.memory_limit) {
  const Stopwatch building;
  graph = host::load(list, backend);
  upload_seconds_ = graph->upload_seconds();
  read_seconds_ = input.seconds + building.seconds() - upload_seconds_;
  edge_count_ = graph->edge_count();
  check_vertices("--through", options.through);
  check_vertices("--source", options.sources);

  if (cluster.size() > 1) {
    check_ranks_agree();
    // All ranks have their graphs by now.
    if (memory_limit_ == 0) memory_limit_ = host::memory_limit_among(cluster.local_size(), backend);
  }
  if (cluster.is_first()) print_summary();
  check_windows();
  since_read_ = Stopwatch();
}

void Job::print_summary() const {
  const bool ties_bar_hops =
      options.query.mode == Mode::temporal && options.query.ties == Ties::strict;
  const std::int64_t tied_rows = ties_bar_hops && !slice_ ? graph->tied_rows() : 0;
  print_note(io::summarize(*list, edge_count_, tied_rows));
  if (slice_) {
    print_note(
        fmt::format("share {} of {} keeps {} of the rows: those vertices, edges and times are "
                    "of its slice of time",
                    options.query.shard.index, options.query.shard.count,
                    list->sources.size() / list->events_per_row()));
  }
  if (const auto doubt = io::doubt_about(list->names)) print_note(*doubt);
  note_unknown("--through-file", watchlist_);
  note_unknown(options.exclude.empty() ? "--exclude-file" : "--exclude", excluded_);
}

void Job::note_unknown(std::string_view flag, const std::vector<std::string>& names) const {
  constexpr std::size_t most_shown = 5;
  std::vector<std::string> unknown = host::unknown_among(list->names, names);
  const std::size_t count = unknown.size();
  if (count == 0) return;
  unknown.resize(std::min(count, most_shown));
  for (std::string& name : unknown) name = io::excerpt(name);
  print_note(fmt::format("{}: {} lacks {} of the {} names: {}{}", flag,
                         io::display_name(options.input), count, names.size(),
                         fmt::join(unknown, ", "), count > most_shown ? ", ..." : ""));
}

/// Shards only sum to the whole if the same code cuts them from the same arrays.
void Job::check_ranks_agree() {
  const auto agree = [&](std::string_view what, const std::string& value, std::string_view fix) {
    if (const auto other = cluster.dissent(value)) {
      throw io::FileError(fmt::format("the MPI ranks have different {}, '{}' and '{}': {}", what,
                                      value, *other, fix));
    }
  };
  agree("versions", CYCLE_ENUM_VERSION, "install the same cycle-enum on all machines");
  agree("backends", host::name_of(backend), "name one that all have with --backend");
  const std::string input =
      slice_ ? std::to_string(slice_->hash)
             : fmt::format("{} {} {} {} {} {}", list->names.size(), hash_of(list->sources),
                           hash_of(list->targets), hash_of(list->times), hash_of(list->amounts),
                           hash_of(list->kinds));
  if (cluster.dissent(input))
    throw io::FileError(options.input + " is not the same file on all ranks");
  std::string queries;
  for (std::size_t window = 0; window < window_count(); ++window) {
    io::Report question = report(window);
    // Each rank may keep the file elsewhere.
    question.file.clear();
    queries += io::format_reports({&question, 1}, io::Format::json);
  }
  queries += fmt::format("{} {}", name_of(options.query.solver),
                         static_cast<int>(options.query.scheduler));
  for (const auto& [credit, path] : options.tables)
    queries += fmt::format(" {}", static_cast<int>(credit));
  if (cluster.dissent(queries))
    throw io::UsageError("the MPI ranks have different queries: give all of them the same flags");
}

void Job::check_windows() const {
  // Before the first search, and not in the middle of the windows.
  for (std::size_t window = 0; window < window_count(); ++window)
    static_cast<void>(graph->query(options.question(window)));
  if (list->time_format.dates || options.time_unit || list->times.empty() || !cluster.is_first())
    return;
  const auto window = std::ranges::find_if(options.windows, &io::SpanOfTime::has_unit);
  const bool is_window = window != options.windows.end();
  const std::optional<io::SpanOfTime> with_unit = is_window ? *window : options.max_gap;
  if (!with_unit || !with_unit->has_unit()) return;
  // As seconds since 1970 these are in the first weeks, like a day's number.
  const io::WideInt seconds =
      std::ranges::max(list->times) / io::power_of_ten(list->time_format.places);
  if (seconds < with_unit->in_steps(1s)) {
    print_note(fmt::format("{} {} takes the times as seconds; if they are not, add --time-unit",
                           is_window ? "--time-window" : "--max-gap", with_unit->text()));
  }
}

void Job::check_vertices(std::string_view flag, const std::vector<std::string>& names) const {
  try {
    host::find_vertices(list->names, names);
  } catch (const host::UnknownVertex& unknown) {
    throw io::FileError(fmt::format(
        "{}: {} has no vertex {}{}", flag, io::display_name(options.input),
        io::excerpt(unknown.name),
        unknown.name.find(',') == std::string::npos ? "" : "; put spaces between vertices"));
  }
}

host::Question Job::question(std::size_t window) const {
  host::Question question = options.question(window);
  question.watchlist = watchlist_;
  question.exclude = excluded_;
  Query& query = question.query;
  if (slice_) query.shard = {};
  query.memory_limit = memory_limit_;
  query.progress = [this](double done) {
    bar.update(done);
    return stop_requested() == success && !cluster.another_failed();
  };
  if (options.explain) query.explain = [this](const SolverReport& report) { explain(report); };
  return question;
}

Query Job::query(std::size_t window) const { return host::to_query(question(window), *list); }

void Job::explain(const SolverReport& report) const {
  bar.erase();
  print_line(to_line(report) + (cluster.size() > 1 ? fmt::format(" rank={}", cluster.rank()) : ""));
}

io::Report Job::report(std::size_t window) const {
  io::Report of_input = report(*list, window);
  if (slice_)
    of_input.vertices.reset();
  else
    of_input.edges = list->undirected ? edge_count_ / 2 : edge_count_;
  return of_input;
}

io::Report Job::report(const io::Legend& legend, std::size_t window) const {
  io::Report report{.file = io::display_name(options.input),
                    .vertices = legend.names.size(),
                    .mode = options.mode_name,
                    .min_length = options.query.min_length,
                    .max_length = options.query.max_length,
                    .through = options.through,
                    .distinct = options.query.distinct,
                    .undirected = legend.undirected,
                    .both_directions = legend.symmetric && !legend.undirected,
                    .amount_ratio = options.query.amount_ratio,
                    .ties = options.query.ties,
                    .min_amount = options.query.min_amount,
                    .exclude = excluded_,
                    .amount_column = options.read.amount,
                    .same_column = options.read.kind,
                    .shard = cluster.size() > 1 ? Shard() : options.query.shard,
                    .algorithm = options.algorithm_name,
                    .backend = host::name_of(backend)};
  report.through.insert(report.through.end(), watchlist_.begin(), watchlist_.end());
  if (!list->timed) return report;
  const Query query = host::to_query(options.question(window), legend);
  const auto exact = [&](Duration steps) {
    return steps == unbounded_window ? "all"
                                     : io::to_string(io::Decimal{steps, legend.time_format.places});
  };
  report.window = options.windows[window].text();
  report.exact_window = exact(query.window);
  if (options.max_gap) {
    report.max_gap = options.max_gap->text();
    report.exact_max_gap = exact(query.max_gap);
  }
  return report;
}

void Job::write_reports(std::vector<io::Report>& reports) const {
  if (!cluster.is_first()) return;
  if (options.format == io::Format::json) {
    const std::string of_input = fingerprint();
    for (io::Report& report : reports) report.fingerprint = of_input;
  }
  io::write_file(options.output.empty() ? "-" : options.output,
                 io::format_reports(reports, options.format));
  if (!options.plot.empty()) io::write_file(options.plot, io::plot_svg(reports));
}

void Job::print_timing() const {
  if (!options.report_timing || !cluster.is_first()) return;
  const double search_seconds = since_read_.seconds();
  print_line(fmt::format("read_seconds={:.6f}\ncompute_seconds={:.6f}", read_seconds_,
                         search_seconds + upload_seconds_));
  if (backend != host::Backend::gpu) return;
  print_line(
      fmt::format("vertices: {}\nedges: {}\nkernel_ms: {:.3f}\nmemcpy_ms: {:.3f}\ntotal_ms: {:.3f}",
                  list->names.size(), edge_count_, 1e3 * search_seconds, 1e3 * upload_seconds_,
                  1e3 * (search_seconds + upload_seconds_)));
}

ExitStatus Job::conclude(bool complete) const {
  if (complete) return success;
  const ExitStatus status = cluster.worst(stop_requested());
  if (cluster.is_first()) {
    print_note(fmt::format("{}: the result is incomplete",
                           status == out_of_time ? "stopped by --time-limit" : "interrupted"));
  }
  return status;
}

}  // namespace cycle_enum::app
