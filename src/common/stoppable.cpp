#include <cycle_enum/common/stoppable.hpp>

#include <algorithm>
#include <array>
#include <new>
#include <optional>

namespace cycle_enum::detail {
namespace {

/// A shorter turn would go into setting up. So a count of under 50 ms has none.
constexpr double shortest_turn = 0.003;

/// A search cannot be taken up again. But the shards of a query have different cycles, so a turn on
/// another shard adds to what the earlier ones found.
class Enumeration {
 public:
  Enumeration(Query query, const Counter& count, const Clock& now, double first_seconds)
      : query_(std::move(query)), count_(count), now_(now), least_seconds_(first_seconds) {
    // Launches of the usual length would outlast the early turns.
    constexpr int steps_of_short_launch = 1 << 13;
    query_.algorithm = Algorithm::johnson;
    query_.solver = Solver::automatic;
    query_.tuning.round_steps = steps_of_short_launch;
    query_.explain = {};
  }

  /// All turns together may take so many seconds. Each is longer than the one before.
  void take_turn(double seconds) {
    if (seconds - spent_ < std::max(least_seconds_, spent_ / 4)) return;
    Query part = query_;
    part.shard = {next_, parts};
    const double start = now_();
    if (!found_[next_] || !found_[next_]->complete) {
      found_[next_] = best_of(count_within(seconds - spent_, part, count_, now_),
                              found_[next_].value_or(Histogram{{}, false}));
    }
    spent_ += now_() - start;
    next_ = (next_ + 1) % parts;
  }

  /// Never complete.
  [[nodiscard]] Histogram found() const {
    Histogram sum{{}, false};
    for (const auto& part : found_) sum += part.value_or(Histogram());
    return sum;
  }

 private:
  static constexpr int parts = 16;

  Query query_;
  const Counter& count_;
  const Clock& now_;
  double least_seconds_;
  double spent_ = 0;
  int next_ = 0;
  std::array<std::optional<Histogram>, parts> found_;
};

}  // namespace

Histogram count_stoppably(const Query& query, Vertex vertex_count, const Counter& whole,
                          const Counter& side, const Clock& now) {
  // Which cycles a shard owns depends on the bound and on the algorithm.
  if (!query.progress || !query.prepares_for_stop || query.shard.count > 1) return whole(query);
  double done = 0;
  bool goes_on = true;
  const auto ask_caller = [&](double /*done_aside*/) {
    return goes_on = goes_on && query.progress(done);
  };
  Query aside = query;
  aside.progress = ask_caller;
  aside.max_length = std::max(std::min(query.max_length, vertex_count), query.min_length);
  // The engine's own shares leave this much.
  if (query.memory_limit > 0) aside.memory_limit = query.memory_limit / 10 + 1;

  std::optional<Ladder> ladder;
  std::optional<Enumeration> enumeration;
  bool has_room = true;
  Query watched = query;
  watched.progress = [&](double share) {
    done = share;
    if (!ask_caller(0)) return false;
    if (!ladder) {
      // What comes before the first call of the hook cannot be cut short in a turn either.
      const double least = std::max(now(), shortest_turn);
      ladder.emplace(aside, side, now, least);
      enumeration.emplace(aside, side, now, 2 * least);
    }
    try {
      if (has_room) ladder->climb(side_share * now());
      if (has_room && goes_on && query.algorithm == Algorithm::automatic)
        enumeration->take_turn(side_share * now());
    } catch (const std::bad_alloc&) {
      has_room = false;
    }
    return goes_on;
  };
  Histogram result = whole(watched);
  if (ladder && enumeration)
    result = best_of(best_of(result, ladder->known()), enumeration->found());
  static_cast<void>(result.total());
  return result;
}

}  // namespace cycle_enum::detail
