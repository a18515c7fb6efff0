// The pipeline: starts -> cycle unions -> work queue -> solvers. It serves every rule (rules.hpp),
// and keeps its memory from one run to the next.
#pragma once

#include <cycle_enum/kernels/merger.hpp>
#include <cycle_enum/kernels/prepare.hpp>
#include <cycle_enum/kernels/searcher.hpp>
#include <cycle_enum/kernels/settings.hpp>
#include <cycle_enum/kernels/starts.hpp>
#include <cycle_enum/kernels/union_kernel.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace cycle_enum::detail {

/// The starts of a run, and the size of the graph that they search.
struct Starts {
  Index count;
  Vertex vertices;
  /// No start reads more arcs than this on one side.
  Index arcs;
  /// Finds the strongly connected components, unless its argument returns false on the way. Called
  /// once the search has cost more than that will.
  std::function<Components(const std::function<bool()>&)> find_components = {};
};

template <class Exec>
class Engine {
 public:
  using Run = detail::Run<typename Exec::memory_space>;

  Engine(const Exec& exec, const Query& query)
      : exec_(exec),
        settings_(settings_for(exec, query)),
        merger_(exec, share_of(settings_, 2)),
        searcher_(exec, share_of(settings_, 8)) {}

  /// Lets the progress hook end a run within about this time, where that is less than usual.
  void shorten_launches(double seconds) { launch_share_ = std::min(seconds / 0.06, 1.0); }

  /// How many starts that are too large for the first tier are worked on at one time.
  [[nodiscard]] int teams_for_large_starts() const {
    return teams_of(team_size_for(exec_, 0, tier_team_size(1)));
  }

  template <class Rule>
  void run(Rule rule, Starts starts, Run& run) {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::engine");
    status_ = {};
    prepared_ = 0;
    finding_seconds_ = 0;
    run.launch_share = launch_share_;
    provide_queue(first_queue_bytes(exec_, settings_, starts.count, starts.arcs));
    const auto slab =
        static_cast<Index>(std::clamp<std::size_t>(settings_.memory / 256, 64, 1 << 22));
    const Index size = std::min(slab, starts.count);
    Ticket* tickets = tickets_.reserve(exec_, 2 * std::size_t(size));
    for (Index first = 0; first < starts.count && run.goes_on();) {
      const Index count = std::min(slab, starts.count - first);
      Ticket* waiting = tickets;
      Ticket* oversized = tickets + size;
      Index left =
          screen_starts(exec_, rule, {first, first + count}, run.shard, oversized, waiting);
      first += count;
      // A GPU with room to give each start a large team has no use for small ones.
      const bool are_few = !runs_on_host<Exec> && left <= teams_for_large_starts();
      for (int tier = are_few ? 1 : 0; left > 0 && run.goes_on(); ++tier) {
        left = run_tier(rule, starts, tier,
                        {waiting, oversized, left, double(first) / starts.count}, run);
        std::swap(waiting, oversized);
      }
    }
    run.queued = 1;
    solve(run);
  }

 private:
  /// Teams of one size, with tables of one size. Each tier's are larger than the last one's.
  struct Tier {
    Buffer<std::byte, Exec> memory{"cycle_enum::union_spaces"};
    Capacity capacity = {};
    std::size_t bytes_each = 0;
    int teams = 0;
    int cleared_teams = 0;
  };

  struct Tickets {
    Ticket* waiting;
    Ticket* oversized;
    Index count;
    /// The share of all starts that is done when these are.
    double done_after;
  };

  static constexpr Index most_per_claim = 16;
  static constexpr std::size_t bytes_per_queued_arc = 48;

  static Settings share_of(Settings settings, int divisor) {
    settings.memory /= divisor;
    return settings;
  }

  [[nodiscard]] int teams_of(int team_size) const {
    return settings_.tuning.teams > 0 ? settings_.tuning.teams : resident_teams(exec_, team_size);
  }

  template <bool Ordered>
  Tier& provide_tier(int index, const Starts& starts, Index tickets) {
    const std::size_t memory = settings_.memory / 8;
    if (std::ssize(tiers_) <= index) tiers_.resize(index + 1);
    Tier& tier = tiers_[index];
    const Capacity capacity = tier_capacity(exec_, settings_, index, starts.vertices, starts.arcs);
    const std::size_t bytes = own_lines(bytes_of<UnionSpace<Ordered>>(capacity));
    const int wanted = teams_of(capacity.team_size);
    tier.teams = static_cast<int>(std::clamp<std::size_t>(
        std::min<std::size_t>(memory, std::size_t{4} << 30) / bytes, 1, std::min(wanted, tickets)));
    if (bytes != tier.bytes_each || capacity != tier.capacity ||
        tier.teams * bytes > tier.memory.bytes()) {
      tier.cleared_teams = 0;
      std::size_t held = tier.teams * bytes;
      for (Tier& other : tiers_) {
        if (&other != &tier && (held += other.memory.bytes()) > memory) other = {};
      }
    }
    tier.capacity = capacity;
    tier.bytes_each = bytes;
    tier.memory.reserve(exec_, tier.teams * bytes);
    return tier;
  }

