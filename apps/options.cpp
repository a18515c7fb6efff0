// What follows from Options once they are read.
#include "options.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/name_file.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::app {
namespace {

/// Sorted, and each once.
std::vector<std::string> names_with(std::vector<std::string> names, const std::string& path,
                                    const std::string& encoding) {
  if (!path.empty()) std::ranges::move(io::read_names(path, encoding), std::back_inserter(names));
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace

std::vector<std::string> Options::read_watchlist() const {
  std::vector<std::string> names = names_with({}, through_file, read.encoding);
  if (through_file.empty() || !names.empty()) return names;
  throw io::FileError(fmt::format(
      "--through-file: {} has no names: write one on each line, or leave it out for all cycles",
      io::display_name(through_file)));
}

std::vector<std::string> Options::read_excluded() const {
  return names_with(exclude, exclude_file, read.encoding);
}

std::vector<std::string> Options::outputs() const {
  std::vector<std::string> paths = {output, plot, output_graph};
  for (const auto& [credit, path] : tables) paths.push_back(path);
  return paths;
}

host::Question Options::question(std::size_t window) const {
  host::Question question{.query = query,
                          .time_unit = time_unit,
                          .through = through,
                          .exclude = exclude,
                          .max_gap = max_gap};
  if (!windows.empty()) question.window = windows[window];
  return question;
}

}  // namespace cycle_enum::app
