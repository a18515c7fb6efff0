// The host interface on each backend, as a binding would use it: without Kokkos's headers.
#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/host/live_graph.hpp>
#include <support/folder.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#ifdef KOKKOS_DEPENDENCE
#error "a user of cycle_enum::host must not be sent to Kokkos's compiler"
#endif

namespace cycle_enum::host {
namespace {

using testing::ElementsAre;
using testing::Pair;

class RunningKokkos : public testing::Environment {
  void SetUp() override { session_.emplace(SessionOptions{.threads = 2}); }
  void TearDown() override { session_.reset(); }

  std::optional<Session> session_;
};

// NOLINTNEXTLINE(misc-unused-*): GoogleTest owns it.
const auto* const running_kokkos = testing::AddGlobalTestEnvironment(new RunningKokkos);

std::vector<Backend> every_backend() {
  std::vector<Backend> backends = kokkos_backends();
  backends.push_back(Backend::sequential);
  return backends;
}

class OnEachBackend : public testing::TestWithParam<Backend> {
 protected:
  static std::unique_ptr<Graph> graph_of(const std::string& text, bool times = true) {
    return load(io::read_edge_list(test::Folder().write("graph", text), {.times = times}),
                GetParam());
  }

  const std::string payments_ =
      "from,to,time\nann,bob,2024-01-01\nbob,ann,2024-01-03\nbob,cy,2024-01-04\ncy,ann,2024-01-"
      "20\n";
};

INSTANTIATE_TEST_SUITE_P(, OnEachBackend, testing::ValuesIn(every_backend()),
                         [](const auto& test) { return name_of(test.param); });

Question within(const char* window, Mode mode = Mode::temporal) {
  return {.query = {.mode = mode}, .window = io::SpanOfTime("window", window)};
}

io::Change change(char sign, const std::string& source, const std::string& target,
                  io::Decimal time = {}) {
  return {.insertion = sign == '+', .source = source, .target = target, .time = time};
}

TEST_P(OnEachBackend, AnswersQuestionsInTheInputsTerms) {
  const std::unique_ptr<Graph> graph = graph_of(payments_);
  EXPECT_EQ(graph->backend(), GetParam());
  EXPECT_EQ(backend_named(name_of(GetParam())), GetParam());
  EXPECT_THAT(graph->count(graph->query(within("1w"))).by_length, ElementsAre(Pair(2, 1)));
  EXPECT_EQ(graph->count(graph->query(within("3w"))).total(), 2U);
  EXPECT_THAT(graph->count(graph->query({.through = {"cy"}})).by_length, ElementsAre(Pair(3, 1)));
  EXPECT_THROW(static_cast<void>(graph->query({.through = {"dee"}})), UnknownVertex);

  const io::LocalTable edges = graph->count_per_edge({});
  EXPECT_THAT(edges.sources, ElementsAre(0, 1, 1, 2));
  EXPECT_THAT(edges.targets, ElementsAre(1, 0, 2, 0));
  EXPECT_THAT(edges.counts, ElementsAre(1, 1, 1, 0, 0, 1, 0, 1));
  EXPECT_THAT(graph->count_per_vertex({}).counts, ElementsAre(1, 1, 1, 1, 0, 1));

  const std::vector<std::string> sources = {"cy"};
  EXPECT_THAT(graph->bfs(find_vertices(graph->input().names, sources), {}).distances,
              ElementsAre(1, 2, 0));

  std::size_t listed = 0;
  EXPECT_TRUE(graph->list({}, [&](const io::CycleBlock& block) {
    listed += block.positions.size();
    return true;
  }));
  EXPECT_EQ(listed, 2U);
}

TEST_P(OnEachBackend, ATimedModeNeedsTimes) {
  const std::unique_ptr<Graph> graph = graph_of(payments_, /*times=*/false);
  EXPECT_THROW(static_cast<void>(graph->count({.mode = Mode::temporal})), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(graph->count({.min_amount = 1})), std::invalid_argument);
}

TEST_P(OnEachBackend, GivesTimesNoUnitOnAGuess) {
  const std::unique_ptr<Graph> days = graph_of("from,to,time\na,b,45000\nb,a,45001\n");
  Question question = within("12h");
  EXPECT_THROW(static_cast<void>(days->query(question)), io::UsageError);
  EXPECT_THROW(LiveGraph(*days, question), io::UsageError);
  question.time_unit = std::chrono::days(1);
  EXPECT_EQ(days->count(days->query(question)).total(), 0U);
  EXPECT_THROW(static_cast<void>(graph_of(payments_)->query(question)), io::UsageError);
}

TEST_P(OnEachBackend, AFingerprintIsOfTheGraphAndNotOfItsFile) {
  const auto of = [](const char* text, Mode mode) { return graph_of(text)->fingerprint(mode); };
  const char* const pair = "1 2 5\n2 1 6\n";
  EXPECT_EQ(of(pair, Mode::simple), of("2 1 0\n1 2 7\n1 2 8\nx x 9\n", Mode::simple));
  EXPECT_NE(of(pair, Mode::simple), of("1 2 5\n2 3 6\n", Mode::simple));
  EXPECT_EQ(of(pair, Mode::time_window), of("2 1 6.0\n1 2 5\n", Mode::time_window));
  for (const char* other :
       {"1 2 6\n2 1 5\n", "1 2 5\n1 2 5\n2 1 6\n", "1 2 0.5\n2 1 0.6\n", "1 2 5\n2 1 6\nx x 7\n"}) {
    EXPECT_NE(of(pair, Mode::time_window), of(other, Mode::time_window)) << other;
  }
}

/// Batches bring new names, finer times, repeats and absent deletions.
TEST_P(OnEachBackend, ALiveGraphEqualsOneThatIsBuiltAnew) {
  std::mt19937 random(7);
  const std::vector<std::string> names = {"1", "2", "9", "10", "1", "2", "9", "10", "5", "x"};
  int applied = 0;
  int refused = 0;
  for (int round = 0; round < 18; ++round) {
    const auto mode = static_cast<Mode>(round % 3);
    const Question question = mode == Mode::simple ? Question() : within("1.5", mode);
    const bool both_ways = round % 2 == 0;
    const io::ReadOptions options{.times = true, .both_directions = both_ways};
    LiveGraph live(
        *load(io::read_edge_list(test::Folder().write("graph", "1 2 1\n2 1 1\n9 10 2\n10 9 2\n"),
                                 options),
              GetParam()),
        question);
    for (int batches = 0; batches < 12; ++batches) {
      std::vector<io::Change> batch(1 + random() % 2);
      for (io::Change& drawn : batch) {
        const bool finer = random() % 12 == 0;
        drawn = {.insertion = random() % 3 > 0,
                 .source = names[random() % names.size()],
                 .target = names[random() % names.size()],
                 .time = finer ? io::Decimal{15, 1} : io::Decimal{1 + random() % 2}};
      }
      const std::string before = live.fingerprint();
      try {
        applied += live.apply(batch) ? 1 : 0;
      } catch (const RefusedChange& refusal) {
        ++refused;
        EXPECT_FALSE(batch.at(refusal.position).insertion);
        EXPECT_EQ(live.fingerprint(), before);
      }
      const std::unique_ptr<Graph> anew = live.current();
      ASSERT_TRUE(live.histogram() == anew->count(anew->query(question))) << round;
      ASSERT_EQ(live.fingerprint(), anew->fingerprint(mode)) << round;
    }
  }
  EXPECT_GT(applied, 50);
  EXPECT_GT(refused, 50);
}

/// The rows of a file, which follows the batches, are the judge. Batches bring new names, of which
/// one is excluded, new kinds, and absent deletions.
TEST_P(OnEachBackend, ALiveGraphUnderRulesEqualsItsRowsReadAnew) {
  Count cycles = 0;
  for (int seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto one_in = [&](unsigned cases) { return random() % cases == 0; };
    const auto mode = seed % 4 == 3 ? Mode::temporal : static_cast<Mode>(seed % 4);
    const bool both_ways = one_in(3);
    Question question = mode == Mode::simple ? Question() : within("3", mode);
    // A loop could not keep a name here, on which the other mode's ties depend.
    const bool has_loops =
        seed % 3 == 0 && (mode == Mode::simple || (mode == Mode::temporal && !both_ways));
    if (has_loops) question.query.min_length = 1;
    question.query.min_amount = one_in(2) ? 9 : 0;
    question.query.same_kind = one_in(2);
    if (one_in(2)) question.exclude = {"x", "4"};
    if (mode == Mode::temporal) {
      if (one_in(2)) question.max_gap.emplace("gap", "1");
      if (one_in(2)) question.query.amount_ratio = Ratio{0.8, 1};
      if (one_in(2)) question.query.ties = Ties::row_order;
      if (both_ways) question.query.min_length = 3;
    }
    const auto draw = [&](int names) {
      const auto name = [&] { return std::string(1, "1231234x"[random() % names]); };
      return io::Change{.insertion = true,
                        .source = name(),
                        .target = name(),
                        .time = {mode == Mode::simple ? 0 : random() % 4},
                        .amount = one_in(3) ? 8.0 : 10.0,
                        .kind = one_in(4) ? name() : "1"};
    };
    const auto line_of = [&](const io::Change& row) {
      const bool swaps = both_ways && row.target < row.source;
      return fmt::format("{},{},{},{},{}\n", swaps ? row.target : row.source,
                         swaps ? row.source : row.target, io::to_string(row.time), row.amount,
                         row.kind);
    };
    std::vector<io::Change> rows(12);
    std::ranges::generate(rows, [&] { return draw(3); });
    std::string loops;
    const auto read_anew = [&] {
      std::string text = "from,to,time,amount,kind\n" + loops;
      for (const io::Change& row : rows) text += line_of(row);
      return load(io::read_edge_list(test::Folder().write("graph", text),
                                     {.times = mode != Mode::simple,
                                      .undirected = both_ways,
                                      .both_directions = mode == Mode::time_window && both_ways,
                                      .loops = has_loops,
                                      .amount = "amount",
                                      .kind = "kind"}),
                  GetParam());
    };
    LiveGraph live(*read_anew(), question);
    for (int round = 0; round < 10; ++round) {
      SCOPED_TRACE(fmt::format("seed {}, round {}", seed, round));
      std::vector<io::Change> batch = {draw(8), draw(8), rows[random() % rows.size()]};
      batch.back().insertion = one_in(2);
      if (one_in(4)) {
        EXPECT_THROW(live.apply(std::vector{batch[0], change('-', "1", "2", {9})}), RefusedChange);
      }
      ASSERT_TRUE(live.apply(batch));
      const auto is_deleted = [&](const io::Change& row) {
        return line_of(row) == line_of(batch.back());
      };
      if (!batch.back().insertion) {
        rows.erase(std::ranges::find_if(rows, is_deleted));
        if (mode == Mode::simple) std::erase_if(rows, is_deleted);
        // A name stays when its rows go.
        for (const std::string& name : {batch.back().source, batch.back().target})
          loops += has_loops ? "" : fmt::format("{0},{0},0,0,1\n", name);
        batch.pop_back();
      }
      rows.insert(rows.end(), batch.begin(), batch.end());
      const std::unique_ptr<Graph> anew = read_anew();
      ASSERT_TRUE(live.histogram() == anew->count(anew->query(question)));
      ASSERT_EQ(live.fingerprint(),
                (both_ways ? live.current() : read_anew())->fingerprint(mode, question.query.ties));
      cycles += live.histogram().total();
    }
  }
  EXPECT_GT(cycles, 1000U);
}

TEST_P(OnEachBackend, ACancelledBatchChangesNothing) {
  std::string complete;
  for (int i = 0; i < 30 * 30; ++i)
    complete += std::to_string(i / 30) + ' ' + std::to_string(i % 30) + " 1\n";
  Question question = within("all", Mode::time_window);
  question.query.progress = [](double) { return false; };
  // The true histogram would take too long, and no batch gets far enough to notice.
  LiveGraph live(*graph_of(complete), question, Histogram());
  const std::string before = live.fingerprint();
  // A name that is no number takes a recount.
  for (const char* name : {"30", "x"}) {
    EXPECT_FALSE(live.apply(std::vector{change('-', "0", "1", {1}), change('+', "0", name, {1})}));
    EXPECT_EQ(live.names().size(), 30);
    EXPECT_EQ(live.fingerprint(), before);
    EXPECT_EQ(live.current()->fingerprint(Mode::time_window), before);
  }
}

TEST(Session, LeavesARunningKokkosAlone) {
  static_cast<void>(Session());
  EXPECT_NE(load(io::EdgeList())->backend(), Backend::sequential);
  EXPECT_EQ(backend_named("abacus"), std::nullopt);
}

TEST(MemoryLimit, IsSharedAmongProcesses) {
  EXPECT_LT(memory_limit_among(100, Backend::cpu), memory_limit_among(1, Backend::cpu) / 10);
}

}  // namespace
}  // namespace cycle_enum::host
