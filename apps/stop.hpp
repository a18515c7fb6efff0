// Ctrl-C and --time-limit. They end the program at once, unless a search has something to show.
#pragma once

#include <chrono>
#include <optional>

namespace cycle_enum::app {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2, out_of_time = 3, interrupted = 130 };

/// Also turns a closed pipe and a file size limit into failed writes.
void install_signal_handlers();
void start_time_limit(std::optional<std::chrono::microseconds> limit);

/// While stops are deferred, one is only noted, for the progress hook to see.
void defer_stops(bool deferred = true);

/// The exit status that a noted stop asks for, or `success`.
ExitStatus stop_requested();

}  // namespace cycle_enum::app
