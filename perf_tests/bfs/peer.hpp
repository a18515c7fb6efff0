// Other people's searches, run as programs. docs/bfs.md describes what such a program must do.
#pragma once

#include <cycle_enum/types.hpp>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace cycle_enum::bfs_benchmark {

struct HostRows {
  std::span<const Index> offsets;
  std::span<const Vertex> neighbors;
};

/// One search. The checksum is the sum of (vertex + 1) * (distance + 1) modulo 2^64.
struct Result {
  double seconds = 0;
  std::uint64_t checksum = 0;
};

/// A graph in the GAP Benchmark Suite's serialized format, in a temporary file.
class GraphFile {
 public:
  GraphFile(HostRows out, HostRows in);
  GraphFile(const GraphFile&) = delete;
  GraphFile& operator=(const GraphFile&) = delete;
  ~GraphFile();

  /// Runs `command FILE SOURCE...` in the shell, and returns a result for each source.
  [[nodiscard]] std::vector<Result> run(const std::string& command,
                                        std::span<const Vertex> sources) const;

 private:
  std::filesystem::path path_;
};

}  // namespace cycle_enum::bfs_benchmark
