#include <cycle_enum/kernels/inquiry.hpp>

#include <cycle_enum/graph/components.hpp>
#include <cycle_enum/kernels/sinks/renaming.hpp>
#include <cycle_enum/kernels/sinks/selection.hpp>
#include <cycle_enum/kernels/sinks/table.hpp>
#include <cycle_enum/kernels/starts/simple.hpp>
#include <cycle_enum/kernels/starts/temporal.hpp>
#include <cycle_enum/kernels/starts/window.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

/// Lists the events that leave some vertices or, without a list, counts them.
struct ListDepartures {
  using value_type = Index;
  EventLists events;
  VertexSet from;
  Index* list;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& listed, bool final) const {
    const Span positions = events.of(forward, from.vertices[i]);
    for (Index j = 0; final && list != nullptr && j < positions.size(); ++j) {
      list[listed + j] = events.entries[forward][positions.begin + j].event;
    }
    listed += positions.size();
  }
};

/// Marks a problem's start, and those of its events that are not later.
struct MarkEarlierEvents {
  EventMarks marks;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Problem& problem) const {
    team.for_each(problem.arc_count + 1, [&](Index i) {
      const Index event = i < problem.arc_count ? problem.arcs()[i].event : problem.start;
      if (event <= problem.start) marks.insert(event);
    });
  }
};

/// A gap and a length bound together may shorten the window, which settles a start's shard. But a
/// sorted listing asks under many bounds, and not the same ones in each shard.
template <class Space>
FollowRule follow_rule_for(const Graph<Space>& graph, Query query) {
  if (query.shard.count > 1) query.max_length = unbounded_length;
  return {graph, query};
}

}  // namespace

template <class Exec>
Inquiry<Exec>::Inquiry(const Exec& exec, Engine<Exec>& engine, const GraphOn<Exec>& graph,
                       const Query& query)
    : exec_(exec),
      engine_(engine),
      whole_(graph),
      query_(query),
      subgraph_(subgraph_for(exec, graph, query)),
      follow_(follow_rule_for(graph_, query)) {}

template <class Exec>
Histogram Inquiry<Exec>::count() {
  Histogram superset;
  return count_with(superset);
}

/// Also gives the count of all cycles that a table of them must have room for.
template <class Exec>
Histogram Inquiry<Exec>::count_with(Histogram& superset) {
  HistogramSink<Exec> all;
  if (!subtracts()) return superset = all.result(select(all));
  HistogramSink<Exec> avoiding;
  if (!choose_starts() || !solve(avoiding, through_)) return {{}, false};
  superset = all.result(solve(all));
  return {excess(superset, avoiding.histogram).by_length, superset.complete};
}

template <class Exec>
auto Inquiry<Exec>::count_per(Credit credit) -> SparseCounts<Space> {
  Histogram superset;
  Histogram histogram = [&] {
    const Meter::Part counting(engine_.meter, 0, threshold::count_share_of_table);
    return count_with(superset);
  }();
  if (!histogram.complete || histogram.by_length.empty()) return {histogram, {}};
  const Meter::Part crediting(engine_.meter, threshold::count_share_of_table, 1);
  TableSink<Exec> table(exec_, whole_, subgraph_.origins(), credit, superset,
                        query_.distinct && query_.mode != Mode::simple);
  histogram.complete = subtracts() ? solve(table) : select(table);
  table.subtract();
  if (subtracts() && histogram.complete) histogram.complete = solve(table, through_);
  return {histogram, histogram.complete ? table.cells() : ArrayOn<Exec, Cell>{}};
}

template <class Exec>
bool Inquiry<Exec>::list(Sink<Exec>& sink) {
  RenamingSink<Exec> renaming(exec_, subgraph_.origins(), query_.mode != Mode::simple, sink);
  return select(renaming);
}

template <class Exec>
bool Inquiry<Exec>::draw(Sink<Exec>& sink) {
  return start_count() == 0 || ((query_.mode == Mode::simple || choose_starts()) && solve(sink));
}

template <class Exec>
Index Inquiry<Exec>::start_count() const {
  if (through_.size == 0 && !query_.through.empty()) return 0;
  if (query_.mode != Mode::simple) return graph_.event_count();
  return through_.size > 0 ? through_.size : graph_.vertex_count();
}

/// The shortcuts cannot tell which vertices a cycle visits. So in the timed modes the cycles
/// through some vertices are all cycles, less those that avoid them.
template <class Exec>
bool Inquiry<Exec>::subtracts() const {
  return query_.mode != Mode::simple && through_.size > 0 && !query_.distinct;
}

/// Looks at each cycle, where the starts alone cannot leave out those that the query does not want.
template <class Exec>
bool Inquiry<Exec>::select(Sink<Exec>& sink) {
  // Those vertices have lost all their edges.
  if (through_.size == 0 && !query_.through.empty()) return true;
  if (query_.mode == Mode::simple || (!query_.distinct && through_.size == 0)) return solve(sink);
  const DistinctRule rule{EventLists(graph_), follow_, subgraph_.origins(),
                          query_.mode == Mode::temporal};
  SelectingSink<Exec> selection(exec_, engine_.settings, timed_task(1, sink),
                                {through_, query_.distinct, rule}, graph_.edge_count(), sink);
  return choose_starts() && solve(selection);
}

