#include <cycle_enum/kernels/draw/path.hpp>
#include <cycle_enum/kernels/draw/solver.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace draw {

struct BuildGuide {
  Task task;
  int sweep;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Problem& problem) const {
    const int sweeps = guide_sweeps(task, problem.vertex_count);
    if (sweep >= sweeps) return;
    const GuideBuilder<Team> builder(team, task, problem);
    if (sweep == 0) builder.begin();
    builder.sweep(sweep + 1 == sweeps);
  }
};

KOKKOS_INLINE_FUNCTION std::int64_t visits_of(const Task& task, const Problem& problem) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and any rounding would do.
  return Kokkos::max(std::int64_t(task.samples.lottery.visits[problem.start] + 0.5),
                     std::int64_t{1});
}

struct Status {
  std::int64_t claimed = 0;
  std::uint64_t steps = 0;
  std::uint64_t most_steps = 0;
};

struct Memory {
  Carved<Status> status;
  /// By problem: the visits of it and of all before it.
  Carved<std::int64_t> visit_ends;
  Carved<std::byte> teams;

  KOKKOS_FUNCTION Memory(Carver& carver, Index problems, std::size_t team_bytes)
      : status(carver.take<Status>(1)),
        visit_ends(carver.take<std::int64_t>(problems)),
        teams(carver.take<std::byte>(team_bytes)) {}
};

struct TeamMemory {
  /// Of one visit, as in Samples.
  Carved<Moments> moments;
  Carved<std::uint32_t> words;

  KOKKOS_FUNCTION TeamMemory(Carver& carver, Index lengths, Index vertices, int team_size)
      : moments(carver.take<Moments>(lengths)),
        words(carver.take<std::uint32_t>(std::size_t(team_size) * (vertices / 32 + 1))) {}
};

struct NumberVisits {
  using value_type = std::int64_t;
  Task task;
  Problems problems;
  Carved<std::int64_t> ends;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& visits, bool final) const {
    visits += visits_of(task, *problems.items[i]);
    if (final) ends[i] = visits;
  }
};

/// Persistent teams claim one visit after another, until they have worked long.
template <class Exec>
struct Visit {
  Task task;
  Problems problems;
  Memory memory;
  std::size_t bytes_each;
  Index lengths;
  Index most_vertices;
  std::uint64_t steps_per_team;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    const auto own = lay_out<TeamMemory>(&memory.teams[team.id() * bytes_each], lengths,
                                         most_vertices, team.size());
    std::uint64_t steps = 0;
    while (steps < steps_per_team) {
      const std::int64_t number =
          team.agree([&] { return Kokkos::atomic_fetch_add(&memory.status->claimed, 1); });
      const Index i =
          bisect({0, problems.count}, [&](Index p) { return memory.visit_ends[p] <= number; });
      if (i == problems.count) break;
      steps += visit(team, own, *problems.items[i], memory.visit_ends[i] - 1 - number);
    }
    if (!team.leads()) return;
    Kokkos::atomic_add(&memory.status->steps, steps);
    Kokkos::atomic_max(&memory.status->most_steps, steps);
  }

  /// Returns its steps.
  KOKKOS_FUNCTION std::uint64_t visit(const Team<Exec>& team, const TeamMemory& own,
                                      Problem& problem, std::int64_t number) const {
    const Index longest = Kokkos::min(lengths, problem.vertex_count + task.start_hops);
    const Index draws = draws_per_visit(problem);
    const auto add = [&](Index length, double cycles) {
      if (length >= longest) return;
      const Moments term = Moments::of(cycles / draws);
      Team<Exec>::alone ? void(own.moments[length] += term) : atomic_add(own.moments[length], term);
    };
    team.for_each(longest, [&](Index length) { own.moments[length] = Moments{}; });
    PathDrawer<Exec> drawer(task, problem, own.words.from(team.rank() * (most_vertices / 32 + 1)));
    const std::uint64_t seed = seed_of(seed_of(~task.samples.lottery.seed, problem.start), number);
    team.for_each(draws, [&](Index i) {
      const double all = drawer.draw(seed_of(seed, i), [&](Index hops, double cycles) {
        add(hops + task.start_hops, cycles);
      });
      if (all > 0) add(0, all);
    });
    const std::uint64_t steps = team.total(drawer.steps);
    team.for_each(longest, [&](Index length) {
      hand_in(problem, own.moments[length], task.samples.moments[length]);
      if (length == 0)
        record(problem, own.moments[0].sum, steps + (number == 0 ? guide_steps(problem) : 0));
    });
    return steps;
  }

  /// So many that they take about as long as the guide.
  [[nodiscard]] KOKKOS_FUNCTION Index draws_per_visit(const Problem& problem) const {
    return threshold::fewest_draws * Kokkos::clamp(problem.vertex_count / 3 / task.max_hops, 1, 64);
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t guide_steps(const Problem& problem) const {
    const std::uint64_t arcs = problem.arc_count;
    const auto successors =
        Kokkos::min<std::uint64_t>(2 * arcs / problem.vertex_count, threshold::most_successors);
    return arcs * (threshold::steps_per_union_arc +
                   guide_sweeps(task, problem.vertex_count) * (successors + 1));
  }

  /// A start that had the chance c of its one visit stands for 1 / c starts. Which ones were
  /// admitted is then a second source of variance (Horvitz and Thompson, 1952).
  KOKKOS_FUNCTION void hand_in(const Problem& problem, const Moments& visit, Moments& round) const {
    if (visit.sum == 0) return;
    const double chance = Kokkos::min<double>(task.samples.lottery.visits[problem.start], 1);
    const Moments share = visit.times(1 / (chance * double(visits_of(task, problem))));
    atomic_add(round,
               Moments{share.sum, chance * share.variance + (1 - chance) * share.sum * share.sum,
                       Kokkos::max(share.largest, (1 - chance) * share.sum)});
  }

  KOKKOS_FUNCTION void record(const Problem& problem, double cycles, std::uint64_t steps) const {
    // So that sums of squares stay finite.
    constexpr double most = 1e130;
    const double kept = cycles < most ? cycles : most;
    StartRecord& record = task.samples.records[problem.start];
    Kokkos::atomic_add(&record.squares, kept * kept);
    Kokkos::atomic_add(&record.steps, steps);
    Kokkos::atomic_inc(&record.visits);
  }
};

}  // namespace draw

