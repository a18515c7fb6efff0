// Draws all flags together. A run gives what the serial reference gives, or both refuse it.
#include "program.hpp"

#include <support/graphs.hpp>

#include <fmt/format.h>

#include <map>
#include <set>
#include <sstream>

namespace cycle_enum::test {
namespace {

constexpr std::array table_flags = {"per-vertex", "per-edge", "per-row", "per-closing-row"};

/// By time, so that it can be watched. Some hops are drawn out into chains.
std::string random_file(Random& random) {
  const Vertex vertices = random.between(3, 8);
  Rows rows =
      random_graph(random, vertices, random.between(3, 6) * vertices, random.between(3, 12));
  for (int chain = random.pick({0, 0, 2}); chain > 0; --chain) {
    Event hop = rows.events[chain];
    for (int i = random.between(1, 6); i > 0; --i, ++hop.time) {
      rows.events.push_back({hop.source, rows.vertex_count, hop.time});
      hop.source = rows.vertex_count++;
    }
    rows.events.push_back(hop);
  }
  rows = with_amounts_and_kinds(rows, random);
  std::ranges::stable_sort(rows.events, {}, &Event::time);
  std::string text = "source,target,time,amount,token\n";
  for (const auto& [source, target, time, amount, kind] : rows.events)
    text += fmt::format("v{},v{},{},{},t{}\n", source, target, time, amount, kind);
  return text;
}

struct Draw {
  /// What is asked, and how: only the engine is told that.
  std::string question = {};
  std::string method = {};
  std::string task;
  int shards = 1;
  bool estimates = false;
  /// Of a limited listing, any cycles of the last length may be taken.
  bool lists_any = false;
};

Draw random_draw(Random& random) {
  Draw draw{.task = random.pick({"count", "count", "count", "list", "list", "update", "watch"})};
  const std::string mode =
      draw.task == "watch" ? "temporal" : random.pick({"simple", "simple-time-window", "temporal"});
  const bool counts = draw.task == "count";
  const bool lists = draw.task == "list";
  draw.question = fmt::format("--task {} --mode {} --amount amount", draw.task, mode);
  // A flag that does not suit is drawn too, but seldom.
  const auto maybe = [&](bool suits, int one_in, std::string& flags, const std::string& flag) {
    const bool is_drawn = random.one_in(suits ? one_in : 150);
    if (is_drawn) flags += " --" + flag;
    return is_drawn;
  };
  const auto ask = [&](bool suits, int one_in, const std::string& flag) {
    return maybe(suits, one_in, draw.question, flag);
  };
  const auto with = [](const char* flag, const auto& value) {
    return fmt::format("{} {}", flag, value);
  };
  ask(mode != "simple", 1, with("time-window", random.pick({"2", "5", "9", "all"})));
  ask(true, 3, with("min-cycle-length", random.pick({1, 1, 3})));
  ask(true, 2, with("max-cycle-length", random.between(3, 9)));
  const bool is_undirected = ask(mode != "simple-time-window", 4, "undirected");
  ask(!is_undirected, 6, "both-directions");
  ask(draw.task != "update", 4, fmt::format("through v{} v1", random.between(0, 2)));
  const bool is_distinct = ask(mode != "simple" && (counts || lists), 5, "distinct");
  ask(mode == "temporal", 3, with("max-gap", random.between(0, 5)));
  ask(mode == "temporal", 3, with("amount-ratio", random.pick({"0.8:1", "0.5:2", "0:100"})));
  ask(mode == "temporal", 4, "ties row-order");
  ask(true, 5, "min-amount 80");
  ask(true, 5, fmt::format("exclude v{}", random.between(0, 4)));
  ask(true, 4, "same token");
  const bool is_sorted = ask(lists, 3, "sort");
  const bool is_limited =
      ask(lists || draw.task == "watch", 4, with("limit", random.between(1, 9)));
  draw.lists_any = is_limited && !is_sorted;
  ask(draw.task == "update", 1, with("deletes 3 --inserts 5 --batch-seed", random.between(0, 99)));
  bool has_table = false;
  for (const std::string flag : table_flags)
    has_table |=
        ask(counts && (mode == "temporal" || !flag.ends_with("row")), 4, with(flag.c_str(), flag));

  const auto tell = [&](int one_in, const std::string& flag) {
    maybe(true, one_in, draw.method, flag);
  };
  tell(2, with("solver", random.pick({"merge", "closing", "enumerate", "running-sums", "sweep"})));
  tell(5, with("algorithm", random.pick({"johnson", "read-tarjan", "brute-force"})));
  tell(5, "scheduler naive");
  tell(4, with("memory-limit", random.pick({"1", "64K", "4M"})));
  tell(2, with("threads", random.between(1, 3)));
  draw.estimates = counts && !has_table && !is_distinct && random.one_in(3);
  if (draw.estimates) draw.method += " --estimate --time-limit 1h";
  if (((counts && !draw.estimates) || (lists && !is_limited)) && random.one_in(4)) draw.shards = 2;
  return draw;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// What a run has said, in a form in which shards add up: a number for each name.
using Answer = std::map<std::string, std::int64_t>;

/// The first `keys` columns name a line, and the header's other names its numbers.
void add_table(Answer& answer, const std::string& title, const std::string& csv, std::size_t keys,
               std::size_t most_numbers = 999) {
  const std::vector<std::string> lines = split(csv, '\n');
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> names = split(lines[0], ',');
    const std::vector<std::string> fields = split(lines[i], ',');
    const auto key = fmt::format("{} {}", title, fmt::join(std::span(fields).first(keys), " "));
    for (std::size_t c = keys; c < std::min(fields.size(), keys + most_numbers); ++c) {
      if (fields[c] != "0")
        answer[key + (c == keys ? "" : ' ' + names[c])] += std::stoll(fields[c]);
    }
  }
}

class EveryFlag : public Program {
 protected:
  /// Returns the exit status.
  int add_run(Answer& answer, const Draw& draw, const std::string& flags) {
    const bool has_cycles = draw.task == "list" || draw.task == "watch";
    const Outcome outcome = shell(fmt::format("for t in {}; do : > $t; done\n\"$P\" g.csv {} {} {}",
                                              fmt::join(table_flags, " "), draw.question, flags,
                                              has_cycles ? "" : "--format csv"));
    if (outcome.status != 0) return outcome.status;
    for (const std::string flag : table_flags)
      add_table(answer, flag, folder_.read(flag), flag == "per-edge" ? 2 : 1);
    if (!has_cycles) add_table(answer, "length", outcome.out, draw.task == "update" ? 2 : 1, 1);
    const bool keeps_order = draw.shards == 1 && draw.question.find("--sort") != std::string::npos;
    for (int place = 0; const std::string& line : split(has_cycles ? outcome.out : "", '\n')) {
      const std::string cycle =
          draw.lists_any ? std::to_string(std::ranges::count(line, '>')) : line;
      ++answer[keeps_order ? fmt::format("{} {}", place++, cycle) : cycle];
    }
    return 0;
  }
};

TEST_F(EveryFlag, GivesWhatTheReferenceGivesOrIsRefused) {
  const char* const wanted = std::getenv("CYCLE_ENUM_DRAWS");
  const int draws = wanted == nullptr ? 120 : std::stoi(wanted);
  std::set<std::string> answered_tasks;
  int answered = 0;
  for (int seed = 0; seed < draws; ++seed) {
    Random random(seed);
    folder_.write("g.csv", random_file(random));
    const Draw draw = random_draw(random);
    SCOPED_TRACE(
        fmt::format("seed {}: {}{}, {} shards", seed, draw.question, draw.method, draw.shards));
    Answer expected;
    const int status = add_run(expected, draw, "--backend sequential");
    ASSERT_LE(status, 2);
    Answer actual;
    for (int shard = 0; shard < draw.shards; ++shard) {
      const std::string share =
          draw.shards == 1 ? "" : fmt::format(" --shard {}/{}", shard, draw.shards);
      ASSERT_EQ(add_run(actual, draw, draw.method + share), status);
    }
    ASSERT_EQ(actual, expected);
    if (!expected.empty()) answered_tasks.insert(draw.task);
    answered += expected.empty() ? 0 : 1;
  }
  EXPECT_EQ(answered_tasks.size(), 4U);
  EXPECT_GT(answered, draws / 2);
}

}  // namespace
}  // namespace cycle_enum::test
