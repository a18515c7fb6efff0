// How narrow the intervals of estimates are, and how often they hold the truth.
#include "cases.hpp"

#include <cycle_enum/io/write/quote.hpp>

#include <fmt/format.h>

#include <map>

namespace cycle_enum::benchmark {
namespace {

/// Of 95% intervals, over many seeds.
constexpr double least_coverage = 0.92;

struct Score {
  /// Of the numbers that are not exact.
  int given = 0;
  int holding = 0;
  int unknown = 0;
  int wrong_though_exact = 0;

  void add(const Estimate& estimate, Count truth) {
    if (estimate.exact) return void(wrong_though_exact += *estimate.exact != truth ? 1 : 0);
    if (!estimate.high) return void(++unknown);
    ++given;
    holding += estimate.low <= double(truth) && double(truth) <= *estimate.high ? 1 : 0;
  }
  void add(const Estimates& estimates, const Histogram& truth) {
    for (const auto& [length, estimate] : estimates.by_length) add(estimate, truth[length]);
    add(estimates.total, truth.total());
  }
  [[nodiscard]] std::string text() const {
    return fmt::format("{},{},{}", unknown, given,
                       given > 0 ? fmt::format("{:.3f}", double(holding) / given) : "");
  }
};

std::string kind_of(const Query& query) {
  const char* mode = query.mode == Mode::simple     ? "simple"
                     : query.mode == Mode::temporal ? "temporal"
                                                    : "time-window";
  return fmt::format("{} {}", query.max_length == unbounded_length ? "unbounded" : "bounded", mode);
}

double widest_error(const Estimates& estimates) {
  double widest = 0;
  for (const auto& [length, estimate] : estimates.by_length)
    widest = std::max(widest, estimate.error());
  return widest;
}

}  // namespace

bool run_estimate(const Settings& settings, const Machine& machine) {
  fmt::print("case,backend,seconds,widest_error,error_of_total,unknown,intervals,coverage\n");
  std::map<std::string, Score> by_kind;
  for_each_case(settings, "count", [&](const Case& job) {
    for (const host::Backend backend : machine.backends) {
      const auto graph = host::load(job.list, backend);
      const Histogram truth =
          job.expected ? *job.expected : graph->count(limited(job.query, settings.peer_time_limit));
      Query query = job.query;
      query.memory_limit = settings.memory_limit;
      Sampling sampling = settings.sampling;
      sampling.time_limit = settings.time_limit;
      Score score;
      std::vector<double> seconds;
      std::vector<double> widest;
      std::vector<double> of_total;
      for (int run = 0; run < settings.seeds; ++run, ++sampling.seed) {
        const app::Stopwatch clock;
        const Estimates estimates = graph->estimate(query, sampling);
        seconds.push_back(clock.seconds());
        widest.push_back(widest_error(estimates));
        of_total.push_back(estimates.total.error());
        if (!truth.complete) continue;
        score.add(estimates, truth);
        by_kind[kind_of(query)].add(estimates, truth);
      }
      fmt::print("{},{},{:.3f},{:.4f},{:.4f},{}\n", io::quote(job.name, io::Format::csv),
                 host::name_of(backend), percentile(seconds, 0.5), percentile(widest, 0.5),
                 percentile(of_total, 0.5), score.text());
    }
  });
  bool right = true;
  for (const auto& [kind, score] : by_kind) {
    fmt::print("all {},,,,,{}\n", kind, score.text());
    // A few intervals say little about their coverage.
    constexpr int enough = 200;
    right = right && score.wrong_though_exact == 0 &&
            (score.given < enough || score.holding >= least_coverage * score.given);
  }
  return right;
}

}  // namespace cycle_enum::benchmark
