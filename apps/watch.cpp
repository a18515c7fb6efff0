// --task watch. A stop is heard between batches, so that every row that was read is answered.
#include "job.hpp"

#include <cycle_enum/host/watch.hpp>
#include <cycle_enum/io/read/row_stream.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cycle_enum::app {
namespace {

/// A large batch is searched together with the window before it, which is then a small part of the
/// work. A larger one would only take more memory, and be answered later.
constexpr std::size_t windows_per_batch = 4;
constexpr std::size_t least_full_batch = 1 << 16;
/// Less than service managers wait before they kill.
constexpr double grace_seconds = 8;

host::Question question_of(const Options& options) {
  host::Question question = options.question();
  question.watchlist = options.read_watchlist();
  question.exclude = options.read_excluded();
  // A time limit is a promise, even if a batch is left half answered. A signal waits a while for
  // it.
  question.query.progress = [since_stop = std::make_shared<std::optional<Stopwatch>>()](double) {
    if (stop_requested() == success) return true;
    if (!*since_stop) since_stop->emplace();
    return stop_requested() != out_of_time && (*since_stop)->seconds() < grace_seconds;
  };
  if (options.explain)
    question.query.explain = [](const SolverReport& report) { print_line(to_line(report)); };
  return question;
}

/// Where the cycles and the table go. A reader that leaves ends only its own output.
class Printer {
 public:
  explicit Printer(const Options& options) : options_(options) {
    const auto table = options.tables.find(Credit::closing_row);
    const std::string path = options.output.empty() ? "-" : options.output;
    if (table != options.tables.end()) table_.emplace(table->second, options.query);
    if (table_ && table->second == path) return;
    cycles_.emplace(path, /*grows=*/true);
    io::EdgeList columns;
    columns.timed = true;
    columns.has_amounts = !options.read.amount.empty();
    const io::CycleWriter header(*cycles_, options.format, columns);
  }

  [[nodiscard]] host::AlertConsumer consumer() {
    if (!cycles_) return {};
    return [this](const io::EdgeList& hops, const io::CycleBlock& block) {
      write_to(cycles_, [&](io::Output& output) {
        io::CycleWriter writer(output, options_.format, hops, {}, listed_);
        writer.write(block);
        writer.finish(/*complete=*/true);
        listed_ = writer.written();
      });
    };
  }

  void print(const host::WatchAnswer& answer) {
    if (!answer.closed.histogram.complete) {
      write_to(cycles_, [&](io::Output& output) {
        io::CycleWriter(output, options_.format, {}, {}, listed_).finish(/*complete=*/false);
      });
      return;
    }
    if (options_.query.limit != no_limit)
      write_to(cycles_, [&](io::Output& output) { output.write(unlisted_in(answer)); });
    write_to(table_, [&](auto& table) { table.write(answer.lines, answer.closed.cells); });
  }

  void commit() {
    if (cycles_) cycles_->commit();
    if (table_) table_->commit();
  }

  [[nodiscard]] bool has_lost_a_reader() const { return has_lost_a_reader_; }

 private:
  template <class Target, class Write>
  void write_to(std::optional<Target>& target, const Write& write) try {
    if (target) write(*target);
  } catch (const io::ClosedPipe&) {
    target.reset();
    has_lost_a_reader_ = true;
  }

  [[nodiscard]] std::string unlisted_in(const host::WatchAnswer& answer) const {
    std::string text;
    const std::vector<Cell>& cells = answer.closed.cells;
    Count cycles = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cycles += cells[i].cycles;
      if (i + 1 < cells.size() && cells[i + 1].index == cells[i].index) continue;
      if (const Count limit = options_.query.limit; cycles > limit)
        text += io::format_unlisted(answer.lines[cells[i].index], cycles - limit, options_.format);
      cycles = 0;
    }
    return text;
  }

