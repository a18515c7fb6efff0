#include <cycle_enum/estimate/allot.hpp>

#include <cycle_enum/kernels/plan/draw_thresholds.hpp>
#include <cycle_enum/parallel/bisect.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

#include <cmath>
#include <numeric>
#include <vector>

namespace cycle_enum::detail {
namespace allot {

/// Of neighbouring starts.
struct Run {
  /// Sums over those that have been tried, of their visits' means.
  double squares = 0;
  double steps = 0;
  double tried = 0;
  /// Over those that have a union: their steps, and these times their needs.
  double fruitful_steps = 0;
  double needed_steps = 0;
  double untried = 0;

  [[nodiscard]] KOKKOS_FUNCTION double need() const { return Kokkos::sqrt(squares / steps); }

  KOKKOS_FUNCTION Run& operator+=(const Run& other) {
    return *this = {squares + other.squares,
                    steps + other.steps,
                    tried + other.tried,
                    fruitful_steps + other.fruitful_steps,
                    needed_steps + other.needed_steps,
                    untried + other.untried};
  }
};

struct SumUpRuns {
  Lottery last;
  StartRecord* records;
  Index starts;
  Index each;
  Run* runs;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Run sum;
    for (auto start = Index(i * each); start < Kokkos::min<std::int64_t>((i + 1) * each, starts);
         ++start) {
      StartRecord& record = records[start];
      if (record.visits == 0 && last.visits != nullptr && last.admits(start)) record.visits = -1;
      if (record.visits > 0) {
        const double square = record.squares / double(record.visits);
        const double steps = double(record.steps) / double(record.visits);
        sum += Run{square, steps, 1, steps, Kokkos::sqrt(square * steps)};
      } else {
        sum += record.visits < 0 ? Run{0, threshold::steps_per_start, 1} : Run{0, 0, 0, 0, 0, 1};
      }
    }
    runs[i] = sum;
  }
};

struct Rates {
  /// Visits for each unit of need, for each start that has a union, and at least for an untried
  /// one.
  double per_need = 0;
  double flat = 0;
  double untried = 0;
  /// What they are expected to take.
  double steps = 0;

  /// Its own need may be far above that of its run, and one visit tells.
  [[nodiscard]] KOKKOS_FUNCTION double chance_of_untried(double need_of_run) const {
    return Kokkos::clamp(threshold::untried_need * per_need * need_of_run, untried, 1.0);
  }
};

struct SetVisits {
  const StartRecord* records;
  /// By run.
  const double* needs;
  Index each;
  Rates rates;
  float* visits;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const StartRecord& record = records[i];
    const double around = needs[i / each];
    if (record.visits > 0) {
      const double need =
          Kokkos::sqrt(record.squares / double(record.steps)) + threshold::borrowed_need * around;
      visits[i] = float(rates.per_need * need + rates.flat);
    } else {
      visits[i] = record.visits < 0 ? 0 : float(rates.chance_of_untried(around));
    }
  }
};

/// Also gives each run's need.
Rates rates_for(double steps, const std::vector<Run>& runs, std::vector<double>& needs) {
  Run all;
  for (const Run& run : runs) all += run;
  if (all.tried == 0)
    return {.untried = std::min(threshold::first_starts / all.untried, 1.0),
            .steps = threshold::first_starts * threshold::steps_per_start};
  // By run: of one visit to each untried start.
  std::vector<double> untried_steps(runs.size());
  double needed_steps = all.needed_steps;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Run around = runs[i];
    if (around.tried < threshold::starts_to_judge_a_run) {
      if (i > 0) around += runs[i - 1];
      if (i + 1 < runs.size()) around += runs[i + 1];
    }
    if (around.tried == 0) around = all;
    needs[i] = around.need();
    untried_steps[i] = runs[i].untried * around.steps / around.tried;
    needed_steps += needs[i] * threshold::borrowed_need * runs[i].fruitful_steps;
  }
  Rates rates;
  if (all.untried > 0) {
    // The next starts may be far heavier than the few that were tried.
    const double cautious = threshold::most_growth_of_starts * all.tried / all.untried;
    if (cautious < 1) steps = std::min(steps, 2 * threshold::most_growth_of_starts * all.steps);
    const double all_untried = std::accumulate(untried_steps.begin(), untried_steps.end(), 0.0);
    rates.untried = std::min({threshold::exploring_share * steps / all_untried, cautious, 1.0});
  }
  if (all.fruitful_steps > 0)
    rates.flat = (needed_steps > 0 ? threshold::flat_share : 1) * steps / all.fruitful_steps;
  // The largest rate that fits, to within a tenth.
  for (rates.per_need = needed_steps > 0 ? steps / needed_steps : 0;; rates.per_need *= 0.9) {
    rates.steps = rates.per_need * needed_steps + rates.flat * all.fruitful_steps;
    for (std::size_t i = 0; i < runs.size(); ++i)
      rates.steps += untried_steps[i] * rates.chance_of_untried(needs[i]);
    if (rates.steps <= steps || rates.per_need == 0) return rates;
  }
}

}  // namespace allot

template <class Exec>
Allotment<Exec>::Allotment(const Exec& exec, Index starts)
    : exec_(exec),
      records_(uninitialized_array<StartRecord>(exec, "cycle_enum::draw::records", starts)),
      visits_(uninitialized_array<float>(exec, "cycle_enum::draw::lottery", starts)) {
  zero_fill(exec, records_.data(), starts);
}

template <class Exec>
auto Allotment<Exec>::next_round(double steps, std::uint64_t seed) -> Round {
  const Index starts = records_.extent_int(0);
  if (starts == 0) return {};
  const Index each = 1 + (starts - 1) / threshold::runs_of_starts;
  const auto runs =
      uninitialized_array<allot::Run>(exec_, "cycle_enum::draw::runs", 1 + (starts - 1) / each);
  Kokkos::parallel_for("cycle_enum::draw::sum_up_runs", indices_below(exec_, runs.size()),
                       allot::SumUpRuns{last_, records_.data(), starts, each, runs.data()});
  std::vector<double> needs(runs.size());
  const allot::Rates rates = allot::rates_for(steps, to_host(exec_, runs), needs);
  if (rates.flat == 0 && rates.untried == 0) return {};
  const auto readable =
      readable_on(exec_, "cycle_enum::draw::needs", std::span<const double>(needs));
  Kokkos::parallel_for(
      "cycle_enum::draw::set_visits", indices_below(exec_, starts),
      allot::SetVisits{records_.data(), readable.data(), each, rates, visits_.data()});
  exec_.fence("cycle_enum::draw::set_visits");
  last_ = {visits_.data(), seed};
  return {last_, rates.steps};
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Allotment<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
