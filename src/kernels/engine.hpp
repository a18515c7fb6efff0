// The pipeline: starts -> cycle unions -> plan -> work queue -> solvers -> sink. It serves every
// set of starts (starts/screen.hpp), and keeps its memory from one run to the next.
#pragma once

#include <cycle_enum/kernels/join/join.hpp>
#include <cycle_enum/kernels/join/together.hpp>
#include <cycle_enum/kernels/planner.hpp>
#include <cycle_enum/kernels/starts/admitted.hpp>
#include <cycle_enum/kernels/starts/screen.hpp>
#include <cycle_enum/kernels/sums/solver.hpp>
#include <cycle_enum/kernels/unions/kernel.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <functional>
#include <map>

namespace cycle_enum::detail {

template <class Exec>
class Engine {
 public:
  /// Labels the strongly connected components, or gives null if it is cancelled. The engine calls
  /// it once the unions have taken more effort than that will.
  using FindComponents = std::function<const Index*()>;

  const Settings settings;
  Meter meter;
  /// Memory for the verdicts of `join`.
  Buffer<std::uint32_t, Exec> heavy_starts{"cycle_enum::marked_starts"};
  Buffer<std::uint32_t, Exec> busy_starts{"cycle_enum::marked_starts"};
  Buffer<std::uint32_t, Exec> fruitful_starts{"cycle_enum::marked_starts"};

  Engine(const Exec& exec, const Query& query)
      : settings(exec, query),
        meter{query.progress},
        exec_(exec),
        shard_(query.shard),
        explain_(query.explain) {}

  /// Hands the cycles of this shard's starts to `sink`. False if the run was ended early.
  template <class Starts>
  bool solve(const Starts& starts, const Task& task, Sink<Exec>& sink, FindComponents find = {}) {
    begin({task, std::move(find)}, sink);
    return run<Planner<Exec>>(AdmittedStarts<Starts>{starts, job_.task.samples.lottery}, shard_);
  }

  /// Likewise for those temporal starts that need no union. Returns how many are still heavy.
  Index solve_without_unions(EventStarts<TemporalRule> starts, const Task& task, Sink<Exec>& sink,
                             const JoinedStarts& verdicts) {
    begin({task}, sink);
    // It is the solvers that will take the time.
    const Meter::Part part(meter, 0, job_.task.wants_records() ? 0 : 1);
    Index heavy = 0;
    BusyStarts busy;
    meter.begin_run();
    const OnwardArcs onward(exec_, onward_arcs_, starts.count);
    SharedStarts shared;
    report<Join<Exec>>([&](const Run<Exec>& run) {
      shared = together_.solve(run, starts, shard_, onward, verdicts.fruitful);
      return std::pair(shared.solved, shared.steps);
    });
    if (!shared.has_left_any) return 0;
    starts.chosen = shared.left;
    const double unshared = 1 - meter.solved;
    for_each_slab<TimedRule::Start>(starts, shard_, [&](auto waiting, auto spare, Span slab) {
      report<Join<Exec>>([&](const Run<Exec>& run) {
        const double share = unshared * slab.size() / starts.count / double(waiting.size());
        const JoinStatus status =
            join_.solve(run, starts.rule, onward, waiting, spare, verdicts, share);
        heavy += status.heavy;
        busy += status.busy;
        return std::pair(Index(waiting.size()) - status.heavy, status.steps);
      });
    });
    const Index longest = RunningSums<Exec>::longest_window(exec_, job_.task, starts.rule, busy);
    if (longest == 0) return heavy;
    const double share = (1 - meter.solved) / heavy;
    const BunchStarts bunches{starts.rule, starts.count, verdicts.busy, longest};
    for_each_slab<Bunch>(bunches, {}, [&](auto waiting, auto /*spare*/, Span /*slab*/) {
      report<RunningSums<Exec>>([&](const Run<Exec>& run) {
        const auto [summed, steps] =
            sums_.solve(run, starts.rule, waiting, busy, verdicts.heavy, share);
        heavy -= summed;
        return std::pair(summed, steps);
      });
    });
    return heavy;
  }

  /// Hands the unions of all starts to `inspect`, unsolved. Gives up past `most_arcs` arcs read.
  template <class Starts>
  bool gather(const Starts& starts, const Task& task, const std::function<void(Problems)>& inspect,
              FindComponents find = {}, double most_arcs = forever) {
    job_ = {task, std::move(find), inspect, most_arcs};
    return run<NoPlanner>(starts, {});
  }

  /// Tells the query's hook what each solver has done since the last call.
  void explain() {
    for (const auto& [solver, report] : std::exchange(reports_, {})) {
      if (explain_) explain_(report);
    }
  }

  /// How many starts that are too large for the first tier are worked on at one time.
  [[nodiscard]] int teams_for_large_starts() const {
    return settings.teams(exec_, team_size_for(exec_, 0, tier_team_size(1)));
  }

