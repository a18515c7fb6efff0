#include <cycle_enum/kernels/join/together.hpp>

#include <cycle_enum/kernels/join/paths.hpp>
#include <cycle_enum/kernels/join/reach.hpp>
#include <cycle_enum/kernels/join/rooted.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

/// What a search needs, whether it is on trial or not.
struct SharedJob {
  EventStarts<TemporalRule> starts;
  Shard shard;
  Task task;
  OnwardArcs onward;
  /// The events of a typical window.
  Index window;
  std::byte* memory = nullptr;
};

/// A thread's search, and what it has found of the present start.
template <class Search>
struct Searcher {
  const SharedJob& job;
  Search search;
  Findings found;
  /// The last start that was opened, whose window ends no later than those of later ones.
  TimedRule::Start last = {};

  KOKKOS_FUNCTION Searcher(Carver& carver, const SharedJob& its_job)
      : job(its_job), search(search_for(carver, job)), found(carver, job.task) {}

  static KOKKOS_FUNCTION Search search_for(Carver& carver, const SharedJob& job) {
    if constexpr (std::is_same_v<Search, ReachSearch>) {
      return Search(carver, job.starts.rule, job.task);
    } else {
      const std::int64_t period = std::int64_t{threshold::windows_per_root} * job.window;
      return Search(carver, job.starts.rule, job.task, job.onward,
                    Index(Kokkos::clamp<std::int64_t>(period, 1, job.starts.count)));
    }
  }

  /// Empty unless the run asks for this start.
  KOKKOS_FORCEINLINE_FUNCTION TimedRule::Start open(Index event) {
    const TemporalRule& rule = job.starts.rule;
    if (!job.starts.chosen.has(event)) return {};
    // Events with one time have one window.
    if (last.id >= 0 && last.id < event && event < last.window.begin) {
      last = rule.start_at(event, last.window);
    } else {
      last = rule.open(event, rule.follow.window_end(event, last.id < event ? last.window.end : 0));
    }
    const bool is_banned = rule.banned.has(last.head) || rule.banned.has(last.root);
    return !is_banned && is_in(job.shard, rule, last) ? last : TimedRule::Start{};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool finishes(const TimedRule::Start& start) {
    if (!found.is_empty()) found.clear();
    return search.search(start, found) && !found.is_full();
  }
};

/// By the golden ratio, so that any first few samples lie evenly.
KOKKOS_INLINE_FUNCTION Index spread(Index sample, Index events) {
  const std::uint32_t fraction = std::uint32_t(sample) * 0x9e3779b9U;
  return Index(std::int64_t{events} * fraction >> 32);
}

/// One thread finds out whether a search pays. It leaves no trace.
template <class Exec, class Search>
struct TrySearch {
  static constexpr int buckets = 1024;
  using Worker = Team<Exec, true>;
  using Joiner = PathJoin<Worker, buckets>;

  struct Space {
    Searcher<Search> searcher;
    PathSpace paths;
    Carved<PathTable<buckets>> table;

    KOKKOS_FUNCTION Space(Carver& carver, const SharedJob& job)
        : searcher(carver, job),
          paths(carver, threshold::most_joined_paths),
          table(carver.take<PathTable<buckets>>(1)) {}
  };

