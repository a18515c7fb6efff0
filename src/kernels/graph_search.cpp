#include <cycle_enum/kernels/graph_search.hpp>

#include <cycle_enum/graph/instantiate.hpp>
#include <cycle_enum/kernels/components.hpp>
#include <cycle_enum/kernels/timed_rule.hpp>

#include <algorithm>

namespace cycle_enum::detail {
namespace {

struct RankVertices {
  StaticRule rule;
  std::uint32_t* ranks;

  KOKKOS_FUNCTION void operator()(std::int64_t v) const {
    ranks[v] = rule.rank_of(static_cast<Vertex>(v));
  }
};

/// Lists the events that leave some vertices or, without a list, counts them.
struct ListDepartures {
  using value_type = Index;
  TimedRule<false> rule;
  VertexSet from;
  Index* list;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& listed, bool final) const {
    const Span positions = rule.list_of(forward, from.vertices[i]);
    for (Index j = 0; final && list != nullptr && j < positions.size(); ++j) {
      list[listed + j] = rule.arc(forward, positions.begin + j).event;
    }
    listed += positions.size();
  }
};

/// For samples of the events: the replies that a start would skip, less four times what it would
/// read.
struct WeighReplies {
  static constexpr Index stride = 256;
  TimedRule<true> rule;

  KOKKOS_FUNCTION void operator()(std::int64_t sample, std::int64_t& weight) const {
    // With a window over all the events, each vertex is one group.
    if (rule.in_reach(0, rule.event_count - 1)) return;
    // Anywhere in its stride, since traffic may be periodic.
    const auto event = static_cast<Index>(sample * stride + scramble(sample) % stride);
    Index cursor = 0;
    const Start start = rule.open({event, rule.window_end(event, cursor)});
    const Index replies = rule.repeated_replies(start).size();
    const Index list_size = rule.slice(forward, start.head, start.window).size();
    weight += are_worth_skipping(replies, list_size) ? replies : -std::int64_t{4} * list_size;
  }
};

/// Groups of starts read every event, where single starts skip those of a busy pair of vertices.
template <class Exec>
bool groups_pay(const Exec& exec, const TimedRule<true>& rule) {
  const Index samples = rule.event_count / WeighReplies::stride;
  if (samples == 0 || rule.window == unbounded_window) return true;
  std::int64_t weight = 0;
  Kokkos::parallel_reduce("cycle_enum::weigh_replies", indices_below(exec, samples),
                          WeighReplies{rule}, weight);
  return weight <= 0;
}

}  // namespace

template <class Exec>
GraphSearch<Exec>::GraphSearch(const Exec& exec, Engine<Exec>& engine, const Graph<Space>& graph,
                               const Query& query)
    : exec_(exec), engine_(engine), graph_(graph), query_(query), sorted_through_(query.through) {
  if (sorted_through_.empty()) return;
  std::ranges::sort(sorted_through_);
  sorted_through_.erase(std::unique(sorted_through_.begin(), sorted_through_.end()),
                        sorted_through_.end());
  through_memory_ =
      readable_on(exec, "cycle_enum::through", std::span<const Vertex>(sorted_through_));
  through_ = {through_memory_.data(), static_cast<Index>(through_memory_.size())};
}

template <class Exec>
Histogram GraphSearch<Exec>::count() {
  if (query_.mode == Mode::simple || through_.size == 0) return run(Goal::histogram, {});
  // The shortcuts cannot tell which vertices a cycle visits, so subtract the cycles that avoid
  // them.
  const Histogram avoiding =
      choose_starts() ? run(Goal::histogram, {}, through_) : Histogram{{}, false};
  if (!avoiding.complete) return {{}, false};
  const Histogram all = run(Goal::histogram, {});
  return {excess(all, avoiding).by_length, all.complete};
}

template <class Exec>
Histogram GraphSearch<Exec>::count_on(Vertex tail, Vertex head) {
  StaticRule rule(graph_);
  rule.only_root = tail;
  rule.only_head = head;
  Run run{task_for(query_, Goal::histogram, tail == head ? 0 : 1), {}, query_.progress};
  engine_.run(rule, {1, graph_.vertex_count(), graph_.edge_count()}, run);
  return run.histogram;
}

template <class Exec>
bool GraphSearch<Exec>::list(Goal goal, const BatchConsumer<Space>& consume) {
  return choose_starts() && run(goal, consume).complete;
}