 private:
  /// The present run.
  struct Job {
    Task task = {};
    FindComponents find_components = {};
    std::function<void(Problems)> inspect = {};
    double arcs_left = forever;
    double union_effort = 0;
    /// The queued problems whose tables are filled.
    Index filled = 0;
  };

  static constexpr Index most_per_claim = 16;
  static constexpr std::size_t bytes_per_queued_arc = 48;

  void begin(Job job, Sink<Exec>& sink) {
    job_ = std::move(job);
    job_.task.detail = sink.detail();
    job_.task.credits = sink.credits();
    job_.task.samples = sink.samples();
    collector_.connect(job_.task, sink);
  }

  /// Calls `body(waiting, spare, slab)` with those starts of each slab that pass the screening, and
  /// as much room again.
  template <class Start, class Starts, class Body>
  void for_each_slab(const Starts& starts, Shard shard, const Body& body) {
    const Index size = std::min(settings.slab(), +starts.count);
    for (Index first = 0; first < starts.count && meter.goes_on();) {
      const Span slab{first, first + std::min(size, starts.count - first)};
      first = slab.end;
      const auto [waiting, spare] = starts_.template carve<TwoArrays<Start>>(exec_, size, size);
      const Index kept =
          ScreenStarts<Exec, Starts, Start>{starts, slab, shard, spare, waiting}.run(exec_);
      meter.spend_on_all(exec_, slab.size(), Pace<Exec>::screened_start);
      if (kept > 0) body(waiting.first(kept), spare, slab);
    }
  }

  template <class Plans, class Starts>
  bool run(const Starts& starts, Shard shard) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::engine");
    auto rule = starts.rule;
    status_ = {};
    meter.begin_run();
    provide_queue(first_queue_bytes(exec_, settings, starts.count, rule.arc_count));
    for_each_slab<typename decltype(rule)::Start>(
        starts, shard, [&](auto waiting, auto spare, Span slab) {
          // A GPU with room to give each start a large team has no use for small ones.
          const bool are_few =
              !runs_on_host<Exec> && std::ssize(waiting) <= teams_for_large_starts();
          for (int tier = are_few ? 1 : 0; waiting.size() > 0 && meter.goes_on(); ++tier) {
            const Index left =
                run_tier<Plans>(rule, tier, waiting, spare, double(slab.end) / starts.count);
            spare = std::exchange(waiting, spare.first(left));
          }
        });
    meter.queued = 1;
    empty_queue();
    return meter.is_complete;
  }

  /// Queues the problems of the starts that fit a tier, and returns how many are `oversized`.
  /// `done_after` is the share of all starts that is done when these are.
  template <class Plans, class Rule, class Start = typename Rule::Start>
  Index run_tier(Rule& rule, int index, Carved<typename Rule::Start> starts,
                 Carved<Start> oversized, double done_after) {
    const auto count = static_cast<Index>(starts.size());
    Tier& tier = tiers_.provide(exec_, settings, index, rule, count);
    const int team_size = tier.capacity.team_size;
    const Index per_claim =
        index > 0 ? 1 : std::clamp(count / (256 * tier.teams), 1, most_per_claim);
    const auto [refused, paused] =
        held_starts_.template carve<TwoArrays<Start>>(exec_, tier.teams * per_claim, tier.teams);
    const double done_before = meter.queued;
    status_.oversized = 0;
    // The largest unions take too long to be found a second time for want of room.
    if (index > 1) make_room(bytes_per_queued_arc * tier.capacity.arcs);
    const int steps = settings.tuning.round_steps;
    const std::int64_t work =
        team_size * (steps > 0 ? 8L * steps : meter.steps_per_launch(Pace<Exec>::union_arc));
    // A bookmark holds one start. Those that are claimed together are small.
    const std::int64_t work_until_pause =
        per_claim == 1 ? 2 * work : std::numeric_limits<std::int64_t>::max();
    Tier launched = tier;
    for (Index next = 0, unfinished = 0; (next < count || unfinished > 0) && meter.goes_on();) {
      status_ = {.queue = status_.queue, .oversized = status_.oversized};
      const Backlog<Start> backlog{starts.from(next), per_claim, oversized, refused, paused};
      UnionStatus* status = device_status_.upload(exec_, &status_, 1);
      const FindUnions<Exec, Rule, Plans> kernel{
          rule,  job_.task,        launched, backlog,
          work,  work_until_pause, queue_,   settings.for_extra_table(),
          status};
      launch_teams("cycle_enum::find_unions", exec_, tier.teams, team_size, kernel,
                   sizeof(UnionCounters));
      status_ = download(exec_, status);
      unfinished = status_.paused;
      launched.cleared_teams = std::max(launched.cleared_teams, tier.teams);
      // A run that ends here leaves a paused team's tables in use.
      tier.cleared_teams = unfinished > 0 ? 0 : launched.cleared_teams;
      next = std::min(count, next + status_.claimed) - status_.queue.refused;
      copy(exec_, refused.data(), starts.from(next).data(), status_.queue.refused);
      const Index done = next - unfinished - status_.oversized;
      meter.queued =
          std::max(meter.queued, done_before + (done_after - done_before) * done / count);
      after_launch(team_size);
      // Finding the components pays only while much is left.
      if (meter.queued < threshold::late_for_components || unfinished > 0 ||
          (index > 0 && done < count))
        consider_components(rule);
    }
    return status_.oversized;
  }

