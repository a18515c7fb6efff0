// --task list
#include "job.hpp"

#include <cycle_enum/io/write/output.hpp>

#include <fmt/core.h>

namespace cycle_enum::app {

ExitStatus run_list(Job& job) {
  const Options& options = job.options;
  const Query query = job.query();
  defer_stops();
  try {
    io::Output output(options.output.empty() ? "-" : options.output);
    io::CycleWriter writer(output, options.format, *job.list, query.through);
    const auto consume = [&](const io::CycleBlock& block) {
      writer.write(block);
      return stop_requested() == success;
    };
    const bool listed_all =
        job.bar.during("listing", [&] { return job.list_cycles(query, consume); });
    const bool at_limit = writer.written() == query.limit;
    writer.finish(listed_all || at_limit);
    output.commit();
    job.print_timing();
    print_note(fmt::format("listed {} cycle{}{}", writer.written(),
                           writer.written() == 1 ? "" : "s",
                           at_limit ? ", which is the --limit" : ""));
    return job.conclude(listed_all || at_limit);
  } catch (const io::ClosedPipe&) {
    // The reader has all that it wants.
    return success;
  }
}

}  // namespace cycle_enum::app
