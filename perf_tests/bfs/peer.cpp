#include "peer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace cycle_enum::bfs_benchmark {
namespace {

template <class Range>
void write(std::ofstream& file, const Range& values) {
  const auto bytes = std::as_bytes(std::span(values));
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void write_rows(std::ofstream& file, HostRows rows) {
  write(file, std::vector<std::int64_t>(rows.offsets.begin(), rows.offsets.end()));
  write(file, rows.neighbors);
}

/// OpenMP may have bound this thread to one core, and a child would inherit that.
std::FILE* start_on_all_cores(const std::string& line) {
  cpu_set_t bound;
  cpu_set_t all;
  std::memset(&all, 0xff, sizeof all);
  sched_getaffinity(0, sizeof bound, &bound);
  sched_setaffinity(0, sizeof all, &all);
  std::FILE* const pipe = popen(line.c_str(), "r");
  sched_setaffinity(0, sizeof bound, &bound);
  return pipe;
}

}  // namespace

GraphFile::GraphFile(HostRows out, HostRows in)
    : path_(std::filesystem::temp_directory_path() /
            fmt::format("cycle-enum-bfs-{}.sg", getpid())) {
  const bool directed = !std::ranges::equal(out.offsets, in.offsets) ||
                        !std::ranges::equal(out.neighbors, in.neighbors);
  std::ofstream file(path_, std::ios::binary);
  write(file, std::array{directed});
  write(file, std::array<std::int64_t, 2>{std::ssize(out.neighbors), std::ssize(out.offsets) - 1});
  write_rows(file, out);
  if (directed) write_rows(file, in);
  if (!file.flush()) {
    std::filesystem::remove(path_);
    throw std::runtime_error("cannot write " + path_.string());
  }
}

GraphFile::~GraphFile() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

std::vector<Result> GraphFile::run(const std::string& command,
                                   std::span<const Vertex> sources) const {
  // Through the environment, so that the path needs no quoting.
  setenv("GRAPH_FILE", path_.c_str(), 1);
  const std::string line = fmt::format("{} \"$GRAPH_FILE\" {}", command, fmt::join(sources, " "));
  std::FILE* const pipe = start_on_all_cores(line);
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  std::vector<Result> results;
  std::vector<Vertex> answered;
  for (std::array<char, 256> text{}; std::fgets(text.data(), text.size(), pipe) != nullptr;) {
    std::istringstream fields(text.data());
    std::string word;
    Vertex source = 0;
    Result result;
    if (fields >> word >> source >> result.seconds >> result.checksum && word == "result") {
      answered.push_back(source);
      results.push_back(result);
    }
  }
  if (pclose(pipe) != 0) throw std::runtime_error(command + " failed");
  if (!std::ranges::equal(answered, sources))
    throw std::runtime_error(command + " did not print a result for each source");
  return results;
}

}  // namespace cycle_enum::bfs_benchmark