template <class Exec>
Task Inquiry<Exec>::timed_task(int start_hops, const Sink<Exec>& sink) const {
  Task task(query_, start_hops);
  task.follow = follow_;
  if (sink.detail() > Detail::credits || sink.detail() == Detail::samples) task.required = through_;
  return task;
}

template <class Exec>
bool Inquiry<Exec>::solve(Sink<Exec>& sink, VertexSet banned) {
  if (query_.mode == Mode::simple) return solve_simple(sink);
  TimedRule timed(graph_, follow_);
  timed.banned = banned;
  if (query_.mode == Mode::temporal) return solve_temporal(timed, sink);
  const WindowRule rule{timed, graph_.edge_count() < graph_.event_count()};
  return engine_.solve(EventStarts<WindowRule>{rule, graph_.event_count(), chosen_},
                       timed_task(1, sink), sink, component_finder());
}

/// A join takes the starts with few paths, and running sums those with short ones. The others go on
/// in groups.
template <class Exec>
bool Inquiry<Exec>::solve_temporal(const TimedRule& rule, Sink<Exec>& sink) {
  const Index events = graph_.event_count();
  EventMarks left = chosen_;
  double done = 0;
  const bool may_join = query_.solver != Solver::merge && query_.solver != Solver::enumerate &&
                        sink.detail() != Detail::samples;
  if (may_join && query_.algorithm == Algorithm::automatic) {
    const JoinedStarts verdicts{EventMarks::none(exec_, engine_.heavy_starts, events),
                                EventMarks::none(exec_, engine_.busy_starts, events),
                                EventMarks::none(exec_, engine_.fruitful_starts, events)};
    const Index heavy = engine_.solve_without_unions({{rule}, events, chosen_}, timed_task(1, sink),
                                                     sink, verdicts);
    if (!engine_.meter.is_complete) return false;
    if (rule.banned.size == 0) {
      // Another pass need not look at the others.
      std::swap(chosen_memory_, engine_.fruitful_starts);
      chosen_ = verdicts.fruitful;
    }
    const bool has_counted = sink.detail() <= Detail::credits;
    if (has_counted && heavy == 0) return true;
    left = has_counted ? verdicts.heavy : verdicts.fruitful;
    done = has_counted ? engine_.meter.solved : 0;
  }
  const Meter::Part rest(engine_.meter, done, 1);
  return engine_.solve(GroupStarts{{rule, left}, events}, timed_task(0, sink), sink,
                       component_finder());
}

template <class Exec>
bool Inquiry<Exec>::solve_simple(Sink<Exec>& sink) {
  SimpleRule rule(graph_);
  rule.chosen = through_;
  const auto solve_from = [&](Index count, typename Engine<Exec>::FindComponents find) {
    const Task task(query_, 0);
    if (lengths_[forward] == nullptr)
      return engine_.solve(VertexStarts{rule, count}, task, sink, find);
    return engine_.solve(ChainStarts{{rule, lengths_}, count}, task, sink, find);
  };
  if (through_.size > 0) return solve_from(through_.size, nullptr);
  const auto ranks =
      uninitialized_array<std::uint32_t>(exec_, "cycle_enum::ranks", graph_.vertex_count());
  Kokkos::parallel_for("cycle_enum::rank_vertices", indices_below(exec_, ranks.size()),
                       RankVertices{rule.edges, ranks.data()});
  rule.ranks = ranks.data();
  return solve_from(graph_.vertex_count(), component_finder());
}

template <class Exec>
auto Inquiry<Exec>::component_finder() -> typename Engine<Exec>::FindComponents {
  return [this] {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::components");
    if (components_.size() == 0) {
      const auto labels = strong_components(to_host(exec_, graph_.out().offsets),
                                            to_host(exec_, graph_.out().neighbors),
                                            [&] { return engine_.meter.goes_on(); });
      components_.upload(exec_, labels.data(), labels.size());
      exec_.fence("cycle_enum::components");
    }
    return components_.data();
  };
}

/// A cycle through a vertex leaves it by an event, and starts with an event that may share a cycle
/// with that one and is not later. False if the search for these was cancelled.
template <class Exec>
bool Inquiry<Exec>::choose_starts() {
  if (through_.size == 0 || chosen_.words != nullptr) return true;
  const TimedRule rule(graph_, follow_);
  const auto list_departures = [&](Index* list) {
    Index count = 0;
    Kokkos::parallel_scan("cycle_enum::list_departures", indices_below(exec_, through_.size),
                          ListDepartures{rule.events, through_, list}, count);
    return count;
  };
  Buffer<Index, Exec> departures("cycle_enum::departures");
  const Index count = list_departures(departures.reserve(exec_, list_departures(nullptr)));
  const EventMarks marks = EventMarks::none(exec_, chosen_memory_, graph_.event_count());
  // It is not known yet what share of the work this is.
  const Meter::Part unknown(engine_.meter, 0, 0);
  const bool has_chosen = engine_.gather(
      SurroundedStarts{rule, count, departures.data()}, Task(query_, 1),
      [&](Problems unions) {
        for_each_problem("cycle_enum::gather_events", exec_, unions,
                         team_size_for(exec_, 0, 4 * warp_size), MarkEarlierEvents{marks});
      },
      component_finder(),
      threshold::arcs_per_event_for_choosing * std::max(graph_.event_count(), 1 << 14));
  chosen_ = has_chosen ? marks : EventMarks{};
  return !engine_.meter.is_cancelled;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Inquiry<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
