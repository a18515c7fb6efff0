// Counts what is in reach, and samples the other lengths.
#include <cycle_enum/estimate.hpp>

#include <cycle_enum/common/loops.hpp>
#include <cycle_enum/estimate/exact_part.hpp>
#include <cycle_enum/estimate/path_sampler.hpp>
#include <cycle_enum/estimate/rounds.hpp>
#include <cycle_enum/estimate/walk_sampler.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/answer.hpp>
#include <cycle_enum/reductions/ask.hpp>

namespace cycle_enum {
namespace detail {
namespace {

bool is_sampler(Solver solver) {
  return solver == Solver::draw_walks || solver == Solver::draw_paths;
}

/// `query` has only the lengths that `known` is not exact for, and none of 1.
template <class Exec>
Estimates sample(const Exec& exec, const GraphOn<Exec>& graph, Query query,
                 const Sampling& sampling, const Histogram& known, const Clock& now) {
  const Solver wanted = std::exchange(query.solver, Solver::automatic);
  query.algorithm = Algorithm::automatic;
  Engine<Exec> engine(exec, query);
  Inquiry<Exec> inquiry(exec, engine, graph, query);
  const auto& through = inquiry.subgraph().through;
  Walks<Exec> walks(exec, inquiry.subgraph().graph, query, {through.data(), through.extent_int(0)},
                    engine.settings.for_states(), engine.meter);
  WalkSampler<Exec> by_walks(walks, engine.meter);
  PathSampler<Exec> by_paths(exec, inquiry, query.max_length);
  std::vector<Sampler*> samplers;
  if (wanted != Solver::draw_paths && inquiry.start_count() > 0) samplers.push_back(&by_walks);
  if (wanted != Solver::draw_walks) samplers.push_back(&by_paths);
  Rounds rounds(samplers, query.min_length, query.max_length, query.undirected ? 0.5 : 1, known);
  rounds.run(sampling, {by_machine<Exec>(1e6, 1e8), resident_threads(exec) / drawn_arc_pace<Exec>},
             now, engine.meter);
  engine.explain();
  if (query.explain && by_walks.report.problems > 0) query.explain(by_walks.report);
  return by_paths.is_barren() ? exact_estimates(known) : rounds.result();
}

template <class Exec>
Estimates estimate_all(const Exec& exec, const GraphOn<Exec>& graph, Query query,
                       const Sampling& sampling) {
  const Clock now = wall_clock();
  bool is_cancelled = false;
  query.progress = [&, hook = query.progress](double /*done*/) {
    const double share = now() / sampling.time_limit;
    is_cancelled = is_cancelled || (hook && !hook(std::min(share, 1.0)));
    return !is_cancelled && share < 1;
  };
  query.max_length = std::max(std::min(query.max_length, graph.vertex_count()), query.min_length);
  const Counter count = [&](const Query& part) {
    return count_all(exec, graph, part, std::nullopt).histogram;
  };
  // Self-loops need no search.
  Query loops = query;
  loops.max_length = 1;
  Histogram known{count(loops).by_length, false, 1};
  if (sampling.tries_exact && !is_sampler(query.solver)) {
    // An allocation cannot be cut short.
    constexpr double bytes_per_second = 4e9;
    Query frugal = query;
    frugal.memory_limit = std::size_t(
        std::min(double(Settings(exec, query).memory), 1 + bytes_per_second * sampling.time_limit));
    known = best_of(known, count_what_is_in_reach(frugal, count, sampling.time_limit, now));
  }
  if (known.complete) return exact_estimates(known);
  query.min_length = std::max(query.min_length, known.exact_up_to + 1);
  const std::optional<Query> rest = without_loops(query);
  return rest ? sample(exec, graph, *rest, sampling, known, now) : exact_estimates(known);
}

}  // namespace
}  // namespace detail

template <class Exec>
Estimates estimate(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                   const Sampling& sampling) {
  validate(query, sampling);
  return detail::ask("cycle_enum::estimate", exec, graph, query,
                     [&] { return detail::estimate_all(exec, graph, query, sampling); });
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template Estimates estimate(const Exec&, const GraphOn<Exec>&, const Query&, const Sampling&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
