// How each peer is called, and which of its clocks is read.
#include "measurement.hpp"

namespace cycle_enum::benchmark {

std::vector<Measurement> measure_peers(const Settings& settings, const Case& job,
                                       const Scratch& scratch) {
  using Strings = std::vector<std::string>;
  std::vector<Measurement> results;
  const Query& query = job.query;
  const bool has_rules = job.list->has_amounts || job.list->has_kinds || !query.exclude.empty() ||
                         query.max_gap != unbounded_window || query.ties != Ties::strict;
  if (query.min_length != 2 || query.distinct || has_rules ||
      (job.list->timed && query.window == unbounded_window)) {
    return results;
  }
  // Without a `clock` label, the whole process is timed.
  const auto measure = [&](Measurement peer, const Strings& command, const Strings& flags,
                           const std::string& clock) {
    Finished run;
    peer.seconds = median_seconds(std::min(settings.repeats, 3), [&] {
      run = scratch.run(command, flags, settings.peer_time_limit);
      peer.histogram = run.histogram();
      return clock.empty() ? run.seconds : run.number_after(clock).value_or(run.seconds);
    });
    if (!peer.histogram && run.seconds < settings.peer_time_limit) {
      app::print_line(job.name + ": " + peer.label() + " failed: " + run.text);
    }
    results.push_back(peer);
  };
  const bool any_peer = settings.all_peers || job.peer.empty();
  const bool bounded = query.max_length != unbounded_length;
  const bool temporal = query.mode == Mode::temporal;
  const std::string file = scratch.graph_file();
  const std::string threads = std::to_string(host_threads());
  const std::string window = std::to_string(query.window);

  if (!settings.spaa.empty() && job.list->timed && !bounded && (any_peer || job.peer == "spaa")) {
    for (const std::string& algorithm : settings.spaa_algorithms) {
      // Its fine-grained algorithms.
      const int number = (temporal ? 5 : 1) + (algorithm == "johnson" ? 0 : 2);
      measure({"spaa", "tbb", algorithm},
              {settings.spaa, "-f", file, "-n", threads, "-tws", window, "-algo",
               std::to_string(number)},
              temporal ? Strings{"-cunion"} : Strings(), "Total time: ");
    }
  }
  for (const std::string backend : {"openmp", "cuda"}) {
    const bool can = backend == "cuda" ? bounded : query.mode != Mode::time_window;
    if (settings.cegpu.empty() || !can || !(any_peer || job.peer == "cegpu-" + backend)) continue;
    Strings command = {settings.cegpu, "--input",   file,   "--algorithm",
                       "johnson",      "--backend", backend};
    if (backend == "openmp") command.insert(command.end(), {"--openmp-threads", threads});
    measure({"cegpu", backend, "johnson"}, command, flags_of(query), "");
  }
  if (!settings.sketch.empty() && bounded != job.list->timed) {
    measure({"sketch", "serial", "auto"}, {settings.sketch, file, flags_of(query)[1]},
            {bounded ? std::to_string(query.max_length) : window}, "seconds=");
  }
  return results;
}

}  // namespace cycle_enum::benchmark
