// --task update. A refused batch is reported, and the next one is taken.
#include "job.hpp"
#include "random_batch.hpp"

#include <cycle_enum/host/live_graph.hpp>
#include <cycle_enum/io/write/graph_writer.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cycle_enum::app {
namespace {

bool has_repeated_rows(const Job& job) {
  const io::EdgeList& list = *job.list;
  if (!list.has_amounts && !list.has_kinds && !list.keeps_loops)
    return std::ssize(list.sources) > job.graph->edge_count();
  return list.sources.size() > detail::without_times_and_repeats(list.events()).size();
}

void check_replacing_loses_nothing(const Job& job) {
  const Options& options = job.options;
  if (options.input == "-" || !io::would_replace(options.output_graph, options.input)) return;
  std::string lost = io::what_else_was_in_the_file(*job.list);
  if (!job.list->timed && has_repeated_rows(job))
    lost += lost.empty() ? "repeated rows" : ", repeated rows";
  if (lost.empty()) return;
  throw io::UsageError(fmt::format(
      "--output-graph would replace {} and lose its {}: choose another name", options.input, lost));
}

/// Whatever could keep the graph from being written shows here, before any batch is answered.
std::optional<io::GraphWriter> prepare_writer(const Job& job) try {
  if (job.options.output_graph.empty()) return std::nullopt;
  check_replacing_loses_nothing(job);
  if (job.list->reads_a_column_twice)
    throw io::UsageError(
        "--output-graph cannot write a column that --columns and --same use twice: give each use a "
        "column of its own");
  io::GraphWriter writer(job.options.output_graph, job.options.read);
  for (const io::VertexNames* names : {&job.list->names, &job.list->kind_names}) {
    for (Vertex v = 0; v < names->size(); ++v) writer.check_id((*names)[v]);
  }
  return writer;
} catch (const io::BadValue& error) {
  throw io::UsageError(
      fmt::format("--output-graph {}: the id {}", job.options.output_graph, error.what()));
}

std::optional<io::StoredHistogram> stored_histogram(const Job& job) {
  if (job.options.histogram.empty()) return std::nullopt;
  io::Report question = job.report();
  question.fingerprint = job.fingerprint();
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
        *job.graph, job.question(), trusted ? std::optional(stored->histogram) : std::nullopt);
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
  UpdateRun(Job& job, host::LiveGraph& live, std::optional<io::GraphWriter> writer)
      : job_(job), live_(live), writer_(std::move(writer)) {}

  /// These return false if a stop ended them.
  bool take_random_batch() {
    const BatchRecipe& recipe = job_.options.batch;
    Changes changes = random_batch(*job_.list, recipe);
    changes.itemize = is_json();
    ++batches_;
    const Stopwatch clock;
    return live_.apply(std::move(changes)) &&
           answer(recipe.deletions, recipe.insertions, clock.seconds());
  }

  bool take_batches(io::ChangeFile& file) {
    while (true) {
      const auto batch = file.next(times(), {job_.list->has_amounts, job_.list->has_kinds});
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
    if (writer_) writer_->write(live_.events(), live_.legend());
  }

  [[nodiscard]] bool has_applied_any() const { return has_applied_any_; }
  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  [[nodiscard]] bool is_json() const { return job_.options.format == io::Format::json; }
  io::TimeFormat* times() { return job_.list->timed ? &live_.time_format() : nullptr; }

  void check_can_be_written(std::span<const io::Change> batch) {
    for (std::size_t i = 0; writer_ && i < batch.size(); ++i) {
      try {
        writer_->check_id(batch[i].source);
        writer_->check_id(batch[i].target);
        if (job_.list->has_kinds) writer_->check_id(batch[i].kind);
      } catch (const io::BadValue& error) {
        throw host::RefusedChange(i, fmt::format("for --output-graph, the id {}", error.what()));
      }
    }
  }

  bool take(std::span<const io::Change> batch, const std::string& file) {
    const Stopwatch clock;
    try {
      check_can_be_written(batch);
      if (!live_.apply(batch, is_json())) return false;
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
    io::Report report = job_.report(live_.legend());
    report.histogram = live_.histogram();
    report.batch = batches_;
    report.gained = live_.last_change().gained;
    report.lost = live_.last_change().lost;
    if (is_json()) report.fingerprint = live_.fingerprint();
    print_line(fmt::format("deletions={} insertions={}\nupdate_seconds={:.6f}", deletions,
                           insertions, seconds));
    output_.write(io::format_reports({&report, 1}, job_.options.format, is_first));
    return !job_.options.compare_recompute || compare_with_recount();
  }

  bool compare_with_recount() {
    const std::unique_ptr<host::Graph> graph = live_.current();
    const Stopwatch clock;
    const Histogram recount = graph->count(host::to_query(job_.question(), graph->input()));
    if (!recount.complete) return false;
    const bool match = recount == live_.histogram();
    print_line(
        fmt::format("recompute_seconds={:.6f}\nmatch={}", clock.seconds(), match ? "yes" : "no"));
    if (!match) status_ = failure;
    return true;
  }

  Job& job_;
  host::LiveGraph& live_;
  std::optional<io::GraphWriter> writer_;
  io::Output output_;
  std::int64_t batches_ = 0;
  bool has_applied_any_ = false;
  ExitStatus status_ = success;
};

}  // namespace

ExitStatus run_update(Job& job) try {
  const Options& options = job.options;
  std::optional<io::GraphWriter> writer = prepare_writer(job);
  std::optional<io::ChangeFile> file;
  if (!options.changes.empty()) file.emplace(options.changes, stop_descriptor());

  const std::unique_ptr<host::LiveGraph> live = go_live(job);
  UpdateRun run(job, *live, std::move(writer));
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
