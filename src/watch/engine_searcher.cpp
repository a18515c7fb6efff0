// The engine as a watcher's searcher. It keeps its memory from one excerpt to the next.
#include <cycle_enum/watch.hpp>

#include <cycle_enum/kernels/sinks/table.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>
#include <cycle_enum/watch/excerpt_graph.hpp>

#include <cmath>

namespace cycle_enum::detail {
namespace {

/// A table with a cell for each row and each of more lengths costs more than a count.
constexpr int longest_uncounted = 8;
/// So does a large one that stays nearly empty, since after a count only the starts with a cycle
/// are searched again. The last excerpt tells. Cases: payments-rules and payments-week.
constexpr Index few_events = 4096;
constexpr Index events_per_cell = 8;

/// For each length, a bound on the cycles of so many events: each is a choice of some. Empty where
/// a table cannot do without a count.
Histogram most_cycles(const Query& query, Index events) {
  if (query.max_length > longest_uncounted || !query.through.empty() ||
      std::pow(double(events), query.max_length) > 0x1p120)
    return {};
  Histogram most;
  for (int length = query.min_length; length <= query.max_length; ++length)
    most.add(length, Count(std::pow(double(events), length)));
  return most;
}

template <class Exec>
class EngineSearcher final : public Searcher {
 public:
  EngineSearcher(const Exec& exec, const Query& query) : exec_(exec), engine_(exec, query) {}

  void load(const Excerpt& excerpt) override {
    const WholePool pool(exec_);
    graph_.load(excerpt);
  }

  CreditTable count_per_closing_row(const Query& query) override {
    const Index events = graph_.graph().event_count();
    const Histogram most =
        events <= few_events || had_many_cycles_ ? most_cycles(query, events) : Histogram();
    CreditTable table = ask(query, [&](Inquiry<Exec>& inquiry) {
      if (!most.by_length.empty()) return credit_uncounted(inquiry, most);
      const auto counts = inquiry.count_per(Credit::closing_row);
      return CreditTable{counts.histogram, to_host(exec_, counts.cells)};
    });
    had_many_cycles_ = std::ssize(table.cells) > events / events_per_cell;
    return table;
  }

  bool list(const Query& query, const std::function<bool(Cycle)>& visit) override {
    ListingSink<Exec> sink([&](const auto& batch) {
      const std::vector<Index> words = to_host(exec_, batch.words);
      const std::vector<Index> positions = to_host(exec_, batch.positions);
      return std::all_of(positions.begin(), positions.end(),
                         [&](Index position) { return visit(Cycle(&words[position])); });
    });
    return ask(query, [&](Inquiry<Exec>& inquiry) { return inquiry.list(sink); });
  }

 private:
  /// One search, where a table that has been counted first takes two.
  CreditTable credit_uncounted(Inquiry<Exec>& inquiry, const Histogram& most) {
    TableSink<Exec> sink(exec_, graph_.graph(), {}, Credit::closing_row, most, /*listed=*/false);
    CreditTable table;
    table.histogram.complete = inquiry.list(sink);
    if (table.histogram.complete) table.cells = to_host(exec_, sink.cells());
    for (const Cell& cell : table.cells) table.histogram.add(cell.length, cell.cycles);
    return table;
  }

  template <class Answer>
  auto ask(const Query& query, const Answer& answer) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::watch");
    const WholePool pool(exec_);
    engine_.meter.allow();
    auto result = graph_.ask(query, answer);
    engine_.explain();
    return result;
  }

  Exec exec_;
  bool had_many_cycles_ = false;
  Engine<Exec> engine_;
  ExcerptGraph<Exec> graph_{exec_, engine_};
};

}  // namespace

template <class Exec>
std::unique_ptr<Searcher> engine_searcher(const Exec& exec, const Query& query) {
  return std::make_unique<EngineSearcher<Exec>>(exec, query);
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template std::unique_ptr<Searcher> engine_searcher(const Exec&, const Query&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
