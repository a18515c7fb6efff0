// A watch on rows with names and dates: the host interface at each batch size, and the program
// behind a pipe, on a replay and on a trickle. All give the table of closing rows.
#include "process.hpp"

#include <cycle_enum/host/watch.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <fmt/compile.h>
#include <fmt/format.h>

#include <numeric>
#include <stdexcept>
#include <thread>

namespace cycle_enum::benchmark {
namespace {

/// A case's rows, round after round. Each is a window later than the last, and has names of its
/// own.
class Ledger {
 public:
  static constexpr std::string_view header = "source,target,time,amount\n";

  explicit Ledger(const Case& job) : list_(*job.list), window_(job.query.window) {
    if (job.query.mode != Mode::temporal || window_ == unbounded_window || list_.times.empty() ||
        !std::ranges::is_sorted(list_.times) || !job.query.exclude.empty() || job.query.same_kind)
      throw std::invalid_argument(
          "this needs temporal mode, a window, rows in order, and no --exclude or --same");
  }

  static std::string name(Vertex v, std::int64_t round = 0) {
    return fmt::format(FMT_COMPILE("ACC{}X{}"), round, v);
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(list_.times); }
  /// The rows of the first window, or half of all if that is less.
  [[nodiscard]] std::int64_t warm_up() const {
    const auto end = std::ranges::upper_bound(list_.times, list_.times[0] + Time(window_));
    return std::min(end - list_.times.begin(), size() / 2);
  }

  [[nodiscard]] std::string text(std::int64_t first, std::int64_t end) const {
    const Time period = list_.times.back() - list_.times[0] + Time(window_) + 1;
    std::string text;
    for (std::int64_t row = first; row < end; ++row) {
      const std::int64_t round = row / size();
      const Event event = list_.event(row % size());
      fmt::format_to(std::back_inserter(text), "{},{},", name(event.source, round),
                     name(event.target, round));
      io::TimeFormat{.dates = true}.append(text, start + round * period + event.time);
      fmt::format_to(std::back_inserter(text), ",{}\n", event.amount);
    }
    return text;
  }

  /// As a reader would give these rows.
  [[nodiscard]] io::EdgeList batch(std::int64_t first, std::int64_t end) const {
    io::EdgeList batch;
    batch.timed = batch.has_amounts = batch.time_format.dates = true;
    const auto number = [&](Vertex v) {
      const std::optional<Vertex> known = batch.names.find(name(v));
      return known ? *known : batch.names.add(name(v));
    };
    for (std::int64_t row = first; row < end; ++row) {
      const Event event = list_.event(row);
      batch.sources.push_back(number(event.source));
      batch.targets.push_back(number(event.target));
      batch.times.push_back(event.time + start);
      batch.amounts.push_back(event.amount);
      batch.lines.push_back(row + 2);
    }
    return batch;
  }

 private:
  static constexpr Time start = 1'735'689'600;

  const io::EdgeList& list_;
  Duration window_;
};

/// The second number of a line of the table.
std::uint64_t cycles_in(std::string_view line) {
  return std::strtoull(line.data() + line.find(',') + 1, nullptr, 10);
}

class WatchBench {
 public:
  WatchBench(const Settings& settings, const Case& job, host::Backend backend)
      : settings_(settings),
        job_(job),
        backend_(backend),
        ledger_(job),
        before_(ledger_.size() + 1) {
    for (const Cell& cell :
         host::load(job.list, backend)->count_per(Credit::closing_row, job.query).cells)
      before_[cell.index + 1] += cell.cycles;
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
  }

  /// After one window has been fed.
  bool batches(Index size) {
    host::Question question{.query = job_.query};
    question.window.emplace("window", std::to_string(job_.query.window));
    if (job_.query.max_gap != unbounded_window)
      question.max_gap.emplace("gap", std::to_string(job_.query.max_gap));
    host::Watch watch(question, {.backend = backend_});
    watch.feed(ledger_.batch(0, ledger_.warm_up()));
    Result result{"library", std::to_string(size)};
    std::int64_t row = ledger_.warm_up();
    while (row < ledger_.size() && result.seconds < settings_.time_limit) {
      const io::EdgeList batch = ledger_.batch(row, std::min(row + size, ledger_.size()));
      const app::Stopwatch clock;
      const Count cycles = watch.feed(batch).closed.histogram.total();
      result.add(std::ssize(batch.lines), cycles, clock.seconds());
      row += std::ssize(batch.lines);
    }
    return print(result, before_[row] - before_[ledger_.warm_up()]);
  }

  /// The whole process, on a file.
  bool replay() {
    const Scratch folder({});
    io::write_file(folder.graph_file(),
                   std::string(Ledger::header) + ledger_.text(0, ledger_.size()));
    Result result{"program", "replay"};
    result.seconds = median_seconds(settings_.repeats, [&] {
      return folder.run(command(folder.graph_file(), "-"), {}, settings_.time_limit).seconds;
    });
    Conversation program(command(folder.graph_file(), "-"));
    program.listen();
    for (std::string_view line; !(line = program.listen()).empty(); ++result.rows)
      result.cycles += cycles_in(line);
    return print(result, before_.back());
  }