  const Options& options_;
  std::optional<io::Output> cycles_;
  std::optional<io::GrowingRowTable> table_;
  std::uint64_t listed_ = 0;
  bool has_lost_a_reader_ = false;
};

class WatchRun {
 public:
  explicit WatchRun(const Options& options)
      : options_(options),
        watch_(question_of(options),
               {options.lateness, options.since,
                options.session.device ? host::Backend::gpu : options.session.backend}),
        stream_(options.input, options.read, stop_descriptor()),
        printer_(options) {}

  ExitStatus run() {
    defer_stops();
    while (is_complete_ && stop_requested() == success && !printer_.has_lost_a_reader()) {
      const Stopwatch reading;
      const auto batch =
          stream_.next(std::max(least_full_batch, windows_per_batch * watch_.row_count()));
      read_seconds_ += reading.seconds();
      if (!batch) break;
      for (const std::string& refusal : batch->refusals) print_note(refusal);
      bad_rows_ += std::ssize(batch->refusals);
      answer([&] { return watch_.feed(batch->list, printer_.consumer()); });
    }
    // A row that has not come may belong before those that are held, so a restart goes back to
    // here.
    const std::string resume_point = resume_point_;
    const std::size_t held = watch_.held_count();
    if (is_complete_) answer([&] { return watch_.flush(printer_.consumer()); });
    printer_.commit();
    print_summary();
    if (stop_requested() == success) return bad_rows_ + late_rows_ > 0 ? failure : success;
    print_how_to_go_on(resume_point, held);
    return stop_requested();
  }

 private:
  template <class Ask>
  void answer(const Ask& ask) {
    const Stopwatch searching;
    const host::WatchAnswer answer = ask();
    printer_.print(answer);
    for (const host::LateRow& row : answer.late) {
      print_note(
          fmt::format("{}, line {}: {}, so the row is left out; a {}--lateness would wait for it",
                      stream_.name(), row.line, row.why, options_.lateness ? "longer " : ""));
    }
    compute_seconds_ += searching.seconds();
    late_rows_ += std::ssize(answer.late);
    is_complete_ = answer.closed.histogram.complete;
    if (!is_complete_) return;
    rows_ += std::ssize(answer.lines);
    cycles_ = checked_sum(cycles_, answer.closed.histogram.total());
    resume_point_ = watch_.resume_point();
  }

  void print_summary() const {
    if (options_.report_timing) {
      print_line(fmt::format("read_seconds={:.6f}\ncompute_seconds={:.6f}", read_seconds_,
                             compute_seconds_));
    }
    print_note(fmt::format("watched {} row{}, which closed {} cycle{}; left out {} bad and {} late",
                           rows_, rows_ == 1 ? "" : "s", cycles_, cycles_ == 1 ? "" : "s",
                           bad_rows_, late_rows_));
  }

  void print_how_to_go_on(const std::string& since, std::size_t held) const {
    const bool may_repeat = held > 0 || !is_complete_;
    print_note(
        fmt::format("{}; to go on, replay {}{}",
                    stop_requested() == out_of_time ? "stopped by --time-limit" : "interrupted",
                    since.empty() ? "all rows"
                                  : fmt::format("from one window earlier with --since '{}'", since),
                    may_repeat ? ", which repeats what has been printed for later times" : ""));
  }

  const Options& options_;
  host::Watch watch_;
  io::RowStream stream_;
  Printer printer_;
  bool is_complete_ = true;
  std::string resume_point_ = options_.since;
  std::int64_t rows_ = 0;
  std::int64_t bad_rows_ = 0;
  std::int64_t late_rows_ = 0;
  Count cycles_ = 0;
  double read_seconds_ = 0;
  double compute_seconds_ = 0;
};

}  // namespace

ExitStatus run_watch(const Options& options) try {
  return WatchRun(options).run();
} catch (const io::ClosedPipe&) {
  // Its reader left before the header.
  return success;
}

}  // namespace cycle_enum::app
