// Time and memory as a history of payments grows at a steady density: temporal cycles up to
// length 6.
#include "cases.hpp"

#include <fmt/format.h>

namespace cycle_enum::benchmark {

bool run_scale(const Settings& settings, const Machine& machine) {
  fmt::print(
      "events,backend,build_seconds,upload_seconds,count_seconds,graph_bytes_per_event,"
      "build_peak_mib,count_peak_mib,cycles,result\n");
  // The window is the generator's own, in which an active account has about 4 outgoing events.
  const Query query{.mode = Mode::temporal,
                    .window = 86'400,
                    .max_length = 6,
                    .memory_limit = settings.memory_limit};
  bool right = true;
  for (const Index events : settings.sizes) {
    const auto list = to_edge_list(generate(fmt::format("transactions:{}", events)).value(), true);
    std::optional<Histogram> first;
    for (const host::Backend backend : machine.backends) {
      const std::int64_t bytes_before = live_bytes();
      take_peak_bytes();
      const app::Stopwatch building;
      const auto graph = host::load(list, backend);
      const double build_seconds = building.seconds() - graph->upload_seconds();
      const auto graph_bytes = static_cast<double>(live_bytes() - bytes_before);
      const std::int64_t build_peak = take_peak_bytes();

      Histogram histogram;
      const double seconds = median_seconds(settings.repeats, [&] {
        const app::Stopwatch clock;
        histogram = graph->count(limited(query, settings.time_limit));
        return clock.seconds();
      });
      const bool differs = histogram.complete && first && histogram != *first;
      const char* const result = !histogram.complete ? "unfinished"
                                 : differs           ? "DIFFERS"
                                 : first             ? "agrees"
                                                     : "unchecked";
      right = right && !differs;
      if (histogram.complete && !first) first = histogram;
      fmt::print("{},{},{:.4f},{:.4f},{:.4f},{:.1f},{},{},{},{}\n", events, host::name_of(backend),
                 build_seconds, graph->upload_seconds(), seconds, graph_bytes / events,
                 build_peak >> 20, take_peak_bytes() >> 20, histogram.total(), result);
    }
  }
  return right;
}

}  // namespace cycle_enum::benchmark
