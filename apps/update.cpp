// --task update. A refused batch is reported, and the next one is taken.
#include "job.hpp"
#include "live_graph.hpp"
#include "random_batch.hpp"

#include <cycle_enum/io/write/fingerprint.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cycle_enum::app {
namespace {

std::optional<Histogram> known_histogram(const Job& job) {
  if (job.options.histogram.empty()) return std::nullopt;
  io::Report question = job.report();
  question.fingerprint = io::fingerprint(job.list);
  return io::read_histogram(job.options.histogram, question);
}

class UpdateRun {
 public:
  UpdateRun(Job& job, LiveGraph& live) : job_(job), live_(live) {}

  void take_random_batch() {
    const BatchRecipe& recipe = job_.options.batch;
    Changes changes = random_batch(job_.list, recipe, job_.options.read.undirected);
    ++batches_;
    const Stopwatch clock;
    live_.apply(std::move(changes));
    answer(recipe.deletions, recipe.insertions, clock.seconds());
  }

  void take_batches(io::ChangeFile& file) {
    while (const auto batch = file.next(job_.list.timed ? &job_.list.time_format : nullptr)) {
      ++batches_;
      const Stopwatch clock;
      try {
        if (batch->error) throw io::FileError(*batch->error);
        live_.apply(batch->changes, file.name());
      } catch (const io::FileError& error) {
        print_note(fmt::format("batch {} is refused: {}", batches_, error.what()));
        output_.write(io::format_refusal(batches_, error.what(), job_.options.format));
        status_ = failure;
        continue;
      }
      const double seconds = clock.seconds();
      const auto insertions = std::ranges::count_if(batch->changes, &io::Change::insertion);
      answer(std::ssize(batch->changes) - insertions, insertions, seconds);
    }
  }

  ExitStatus finish() {
    const io::EdgeList& list = job_.list;
    job_.print_timing();
    defer_stops();
    if (!job_.options.output_graph.empty()) {
      io::write_graph(job_.options.output_graph, live_.events(), list.names,
                      list.timed ? &list.time_format : nullptr);
    }
    return status_;
  }

 private:
  void answer(std::int64_t deletions, std::int64_t insertions, double seconds) {
    io::Report report = job_.report();
    report.histogram = live_.histogram();
    report.batch = batches_;
    report.edges.reset();
    print_line(fmt::format("deletions={} insertions={}\nupdate_seconds={:.6f}", deletions,
                           insertions, seconds));
    output_.write(
        io::format_reports({&report, 1}, job_.options.format, !std::exchange(answered_, true)));
    if (!job_.options.compare_recompute) return;

    const std::unique_ptr<LoadedGraph> graph = live_.rebuilt();
    const Stopwatch clock;
    const bool match = graph->count(job_.query()) == report.histogram;
    print_line(
        fmt::format("recompute_seconds={:.6f}\nmatch={}", clock.seconds(), match ? "yes" : "no"));
    if (!match) status_ = failure;
  }

  Job& job_;
  LiveGraph& live_;
  io::Output output_;
  std::int64_t batches_ = 0;
  bool answered_ = false;
  ExitStatus status_ = success;
};

}  // namespace

ExitStatus run_update(Job& job) {
  const Options& options = job.options;
  if (job.list.has_unread_columns && io::same_file(options.output_graph, options.input)) {
    throw io::UsageError(fmt::format(
        "--output-graph would replace {} and lose its other columns: choose another name",
        options.input));
  }
  std::optional<io::ChangeFile> file;
  if (!options.changes.empty()) file.emplace(options.changes);

  const std::optional<Histogram> known = known_histogram(job);
  try {
    defer_stops(!known);
    LiveGraph live(job, known);
    defer_stops(false);
    // A stop that came too late for the count must still keep the batches from starting.
    if (!live.histogram().complete || stop_requested() != success) {
      print_note("no batch was applied");
      return job.conclude(false);
    }
    UpdateRun run(job, live);
    if (file)
      run.take_batches(*file);
    else
      run.take_random_batch();
    return run.finish();
  } catch (const ForeignHistogram& error) {
    throw io::FileError(fmt::format("{} is not this graph's histogram ({}): leave out --histogram",
                                    options.histogram, error.what()));
  }
}

}  // namespace cycle_enum::app
