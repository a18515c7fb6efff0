#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/host/watch.hpp>

#include <support/folder.hpp>
#include <support/graphs.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

namespace cycle_enum::host {
namespace {

using test::Random;

class WatchOnEachBackend : public testing::TestWithParam<Backend> {};
INSTANTIATE_TEST_SUITE_P(, WatchOnEachBackend, testing::Values(Backend::sequential, Backend::cpu),
                         [](const auto& test) { return name_of(test.param); });

struct Row {
  std::string source;
  std::string target;
  /// In tenths.
  int time;
  int amount = 1;
  int kind = 0;
};

/// Row i is on line i + 2, whichever rows are read with it.
io::EdgeList read(std::span<const Row> rows, std::size_t first, std::size_t end, bool both_ways) {
  std::string text = "source,target,time,amount,kind\n";
  for (const Row& row : rows.subspan(first, end - first)) {
    text += fmt::format("{},{},{},{},k{}\n", row.source, row.target,
                        io::to_string(io::Decimal{row.time, 1}), row.amount, row.kind);
  }
  io::EdgeList list =
      io::read_edge_list(test::Folder().write("rows", text), {.times = true,
                                                              .lines = true,
                                                              .undirected = both_ways,
                                                              .loops = true,
                                                              .amount = "amount",
                                                              .kind = "kind"});
  for (std::int64_t& line : list.lines) line += std::int64_t(first);
  return list;
}

struct Seen {
  /// Each as its names and lines.
  std::multiset<std::string> cycles;
  std::vector<std::int64_t> lines;
  std::map<std::pair<std::int64_t, int>, std::uint64_t> cells;
  std::vector<std::int64_t> late;

  void add(const io::EdgeList& list, const io::CycleBlock& block) {
    for (const Index position : block.positions) {
      const Cycle cycle(&block.words[position]);
      std::string text;
      for (int hop = 0; hop < cycle.length(); ++hop)
        text += fmt::format("{}@{} ", list.names[cycle.vertex(hop)], list.lines[cycle.event(hop)]);
      cycles.insert(text);
    }
  }
  void add(const WatchAnswer& answer) {
    lines.insert(lines.end(), answer.lines.begin(), answer.lines.end());
    for (const Cell& cell : answer.closed.cells)
      cells[{answer.lines[cell.index], cell.length}] += std::uint64_t(cell.cycles);
    for (const LateRow& row : answer.late) late.push_back(row.line);
  }
  AlertConsumer consumer() {
    return [this](const io::EdgeList& list, const io::CycleBlock& block) { add(list, block); };
  }
};

/// Names come and go. Times are whole at first, and up to `disorder` early.
std::vector<Row> draw_rows(Random& random, int disorder) {
  std::vector<Row> rows;
  int time = 100;
  for (int i = 0; i < 300; ++i) {
    const auto name = [&] { return fmt::format("v{}", i / 3 + random.between(0, 4)); };
    time += random.one_in(2) ? 0 : i < 40 ? 10 : 5;
    rows.push_back({name(), name(), time - 10 * random.between(0, disorder), random.pick({8, 10}),
                    random.one_in(5) ? i : 0});
  }
  return rows;
}

Question draw_question(Random& random, bool both_ways) {
  Question question{.query = {.mode = Mode::temporal, .min_length = random.between(1, 2)},
                    .window = io::SpanOfTime("window", "5.5")};
  question.query.same_kind = random.one_in(3);
  if (random.one_in(3)) question.query.amount_ratio = Ratio{0.8, 1};
  if (random.one_in(3)) question.max_gap.emplace("gap", "2.5");
  if (random.one_in(2) && !both_ways) question.query.ties = Ties::row_order;
  if (random.one_in(3)) question.exclude = {"v50", "nobody"};
  if (random.one_in(5)) question.watchlist = {"v5", "v60", "v90"};
  return question;
}

TEST_P(WatchOnEachBackend, EqualsTheWholeInputInAnyPiecesAndAcrossARestart) {
  std::size_t all_cycles = 0;
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int disorder = seed % 2 * 2;
    const bool both_ways = seed % 3 == 0;
    const std::vector<Row> rows = draw_rows(random, disorder);
    const Question question = draw_question(random, both_ways);
    const auto whole = load(read(rows, 0, rows.size(), both_ways), Backend::sequential);
    Seen expected;
    ASSERT_TRUE(whole->list(whole->query(question), [&](const io::CycleBlock& block) {
      expected.add(whole->input(), block);
      return true;
    }));
    for (const Cell& cell : whole->count_per(Credit::closing_row, whole->query(question)).cells)
      expected.cells[{whole->input().lines[cell.index], cell.length}] += std::uint64_t(cell.cycles);

    Seen seen;
    WatchOptions options{.backend = GetParam()};
    if (disorder > 0) options.lateness.emplace("lateness", "2");
    const auto run = [&](std::size_t end) {
      Watch watch(question, options);
      for (std::size_t first = 0; first < end;) {
        const std::size_t next = std::min(end, first + random.between(0, 25));
        seen.add(watch.feed(read(rows, first, next, both_ways), seen.consumer()));
        first = next;
      }
      seen.add(watch.flush(seen.consumer()));
      options.since = watch.resume_point();
    };
    if (disorder == 0) run(random.between(1, 299));
    run(rows.size());
    std::vector<std::int64_t> lines(rows.size());
    std::iota(lines.begin(), lines.end(), 2);
    EXPECT_EQ(seen.lines, lines);
    EXPECT_EQ(seen.cycles, expected.cycles);
    EXPECT_EQ(seen.cells, expected.cells);
    EXPECT_THAT(seen.late, testing::IsEmpty());
    all_cycles += seen.cycles.size();
  }
  EXPECT_GT(all_cycles, 2000U);
}

TEST_P(WatchOnEachBackend, ForgetsNames) {
  Watch watch({.query = {.mode = Mode::temporal}, .window = io::SpanOfTime("window", "1")},
              {.backend = GetParam()});
  std::vector<Row> rows(2000);
  for (int i = 0; i < 2000; ++i) rows[i] = {fmt::format("a{}", i), fmt::format("b{}", i), i};
  for (std::size_t first = 0; first < rows.size(); first += 50) {
    watch.feed(read(rows, first, first + 50, false));
    EXPECT_LT(watch.name_count(), 200U);
    EXPECT_EQ(watch.row_count(), 11U);
  }
}

}  // namespace
}  // namespace cycle_enum::host
