// What the engine's tests share: graphs on a space, and random ways to run the same query.
#pragma once

#include <cycle_enum/count.hpp>
#include <cycle_enum/reference/reference.hpp>

#include <support/graphs.hpp>
#include <support/spaces.hpp>

namespace cycle_enum::test {

inline constexpr Algorithm all_algorithms[] = {Algorithm::automatic, Algorithm::johnson,
                                               Algorithm::read_tarjan, Algorithm::brute_force};

inline constexpr Solver all_solvers[] = {Solver::merge, Solver::closing, Solver::enumerate,
                                         Solver::running_sums};

inline constexpr Credit all_credits[] = {Credit::vertex, Credit::edge, Credit::row,
                                         Credit::closing_row};

template <class Exec>
auto graph_on(const Exec& exec, const Rows& rows) {
  return graph_from_events(exec, rows.vertex_count, std::span<const Event>(rows.events));
}

template <class Exec>
Histogram count_on(const Rows& rows, const Query& query = {}) {
  return count(Exec{}, graph_on(Exec{}, rows), query);
}

inline Histogram expected_count(const Rows& rows, Query query,
                                Algorithm algorithm = Algorithm::brute_force) {
  query.algorithm = algorithm;
  return reference::count({rows.vertex_count, rows.events}, query);
}

/// Any solver, and sizes so small that tables overflow, queues fill and searches are split at
/// almost every step.
inline Query with_random_settings(Query query, Random& random) {
  if (random.one_in(2))
    query.solver = all_solvers[random.between(0, int(std::size(all_solvers)) - 1)];
  if (random.one_in(4)) query.scheduler = Scheduler::naive;
  if (random.one_in(3)) query.memory_limit = std::size_t{1} << random.between(0, 20);
  if (random.one_in(2)) query.tuning.team_size = random.one_in(2) ? 2 : 64;
  if (random.one_in(2)) query.tuning.teams = random.between(1, 8);
  if (random.one_in(3)) query.tuning.queue_size = random.between(1, 2000);
  if (random.one_in(3)) query.tuning.table_size = random.between(1, 50);
  if (random.one_in(2)) query.tuning.round_steps = random.between(1, 200);
  return query;
}

}  // namespace cycle_enum::test
