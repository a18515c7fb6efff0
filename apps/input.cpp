#include "input.hpp"

#include "console.hpp"

#include <cycle_enum/io/parallel.hpp>

#include <algorithm>
#include <array>
#include <filesystem>

namespace cycle_enum::app {
namespace {

bool is_file(const std::string& path) {
  std::error_code unknown;
  return path != "-" && std::filesystem::is_regular_file(path, unknown);
}

Input read(const Options& options, int threads) {
  const Stopwatch clock;
  io::set_thread_count(threads);
  Input input{{}, options.read_watchlist(), options.read_excluded(), {}};
  std::vector<std::string> named = options.through;
  for (const auto* more : {&input.watchlist, &input.excluded})
    named.insert(named.end(), more->begin(), more->end());
  if (is_file(options.input)) input.slice = Slice::choose(options, named);
  io::ReadOptions how = options.read;
  if (input.slice) how.slice = input.slice->times;
  input.list = std::make_shared<const io::EdgeList>(io::read_edge_list(options.input, how));
  input.seconds = clock.seconds();
  return input;
}

}  // namespace

std::future<Input> start_reading(const Options& options) {
  const bool are_files =
      std::ranges::all_of(std::array{options.input, options.through_file, options.exclude_file},
                          [](const std::string& path) { return path.empty() || is_file(path); });
  return std::async(are_files ? std::launch::async : std::launch::deferred, read, options,
                    host::thread_count_for(options.session));
}

}  // namespace cycle_enum::app