  SharedJob job;
  JoinLimits limits;
  double most_loss;
  /// Gets the steps of the search that a start would cost the join, or 0 if it does not pay.
  double* worth;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    Carver carver(job.memory);
    Space space(carver, job);
    Searcher<Search>& searcher = space.searcher;
    const Worker worker(member);
    Joiner joiner(worker, job.starts.rule, job.task, limits, job.onward, space.paths, *space.table);
    const Index events = job.starts.count;
    const Index wanted =
        Kokkos::clamp(events / threshold::events_per_tried_start, +threshold::fewest_tried_starts,
                      +threshold::most_tried_starts);
    Index tried = 0;
    double saved = 0;
    const auto spent = [&] { return threshold::shared_step * double(searcher.search.steps); };
    const auto margin = [&] {
      const double setup = threshold::shared_step * double(searcher.search.setup_steps);
      return saved - Search::least_gain * (spent() - setup);
    };
    const auto goes_on = [&] { return spent() - saved < most_loss; };
    double gain = 0;
    for (Index sample = 1; sample <= wanted && goes_on(); ++sample) {
      if (tried >= wanted && sample > threshold::fewest_samples) break;
      const Index tried_before = tried;
      const double margin_before = margin();
      searcher.search.for_starts_near(
          spread(sample, events), [&](Index event) { return searcher.open(event); },
          [&](const TimedRule::Start& start) {
            const bool is_joined = tried++ % threshold::tried_per_joined_start == 0;
            if (goes_on() && searcher.finishes(start) && is_joined)
              saved += threshold::tried_per_joined_start * effort_alone(joiner, start.id);
          });
      // A sample stands for the one event that was drawn, or busy roots would count twice.
      gain += (margin() - margin_before) / Kokkos::max(tried - tried_before, 1);
    }
    *worth = gain > 0 && margin() > 0 ? saved / tried / threshold::shared_step : 0;
  }

  /// What the join takes. If it gives up, the rest is too hard to foresee: a union serves many
  /// starts.
  KOKKOS_FUNCTION double effort_alone(Joiner& joiner, Index event) const {
    Index cursor = 0;
    const TimedRule::Start start = job.starts.screen(event, cursor);
    if (start.id < 0) return Pace<Exec>::screened_start;
    joiner.steps = 0;
    joiner.join(start, /*credits=*/false);
    return threshold::joined_start + threshold::joined_path * joiner.paths() +
           Pace<Exec>::joined_arc * double(joiner.steps);
  }
};

/// The counters of one launch.
struct SharedStatus {
  alignas(64) std::int64_t claimed = 0;
  alignas(64) Index solved = 0;
  Index left = 0;
  /// Of all threads together, and of the one that took the most.
  std::int64_t steps = 0;
  std::int64_t most_steps = 0;
};

/// Persistent threads claim events from a counter.
template <class Exec, class Search>
struct SearchStarts {
  SharedJob job;
  std::size_t bytes_each;
  Index per_claim;
  EventMarks fruitful;
  EventMarks left;
  Bins<Exec> bins;
  /// A thread claims no more after so many.
  std::int64_t most_steps;
  /// From the trial.
  double worth;
  SharedStatus* status;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    Carver carver(job.memory + thread * bytes_each);
    Searcher<Search> searcher(carver, job);
    const std::int64_t& steps = searcher.search.steps;
    searcher.found.open();
    SharedStatus own;
    while (steps <= most_steps) {
      const std::int64_t first = Kokkos::atomic_fetch_add(&status->claimed, per_claim);
      if (first >= job.starts.count) break;
      const auto end = Kokkos::min<std::int64_t>(first + per_claim, job.starts.count);
      const std::int64_t last_step = steps + threshold::most_steps_of_claim;
      searcher.search.for_each_start(
          {Index(first), Index(end)}, [&](Index event) { return searcher.open(event); },
          [&](const TimedRule::Start& start) {
            // A sample may have missed the heavy starts. They must not cost more than all are
            // worth.
            const bool is_in_debt = double(steps - searcher.search.setup_steps) >
                                    worth * (own.solved + own.left) + threshold::steps_on_credit;
            if (is_in_debt || steps > last_step || !searcher.finishes(start)) {
              left.insert(start.id);
              ++own.left;
              return;
            }
            ++own.solved;
            if (searcher.found.is_empty()) return;
            fruitful.insert(start.id);
            searcher.found.keep(job.starts.rule.events, job.task.credits);
          });
    }
    const auto cycles = searcher.found.close(job.starts.rule.events, job.task.credits);
    for (Index hops = 1; hops <= threshold::most_joined_hops && bins.is_open(); ++hops)
      bins.add(int(thread), hops, {cycles[hops]});
    Kokkos::atomic_add(&status->solved, own.solved);
    Kokkos::atomic_add(&status->left, own.left);
    Kokkos::atomic_add(&status->steps, steps);
    Kokkos::atomic_max(&status->most_steps, steps);
  }
};

