// Ctrl-C, SIGTERM, SIGHUP and --time-limit. They end the program at once, unless it has something
// to show or to save.
#pragma once

#include <chrono>
#include <optional>

namespace cycle_enum::app {

/// After a signal it is 128 and the signal's number, as in a shell.
enum ExitStatus : int { success = 0, failure = 1, bad_usage = 2, out_of_time = 3 };

/// Also turns a closed pipe and a file size limit into failed writes.
void install_signal_handlers();
void start_time_limit(std::optional<std::chrono::microseconds> limit);

/// While stops are deferred, one is only noted, for the progress hook to see.
void defer_stops(bool deferred = true);

/// Can be read once a stop has been noted, so that a wait for input can end.
int stop_descriptor();

/// The exit status that a noted stop asks for, or `success`.
ExitStatus stop_requested();

}  // namespace cycle_enum::app
