// --task update. A refused batch is reported, and the next one is taken.
#include "job.hpp"
#include "random_batch.hpp"

#include <cycle_enum/host/live_graph.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cycle_enum::app {
namespace {

std::optional<io::StoredHistogram> stored_histogram(const Job& job) {
  if (job.options.histogram.empty()) return std::nullopt;
  io::Report question = job.report();
  question.fingerprint = job.graph->fingerprint(job.options.query.mode);
  return io::read_histogram(job.options.histogram, question);
}

/// Does the first count, unless --histogram names the graph's own. The updater does it itself, to
/// learn what a recount costs.
std::unique_ptr<host::LiveGraph> go_live(Job& job) {
  const std::optional<io::StoredHistogram> stored = stored_histogram(job);
  const bool trusted = stored && stored->is_own;
  if (stored && !trusted) {
    print_note(io::display_name(job.options.histogram) +
               " does not carry this graph's fingerprint, as JSON can, so a count checks it");
  }
  defer_stops();
  auto live = job.bar.during("counting", [&] {
    return std::make_unique<host::LiveGraph>(
        *job.graph, job.question(), trusted ? std::optional(stored->histogram) : std::nullopt,
        job.options.read.undirected);
  });
  job.graph.reset();
  const Histogram& counted = live->histogram();
  if (stored && counted.complete && counted != stored->histogram) {
    throw ForeignHistogram(
        fmt::format("it is of another graph or question: its total is {}, and a count gives {}{}",
                    stored->histogram.total(), counted.total(),
                    stored->histogram.total() == counted.total() ? " of other lengths" : ""));
  }
  return live;
}

class UpdateRun {
 public:
  UpdateRun(Job& job, host::LiveGraph& live) : job_(job), live_(live) {}

  /// These return false if a stop ended them.
  bool take_random_batch() {
    const BatchRecipe& recipe = job_.options.batch;
    Changes changes = random_batch(*job_.list, recipe, job_.options.read.undirected);
    ++batches_;
    const Stopwatch clock;
    return live_.apply(std::move(changes)) &&
           answer(recipe.deletions, recipe.insertions, clock.seconds());
  }

  bool take_batches(io::ChangeFile& file) {
    while (true) {
      defer_stops(false);
      const auto batch = file.next(times());
      defer_stops();
      // What a stop has cut off is no batch.
      if (stop_requested() != success) return false;
      if (!batch) return true;
      ++batches_;
      if (batch->error)
        refuse(*batch->error);
      else if (!take(batch->changes, file.name()))
        return false;
    }
  }

  void write_graph() {
    if (job_.options.output_graph.empty()) return;
    io::write_graph(job_.options.output_graph, live_.events(), live_.names(), times());
  }

  [[nodiscard]] bool has_applied_any() const { return has_applied_any_; }
  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  io::TimeFormat* times() { return job_.list->timed ? &live_.time_format() : nullptr; }

  bool take(std::span<const io::Change> batch, const std::string& file) {
    const Stopwatch clock;
    try {
      if (!live_.apply(batch)) return false;
    } catch (const host::RefusedChange& refused) {
      const io::Change& change = batch[refused.position];
      refuse(io::error_at(file, change.line, change.text, refused.what()).what());
      return true;
    }
    const double seconds = clock.seconds();
    const auto insertions = std::ranges::count_if(batch, &io::Change::insertion);
    return answer(std::ssize(batch) - insertions, insertions, seconds);
  }

  void refuse(std::string_view why) {
    print_note(fmt::format("batch {} is refused: {}", batches_, why));
    output_.write(io::format_refusal(batches_, why, job_.options.format));
    status_ = failure;
  }

  bool answer(std::int64_t deletions, std::int64_t insertions, double seconds) {
    const bool is_first = !std::exchange(has_applied_any_, true);
    io::Report report = job_.report(live_.names(), live_.time_format());
    report.histogram = live_.histogram();
    report.batch = batches_;
    if (job_.options.format == io::Format::json) report.fingerprint = live_.fingerprint();
    print_line(fmt::format("deletions={} insertions={}\nupdate_seconds={:.6f}", deletions,
                           insertions, seconds));
    output_.write(io::format_reports({&report, 1}, job_.options.format, is_first));
    return !job_.options.compare_recompute || compare_with_recount();
  }

  bool compare_with_recount() {
    const std::unique_ptr<host::Graph> graph = live_.current();
    const Stopwatch clock;
    const Histogram recount = graph->count(graph->query(job_.question()));
    if (!recount.complete) return false;
    const bool match = recount == live_.histogram();
    print_line(
        fmt::format("recompute_seconds={:.6f}\nmatch={}", clock.seconds(), match ? "yes" : "no"));
    if (!match) status_ = failure;
    return true;
  }

  Job& job_;
  host::LiveGraph& live_;
  io::Output output_;
  std::int64_t batches_ = 0;
  bool has_applied_any_ = false;
  ExitStatus status_ = success;
};

}  // namespace

ExitStatus run_update(Job& job) try {
  const Options& options = job.options;
  if (job.list->has_unread_columns && io::would_replace(options.output_graph, options.input)) {
    throw io::UsageError(fmt::format(
        "--output-graph would replace {} and lose its other columns: choose another name",
        options.input));
  }
  std::optional<io::ChangeFile> file;
  if (!options.changes.empty()) file.emplace(options.changes);

  const std::unique_ptr<host::LiveGraph> live = go_live(job);
  UpdateRun run(job, *live);
  bool finished = false;
  try {
    // A stop that came too late for the count must still keep the batches from starting.
    if (stop_requested() == success)
      finished = file ? run.take_batches(*file) : run.take_random_batch();
  } catch (...) {
    // Whoever was told of a batch may have thrown it away.
    if (run.has_applied_any()) run.write_graph();
    throw;
  }
  job.print_timing();
  run.write_graph();
  if (finished) return run.status();
  if (!run.has_applied_any()) print_note("no batch was applied");
  return job.conclude(false);
} catch (const ForeignHistogram& error) {
  throw io::FileError(fmt::format("{} is not this graph's histogram ({}): leave out --histogram",
                                  job.options.histogram, error.what()));
}

}  // namespace cycle_enum::app
