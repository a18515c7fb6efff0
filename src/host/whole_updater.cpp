#include <cycle_enum/host/whole_updater.hpp>

#include <cycle_enum/common/loops.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::host {
namespace {

bool is_loop(const Event& event) { return event.source == event.target; }

class WholeUpdater final : public Updater {
 public:
  WholeUpdater(const io::EdgeList& list, Query query, const std::optional<Histogram>& known,
               const MakeUpdater& make_directed)
      : query_(std::move(query)) {
    for (std::size_t i = 0; query_.min_length == 1 && i < list.sources.size(); ++i) {
      if (is_loop(list.event(i))) loops_.push_back(stored(list.event(i)));
    }
    if (known) detail::check_belongs(*known, query_, list.names.size());
    // Where the bounds leave it no length, it still has to keep the rows.
    Query directed = query_;
    directed.min_length = std::max(query_.min_length, query_.undirected ? 3 : 2);
    directed.max_length = std::max(query_.max_length, directed.min_length);
    directed.undirected = false;
    const bool knows_all = known && directed.max_length == query_.max_length;
    directed_ = make_directed(directed, knows_all ? std::optional(unfolded(*known)) : std::nullopt);
    loop_cycles_ = cycles_among(loops_);
    histogram_ = folded(directed_->histogram(), loop_cycles_);
  }

  HistogramChange apply(const Changes& changes) override {
    const bool touches_loops =
        query_.min_length == 1 && (std::ranges::any_of(changes.deletions, is_loop) ||
                                   std::ranges::any_of(changes.insertions, is_loop));
    std::vector<Event> loops;
    Count kept = loop_cycles_;
    Count after = loop_cycles_;
    if (touches_loops) {
      loops = loops_without(changes.deletions);
      kept = cycles_among(loops);
      for (const Event& event : changes.insertions) {
        detail::check_amount_and_kind(event);
        if (is_loop(event)) loops.push_back(stored(event));
      }
      after = cycles_among(loops);
    }
    const auto [lost, gained] = directed_->apply(changes);
    if (!lost.complete) return {lost, gained};
    if (touches_loops) loops_ = std::move(loops);
    histogram_ = folded(directed_->histogram(), after);
    return {folded(lost, std::exchange(loop_cycles_, after) - kept), folded(gained, after - kept)};
  }

  [[nodiscard]] const Histogram& histogram() const override { return histogram_; }

  [[nodiscard]] std::vector<Event> events() const override {
    std::vector<Event> events = directed_->events();
    const std::vector<Event> loops =
        query_.mode == Mode::simple ? detail::without_times_and_repeats(loops_) : loops_;
    events.insert(events.end(), loops.begin(), loops.end());
    return events;
  }

 private:
  [[nodiscard]] Event stored(Event event) const {
    if (query_.mode == Mode::simple) event.time = 0;
    return event;
  }

  [[nodiscard]] std::vector<Event> loops_without(std::span<const Event> deletions) const {
    std::vector<Event> loops = loops_;
    for (std::size_t i = 0; i < deletions.size(); ++i) {
      if (!is_loop(deletions[i])) continue;
      const Event loop = stored(deletions[i]);
      const auto oldest = std::ranges::find(loops, loop);
      if (query_.mode == Mode::simple && query_.paired_rows && i % 2 == 1) continue;
      if (oldest == loops.end()) throw AbsentDeletion(i);
      loops.erase(oldest);
      if (query_.mode == Mode::simple) std::erase(loops, loop);
    }
    return loops;
  }

  [[nodiscard]] Count cycles_among(std::span<const Event> rows) const {
    std::vector<Loop> loops;
    for (const Event& row : rows)
      loops.push_back(
          {row.source, static_cast<Index>(loops.size()), row.time, row.amount, row.kind});
    return detail::select_loops(loops, query_).size();
  }

  /// From the directed updater's numbers to the query's, and back.
  [[nodiscard]] Histogram folded(Histogram histogram, Count loops) const {
    std::erase_if(histogram.by_length,
                  [&](const auto& row) { return row.first > query_.max_length; });
    if (query_.undirected) histogram = halved(histogram);
    histogram.add(1, loops);
    return histogram;
  }
  [[nodiscard]] Histogram unfolded(Histogram histogram) const {
    histogram.by_length.erase(1);
    return query_.undirected ? Histogram(histogram) += histogram : histogram;
  }

  Query query_;
  std::unique_ptr<Updater> directed_;
  /// In the order of their arrival.
  std::vector<Event> loops_;
  Count loop_cycles_ = 0;
  Histogram histogram_;
};

}  // namespace

std::unique_ptr<Updater> whole_updater(const io::EdgeList& list, const Query& query,
                                       const std::optional<Histogram>& known,
                                       const MakeUpdater& make_directed) {
  if (!query.undirected && query.min_length > 1) return make_directed(query, known);
  return std::make_unique<WholeUpdater>(list, query, known, make_directed);
}

}  // namespace cycle_enum::host
