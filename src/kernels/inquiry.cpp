#include <cycle_enum/kernels/inquiry.hpp>

#include <cycle_enum/graph/components.hpp>
#include <cycle_enum/kernels/sinks/selection.hpp>
#include <cycle_enum/kernels/starts/simple.hpp>
#include <cycle_enum/kernels/starts/temporal.hpp>
#include <cycle_enum/kernels/starts/window.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

#include <set>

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

}  // namespace

template <class Exec>
Inquiry<Exec>::Inquiry(const Exec& exec, Engine<Exec>& engine, const GraphOn<Exec>& graph,
                       const Query& query)
    : exec_(exec),
      engine_(engine),
      graph_(graph),
      query_(query),
      follow_{graph.timeline().times.data(), graph.event_count(), query.window} {
  if (query.through.empty()) return;
  const std::set<Vertex> distinct(query.through.begin(), query.through.end());
  const std::vector<Vertex> sorted(distinct.begin(), distinct.end());
  through_ = {through_memory_.upload(exec, sorted.data(), sorted.size()), Index(sorted.size())};
  exec.fence("cycle_enum::through");
}

template <class Exec>
Histogram Inquiry<Exec>::count() {
  HistogramSink<Exec> all;
  if (!selects() || query_.distinct) return all.result(list(all));
  // The shortcuts cannot tell which vertices a cycle visits, so subtract the cycles that avoid
  // them.
  HistogramSink<Exec> avoiding;
  if (!choose_starts() || !solve(avoiding, through_)) return {{}, false};
  const Histogram whole = all.result(solve(all));
  return {excess(whole, avoiding.histogram).by_length, whole.complete};
}

template <class Exec>
Histogram Inquiry<Exec>::count_on(Vertex tail, Vertex head) {
  HistogramSink<Exec> sink;
  const SingleStart start{SimpleRule(graph_), {0, head, tail}};
  return sink.result(engine_.solve(start, Task(query_, tail == head ? 0 : 1), sink));
}

template <class Exec>
bool Inquiry<Exec>::list(Sink<Exec>& sink) {
  if (!selects()) return solve(sink);
  const Selector selector{EventLists(graph_), follow_, through_, query_.distinct,
                          query_.mode == Mode::temporal};
  Task task = timed_task(1);
  task.max_hops = std::min(task.max_hops, graph_.vertex_count());
  SelectingSink<Exec> selection(exec_, engine_.settings, task, selector, sink);
  return choose_starts() && solve(selection);
}

/// Whether the starts alone cannot leave out the cycles that the query does not want.
template <class Exec>
bool Inquiry<Exec>::selects() const {
  return query_.mode != Mode::simple && (query_.distinct || through_.size > 0);
}

template <class Exec>
Task Inquiry<Exec>::timed_task(int start_hops) const {
  Task task(query_, start_hops);
  task.follow = follow_;
  return task;
}

template <class Exec>
bool Inquiry<Exec>::solve(Sink<Exec>& sink, VertexSet banned) {
  if (query_.mode == Mode::simple) return solve_simple(sink);
  TimedRule timed(graph_, follow_);
  timed.banned = banned;
  Task task = timed_task(1);
  if (sink.detail() != Detail::totals) task.required = through_;
  const Index count = has_chosen_ ? chosen_.size(exec_) : graph_.event_count();
  const Index* chosen = has_chosen_ ? chosen_.events() : nullptr;
  if (query_.mode == Mode::time_window) {
    const WindowRule rule{timed, graph_.edge_count() < graph_.event_count()};
    return engine_.solve(EventStarts<WindowRule>{rule, count, chosen}, task, sink,
                         component_finder());
  }
  const TemporalRule rule{timed, sink.detail() != Detail::every_cycle};
  if (sink.detail() == Detail::totals && through_.size == 0 && groups_pay(exec_, rule)) {
    return engine_.solve(GroupStarts{rule, count}, timed_task(0), sink, component_finder());
  }
  return engine_.solve(EventStarts<TemporalRule>{rule, count, chosen}, task, sink,
                       component_finder());
}

template <class Exec>
bool Inquiry<Exec>::solve_simple(Sink<Exec>& sink) {
  SimpleRule rule(graph_);
  rule.chosen = through_;
  if (through_.size > 0)
    return engine_.solve(VertexStarts{rule, through_.size}, Task(query_, 0), sink);
  const auto ranks =
      uninitialized_array<std::uint32_t>(exec_, "cycle_enum::ranks", graph_.vertex_count());
  Kokkos::parallel_for("cycle_enum::rank_vertices", indices_below(exec_, ranks.size()),
                       RankVertices{rule.edges, ranks.data()});
  rule.ranks = ranks.data();
  return engine_.solve(VertexStarts{rule, graph_.vertex_count()}, Task(query_, 0), sink,
                       component_finder());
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
  if (through_.size == 0 || has_chosen_) return true;
  const TimedRule rule(graph_, follow_);
  const auto list_departures = [&](Index* list) {
    Index count = 0;
    Kokkos::parallel_scan("cycle_enum::list_departures", indices_below(exec_, through_.size),
                          ListDepartures{rule.events, through_, list}, count);
    return count;
  };
  Buffer<Index, Exec> departures("cycle_enum::departures");
  const Index count = list_departures(departures.reserve(exec_, list_departures(nullptr)));
  chosen_.reset(exec_, graph_.event_count());
  // It is not known yet what share of the work this is.
  const double scale = std::exchange(engine_.meter.scale, 0);
  has_chosen_ = engine_.gather(
      SurroundedStarts{rule, count, departures.data()}, timed_task(1),
      [&](Problems unions) {
        for_each_problem("cycle_enum::gather_events", exec_, unions,
                         team_size_for(exec_, 0, 4 * warp_size), chosen_.view());
      },
      component_finder(),
      threshold::arcs_per_event_for_choosing * std::max(graph_.event_count(), 1 << 14));
  engine_.meter.scale = scale;
  return !engine_.meter.is_cancelled;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Inquiry<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