/// The median of a few.
Index typical_window(const FollowRule& follow) {
  std::array<Index, 9> sizes{};
  for (Index i = 0; i < std::ssize(sizes); ++i) {
    const Index event = follow.event_count / Index(sizes.size()) * i;
    sizes[i] = follow.window_end(event) - event;
  }
  std::ranges::sort(sizes);
  return sizes[sizes.size() / 2];
}

/// Nothing, if the search loses its trial.
template <class Search, class Exec>
std::optional<SharedStarts> solve_by(const Run<Exec>& run, SharedJob job, double most_loss,
                                     EventMarks fruitful, Buffer<std::byte, Exec>& memory,
                                     Buffer<std::uint32_t, Exec>& marks) {
  using Trial = TrySearch<Exec, Search>;
  const Exec& exec = run.exec;
  const Index events = job.starts.count;
  const int threads = run.settings.teams(exec, 1);
  const std::size_t bytes_each = own_lines(bytes_of<typename Trial::Space>(job));
  if (threads * bytes_each > run.settings.for_teams()) return std::nullopt;
  job.memory = memory.reserve(exec, threads * bytes_each);
  double worth = 0;
  const SumPace sums(exec, job.task, job.starts.rule.vertex_count);
  launch_teams("cycle_enum::try_shared_search", exec, 1, 1,
               Trial{job, limits_for(job.task, sums), most_loss, &worth});
  exec.fence("cycle_enum::try_shared_search");
  if (worth == 0) return std::nullopt;

  const int round_steps = run.settings.tuning.round_steps;
  SharedStatus status;
  const SearchStarts<Exec, Search> kernel{
      job,
      bytes_each,
      Search::per_claim(events, threads),
      fruitful,
      EventMarks::none(exec, marks, events),
      job.task.detail == Detail::totals
          ? run.collector.open(threads, threshold::most_joined_hops).bins
          : Bins<Exec>{},
      round_steps > 0 ? round_steps : run.meter.steps_per_launch(threshold::shared_step),
      worth,
      &status};
  while (status.claimed < events && run.meter.goes_on()) {
    status.most_steps = 0;
    Kokkos::parallel_for("cycle_enum::shared_search", indices_below(exec, threads), kernel);
    exec.fence("cycle_enum::shared_search");
    run.meter.effort += Pace<Exec>::launch + threshold::shared_step * double(status.most_steps);
    run.meter.solved = run.meter.queued = double(status.solved) / events;
  }
  run.collector.close();
  return SharedStarts{kernel.left, status.left > 0, status.solved, status.steps};
}

}  // namespace

template <class Exec>
SharedStarts SharedSearch<Exec>::solve([[maybe_unused]] const Run<Exec>& run,
                                       const EventStarts<TemporalRule>& starts,
                                       [[maybe_unused]] Shard shard,
                                       [[maybe_unused]] const OnwardArcs& onward,
                                       [[maybe_unused]] EventMarks fruitful) {
  std::optional<SharedStarts> shared;
  // A GPU's thread has no cache to keep such tables in.
  if constexpr (runs_on_host<Exec>) {
    if (starts.count < threshold::fewest_events_to_share || run.task.solver != Solver::automatic)
      return {starts.chosen};
    // Both rules together leave a join too few paths to share. Case: centra-ratio-gap.
    if (run.task.follow.has_ratio() && run.task.follow.has_gap()) return {starts.chosen};
    const SharedJob job{starts, shard, run.task, onward, typical_window(starts.rule.follow)};
    const double most_loss =
        threshold::trial_loss_per_event * starts.count / resident_threads(run.exec);
    const double first_pass =
        threshold::shared_step * (threshold::steps_per_numbered_event + 1) * job.window;
    if (first_pass < most_loss && job.window <= threshold::longest_reached_window)
      shared = solve_by<ReachSearch>(run, job, most_loss, fruitful, memory_, left_);
    if (!shared && RootedSearch::is_able(run.task))
      shared = solve_by<RootedSearch>(run, job, most_loss, fruitful, memory_, left_);
  }
  return shared.value_or(SharedStarts{starts.chosen});
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class SharedSearch<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
