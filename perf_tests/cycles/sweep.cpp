// Every task, mode and algorithm on each shape at each size, to find cliffs.
#include "process.hpp"
#include "shapes.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>

namespace cycle_enum::benchmark {
namespace {

/// Some shapes have a quadratic number of cycles.
constexpr std::uint64_t most_listed = 1'000'000;

struct Task {
  std::string name;
  /// Returns a histogram: the whole graph's if `whole`, and otherwise just whether it is complete.
  std::function<Histogram(const host::Graph&, Query)> run;
  /// The same for the program, or empty.
  std::vector<std::string> flags;
  std::string algorithm = "auto";
  bool whole = false;
};

Histogram list_some(const host::Graph& graph, const Query& query) {
  std::uint64_t listed = 0;
  const bool ended = graph.list(query, [&](const io::CycleBlock& block) {
    listed += block.positions.size();
    return listed < most_listed;
  });
  return {.by_length = {}, .complete = ended || listed >= most_listed};
}

std::vector<Task> tasks_for(const Case& job, const std::string& output) {
  using Graph = const host::Graph;
  const auto count = [](Graph& graph, const Query& query) { return graph.count(query); };
  const auto list_flags = [&](const std::string& format) {
    return std::vector<std::string>{"--task",   "list", "--limit",  std::to_string(most_listed),
                                    "--format", format, "--output", output};
  };
  const Event first{job.list->sources[0], job.list->targets[0],
                    job.list->timed ? job.list->times[0] : 0};
  const std::string vertex = std::to_string(first.source);

  std::vector<Task> tasks;
  for (const std::string algorithm : {"auto", "johnson", "read-tarjan", "brute-force"}) {
    tasks.push_back({"count", count, {"--task", "count"}, algorithm, true});
    tasks.push_back({"list", list_some, list_flags("text"), algorithm});
  }
  for (const std::string format : {"csv", "json", "dot"}) {
    tasks.push_back({"list-" + format, {}, list_flags(format)});
  }
  tasks.push_back(
      {"per-vertex",
       [](Graph& graph, const Query& query) { return graph.count_per_vertex(query).histogram; },
       {"--per-vertex", output},
       "auto",
       true});
  tasks.push_back(
      {"per-edge",
       [](Graph& graph, const Query& query) { return graph.count_per_edge(query).histogram; },
       {"--per-edge", output},
       "auto",
       true});
  const auto through = [=](Graph& graph, Query query) {
    query.through = {first.source};
    return graph.count(query);
  };
  tasks.push_back({"through", through, {"--through", vertex}});
  // The first count, then one edge out and in again.
  const auto update = [=](Graph& graph, const Query& query) {
    const auto updater = graph.updater(query, std::nullopt, {});
    if (!updater->histogram().complete) return updater->histogram();
    updater->apply({.deletions = {first}});
    if (query.progress(0)) updater->apply({.insertions = {first}});
    Histogram histogram = updater->histogram();
    histogram.complete = query.progress(1);
    return histogram;
  };
  tasks.push_back({"update", update, {"--task", "update", "--deletes", "1"}, "auto", true});
  if (job.list->timed) {
    const auto distinct = [](Graph& graph, Query query) {
      query.distinct = true;
      return graph.count(query);
    };
    tasks.push_back({"distinct", distinct, {"--distinct"}});
  } else {
    const auto bfs = [=](Graph& graph, const Query&) {
      static_cast<void>(graph.bfs({&first.source, 1}, {}));
      return Histogram();
    };
    tasks.push_back({"bfs", bfs, {"--task", "bfs", "--source", vertex}});
  }
  return tasks;
}

class Sweep {
 public:
  explicit Sweep(const Settings& settings) : settings_(&settings), filter_(settings.filter) {}

  void run(const Case& job, Index size, host::Backend backend) {
    const auto scratch =
        settings_->program.empty() ? nullptr : std::make_unique<Scratch>(*job.list);
    std::unique_ptr<host::Graph> graph;
    std::optional<Histogram> first;
    for (const Task& task : tasks_for(job, scratch ? scratch->result_file() : "")) {
      if (!std::regex_search(job.name + "/" + task.name + "/" + task.algorithm, filter_)) continue;
      const std::string row = fmt::format("{},{},{}", job.name, task.name, host::name_of(backend));
      if (task.run) {
        if (!graph) {
          graph = host::load(job.list, backend);
          // Or the first task alone would pay for memory that the process has not had before.
          static_cast<void>(graph->count(limited(job.query, settings_->time_limit / 2)));
        }
        Query query = job.query;
        query.algorithm = algorithm_named(task.algorithm);
        const app::Stopwatch clock;
        std::string result = "ok";
        try {
          const Histogram histogram = task.run(*graph, limited(query, settings_->time_limit));
          if (task.whole && histogram.complete && !first) first = histogram;
          if (task.whole && histogram != first) result = "DIFFERS";
          if (!histogram.complete) result = "unfinished";
        } catch (const std::exception& error) {
          app::print_line(row + ": " + error.what());
          result = "FAILED";
        }
        record(row + ",library", task.algorithm, size, clock.seconds(), result);
      }
      if (scratch) {
        std::vector<std::string> flags = task.flags;
        flags.insert(flags.end(), {"--algorithm", task.algorithm});
        const Finished process = scratch->run_program(
            *settings_, host::name_of(backend), task.name == "bfs" ? Query() : job.query, flags);
        const bool late = process.seconds >= settings_->time_limit;
        if (process.status != 0 && !late) app::print_line(row + ": " + process.text);
        record(row + ",program", task.algorithm, size, process.seconds,
               process.status == 0 ? "ok"
               : late              ? "unfinished"
                                   : "FAILED");
      }
    }
  }

  bool right = true;

 private:
  /// Adds the time's ratio to the size before, and to `auto` at this size.
  void record(const std::string& row, const std::string& algorithm, Index size, double seconds,
              const std::string& result) {
    auto& latest = latest_seconds_[row];
    const auto ratio = [&](const std::string& other) {
      return latest.contains(other) ? fmt::format("{:.2f}", seconds / latest[other]) : "";
    };
    fmt::print("{},{},{},{:.6f},{},{},{}\n", row, algorithm, size, seconds, ratio(algorithm),
               algorithm == "auto" ? "" : ratio("auto"), result);
    latest[algorithm] = seconds;
    right = right && (result == "ok" || result == "unfinished");
  }

  const Settings* settings_;
  std::regex filter_;
  std::map<std::string, std::map<std::string, double>> latest_seconds_;
};

}  // namespace

bool run_shapes(const Settings& settings, const Machine& machine) {
  fmt::print(
      "case,task,backend,runner,algorithm,events,seconds,times_smaller_size,times_auto,result\n");
  Sweep sweep(settings);
  for (const Index size : settings.sizes) {
    if (size < 100) throw std::invalid_argument("--sizes: a shape needs at least 100 events");
    for (const Shape& shape : make_shapes(size)) {
      for (const Mode mode : {Mode::simple, Mode::time_window, Mode::temporal}) {
        const bool timed = mode != Mode::simple;
        const Query query{.mode = mode,
                          .window = timed ? shape.window : unbounded_window,
                          .max_length = shape.max_length,
                          .memory_limit = settings.memory_limit};
        const Case job{shape.name + "/" + flags_of(query)[1], to_edge_list(shape.rows, timed),
                       query};
        for (const host::Backend backend : machine.backends) sweep.run(job, size, backend);
      }
    }
  }
  return sweep.right;
}

}  // namespace cycle_enum::benchmark