  /// Queues the problems of the tickets that fit this tier. Returns how many do not.
  template <class Rule>
  Index run_tier(Rule& rule, Starts& starts, int index, const Tickets& tickets, Run& run) {
    Tier& tier = provide_tier<Rule::ordered>(index, starts, tickets.count);
    const int team_size = tier.capacity.team_size;
    const Index per_claim =
        index > 0 ? 1 : std::clamp(tickets.count / (256 * tier.teams), 1, most_per_claim);
    Ticket* returned = returned_.reserve(exec_, std::size_t(tier.teams) * most_per_claim);
    const double done_before = run.queued;
    status_.oversized = 0;
    // The largest unions take too long to be found a second time for want of room.
    if (index > 1) make_room(bytes_per_queued_arc * tier.capacity.arcs, run);
    const std::int64_t work = settings_.tuning.round_steps > 0
                                  ? std::int64_t{8} * team_size * settings_.tuning.round_steps
                                  : run.scaled(work_per_launch<Exec>(team_size));
    // A bookmark holds one ticket. Those that are claimed together are small.
    const std::int64_t work_until_pause =
        per_claim == 1 ? 2 * work : std::numeric_limits<std::int64_t>::max();
    int cleared_teams = tier.cleared_teams;
    for (Index next = 0, paused = 0; (next < tickets.count || paused > 0) && run.goes_on();) {
      const Kokkos::Timer timer;
      const QueueView queue{device_status_.upload(exec_, &status_, 1),
                            cells_.data(),
                            cells_.size(),
                            items_.data(),
                            returned,
                            tickets.oversized,
                            std::min<std::size_t>(settings_.memory / 256, 1 << 25)};
      launch_teams(
          "cycle_enum::find_unions", exec_, tier.teams, team_size,
          FindUnions<Exec, Rule>{rule, run.task, tier.capacity, tier.memory.data(), tier.bytes_each,
                                 cleared_teams, tickets.waiting + next, tickets.count - next,
                                 per_claim, work, work_until_pause, queue},
          sizeof(UnionCounters));
      status_ = download(exec_, queue.status);
      paused = status_.paused;
      cleared_teams = std::max(cleared_teams, tier.teams);
      // A run that ends here leaves a paused team's tables in use.
      tier.cleared_teams = paused > 0 ? 0 : cleared_teams;
      next = std::min(tickets.count, next + status_.claimed) - status_.returned;
      copy(exec_, returned, tickets.waiting + next, status_.returned);
      run.queued = std::max(run.queued, done_before + (tickets.done_after - done_before) *
                                                          (next - paused - status_.oversized) /
                                                          tickets.count);
      finding_seconds_ += timer.seconds();
      run.work += status_.work;
      after_launch(team_size, run);
      const bool much_is_left =
          run.queued < 0.5 || paused > 0 || (index > 0 && next - status_.oversized < tickets.count);
      if (starts.find_components && much_is_left &&
          components_pay(finding_seconds_, starts.vertices, starts.arcs)) {
        rule.components =
            std::exchange(starts.find_components, nullptr)([&] { return run.goes_on(); });
      }
    }
    return status_.oversized;
  }

  [[nodiscard]] Index queued_problems() const {
    return static_cast<Index>(status_.reserved >> QueueStatus::cell_bits) - status_.returned;
  }

  /// Prepares the new problems, and solves all if the queue is full or somebody waits for records.
  void after_launch(int team_size, Run& run) {
    run.histogram.add(run.task.start_hops + 1, status_.direct_cycles);
    const Index problems = queued_problems();
    if (problems > prepared_ && run.task.goal != Goal::unions && run.goes_on()) {
      prepare_tables(exec_, run.task, items_.data() + prepared_, problems - prepared_, team_size);
    }
    prepared_ = problems;
    if (status_.returned > 0 || run.consume) {
      const std::size_t wanted = status_.wanted_cells * sizeof(Problem);
      solve(run);
      // A queue that holds too few problems leaves teams without one.
      const bool too_few =
          problems < 16 * resident_teams(exec_, team_size) && settings_.tuning.queue_size == 0;
      provide_queue(wanted);
      if (wanted > 0 && too_few) {
        provide_queue(std::min(4 * cells_.bytes(), largest_queue_bytes<Exec>(settings_)));
      }
    }
    status_ = {
        .reserved = status_.reserved, .oversized = status_.oversized, .demand = status_.demand};
  }

  void make_room(std::size_t bytes, Run& run) {
    bytes = std::min(bytes, largest_queue_bytes<Exec>(settings_));
    if (bytes <= cells_.bytes() || settings_.tuning.queue_size > 0) return;
    solve(run);
    provide_queue(bytes);
  }

  void provide_queue(std::size_t bytes) {
    cells_.reserve(exec_, bytes / sizeof(Problem) + 1);
    // A record is at least two cells long.
    items_.reserve(exec_, cells_.size() / 2 + 1);
  }

  void solve(Run& run) {
    const Problems problems{items_.data(), queued_problems(), status_.demand};
    if (problems.count > 0 && run.task.goal == Goal::unions) {
      run.inspect(problems);
    } else {
      if (problems.demand.merge.vertices > 0 && run.goes_on()) merger_.solve(problems, run);
      if (problems.demand.closing.vertices > 0 && run.goes_on()) searcher_.close(problems, run);
      if (problems.demand.enumerate.vertices > 0 && run.goes_on())
        searcher_.enumerate(problems, run);
    }
    run.solved = run.queued;
    status_ = {.oversized = status_.oversized};
    prepared_ = 0;
  }

  Exec exec_;
  Settings settings_;
  Merger<Exec> merger_;
  Searcher<Exec> searcher_;
  std::vector<Tier> tiers_;
  Buffer<Ticket, Exec> tickets_{"cycle_enum::starts"};
  Buffer<Ticket, Exec> returned_{"cycle_enum::returned_starts"};
  Buffer<Problem, Exec> cells_{"cycle_enum::queue"};
  Buffer<Problem*, Exec> items_{"cycle_enum::queue_items"};
  Buffer<QueueStatus, Exec> device_status_{"cycle_enum::queue_status"};
  QueueStatus status_;
  /// The queued problems whose tables are filled.
  Index prepared_ = 0;
  /// Spent on the unions of this run.
  double finding_seconds_ = 0;
  double launch_share_ = 1;
};

}  // namespace cycle_enum::detail
