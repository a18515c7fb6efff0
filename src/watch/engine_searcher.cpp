// The engine as a watcher's searcher. It keeps its memory from one excerpt to the next.
#include <cycle_enum/watch.hpp>

#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>
#include <cycle_enum/watch/excerpt_graph.hpp>

namespace cycle_enum::detail {
namespace {

template <class Exec>
class EngineSearcher final : public Searcher {
 public:
  EngineSearcher(const Exec& exec, const Query& query) : exec_(exec), engine_(exec, query) {}

  void load(const Excerpt& excerpt) override {
    const WholePool pool(exec_);
    graph_.load(excerpt);
  }

  CreditTable count_per_closing_row(const Query& query) override {
    return ask(query, [&](Inquiry<Exec>& inquiry) {
      const auto counts = inquiry.count_per(Credit::closing_row);
      return CreditTable{counts.histogram, to_host(exec_, counts.cells)};
    });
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
