#include "slice.hpp"

#include <cycle_enum/io/time/history.hpp>

#include <algorithm>

namespace cycle_enum::app {

std::optional<Slice> Slice::choose(const Options& options, std::span<const std::string> named) {
  const Query& query = options.query;
  // A table has a line for everything, and `distinct` looks at all earlier starts. A sorted listing
  // without its limit would hold all cycles of a length.
  const bool needs_all =
      !options.tables.empty() || query.distinct || (query.sorted && query.limit != no_limit);
  if (query.shard.count == 1 || query.mode == Mode::simple || needs_all) return std::nullopt;
  const auto widest_window = [&](const io::Legend& legend) {
    Duration widest = 0;
    for (const io::SpanOfTime& window : options.windows) {
      host::Question question;
      question.window = window;
      question.time_unit = options.time_unit;
      widest = std::max(widest, host::to_query(question, legend).window);
    }
    return widest;
  };
  if (widest_window({}) == unbounded_window) return std::nullopt;
  const io::History history(options.input, options.read, named);
  const std::optional<io::TimeSlice> times =
      history.slice(query.shard, widest_window(history.legend()));
  return times ? std::optional(Slice{*times, history.hash()}) : std::nullopt;
}

/// A cycle has no row that is earlier than its start. So those that start too late are all cycles
/// of the rows after the last start.
Histogram Slice::count(const host::Graph& graph, const Query& query) const {
  const io::EdgeList& rows = graph.input();
  std::vector<Event> later;
  for (std::size_t i = 0; i < rows.times.size(); ++i) {
    if (rows.times[i] > times.last_start) later.push_back(rows.event(i));
  }
  // The names are in order already, so the vertices keep their numbers.
  const Histogram foreign =
      later.empty() ? Histogram()
                    : host::load(io::make_edge_list(later, rows), graph.backend())->count(query);
  if (!foreign.complete) return {{}, false};
  const Histogram all = graph.count(query);
  return {excess(all, foreign).by_length, all.complete, all.exact_up_to};
}

bool Slice::list(const host::Graph& graph, Query query, const host::BlockConsumer& consume) const {
  // The next slice's cycles could use up any limit. One that is never reached still brings the
  // shortest first.
  std::uint64_t wanted = query.limit;
  if (query.limit != no_limit) query.limit = no_limit - 1;
  std::vector<Index> own;
  const bool has_listed_all = graph.list(query, [&](const io::CycleBlock& block) {
    own.clear();
    for (const Index position : block.positions) {
      const Index start = Cycle(&block.words[position]).event(0);
      const Index row = block.event_rows.empty() ? start : block.event_rows[start];
      if (graph.input().times[row] <= times.last_start && own.size() < wanted)
        own.push_back(position);
    }
    wanted -= own.size();
    return consume({own, block.words, block.event_rows}) && wanted > 0;
  });
  return has_listed_all || wanted == 0;
}

}  // namespace cycle_enum::app
