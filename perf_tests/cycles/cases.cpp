#include "cases.hpp"

#include <apps/options.hpp>
#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/write/report.hpp>

#include <fstream>
#include <map>
#include <regex>
#include <sstream>

namespace cycle_enum::benchmark {
namespace {

using Strings = std::vector<std::string>;

struct TableRow {
  std::string name;
  std::string tier;
  std::string file;
  std::string flags;
  std::string peer = {};
};

std::vector<TableRow> built_in_rows() {
  const std::string window = "--mode simple-time-window --time-window 86400";
  const std::string temporal = "--mode temporal --time-window 86400";
  const std::string rules = " --amount amount --amount-ratio 0.8:1 --max-gap 21600";
  const std::string up_to = " --max-cycle-length ";
  return {{"kronecker-k4", "count", "kronecker:15:16", up_to + "4"},
          {"kronecker-k6", "count", "kronecker:10:8", up_to + "6"},
          {"uniform-k10", "count", "uniform:100000:4", up_to + "10"},
          {"grid-6x6", "count", "grid:6", ""},
          {"payments-window-k5", "count", "transactions:300000", window + up_to + "5"},
          {"payments-temporal-k6", "count", "transactions:1000000", temporal + up_to + "6"},
          {"payments-temporal", "count", "transactions:300000", "-m temporal --time-window 21600"},
          {"payments-rules-k10", "count", "payments:1000000", temporal + up_to + "10" + rules},
          {"kronecker-k4", "list", "kronecker:10:16", up_to + "4"},
          {"payments-temporal-k6", "list", "transactions:300000", temporal + up_to + "6"},
          {"payments-rules", "watch", "payments:2000000",
           "-m temporal --time-window 604800" + up_to +
               "6 --amount amount --amount-ratio 0.8:1 --max-gap 172800"},
          {"payments-week", "watch", "payments:2000000",
           "-m temporal --time-window 604800" + up_to + "6"},
          {"payments-day", "watch", "payments:500000", temporal + up_to + "6"},
          {"uniform-k8", "update", "uniform:100000:3", up_to + "8"},
          {"uniform-k8-x10", "update", "uniform:1000000:3", up_to + "8"},
          {"payments-temporal-k5", "update", "transactions:100000", temporal + up_to + "5"},
          {"payments-temporal-k5-x10", "update", "transactions:1000000", temporal + up_to + "5"}};
}

Strings split(const std::string& text, char separator) {
  std::istringstream stream(text);
  Strings parts;
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty() || separator != ' ') parts.push_back(part);
  }
  return parts;
}

std::vector<TableRow> read_table(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || !line.starts_with("name\ttier\tfile\tflags")) {
    throw std::runtime_error(path + " must begin with the columns name, tier, file and flags");
  }
  std::vector<TableRow> rows;
  while (std::getline(file, line)) {
    Strings fields = split(line, '\t');
    fields.resize(5);
    if (!line.empty()) rows.push_back({fields[0], fields[1], fields[2], fields[3], fields[4]});
  }
  return rows;
}

/// Nothing if the row asks for more than one count of a whole graph.
std::optional<Case> load(const TableRow& row, const std::filesystem::path& folder) {
  Strings words = split(row.flags, ' ');
  words.insert(words.begin(), {"cycle-enum", folder / row.file});
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  const app::Options options =
      app::parse_options(static_cast<int>(argv.size()), argv.data()).value();
  if (options.task != app::Task::count || !options.through.empty() || options.windows.size() > 1 ||
      !(options.through_file + options.exclude_file).empty()) {
    return std::nullopt;
  }
  app::check_options(options);

  const std::optional<Rows> generated = generate(row.file);
  const auto list =
      generated
          ? to_edge_list(*generated, options.read.times, !options.read.amount.empty())
          : std::make_shared<const io::EdgeList>(io::read_edge_list(options.input, options.read));
  Case result{row.name, list, host::to_query(options.question(), *list), row.peer};
  const auto expected = folder / "expected" / (row.name + ".txt");
  if (!folder.empty() && std::filesystem::exists(expected)) {
    result.expected = io::read_histogram(expected, {.vertices = list->names.size()}).histogram;
  }
  return result;
}

}  // namespace

