// Declares the flags, and reads a command line into Options.
#include "options.hpp"

#include "flag_values.hpp"
#include "help.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <limits>

namespace cycle_enum::app {
namespace {

using io::UsageError;

/// --algorithm sets one of these, and the others go back to their defaults.
struct Method {
  Algorithm search = Algorithm::automatic;
  BfsAlgorithm bfs = BfsAlgorithm::automatic;
  bool spgemm = false;
};

const Choices<Method> methods = {{{"auto"}, {}},
                                 {{"johnson"}, {Algorithm::johnson}},
                                 {{"read-tarjan", "readtarjan"}, {Algorithm::read_tarjan}},
                                 {{"brute-force", "bruteforce"}, {Algorithm::brute_force}},
                                 {{"spgemm"}, {.spgemm = true}},
                                 {{"top-down"}, {.bfs = BfsAlgorithm::top_down}},
                                 {{"bottom-up"}, {.bfs = BfsAlgorithm::bottom_up}},
                                 {{"dawn"}, {.bfs = BfsAlgorithm::dawn}}};

Choices<Solver> solvers() {
  Choices<Solver> choices;
  // Past the last enumerator, the name is the first one's again.
  for (auto solver = Solver::automatic; choices.empty() || name_of(solver) != choices[0].first[0];
       solver = Solver(static_cast<int>(solver) + 1))
    choices.push_back({{std::string(name_of(solver))}, solver});
  return choices;
}

host::Backend parse_backend(const std::string& flag, const std::string& text) {
  using host::Backend;
  // A Kokkos with other spaces than these has other names for its backends.
  if (const auto backend = host::backend_named(text)) return *backend;
  const auto [name, backend] = choose<Backend>(flag, text,
                                               {{{"auto"}, Backend::automatic},
                                                {{"sequential", "seq", "cpu"}, Backend::sequential},
                                                {{"openmp", "omp"}, Backend::cpu},
                                                {{"cuda", "gpu"}, Backend::gpu}});
  if (host::backend_named(name) == backend) return backend;
  throw UsageError("this build has no " + name +
                   " backend: use --backend auto, or build against a Kokkos that has it");
}

class Parser {
 public:
  Parser() {
    app_.formatter(formatter_);
    app_.footer(examples);

    add_question();
    add_estimates();
    add_rules_and_filters();
    add_input();
    add_output();
    add_other_tasks();
    add_running();
    app_.set_version_flag("--version", "cycle-enum " CYCLE_ENUM_VERSION, "the version");
    app_.set_help_flag("-h,--help", "this text");
    app_.set_help_all_flag("--help-all", "also the flags for odd files, tuning and benchmarks");
    for (const char* flag : rare_flags) formatter_->rare.insert(app_.get_option(flag));
  }

  std::optional<Options> parse(int argc, char** argv);

 private:
  /// Gets the flag's main name and its value.
  using Setter = std::function<void(const std::string&, const std::string&)>;
  using Text = const std::string&;

  void section(const std::string& title) { app_.option_defaults()->group(title); }

