// The rate of listing: into host memory through the library, and into a file through the program.
#include "process.hpp"

#include <fmt/format.h>

#include <fstream>

namespace cycle_enum::benchmark {

bool run_list(const Settings& settings, const Machine& machine) {
  fmt::print("case,runner,backend,algorithm,format,seconds,cycles,cycles_per_second,result\n");
  bool right = true;
  for_each_case(settings, "list", [&](const Case& job) {
    for (const host::Backend backend : machine.backends) {
      const auto graph = host::load(job.list, backend);
      const Histogram counted = graph->count(limited(job.query, settings.time_limit));
      for (const std::string& algorithm : settings.algorithms) {
        bool complete = true;
        std::uint64_t cycles = 0;
        const auto report = [&](const char* runner, const std::string& format, double seconds) {
          const bool checked = complete && counted.complete;
          const bool differs = checked && cycles != counted.total();
          right = right && !differs;
          fmt::print("{},{},{},{},{},{:.6f},{},{:.0f},{}\n", io::quote(job.name, io::Format::csv),
                     runner, host::name_of(backend), algorithm, format, seconds, cycles,
                     static_cast<double>(cycles) / seconds,
                     differs   ? "DIFFERS"
                     : checked ? "agrees"
                               : "unfinished");
        };

        Query query = job.query;
        query.algorithm = algorithm_named(algorithm);
        report("library", "", median_seconds(settings.repeats, [&] {
                 const app::Stopwatch clock;
                 cycles = 0;
                 complete = graph->list(limited(query, settings.time_limit),
                                        [&](const io::CycleBlock& block) {
                                          cycles += block.positions.size();
                                          return true;
                                        });
                 return clock.seconds();
               }));
        if (settings.program.empty() || !complete) continue;

        // The whole process. Both formats have a line for each cycle.
        const Scratch scratch(*job.list);
        for (const std::string format : {"text", "json"}) {
          const double seconds = median_seconds(settings.repeats, [&] {
            const Finished process =
                scratch.run_program(settings, host::name_of(backend), query,
                                    {"--task", "list", "--algorithm", algorithm, "--format", format,
                                     "--output", scratch.result_file()});
            complete = process.status == 0;
            return process.seconds;
          });
          std::ifstream file(scratch.result_file());
          cycles = 0;
          for (std::string line; complete && std::getline(file, line);) {
            if (!line.starts_with('#')) ++cycles;
          }
          report("program", format, seconds);
        }
      }
    }
  });
  return right;
}

}  // namespace cycle_enum::benchmark