void for_each_case(const Settings& settings, const std::string& default_tier,
                   const std::function<void(const Case&)>& visit) {
  std::vector<TableRow> rows = built_in_rows();
  Strings tiers = {default_tier};
  std::filesystem::path folder;
  if (!settings.graph.empty()) {
    const std::string name = std::filesystem::path(settings.graph).filename();
    rows = {{name, default_tier, settings.graph, settings.flags}};
  } else if (!settings.table.empty()) {
    rows = read_table(settings.table);
    tiers = settings.tiers;
    folder = std::filesystem::absolute(settings.table).parent_path();
  }
  bool any = false;
  for (const TableRow& row : rows) {
    if (!tiers.empty() && std::ranges::count(tiers, row.tier) == 0) continue;
    if (!std::regex_search(row.name, std::regex(settings.filter))) continue;
    if (std::optional<Case> loaded = load(row, folder)) {
      if (settings.memory_limit != 0) loaded->query.memory_limit = settings.memory_limit;
      visit(*loaded);
      any = true;
    } else {
      app::print_line(row.name + " is not a plain count: left out");
    }
  }
  if (!any) throw std::runtime_error("no case is selected");
}

std::shared_ptr<const io::EdgeList> to_edge_list(const Rows& rows, bool timed, bool amounts) {
  io::StringTable names;
  for (Vertex v = 0; v < rows.vertex_count; ++v) names.push_back(std::to_string(v));
  io::EdgeList list;
  list.names = io::VertexNames(std::move(names), /*numeric=*/true);
  list.timed = timed;
  list.has_amounts = amounts;
  for (const Event& event : rows.events) {
    if (event.source == event.target) continue;
    list.sources.push_back(event.source);
    list.targets.push_back(event.target);
    if (timed) list.times.push_back(event.time);
    if (amounts) list.amounts.push_back(event.amount);
  }
  return std::make_shared<const io::EdgeList>(std::move(list));
}

Strings flags_of(const Query& query) {
  Strings flags = {"--mode", query.mode == Mode::simple     ? "simple"
                             : query.mode == Mode::temporal ? "temporal"
                                                            : "simple-time-window"};
  const auto add = [&](bool given, const std::string& flag, const std::string& value) {
    if (given) flags.insert(flags.end(), {flag, value});
  };
  add(query.mode != Mode::simple, "--time-window",
      query.window == unbounded_window ? "all" : std::to_string(query.window));
  add(query.min_length != 2, "--min-cycle-length", std::to_string(query.min_length));
  add(query.max_length != unbounded_length, "--max-cycle-length", std::to_string(query.max_length));
  if (query.distinct) flags.emplace_back("--distinct");
  add(query.max_gap != unbounded_window, "--max-gap", std::to_string(query.max_gap));
  add(query.ties == Ties::row_order, "--ties", "row-order");
  add(query.amount_ratio || query.min_amount > 0, "--amount", "amount");
  const Ratio ratio = query.amount_ratio.value_or(Ratio());
  add(query.amount_ratio.has_value(), "--amount-ratio",
      io::amount_to_string(ratio.low) + ':' + io::amount_to_string(ratio.high));
  add(query.min_amount > 0, "--min-amount", io::amount_to_string(query.min_amount));
  add(query.same_kind, "--same", "kind");
  for (const Vertex v : query.exclude) add(true, "--exclude", std::to_string(v));
  return flags;
}

Algorithm algorithm_named(const std::string& name) {
  const std::map<std::string, Algorithm> explicit_ones = {{"johnson", Algorithm::johnson},
                                                          {"read-tarjan", Algorithm::read_tarjan},
                                                          {"brute-force", Algorithm::brute_force}};
  const auto found = explicit_ones.find(name);
  return found == explicit_ones.end() ? Algorithm::automatic : found->second;
}

}  // namespace cycle_enum::benchmark