  /// Each row is written once the last is answered. Its cycles are printed, and then its line of
  /// the table.
  bool trickle() {
    std::vector<std::string> words = command("-", "/dev/stdout");
    words.insert(words.end(), {"--limit", "10"});
    Conversation program(words);
    const auto next_answer = [&] {
      std::string_view line = program.listen();
      while (!line.empty() && (line[0] < '0' || line[0] > '9')) line = program.listen();
      if (line.empty()) throw std::runtime_error("the program has ended too soon");
      return cycles_in(line);
    };
    std::int64_t row = ledger_.warm_up();
    {
      const std::jthread writer(
          [&] { program.say(std::string(Ledger::header) + ledger_.text(0, row)); });
      for (std::int64_t i = 0; i < row; ++i) next_answer();
    }
    Result result{"program", "1"};
    for (; row < ledger_.size() && result.seconds < settings_.time_limit; ++row) {
      const std::string text = ledger_.text(row, row + 1);
      const app::Stopwatch clock;
      program.say(text);
      const Count cycles = next_answer();
      result.add(1, cycles, clock.seconds());
    }
    return print(result, before_[row] - before_[ledger_.warm_up()]);
  }

  /// Rounds of ever new names through a pipe, for the memory. Writing them takes a core.
  bool rounds() {
    Conversation program(command("-", "-"));
    const std::int64_t rows = settings_.rounds * ledger_.size();
    const app::Stopwatch clock;
    const std::jthread writer([&] {
      constexpr std::int64_t piece = 100'000;
      program.say(Ledger::header);
      for (std::int64_t row = 0; row < rows; row += piece)
        program.say(ledger_.text(row, std::min(row + piece, rows)));
    });
    Result result{"program", "pipe"};
    program.listen();
    for (; result.rows < rows; ++result.rows) {
      const std::string_view line = program.listen();
      if (line.empty()) throw std::runtime_error("the program has ended too soon");
      result.cycles += cycles_in(line);
      if (result.rows == rows / 10) result.memory = std::to_string(program.peak_kib());
    }
    result.seconds = clock.seconds();
    result.memory += fmt::format(",{}", program.peak_kib());
    return print(result, settings_.rounds * before_.back());
  }

 private:
  struct Result {
    std::string runner;
    std::string batch;
    std::int64_t rows = 0;
    Count cycles = 0;
    double seconds = 0;
    /// Of each batch, and of those that have closed a cycle.
    std::vector<double> latencies = {};
    std::vector<double> alerts = {};
    std::string memory = ",";

    void add(std::int64_t its_rows, Count its_cycles, double its_seconds) {
      rows += its_rows;
      cycles += its_cycles;
      seconds += its_seconds;
      latencies.push_back(its_seconds);
      if (its_cycles > 0) alerts.push_back(its_seconds);
    }
  };

  [[nodiscard]] std::vector<std::string> command(const std::string& input,
                                                 const std::string& table) const {
    std::vector<std::string> words = flags_of(job_.query);
    words.insert(words.begin(), {settings_.program, input, "--task", "watch", "--per-closing-row",
                                 table, "--backend", host::name_of(backend_), "--threads",
                                 std::to_string(host_threads())});
    return words;
  }

  [[nodiscard]] bool print(const Result& result, Count expected) const {
    const auto percentiles = [](const std::vector<double>& seconds) {
      return seconds.empty() ? ","
                             : fmt::format("{:.6f},{:.6f}", percentile(seconds, 0.5),
                                           percentile(seconds, 0.99));
    };
    fmt::print("{},{},{},{},{},{},{:.0f},{},{},{},{}\n", io::quote(job_.name, io::Format::csv),
               host::name_of(backend_), result.runner, result.batch, result.rows, result.cycles,
               double(result.rows) / result.seconds, percentiles(result.latencies),
               percentiles(result.alerts), result.memory,
               result.cycles == expected ? "agrees" : "DIFFERS");
    return result.cycles == expected;
  }

  const Settings& settings_;
  const Case& job_;
  host::Backend backend_;
  Ledger ledger_;
  /// By row: the cycles that earlier ones close.
  std::vector<Count> before_;
};

}  // namespace

bool run_watch(const Settings& settings, const Machine& machine) {
  fmt::print(
      "case,backend,runner,batch,rows,cycles,rows_per_second,median_seconds,p99_seconds,"
      "alert_median_seconds,alert_p99_seconds,peak_kib_at_a_tenth,peak_kib,result\n");
  bool right = true;
  for_each_case(settings, "watch", [&](const Case& job) {
    for (const host::Backend backend : machine.backends) {
      WatchBench bench(settings, job, backend);
      for (const Index size : settings.sizes) right = bench.batches(size) && right;
      if (settings.program.empty()) continue;
      right = bench.replay() && right;
      right = bench.trickle() && right;
      if (settings.rounds > 0) right = bench.rounds() && right;
    }
  });
  return right;
}

}  // namespace cycle_enum::benchmark