  void consider_components(RuleBase& rule) {
    const double effort = threshold::least_component_effort +
                          Pace<Exec>::component_arc * (double(rule.vertex_count) + rule.arc_count);
    if (!job_.find_components || job_.union_effort < effort) return;
    rule.components = std::exchange(job_.find_components, nullptr)();
    meter.effort += effort;
  }

  /// Fills the new problems' tables, and solves all if the queue is full or records are awaited.
  void after_launch(int team_size) {
    const double effort =
        Pace<Exec>::launch + Pace<Exec>::union_arc * double(status_.most_work) / team_size;
    job_.union_effort += effort;
    meter.effort += effort;
    if ((job_.arcs_left -= double(status_.work)) < 0) meter.is_complete = false;
    const Index problems = status_.queue.problems();
    if (!job_.inspect) {
      collector_.add(job_.task.start_hops + 1, status_.direct_cycles);
      const Problems fresh{queue_.items.from(job_.filled).data(), problems - job_.filled};
      if (fresh.count > 0 && meter.goes_on()) fill_tables(exec_, job_.task, fresh, team_size);
      job_.filled = problems;
    }
    if (status_.queue.refused == 0 && (job_.inspect || !job_.task.wants_records())) return;
    const std::size_t wanted = status_.queue.wanted_cells * sizeof(Problem);
    empty_queue();
    provide_queue(wanted);
    // A queue that holds too few problems leaves teams without one.
    if (wanted > 0 && problems < 16 * resident_teams(exec_, team_size))
      make_room(4 * queue_bytes());
  }

  [[nodiscard]] std::size_t queue_bytes() const { return queue_.cells.size() * sizeof(Problem); }

  void make_room(std::size_t bytes) {
    bytes = std::min(bytes, settings.for_queue());
    if (bytes <= queue_bytes() || settings.tuning.queue_size > 0) return;
    empty_queue();
    provide_queue(bytes);
  }

  void provide_queue(std::size_t bytes) {
    KOKKOS_ASSERT(status_.queue.reserved == 0)
    const std::size_t cells = std::max(bytes / sizeof(Problem) + 1, queue_.cells.size());
    // If the allocation fails, the old queue is gone too.
    queue_ = {};
    queue_ = queue_memory_.template carve<Queue>(exec_, cells);
  }

  void empty_queue() {
    const Problems problems{queue_.items.data(), status_.queue.problems()};
    if (job_.inspect && problems.count > 0) job_.inspect(problems);
    std::apply([&](auto&... solver) { (run_solver(solver, problems), ...); }, solvers_);
    meter.solved = meter.queued;
    status_.queue = {};
    job_.filled = 0;
  }

  template <class OneSolver>
  void run_solver(OneSolver& solver, Problems problems) {
    const Demand demand = status_.queue.demands[static_cast<int>(OneSolver::name)];
    if (demand.problems == 0 || !meter.goes_on()) return;
    report<OneSolver>([&](Run<Exec> run) {
      run.problems = problems;
      run.demand = demand;
      return std::pair(demand.problems, solver.solve(run));
    });
  }

  /// Calls `solve(run)`, which returns the problems and the work of a solver, and notes these.
  template <class OneSolver, class Solve>
  void report(const Solve& solve) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::" +
                                                 std::string(name_of(OneSolver::name)));
    const Kokkos::Timer timer;
    const auto [problems, work] =
        solve(Run<Exec>{exec_, settings, job_.task, {}, {}, meter, collector_});
    if (problems == 0 && work == 0) return;
    SolverReport& sum = reports_[OneSolver::name];
    sum = {OneSolver::name, sum.problems + problems, sum.work + work, OneSolver::unit,
           sum.seconds + timer.seconds()};
  }

  Exec exec_;
  Shard shard_;
  ExplainHook explain_;
  Job job_;
  Tiers<Exec> tiers_;
  Buffer<std::byte, Exec> starts_{"cycle_enum::starts"};
  Buffer<std::byte, Exec> held_starts_{"cycle_enum::held_starts"};
  Buffer<std::byte, Exec> queue_memory_{"cycle_enum::queue"};
  Queue queue_;
  Buffer<UnionStatus, Exec> device_status_{"cycle_enum::union_status"};
  UnionStatus status_;
  typename Planner<Exec>::All solvers_;
  Buffer<std::uint64_t, Exec> onward_arcs_{"cycle_enum::join::onward_arcs"};
  SharedSearch<Exec> together_;
  Join<Exec> join_;
  RunningSums<Exec> sums_;
  Collector<Exec> collector_{exec_, settings};
  std::map<Solver, SolverReport> reports_;
};

}  // namespace cycle_enum::detail