  CLI::Option* add(Text names, Text value, Text help, const Setter& set) {
    const std::string flag = names.substr(0, names.find(','));
    return app_
        .add_option_function<std::string>(
            names, [=](Text text) { set(flag, text); }, help)
        ->option_text(value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  CLI::Option* add_path(Text names, Text help, std::string& path) {
    return add(names, "FILE", help, [&path](Text flag, Text text) {
      if (text.empty()) throw UsageError(flag + " needs a file name");
      path = text;
    });
  }

  template <class Integer, class Target>
  void add_integer(Text names, Text help, Target& target, Integer least,
                   Integer most = std::numeric_limits<Integer>::max()) {
    add(names, "N", help,
        [=, &target](Text flag, Text text) { target = parse_integer(flag, text, least, most); });
  }

  void add_column(Text name, Text help, std::string& column) {
    add(name, "COLUMN", help, [&column](Text flag, Text text) {
      if (text.empty()) throw UsageError(flag + " needs a column's name, or its number from 1");
      column = text;
    });
  }

  void add_table(Text name, Text help, Credit credit) { add_path(name, help, o_.tables[credit]); }

  void add_question();
  void add_estimates();
  void add_rules_and_filters();
  void add_input();
  void add_output();
  void add_other_tasks();
  void add_running();

  std::shared_ptr<HelpFormatter> formatter_ = std::make_shared<HelpFormatter>();
  CLI::App app_{introduction, "cycle-enum"};
  Options o_;
};

void Parser::add_question() {
  section("What to find");
  add("--task", "TASK", "count (default), list, update, watch or bfs",
      [this](Text flag, Text text) {
        o_.task = choose<Task>(flag, text,
                               {{{"count", "recompute"}, Task::count},
                                {{"list"}, Task::list},
                                {{"update", "incremental"}, Task::update},
                                {{"watch"}, Task::watch},
                                {{"bfs"}, Task::bfs}})
                      .second;
      });
  add("--mode,-m", "MODE", "simple (default), simple-time-window or temporal",
      [this](Text flag, Text text) {
        std::tie(o_.mode_name, o_.query.mode) =
            choose<Mode>(flag, text,
                         {{{"simple"}, Mode::simple},
                          {{"simple-time-window", "time-window", "window"}, Mode::time_window},
                          {{"temporal"}, Mode::temporal}});
      });
  add("--time-window,--window", "W,...",
      "in the file's units, or like 90s, 30m, 12h, 7d, 2w, or all", [this](Text flag, Text text) {
        for (Text window : split_list(flag, text)) o_.windows.emplace_back(flag, window);
      });
  add_integer("--max-cycle-length,--max-length", "default: no bound", o_.query.max_length, 1);
  add_integer("--min-cycle-length", "default: 2; with 1, self-loops are cycles",
              o_.query.min_length, 1);
  app_.add_option("--through", o_.through, "only cycles that visit one of these")
      ->option_text("VERTEX...");
  add_path("--through-file", "the same, with a name on each line", o_.through_file);
  app_.add_flag("--distinct", o_.query.distinct, "in a timed mode, each cycle of vertices once");
}

void Parser::add_estimates() {
  section("When a count would take too long");
  app_.add_flag("--estimate", o_.estimate,
                "95% intervals instead, within --time-limit (default: 10 s)");
  add("--tolerance", "SHARE", "it ends once all are this narrow; default: 0.01",
      [this](Text flag, Text text) { o_.sampling.tolerance = parse_amount(flag, text); });
  add_integer("--seed", "of its draws; default: 0", o_.sampling.seed, std::uint64_t{0});
}

void Parser::add_rules_and_filters() {
  section("Rules between hops, in temporal mode");
  add("--max-gap", "SPAN", "each hop is at most this long after the one before",
      [this](Text flag, Text text) { o_.max_gap.emplace(flag, text); });
  add("--amount-ratio", "LOW:HIGH",
      "each hop's --amount is this many times the one before, like 0.8:1",
      [this](Text flag, Text text) { o_.query.amount_ratio = parse_ratio(flag, text); });
  add("--ties", "RULE", "strict (default): times rise; row-order: equal ones follow their rows",
      [this](Text flag, Text text) {
        o_.query.ties =
            choose<Ties>(flag, text, {{{"strict"}, Ties::strict}, {{"row-order"}, Ties::row_order}})
                .second;
      });

  section("Which rows take part");
  add("--min-amount", "X", "leave out the rows with a smaller --amount",
      [this](Text flag, Text text) { o_.query.min_amount = parse_amount(flag, text); });
  app_.add_option("--exclude", o_.exclude, "leave out these vertices' rows")
      ->option_text("VERTEX...");
  add_path("--exclude-file", "the same, with a name on each line", o_.exclude_file);
  add_column("--same", "all hops of a cycle have one value there: a token, a currency",
             o_.read.kind);
}

void Parser::add_input() {
  section("Input");
  add_path("--input,-i,FILE", "the same as FILE; - is standard input", o_.input)
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add("--columns", "S,T[,TIME]",
      "by name or number from 1, and 2+3 for an id of two; default: found",
      [this](Text flag, Text text) {
        o_.read.columns = split_list(flag, text);
        if (o_.read.columns.size() < 2 || o_.read.columns.size() > 3) {
          throw UsageError(fmt::format("{}: {} is not SOURCE,TARGET or SOURCE,TARGET,TIME", flag,
                                       io::excerpt(text)));
        }
      });
  add_column("--amount", "has the amounts, which a timed listing shows", o_.read.amount);
  add("--separator", "CHAR", "between fields: a character, tab or whitespace; default: by the rows",
      [this](Text flag, Text text) { o_.read.separator = io::parse_separator(flag, text); });
  add_integer("--skip-lines", "pass over the file's first N lines", o_.read.skip_lines,
              std::int64_t{0});
  add("--encoding", "NAME", "like windows-1252 or utf-16; default: utf-8",
      [this](Text /*flag*/, Text text) { o_.read.encoding = text; });
  add("--time-unit", "UNIT", "of numeric times: ns, us, ms, s (default), m, h, d or w",
      [this](Text flag, Text text) {
        o_.time_unit = io::parse_time_unit(text);
        if (!o_.time_unit)
          throw UsageError(fmt::format("{}: {} is not one of ns, us, ms, s, m, h, d, w", flag,
                                       io::excerpt(text)));
      });
  add("--date-order", "ORDER", "dmy or mdy for dates like 01/02/2024, ymd for 20240102",
      [this](Text flag, Text text) {
        o_.read.date_order = choose<io::DateOrder>(flag, text,
                                                   {{{"dmy"}, io::DateOrder::day_first},
                                                    {{"mdy"}, io::DateOrder::month_first},
                                                    {{"ymd"}, io::DateOrder::year_first}})
                                 .second;
      });
  app_.add_flag("--undirected", o_.read.undirected, "each row is an edge without a direction");
  app_.add_flag("--both-directions", o_.read.both_directions, "each row is two directed ones");
}

void Parser::add_output() {
  using io::Format;
  section("Output");
  add("--format", "FORMAT", "text (default), csv or json; for list also dot",
      [this](Text flag, Text text) {
        o_.format = choose<Format>(flag, text,
                                   {{{"text"}, Format::text},
                                    {{"csv"}, Format::csv},
                                    {{"json", "jsonl"}, Format::json},
                                    {{"dot"}, Format::dot}})
                        .second;
      });
  add_path("--output", "count, list, watch: instead of standard output; bfs: distances and parents",
           o_.output);
  add_table("--per-vertex", "count: the vertices ranked by their cycles, as CSV", Credit::vertex);
  add_table("--per-edge", "count: the same for the edges", Credit::edge);
  add_table("--per-row", "temporal count: the cycles on each row, in the input's order",
            Credit::row);
  add_table("--per-closing-row", "the same, but only for a cycle's last row; also for watch",
            Credit::closing_row);
  add_path("--plot", "count: the histogram as SVG", o_.plot);
  add_integer("--limit", "list: only the N shortest cycles; watch: for each row", o_.query.limit,
              std::uint64_t{0});
  app_.add_flag("--sort", o_.query.sorted, "list: in one fixed order, by length first");
}

void Parser::add_other_tasks() {
  section("--task update");
  add_path("--changes", "lines '- a b', '+ a b' and 'commit'; - is standard input", o_.changes);
  add_path("--histogram", "the graph's histogram; as JSON it skips the first count", o_.histogram);
  add_path("--output-graph", "the graph after the last batch", o_.output_graph);
  app_.add_flag("--compare-recompute", o_.compare_recompute, "check each batch against a recount");
  add_integer("--deletes,--deletions", "instead of --changes: one random batch with N deletions",
              o_.batch.deletions, 0);
  add_integer("--inserts,--insertions", "and N insertions,", o_.batch.insertions, 0);
  add_integer("--batch-seed", "from this seed (default: 0),", o_.batch.seed, std::uint64_t{0});
  add_integer("--batch-locality", "among N consecutive vertices (default: all)", o_.batch.locality,
              2);

  section("--task watch");
  add("--lateness", "SPAN", "hold rows back this long, to put them in order",
      [this](Text flag, Text text) { o_.lateness.emplace(flag, text); });
  add("--since", "TIME", "report only what closes from then on; earlier rows fill the window",
      [this](Text flag, Text text) {
        if (text.empty()) throw UsageError(flag + " needs a time, as the rows have it");
        o_.since = text;
      });

  section("--task bfs");
  app_.add_option("--source", o_.sources, "where the search starts")->option_text("VERTEX...");
  add_integer("--max-depth", "default: no bound", o_.bfs.max_depth, 0);
  app_.add_flag("--reverse", o_.bfs.reverse, "follow the edges backward");
}

void Parser::add_running() {
  constexpr int most_threads = 4096;
  section("How to run");
  add("--algorithm,-a", "NAME",
      "auto (default), johnson, read-tarjan, brute-force or spgemm;\n"
      "                            for bfs: auto, top-down, bottom-up or dawn",
      [this](Text flag, Text text) {
        const auto [name, method] = choose(flag, text, methods);
        o_.algorithm_name = name;
        o_.query.algorithm = method.search;
        o_.bfs.algorithm = method.bfs;
        o_.spgemm = method.spgemm;
      });
  add("--solver", "NAME",
      "auto (default), or wherever it is able: merge, closing, enumerate,\n"
      "                            running-sums or sweep; for --estimate, draw-walks or draw-paths",
      [this](Text flag, Text text) { o_.query.solver = choose(flag, text, solvers()).second; });
  app_.add_flag("--explain", o_.explain, "what each solver did, on standard error");
  add("--backend,--execution,--policy", "NAME",
      "auto (default: the fastest), sequential, openmp or cuda",
      [this](Text flag, Text text) { o_.session.backend = parse_backend(flag, text); });
  add_integer("--openmp-threads,--threads", "or --threads; default: all cores", o_.session.threads,
              1, most_threads);
  add_integer("--cuda-device,--device", "default: 0. Kokkos's own --kokkos-* flags work too",
              o_.session.device, 0);
  add("--cuda-scheduler,--scheduler", "NAME", "or --scheduler: work-queue (default) or naive",
      [this](Text flag, Text text) {
        o_.query.scheduler =
            choose<Scheduler>(flag, text,
                              {{{"work-queue", "workqueue", "queue"}, Scheduler::work_queue},
                               {{"naive"}, Scheduler::naive}})
                .second;
      });
  add("--shard", "I/N", "only share I (from 0) of N; the shares sum to the whole",
      [this](Text flag, Text text) {
        const std::size_t slash = text.find('/');
        if (slash == std::string::npos)
          throw UsageError(fmt::format("{}: {} is not like 0/4", flag, io::excerpt(text)));
        o_.query.shard.count = parse_integer(flag, text.substr(slash + 1), 1);
        o_.query.shard.index =
            parse_integer(flag, text.substr(0, slash), 0, o_.query.shard.count - 1);
      });
  add("--time-limit", "TIME", "like 90 (seconds) or 2h; then print lower bounds",
      [this](Text flag, Text text) {
        using namespace std::chrono_literals;
        const Duration microseconds = io::SpanOfTime(flag, text).in_steps(1s, 6);
        if (microseconds == 0)
          throw UsageError(flag + " must be more than 0; leave it out for no limit");
        o_.time_limit = std::chrono::microseconds(std::min(microseconds, Duration{1} << 50));
        o_.sampling.time_limit = std::chrono::duration<double>(*o_.time_limit).count();
      });
  add("--memory-limit", "SIZE", "for the engine's tables, like 512M; default: half of what is free",
      [this](Text flag, Text text) { o_.query.memory_limit = parse_size(flag, text); });
  app_.add_flag("--report-timing", o_.report_timing,
                "read_seconds= and compute_seconds= on standard error");
}

std::optional<Options> Parser::parse(int argc, char** argv) {
  std::vector<std::string> reversed;
  for (const std::string argument : std::span(argv + 1, argv + argc)) {
    if (argument.starts_with("--kokkos-"))
      o_.session.kokkos_arguments.push_back(argument);
    else
      reversed.insert(reversed.begin(), argument);
  }
  try {
    app_.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    io::write_file("-", app_.help());
    return std::nullopt;
  } catch (const CLI::CallForAllHelp&) {
    formatter_->shows_all = true;
    io::write_file("-", app_.help());
    return std::nullopt;
  } catch (const CLI::CallForVersion&) {
    io::write_file("-", app_.version() + '\n');
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see cycle-enum --help");
  }
  for (const CLI::Option* option : app_.parse_order())
    o_.given.insert("--" + option->get_lnames()[0]);
  o_.bfs.parents = !o_.output.empty();
  o_.read.times = o_.query.mode != Mode::simple;
  o_.read.loops = o_.query.min_length == 1;
  o_.query.same_kind = !o_.read.kind.empty();
  std::erase_if(o_.tables, [](const auto& table) { return table.second.empty(); });
  o_.read.lines = o_.read.times && (o_.task == Task::list || o_.tables.contains(Credit::row) ||
                                    o_.tables.contains(Credit::closing_row));
  return std::move(o_);
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) { return Parser().parse(argc, argv); }

}  // namespace cycle_enum::app