template <class Exec>
Histogram GraphSearch<Exec>::run(Goal goal, const BatchConsumer<Space>& consume, VertexSet banned) {
  Run run{task_for(query_, goal, query_.mode == Mode::simple ? 0 : 1), query_.shard,
          query_.progress, consume};
  if (query_.mode == Mode::simple) run_simple(run);
  if (query_.mode == Mode::time_window) run_timed<false>(run, banned);
  if (query_.mode == Mode::temporal) run_timed<true>(run, banned);
  [[maybe_unused]] const Count throws_on_overflow = run.histogram.total();
  return run.histogram;
}

template <class Exec>
void GraphSearch<Exec>::run_simple(Run& run) {
  StaticRule rule(graph_);
  rule.through = through_;
  if (through_.size > 0) {
    return engine_.run(rule, {through_.size, graph_.vertex_count(), graph_.edge_count()}, run);
  }
  const auto ranks =
      uninitialized_array<std::uint32_t>(exec_, "cycle_enum::ranks", graph_.vertex_count());
  Kokkos::parallel_for("cycle_enum::rank_vertices", indices_below(exec_, ranks.size()),
                       RankVertices{rule, ranks.data()});
  rule.ranks = ranks.data();
  engine_.run(rule, starts(graph_.vertex_count(), graph_.edge_count()), run);
}

template <class Exec>
template <bool Ordered>
void GraphSearch<Exec>::run_timed(Run& run, VertexSet banned) {
  TimedRule<Ordered> rule(graph_, query_.window);
  rule.banned = banned;
  if constexpr (Ordered) {
    rule.groups = run.task.goal == Goal::histogram && through_.size == 0 && groups_pay(exec_, rule);
    if (rule.groups) run.task = task_for(query_, Goal::histogram, 0);
  }
  run.task.times = rule.times;
  run.task.event_count = rule.event_count;
  if (run.consume) run.task.required = through_;
  if (has_chosen_) rule.chosen = chosen_.events();
  engine_.run(rule, starts(has_chosen_ ? chosen_.size(exec_) : rule.event_count, rule.event_count),
              run);
}

template <class Exec>
Starts GraphSearch<Exec>::starts(Index count, Index arcs) {
  const auto find_components = [this](const std::function<bool()>& goes_on) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::components");
    if (components_.size() == 0) {
      const auto labels = strong_components(to_host(exec_, graph_.out().offsets),
                                            to_host(exec_, graph_.out().neighbors), goes_on);
      components_.upload(exec_, labels.data(), labels.size());
      exec_.fence("cycle_enum::components");
    }
    return Components{components_.data()};
  };
  return {count, graph_.vertex_count(), arcs, find_components};
}

/// A cycle through a vertex leaves it by an event, and starts with an event that may share a cycle
/// with that one and is not later. False if the search for these was cancelled.
template <class Exec>
bool GraphSearch<Exec>::choose_starts() {
  if (query_.mode == Mode::simple || through_.size == 0) return true;
  TimedRule<false> rule(graph_, query_.window);
  const auto list_departures = [&](Index* list) {
    Index count = 0;
    Kokkos::parallel_scan("cycle_enum::list_departures", indices_below(exec_, through_.size),
                          ListDepartures{rule, through_, list}, count);
    return count;
  };
  Buffer<Index, Exec> departures("cycle_enum::departures");
  const Index count = list_departures(departures.reserve(exec_, list_departures(nullptr)));
  rule.chosen = departures.data();
  rule.surrounds = true;
  Run run{task_for(query_, Goal::unions, 1)};
  run.task.ordered = false;
  // Around a very busy vertex the unions overlap so much that trying every start is cheaper.
  const std::uint64_t most_work = 64 * std::uint64_t(graph_.event_count()) + (1 << 20);
  bool cancelled = false;
  run.progress = [&](double /*done*/) {
    cancelled = query_.progress && !query_.progress(0);
    return !cancelled && run.work < most_work;
  };
  run.inspect = [&](const Problems& problems) { chosen_.insert_up_to_starts(exec_, problems); };
  chosen_.reset(exec_, graph_.event_count());
  engine_.run(rule, starts(count, graph_.event_count()), run);
  has_chosen_ = run.histogram.complete;
  return !cancelled;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class GraphSearch<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
