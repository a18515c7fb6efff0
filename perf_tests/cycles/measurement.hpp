// One timed count, of ours or of a peer's, and the report of many.
#pragma once

#include "process.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::benchmark {

struct Measurement {
  /// "library", a table of the library's such as "per-row", "program", or the name of a peer.
  std::string runner;
  std::string backend;
  std::string algorithm;
  std::string tuning = {};
  double seconds = 0;
  /// Empty if the run did not finish.
  std::optional<Histogram> histogram = {};
  std::optional<std::int64_t> peak_bytes = {};
  /// The part of `seconds` that copies the rows to a device.
  std::optional<double> copy_seconds = {};

  [[nodiscard]] bool is_ours() const {
    return runner == "library" || runner == "program" || runner.starts_with("per-");
  }
  [[nodiscard]] std::string label() const {
    return runner + " " + backend + " " + algorithm + (tuning.empty() ? "" : " " + tuning);
  }
};

struct CaseResult {
  std::string name;
  std::vector<Measurement> measurements = {};
};

/// Runs each peer that `settings` points at and that can answer the case.
std::vector<Measurement> measure_peers(const Settings& settings, const Case& job,
                                       const Scratch& scratch);

/// A row for each case, with a mark for each finished run on a logarithmic axis of seconds.
std::string plot_times(const std::vector<CaseResult>& results);

}  // namespace cycle_enum::benchmark