template <class Exec>
std::uint64_t DrawPaths<Exec>::solve(const Run<Exec>& run) {
  const auto& [exec, settings, task, problems, demand, meter, collector] = run;
  for (int sweep = 0; sweep < guide_sweeps(task, demand.vertices) && meter.goes_on(); ++sweep) {
    run.for_each_problem("cycle_enum::draw::guide", draw::BuildGuide{task, sweep});
    // The hook should speak for the sweep that has been launched.
    if (demand.arcs > threshold::large_guide) exec.fence("cycle_enum::draw::guide");
  }

  const int team_size = team_size_for(exec, settings.tuning.team_size, warp_size);
  const Index lengths = std::min(task.samples.lengths, demand.vertices + task.start_hops);
  const std::size_t bytes =
      own_lines(bytes_of<draw::TeamMemory>(lengths, demand.vertices, team_size));
  const auto teams = int(
      std::clamp<std::size_t>(settings.for_teams() / bytes, 1, settings.teams(exec, team_size)));
  const auto memory = memory_.template carve<draw::Memory>(exec, problems.count, teams * bytes);
  std::int64_t visits = 0;
  Kokkos::parallel_scan("cycle_enum::draw::number_visits", indices_below(exec, problems.count),
                        draw::NumberVisits{task, problems, memory.visit_ends}, visits);

  const std::uint64_t steps_per_team = team_size * meter.steps_per_launch(drawn_arc_pace<Exec>);
  std::uint64_t steps = 0;
  for (draw::Status status;
       status.claimed < visits && meter.goes_on(double(status.claimed) / double(visits));) {
    status = {status.claimed};
    upload(exec, &status, memory.status.data(), 1);
    launch_teams(
        "cycle_enum::draw::visit", exec, teams, team_size,
        draw::Visit<Exec>{task, problems, memory, bytes, lengths, demand.vertices, steps_per_team});
    status = download(exec, memory.status.data());
    steps += status.steps;
    meter.effort +=
        Pace<Exec>::launch + drawn_arc_pace<Exec> * double(status.most_steps) / team_size;
  }
  return steps;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template std::uint64_t DrawPaths<Exec>::solve(const Run<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
